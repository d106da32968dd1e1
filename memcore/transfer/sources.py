"""The source log: raw material that is not memory yet. It is never injected; `flush` turns it into proposals."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Union

from memcore.editing import capture, writing
from memcore.editing.transaction import changing, holding, scope_to_write
from memcore.errors import MemcoreError, describe
from memcore.model import validation
from memcore.storage.record_file import RecordFile
from memcore.storage.scrub import MARK, withdrawn
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record, RecordFile

Extractor = Callable[[str], Iterable[Union[str, Mapping[str, Any]]]]
MAX_SOURCE = 1 << 20


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def checked(source_id: str, text: str) -> Record:
    return {
        "id": validation.checked_text(source_id, "source_id", validation.MAX_LABEL),
        "text": validation.checked_text(text, "source", MAX_SOURCE),
    }


def append(log: RecordFile, source: Record) -> Record:
    """Add a checked source to an open log. Positions count from 1."""
    for position in log.positions("id", source["id"]):
        held = log.at(position).get("text", "")
        if held != source["text"] and MARK not in held:
            raise MemcoreError(
                f"conflict: source {source['id']!r} is at position {position + 1} with other content; use a new id"
            )
        return {"id": source["id"], "position": position + 1, "decision": "unchanged"}
    log.append({**source, "added_at": clock.stamp()})
    return {"id": source["id"], "position": log.size, "decision": "created"}


def add(caller: Caller, source_id: str, text: str) -> Record:
    source = checked(source_id, text)
    with (
        holding(caller, scope_to_write(caller, "project")) as scope,
        RecordFile.editing(scope.sources) as log,
    ):
        return append(log, source)


def withdraw(caller: Caller, scope: Scope, ids: list[str]) -> int:
    """Empty these sources and free their ids. Each keeps its place, so that no position moves."""
    with holding(caller, scope), RecordFile.editing(scope.sources) as log:
        wanted, records = set(ids), log.records()
        log.rewrite(
            [
                withdrawn(at) if record["id"] in wanted else record
                for at, record in enumerate(records)
            ]
        )
    return sum(record["id"] in wanted for record in records)


def cited_by(caller: Caller, entry: Entry) -> Record | None:
    evidence = entry.evidence or {}
    scope = caller.project_scope() if "source" in evidence else None
    if not scope:
        return None
    log = RecordFile(scope.sources)
    for position in log.positions("id", str(evidence["source"])):
        source: Record = log.at(position)
        if digest(source.get("text", "")) == evidence.get(
            "digest"
        ):  # another machine's log may use the same id
            return source | {"position": position + 1}
    return None


def _cursor(log: RecordFile) -> int:
    cursor = log.header.get("cursor")
    return max(0, min(cursor, log.size)) if isinstance(cursor, int) else 0


def flush(caller: Caller, extractor: Extractor | None = None) -> Record:
    """Extract from what lies past the cursor. No lock is held meanwhile, since an extractor may take minutes."""
    from memcore.transfer import extract

    scope = caller.project_scope()
    log = RecordFile(scope.sources) if scope else None
    before = _cursor(log) if log else 0
    result: Record = {
        "cursor_before": before,
        "cursor_after": before,
        "proposals": [],
        "skipped": [],
    }
    if not (scope and log and log.size > before):
        return result
    extractor = extractor or extract.configured(caller.home)
    drafted = []
    for position, source in enumerate(log.records(before), before + 1):
        text = source.get("text", MARK)
        try:
            items = [
                {"text": item} if isinstance(item, str) else dict(item)
                for item in (extractor(text) if text != MARK else ()) or ()
            ]
        except Exception as error:
            raise MemcoreError(
                f"the extractor failed at position {position} ({describe(error)}); the cursor stays at {before}"
            ) from error
        evidence = {"source": source["id"], "position": position, "digest": digest(text)}
        for item in items:
            fields = {name: value for name, value in item.items() if name in validation.FIELDS}
            try:
                drafted.append(
                    validation.checked(
                        {"source": "ai", **fields, "evidence": evidence, "propose": True},
                        caller.agent,
                    )
                )
            except MemcoreError as error:
                result["skipped"].append({"where": f"position {position}", "reason": str(error)})
    result["proposals"] = _propose(caller, drafted, result["skipped"])
    # The cursor moves last. A crash before this repeats the work, and a repeated proposal changes nothing.
    with holding(caller, scope), RecordFile.editing(scope.sources) as current:
        result["cursor_after"] = max(_cursor(current), min(log.size, current.size))
        current.header["cursor"], current.dirty = result["cursor_after"], True
    return result


def _propose(caller: Caller, drafted: list[Record], skipped: list[Record]) -> list[Entry]:
    proposals = []
    for name in ("project", "global"):
        batch = [draft for draft in drafted if capture.usual_scope(caller, draft) == name]
        if not batch:
            continue
        with changing(caller, scope_to_write(caller, name)) as store:
            for draft in batch:
                try:
                    # What the user has rejected or retired is not proposed again.
                    if not store.where("text", draft["text"]):
                        proposals.append(writing.write(caller, store, draft).entry)
                except MemcoreError as error:
                    skipped.append(
                        {"where": f"position {draft['evidence']['position']}", "reason": str(error)}
                    )
    return [entry for entry in proposals if entry.status == "proposed"]
