"""Imports a memcore store or export. Its entries have uids and histories, so they are merged."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model import changes, validation
from memcore.model.entry import Entry, scope_of
from memcore.storage import guarded, merge, repair
from memcore.storage.snapshot import Snapshot
from memcore.transfer.importing import nm_memory, reasons
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.types import JsonObject, ScopeName
    from memcore.projects.caller import Caller
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.destination import Destination
    from memcore.transfer.importing.types import Tally


def is_export(document: object) -> bool:
    if not isinstance(document, dict) or "format" not in document:
        return False
    entries = document.get("entries")
    return isinstance(entries, list) and not nm_memory.has_its_entries(entries)


def snapshots(caller: Caller, export: JsonObject, contents: Contents) -> dict[ScopeName, Snapshot]:
    """What the export brings to each store here. Refused entries are reported to `contents`."""
    entries = _entries_by_scope(caller, export, contents)
    redlines = {"purged": export.get("purged_redlines"), "absent": export.get("absent_redlines")}
    own = {"purged": export.get("purged"), "absent": export.get("absent")}
    headers: dict[ScopeName, JsonObject] = {"global": redlines, "project": own}
    if entries["global"] and not entries["project"] and "purged_redlines" not in export:
        headers = {"global": own}  # it is a home's own store of redlines
    if not caller.reaches_home:
        del headers["global"]
    result = {}
    for name, header in headers.items():
        if entries[name] or any(header.values()):
            result[name] = Snapshot.read(entries[name], header, is_global=name == "global")
    return result


def _entries_by_scope(
    caller: Caller, export: JsonObject, contents: Contents
) -> dict[ScopeName, list[Entry]]:
    entries: dict[ScopeName, list[Entry]] = {"global": [], "project": []}
    now = clock.stamp()
    for line, record in enumerate(export["entries"], 2):
        if not isinstance(record, dict):
            record = {"text": record}
        try:
            validation.checked_text(record.get("text"))
            entry = repair.fill(record, is_redline=False, written=now)
            validation.check_stored(changes.applied(entry, entry.get("changes", [])))
        except MemcoreError as error:
            contents.skip_refused(line, error)
            continue
        entry = guarded.as_from_a_file(entry)
        if entry.is_redline and scope_of(str(record.get("id", ""))) != "project":
            entries["global"].append(entry)
            if not caller.reaches_home:
                contents.skip(line, say("importing.global_redline"))
        else:
            entries["project"].append(entry)
    return entries


def merge_into(
    destination: Destination, incoming: Snapshot, contents: Contents
) -> tuple[Tally, list[Entry]]:
    """Returns the counts, and the entries that were purged because the export says so."""
    before = {entry["uid"]: entry for entry in destination.store.entries()}
    for uid, entry in before.items():
        if entry.is_redline and entry.status == "active":
            incoming.purged.discard(uid)  # no file deletes a redline that is in force
    _revive_or_report_purged(destination, incoming, contents)
    merged = merge.absorb(destination.store, incoming)
    destination.absent = destination.store.absent
    for entry in merged.kept:
        if entry.is_redline and (entry.on or incoming.entries.get(entry.uid, entry).on):
            contents.skip(1, say("importing.redline_stays", id=entry.id))
    tally: Tally = Counter()
    tally["unchanged"] = merged.unchanged
    tally["updated"] = len(merged.updated)
    tally["purged"] = len(merged.purged)
    for entry in merged.changed:
        if entry.uid not in before:
            destination.note_arrival(entry)
            tally["created" if entry.status == "active" else entry.status] += 1
        elif before[entry.uid].status == "active" and entry.status != "active":
            destination.retired_uids.append(entry.uid)
    for uid, theirs in incoming.entries.items():
        was_undone = uid in before and before[uid].reason == reasons.UNDONE
        if was_undone and theirs.status != "retired" and uid not in incoming.purged:
            tally["unchanged"] -= 1
            tally[destination.bring_back(before[uid], theirs.status)] += 1
    return tally, merged.purged


def _revive_or_report_purged(
    destination: Destination, incoming: Snapshot, contents: Contents
) -> None:
    for uid in [uid for uid in incoming.entries if uid in destination.purged]:
        if destination.revive_purged:
            new_uid = repair.uid_of(uid)  # the old one stays purged
            incoming.entries[new_uid] = Entry(incoming.entries.pop(uid), uid=new_uid)
        else:
            contents.skip(1, say("importing.was_purged"))
