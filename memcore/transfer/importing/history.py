"""The record of recent imports, and how one is taken back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.model.entry import plain_id
from memcore.storage.record_file import RecordFile
from memcore.transfer.importing import reasons
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import ScopeName
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.store import Store
    from memcore.transfer.importing.types import BatchRow, StoreChanges

KEPT_BATCHES = 50


def record_retired(caller: Caller, batch_id: str | None, uids: list[str]) -> str:
    """Add some of the project's entries to what a batch retired. Returns the batch's id."""
    with RecordFile["BatchRow"].editing(caller.home.imports) as batches:
        rows = batches.records()
        for row in rows:
            if row["id"] == batch_id:
                row["changes"].setdefault("project", {"added": [], "retired": []})
                row["changes"]["project"]["retired"] += uids
                batches.rewrite(rows)
                return row["id"]
    return record(caller, {"project": {"added": [], "retired": uids}}, [])


def record(caller: Caller, changes: dict[ScopeName, StoreChanges], source_ids: list[str]) -> str:
    """Returns the id of the new batch."""
    with RecordFile["BatchRow"].editing(caller.home.imports) as batches:
        number = batches.header.get("next_id", 1)
        batches.header["next_id"] = number + 1
        row: BatchRow = {
            "id": f"b{number}",
            "at": clock.stamp(),
            "project": caller.project().id,
            "changes": changes,
            "sources": source_ids,
        }
        rows = [*batches.records(), row]
        batches.rewrite(rows[-KEPT_BATCHES:])
    return row["id"]


def to_replace(store: Store, arrivals: list[Entry]) -> list[str]:
    """The uids of the entries that the proposals among these would replace."""
    ids = [entry.supersedes for entry in arrivals if entry.status == "proposed"]
    return [old.uid for old_id in ids if old_id for old in store.where("id", old_id)]


def find(caller: Caller, batch_id: str) -> BatchRow:
    """A batch belongs to its project, or to the home's owner if it holds only global redlines."""
    for row in RecordFile["BatchRow"](caller.home.imports).find("id", plain_id(batch_id)):
        if "project" not in row["changes"] and not row["sources"]:
            caller.require_owner()
        elif project_of(caller, row).id != caller.project().id:
            raise MemcoreError("importing.other_project", id=row["id"])
        return row
    raise MemcoreError("importing.no_such_batch", id=batch_id[:40], kept=KEPT_BATCHES)


def project_of(caller: Caller, row: BatchRow) -> Scope:
    """Where a batch's entries are now: its project may have been anchored into another since."""
    return caller.home.project(caller.registry().successor(row["project"] or "none"))


def take_back(store: Store, changes: StoreChanges) -> tuple[int, int]:
    """Returns how many entries were retired, and how many restored."""
    entries = {entry["uid"]: entry for entry in store.entries()}
    added = [entries[uid] for uid in changes["added"] if uid in entries]
    taken = [entry for entry in added if entry.status != "retired"]
    for entry in taken:
        store.retire(entry, reasons.UNDONE)
    gone_ids = {entry.id for entry in taken}
    # What arrived retired needs no taking back, but it can have ended an entry that was in force.
    for entry in added:
        is_as_it_arrived = not entry.superseded_by or entry.superseded_by in gone_ids
        if entry.get("evidence", {}).get("status") == "retired" and is_as_it_arrived:
            gone_ids.add(entry.id)
    replaced = _replaced(entries, changes, gone_ids)
    for entry in replaced:
        store.activate(entry)
    return len(taken), len(replaced)


def _replaced(entries: dict[str, Entry], changes: StoreChanges, taken_ids: set[str]) -> list[Entry]:
    """The entries that made way for the batch, less those that something else has replaced."""
    retired_uids = set(changes["retired"]) - set(changes["added"])
    approved_over = _replaced_on_approval(entries, changes, taken_ids)
    replaced = []
    for uid, entry in entries.items():
        if entry["status"] != "retired":
            continue
        if entry.superseded_by in taken_ids:
            if uid in retired_uids or uid in approved_over:
                replaced.append(entry)
        elif uid in retired_uids and not entry.superseded_by:
            replaced.append(entry)
    return replaced


def _replaced_on_approval(
    entries: dict[str, Entry], changes: StoreChanges, taken_ids: set[str]
) -> set[str]:
    """An edit that waited for approval retired its predecessor after the import."""
    by_id = {entry.id: entry for entry in entries.values()}
    if "to_replace" in changes:
        waiting = [entries.get(uid) for uid in changes["to_replace"]]
    else:  # an earlier release recorded the batch
        waiting = [by_id.get(by_id[taken].supersedes or "") for taken in taken_ids]
    versions: dict[str, Entry] = {}
    for entry in waiting:  # which may have been corrected in the meantime
        while entry and entry.id not in taken_ids and entry.uid not in versions:
            versions[entry.uid] = entry
            entry = by_id.get(entry.superseded_by or "")
    by_an_import = (reasons.EDITED, reasons.RETRIGGERED)
    return {uid for uid, entry in versions.items() if entry.reason in by_an_import}
