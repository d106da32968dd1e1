"""The tools in someone's own harness, where no host stands between memcore and the model."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.tools import schemas
from memcore.tools.call import Call, failure

if TYPE_CHECKING:
    from collections.abc import Sequence

    from memcore.memory import Memory
    from memcore.projects.caller import Caller
    from memcore.recall.session import Session


def offered(caller: Caller) -> Sequence[schemas.Tool]:
    return schemas.TENANTS_TOOLS if caller.tenant else schemas.TOOLS


def answer(agent: Memory, name: str, arguments: object, session: Session | None) -> str:
    call = Call(agent)
    try:
        tool = schemas.tool_named(name, offered(agent.caller))
        lines = call.answer(name, tool.checked(_decoded(arguments)))
    except Exception as error:
        if isinstance(error, MemcoreError) and error.code == "caller.needs_global_scope":
            return failure(MemcoreError("tool.shared_redline"))  # the model has no such way out
        return failure(error)
    if session:
        _note_shown(call, session)
    return "\n".join(lines)


def _decoded(arguments: object) -> object:
    """OpenAI gives the text that the model wrote, which may be empty or cut short."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments.strip() or "{}")
    return {} if arguments is None else arguments


def _note_shown(call: Call, session: Session) -> None:
    # A preference that was only listed has not been given as one to follow.
    shown = [entry for entry in call.shown if entry.in_force and not entry.is_standing]
    if not shown:
        return
    # The call has been carried out, so trouble with the record must not read as a refusal.
    with suppress(MemcoreError, OSError), session.exclusively():
        project = call.memory.caller.project()
        session.enter(project.id or project.tag)
        session.mark_sent_with_result(shown)
