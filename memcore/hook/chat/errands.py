"""Hands a purge or a move to another process, and reports its outcome now or with a later prompt.

Both rewrite a store and its index, which in a large project takes longer than the hook has.
"""

from __future__ import annotations

import json
import os
import time

from memcore.errors import MemcoreError
from memcore.messages import language
from memcore.util import detached, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat
    from memcore.recall.types import Undo

WAIT = 1.2  # seconds from the start of the hook, which leaves time for the redlines
_GIVEN_UP_AFTER = 600


class _FailedError(MemcoreError):
    """A refusal that another process has worded."""

    def __init__(self, code: str, message: str) -> None:
        Exception.__init__(self, message)
        self.code = code


def run(chat: Chat, job: str, **arguments: object) -> None:
    import subprocess

    session = chat.session
    if session and "errand" in session.state:
        raise MemcoreError("chat.errand_under_way")
    name = f"errand-{int(time.time())}-{os.urandom(4).hex()}"
    order = {
        "home": chat.caller.home.path,
        "cwd": chat.caller.cwd,
        "language": language(),
        "job": job,
        "arguments": arguments,
        "outcome": _path(chat, name),
    }
    runner = "memcore.hook.chat.errand_runner"
    child = detached.call(runner, "main", [json.dumps(order)], chat.caller.home.path)
    if session:
        session.state["errand"] = name
        session.save()  # so that the outcome is told even if the hook is cut short
    try:
        child.wait(max(0, chat.pipeline.started + WAIT - time.perf_counter()))
    except subprocess.TimeoutExpired:
        chat.say("chat.errand_goes_on")
        chat.undo = {"what": "errand"}
        return
    chat.undo = _report(chat, name)


def collect(chat: Chat) -> None:
    name = chat.state["errand"]
    is_overdue = time.time() - int(name.split("-")[1]) > _GIVEN_UP_AFTER
    if not (is_overdue or os.path.exists(_path(chat, name))):
        return
    last = chat.state.get("undo", {})
    is_last = last.get("what") == "errand"
    if is_last:
        last["what"] = "nothing"  # if it has failed
    undo = _report(chat, name)
    if is_last:
        last.update(undo)


def _path(chat: Chat, name: str) -> str:
    return chat.caller.home.join("sessions", name)


def _report(chat: Chat, name: str) -> Undo:
    if chat.session:
        del chat.state["errand"]
    data = files.content(_path(chat, name))
    files.remove(_path(chat, name))
    if not data:
        raise MemcoreError("chat.errand_was_stopped")
    outcome = json.loads(data)
    if "error" in outcome and not outcome["code"]:
        chat.pipeline.errors.append(outcome["error"])
        raise MemcoreError("chat.errand_was_stopped")
    if "error" in outcome:
        raise _FailedError(outcome["code"], outcome["error"])
    chat.lines += outcome["lines"]
    undo: Undo = outcome["undo"]
    return undo
