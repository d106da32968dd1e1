"""The source log: raw material that is not memory yet. It is never injected; `flush` turns it into proposals."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Union

from memcore import capture, clock, ledger
from memcore import draft as drafts
from memcore.errors import MemcoreError, describe
from memcore.scrub import MARK, withdrawn
from memcore.transaction import changing, holding, scope_to_write

if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.entry import Entry
    from memcore.home import Scope
    from memcore.ledger import Ledger, Record

Extractor = Callable[[str], Iterable[Union[str, Mapping[str, Any]]]]
MAX_SOURCE = 1 << 20


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def checked(source_id: str, text: str) -> Record:
    return {
        "id": drafts.checked_text(source_id, "the source's id", drafts.MAX_LABEL),
        "text": drafts.checked_text(text, "the source", MAX_SOURCE),
    }


def append(log: Ledger, source: Record) -> Record:
    """Add a checked source to an open log. Positions count from 1."""
    for position in log.positions("id", source["id"]):
        held = json.loads(log.lines[position]).get("text", "")
        if held != source["text"] and MARK not in held:
            raise MemcoreError(
                f"conflict: source {source['id']!r} is at position {position + 1} with other content; use a new id"
            )
        return {"id": source["id"], "position": position + 1, "decision": "unchanged"}
    log.append({**source, "added_at": clock.stamp()})
    return {"id": source["id"], "position": len(log.lines), "decision": "created"}


def add(context: Context, source_id: str, text: str) -> Record:
    source = checked(source_id, text)
    with holding(context, scope_to_write(context, "project")) as scope, ledger.editing(scope.sources) as log:
        return append(log, source)


def withdraw(context: Context, scope: Scope, ids: list[str]) -> int:
    """Empty these sources and free their ids. Each keeps its place, so that no position moves."""
    with holding(context, scope), ledger.editing(scope.sources) as log:
        wanted, records = set(ids), log.records()
        log.rewrite([withdrawn(at) if record["id"] in wanted else record for at, record in enumerate(records)])
    return sum(record["id"] in wanted for record in records)


def cited_by(context: Context, entry: Entry) -> Record | None:
    evidence = entry.evidence or {}
    scope = context.project_scope() if "source" in evidence else None
    if not scope:
        return None
    log = ledger.Ledger(scope.sources)
    for position in log.positions("id", str(evidence["source"])):
        source: Record = json.loads(log.lines[position])
        if digest(source.get("text", "")) == evidence.get("digest"):  # another machine's log may use the same id
            return source | {"position": position + 1}
    return None


def _cursor(log: Ledger) -> int:
    cursor = log.header.get("cursor")
    return max(0, min(cursor, len(log.lines))) if isinstance(cursor, int) else 0


def flush(context: Context, extractor: Extractor | None = None) -> Record:
    """Extract from what lies past the cursor. No lock is held meanwhile, since an extractor may take minutes."""
    from memcore import extract

    scope = context.project_scope()
    log = ledger.Ledger(scope.sources) if scope else None
    before = _cursor(log) if log else 0
    result: Record = {"cursor_before": before, "cursor_after": before, "proposals": [], "skipped": []}
    if not (scope and log and log.lines[before:]):
        return result
    extractor = extractor or extract.configured(context.home)
    drafted = []
    for position, source in enumerate(map(json.loads, log.lines[before:]), before + 1):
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
            fields = {name: value for name, value in item.items() if name in drafts.FIELDS}
            try:
                drafted.append(
                    drafts.checked({"source": "ai", **fields, "evidence": evidence, "propose": True}, context.agent)
                )
            except MemcoreError as error:
                result["skipped"].append({"where": f"position {position}", "reason": str(error)})
    result["proposals"] = _propose(context, drafted, result["skipped"])
    # The cursor moves last. A crash before this repeats the work, and a repeated proposal changes nothing.
    with holding(context, scope), ledger.editing(scope.sources) as current:
        result["cursor_after"] = max(_cursor(current), min(len(log.lines), len(current.lines)))
        current.header["cursor"], current.dirty = result["cursor_after"], True
    return result


def _propose(context: Context, drafted: list[Record], skipped: list[Record]) -> list[Entry]:
    proposals = []
    for name in ("project", "global"):
        batch = [draft for draft in drafted if capture.usual_scope(context, draft) == name]
        if not batch:
            continue
        with changing(context, scope_to_write(context, name)) as store:
            for draft in batch:
                try:
                    # What the user has rejected or retired is not proposed again.
                    if not store.where("text", draft["text"]):
                        proposals.append(capture.write(context, store, draft).entry)
                except MemcoreError as error:
                    skipped.append({"where": f"position {draft['evidence']['position']}", "reason": str(error)})
    return [entry for entry in proposals if entry.status == "proposed"]
