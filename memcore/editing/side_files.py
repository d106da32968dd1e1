"""What a scope has beside its store: sources, cases, settings and set-aside files."""

from __future__ import annotations

import os

from memcore.model.entry import Entry
from memcore.storage import record_file, scrub, settings
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

_BELONGINGS = ("sources.json", "cases.json", "settings.json")


def take_along(origin: Store, target: Scope, from_backup: bool = False) -> None:
    """Copy what the target lacks, once the origin's entries have been merged into it. Nothing purged comes back."""
    source = origin.scope
    names = os.listdir(source.folder)
    if not any(name in _BELONGINGS or ".corrupt-" in name for name in names):
        return
    merged = Store(target)
    sources, cases = RecordFile(source.sources), RecordFile(source.cases)
    if cases.lines:
        cases.rewrite(_renumbered(cases.records(), origin, merged))
    for found, path in ((sources, target.sources), (cases, target.cases)):
        if not (from_backup and RecordFile(path).header.get("was_purged")):
            record_file.add_missing(path, found, is_rival=lambda held: scrub.MARK not in str(held))
    # Where the user has made any setting, one that is absent is a choice too. Injection never goes off by the way.
    for name, value in settings.read(source).items() if not os.path.exists(target.settings) else ():
        # Nor does a project that another joins begin to go to that one's remote.
        if name != "paused" and (from_backup or name not in settings.REMOTES):
            settings.write(target, name, value)
    for name in () if from_backup and RecordFile(target.sources).header.get("was_purged") else names:
        if ".corrupt-" in name and (damaged := files.read(os.path.join(source.folder, name))):
            files.replace(os.path.join(target.folder, name), damaged[0])
    purged = set(merged.purged)
    # Without their ids: in the target those name other entries.
    scrub.beside(target, [Entry(entry, id="") for entry in origin.entries() if entry.uid in purged] if purged else [])


def _renumbered(cases: list[Record], origin: Store, merged: Store) -> list[Record]:
    """The cases, with the ids that their entries have in the merged store."""
    entries = merged.entries()
    by_uid = {entry.uid: entry.id for entry in entries}
    by_text = {entry.text: entry.id for entry in entries}  # a plain repeat was not copied
    ids = {entry.id: by_uid.get(entry.uid) or by_text.get(entry.text) for entry in origin.entries()}
    return [
        case | {side: [ids[old] for old in case.get(side, ()) if ids.get(old)] for side in ("expect", "not")}
        for case in cases
    ]
