"""One item of the audit: what it asks, and whether that is still the question."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Literal, get_args

from memcore.messages import say
from memcore.model import changes, contested
from memcore.review import rivals
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.review.types import AuditItem

Section = Literal[
    "redlines",
    "contested",
    "proposals",
    "disputed",
    "gone",
    "pairs",
    "overruled",
    "expired",
    "unused",
]
SECTIONS: tuple[Section, ...] = get_args(Section)  # in the order in which they are asked
_DECIDED_ON = ("uid", "status", "expires_at", "on", "block")  # another text has another uid


def item(section: Section, entries: list[Entry]) -> AuditItem:
    return {
        "section": section,
        "entries": entries,
        "question": question(section, entries[0]),
        "asks_until": asks_until(section, entries[0]),
        "key": key(section, (entry.id for entry in entries)),
        "version": version(section, entries),
    }


def question(section: str, entry: Entry) -> str:
    if section == "redlines":
        return say("audit.questions")
    if entry.outdated:
        return say("audit.outdated_question", id=entry.outdated)
    date = clock.local(entry.expires_at) if entry.expires_at else ""
    return say(f"audit.question.{section}", date=date)


def asks_until(section: str, entry: Entry) -> bool:
    """Whether keeping or rewording it would put an expired entry back in force."""
    return section in ("expired", "disputed") and entry.expired


def key(section: str, ids: Iterable[str]) -> str:
    return " ".join([section, *sorted(ids)])


def last_answer(section: str, entries: Sequence[Entry]) -> str:
    """When it was last kept. An entry of a pair or a dispute can be kept in another item too."""
    return "" if section in ("pairs", "disputed") else entries[0].reviewed_at or ""


def version(section: str, entries: Sequence[Entry]) -> str:
    """A mark of all that an answer rests on, whichever of a pair comes first."""
    seen = sorted(changes.canonical([entry.get(name) for name in _DECIDED_ON]) for entry in entries)
    seen.append(last_answer(section, entries))
    return f"{zlib.crc32(''.join(seen).encode()):08x}"


def is_open(caller: Caller, section: str, entries: Sequence[Entry]) -> bool:
    """Whether the entries still stand as they must for this section to ask about them."""
    if section == "disputed":  # in any status, and the dispute may be over an earlier version
        scope, entry_id = caller.locate(entries[0].id)
        return any(entry.id == entry_id for entry in rivals.disputed(Store(scope).entries()))
    status = "proposed" if section == "proposals" else "active"
    if any(entry.status != status for entry in entries):
        return False
    if section == "pairs":
        return not rivals.are_distinct(entries[0], entries[-1])
    if section == "expired":
        return entries[0].expired
    return section != "contested" or bool(contested.pending(entries[0]))
