"""The calls that fill the page's views. None of them changes anything."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.model.entry import Entry

if TYPE_CHECKING:
    from memcore.memory import Memory
    from memcore.review.types import AuditAgenda

_INJECTIONS_SHOWN = 100


def situation(memory: Memory) -> dict[str, object]:
    """What every view says of the project."""
    try:
        warnings = memory.warnings()
    except MemcoreError as error:  # as from a store that a later release wrote
        warnings = [str(error)]
    return {
        **memory.where(),
        "agent": memory.actor == "agent",
        "warnings": warnings,
        "doctor": memory.command("doctor"),
    }


def stats(memory: Memory) -> dict[str, object]:
    expired = Counter(entry.kind for entry in memory.list() if entry.expired)
    figures = memory.stats()
    counts = {
        kind: {**count, "active": count["active"] - expired[kind], "expired": expired[kind]}
        for kind, count in figures["entries"].items()
    }
    return {**figures, "entries": counts}


def memories(
    memory: Memory, query: str = "", limit: int = 50, status: str = "active", **filters: Any
) -> dict[str, object]:
    """`status` is as a person thinks of it, so an expired entry is not active. It may be "any"."""
    if status != "any":
        filters["status"] = "active" if status == "expired" else status
    filters["all"] = True
    size = limit + 1
    while True:
        if query.strip():
            found = memory.find(query, size, **filters)
        else:
            found = memory.list(limit=size, newest_first=True, **filters)
        entries = [entry for entry in found if status in ("any", entry.state)]
        if len(entries) > limit or len(found) < size:
            shown = [_with_quotation(memory, entry) for entry in entries[:limit]]
            return {"entries": shown, "more": len(entries) > limit}
        size *= 8


def _with_quotation(memory: Memory, entry: Entry) -> Entry:
    if entry.status == "proposed" and "source" in (entry.evidence or ()):
        return Entry(entry, cited=memory.show(entry.id).get("cited"))
    return entry


def audit(memory: Memory) -> AuditAgenda:
    agenda = memory.audit_agenda()
    for item in agenda["items"]:
        item["entries"] = [_with_quotation(memory, entry) for entry in item["entries"]]
    return agenda


def injections(memory: Memory) -> dict[str, object]:
    """The latest runs, and the entries that they name. One that was purged is missing."""
    runs = memory.log(_INJECTIONS_SHOWN)
    named = {
        entry_id
        for run in runs
        for entry_id in (*run["ids"], *run.get("leads", ()), *run.get("proposed", ()))
    }
    entries = memory.list(all=True) if named else []
    return {"runs": runs, "entries": {entry.id: entry for entry in entries if entry.id in named}}


def preview(
    memory: Memory, prompt: str, about: str = "", session: str | None = None
) -> dict[str, object]:
    """`about` is the id of one entry to explain, or some of its words."""
    replay = memory.preview(prompt, session_id=session)
    if about.strip():
        asked = memory.find(about, 1, all=True)
        explanations = [memory.explain(prompt, entry.id, session) for entry in asked]
    else:
        explanations = replay.explanations()
    candidates = [{**found, "entry": memory.get(found["id"])} for found in explanations]
    return {**replay.as_json(), "candidates": candidates}
