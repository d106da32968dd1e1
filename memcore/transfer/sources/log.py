"""A project's source log. Positions in it count from 1, and never move."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING

from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.model import validation
from memcore.storage import scrub
from memcore.storage.record_file import RecordFile
from memcore.storage.repair import digest_of
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.types import RawSource
    from memcore.transfer.types import AddedSource, CitedSource

MAX_SOURCE = 1 << 20


def read(scope: Scope) -> RecordFile[RawSource]:
    return RecordFile(scope.sources)


@contextmanager
def editing(caller: Caller, scope: Scope) -> Iterator[RecordFile[RawSource]]:
    with holding(caller, scope), RecordFile["RawSource"].editing(scope.sources) as log:
        yield log


def checked(source_id: str, text: str) -> RawSource:
    return {
        "id": validation.checked_text(source_id, "source_id", validation.MAX_LABEL),
        "text": validation.checked_text(text, "source", MAX_SOURCE),
    }


def checked_message(text: str, said_at: str | None) -> RawSource:
    """A message of an imported conversation. Its id is made here, and so needs no check."""
    source: RawSource = {
        "id": f"chat-{digest_of(text)}",
        "text": validation.checked_text(text, "source", MAX_SOURCE),
    }
    if said_at:
        source["said_at"] = said_at
    return source


def append(log: RecordFile[RawSource], source: RawSource) -> AddedSource:
    """Add a checked source to an open log."""
    for index in log.positions("id", source["id"]):
        held = log.at(index).get("text", "")
        if held != source["text"] and scrub.MARK not in held:
            raise MemcoreError("source.conflict", id=repr(source["id"]), position=index + 1)
        return {"id": source["id"], "position": index + 1, "decision": "unchanged"}
    log.append({**source, "added_at": clock.stamp()})
    return {"id": source["id"], "position": log.size, "decision": "created"}


def add(caller: Caller, source_id: str, text: str) -> AddedSource:
    source = checked(source_id, text)
    with editing(caller, scope_to_write(caller, "project")) as log:
        return append(log, source)


def withdraw(caller: Caller, scope: Scope, ids: list[str]) -> int:
    """Empty these sources and free their ids. Returns how many there were."""
    wanted = set(ids)
    count = 0
    with editing(caller, scope) as log:
        sources = log.records()
        for index, source in enumerate(sources):
            if source["id"] in wanted:
                sources[index] = scrub.withdrawn(index)
                count += 1
        log.rewrite(sources)
    return count


def cited_by(caller: Caller, entry: Entry) -> CitedSource | None:
    evidence = entry.evidence or {}
    scope = caller.project_scope() if "source" in evidence else None
    if not scope:
        return None
    log = read(scope)
    for index in log.positions("id", str(evidence["source"])):
        source = log.at(index)
        # Another machine's log may use the same id.
        if digest_of(source.get("text", "")) == evidence.get("digest"):
            return {**source, "position": index + 1}
    return None
