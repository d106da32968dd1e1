"""Plain functions, for a host that runs memcore in its own process.

Pass `actor="agent"` whenever the model, and not the user, asked for the call.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from memcore.memory import Memory

if TYPE_CHECKING:
    from memcore.editing.types import Migrated
    from memcore.memory import Actor, Path
    from memcore.model.entry import Entry, Receipt


def do_replay(
    cwd: Path, prompt: str, session_id: str | None = None, *, home: Path | None = None
) -> str:
    """The text to put in front of the model, or "" on any failure."""
    try:
        return Memory(cwd or "", home).replay(prompt, session_id).text
    except Exception:
        return ""


def do_capture(
    cwd: Path,
    text: str,
    kind: str | None = None,
    source: str | None = None,
    *,
    home: Path | None = None,
    actor: Actor = "user",
    **fields: Any,
) -> Receipt:
    return Memory(cwd, home, actor=actor).capture(text, kind, source, **fields)


def do_supersede(
    cwd: Path,
    id: str,
    text: str | None = None,
    reason: str | None = None,
    *,
    when: list[str] | str | None = None,
    on: list[str] | str | None = None,
    block: bool | None = None,
    home: Path | None = None,
    actor: Actor = "user",
) -> Receipt:
    return Memory(cwd, home, actor=actor).supersede(id, text, reason, when=when, on=on, block=block)


def do_migrate(
    cwd: Path, from_cwd: Path, *, home: Path | None = None, actor: Actor = "user"
) -> Migrated:
    return Memory(cwd, home, actor=actor).migrate(from_cwd)


def do_list(cwd: Path, all: bool = False, *, home: Path | None = None) -> list[Entry]:
    return Memory(cwd, home).list(all)
