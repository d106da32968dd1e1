"""The calls that fill the page's views. None of them changes anything."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.model.entry import Entry

if TYPE_CHECKING:
    from collections.abc import Iterable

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
        "restart": memory.command("console"),
    }


def memories(
    memory: Memory, query: str = "", limit: int = 50, status: str = "active", **filters: Any
) -> dict[str, object]:
    """`status` may be "any". An entry's id finds it whatever its status."""
    filters.update(all=True, status=None if status == "any" else status)
    if query.strip():
        found = [*_named(memory, query), *memory.find(query, limit + 1, **filters)]
        entries = list({entry.id: entry for entry in found}.values())
    else:
        entries = memory.list(limit=limit + 1, newest_first=True, **filters)
    shown = [_with_quotation(memory, entry) for entry in entries[:limit]]
    is_hidden = False
    if query.strip() and not entries and status != "any":
        filters["status"] = None
        is_hidden = bool(memory.find(query, 1, **filters))
    return {"entries": shown, "more": len(entries) > limit, "hidden_by_status": is_hidden}


def _named(memory: Memory, query: str) -> list[Entry]:
    try:
        return [Entry(memory.get(query.strip()), found_by="id")]
    except MemcoreError:  # it is no id
        return []


def _with_quotation(memory: Memory, entry: Entry) -> Entry:
    if entry.status == "proposed" and "source" in (entry.evidence or ()):
        return Entry(entry, cited=memory.show(entry.id).get("cited"))
    return entry


def audit(memory: Memory, skipped: Iterable[str] = ()) -> AuditAgenda:
    agenda = memory.audit_agenda(skipped)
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


def _in_its_latest_form(memory: Memory, entry: Entry) -> Entry:
    """To add a cue makes a new version, and the question about the old id is about that one."""
    if not entry.superseded_by:
        return entry
    alike = (other for other in memory.wordings(entry.id) if other.text == entry.text)
    return next((other for other in alike if other.status == "active"), entry)


def preview(
    memory: Memory, prompt: str, about: str = "", session: str | None = None
) -> dict[str, object]:
    """`about` is the id of one entry to explain, or some of its words."""
    replay = memory.preview(prompt, session_id=session)
    if about.strip():
        asked = [_in_its_latest_form(memory, entry) for entry in memory.find(about, 1, all=True)]
        explanations = [memory.explain(prompt, entry.id, session) for entry in asked]
    else:
        explanations = replay.explanations()
    entries = memory.get_many(found["id"] for found in explanations)
    candidates = [{**found, "entry": entry} for found, entry in zip(explanations, entries)]
    return {**replay.as_json(), "candidates": candidates}
