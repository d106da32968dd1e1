"""Takes along what a scope has beside its store: sources, cases, settings and set-aside files."""

from __future__ import annotations

import os

from memcore.model.entry import Entry
from memcore.storage import scrub, settings
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Row
    from memcore.storage.types import Case, RawSource

_AUDITED = "project_audited_at"  # kept with the settings, but no choice of the user's


def take_along(origin: Store, target: Scope, from_backup: bool = False) -> None:
    """Copy what the target lacks, once the entries are merged. Nothing purged comes back."""
    source = origin.scope
    set_aside = [name for name in os.listdir(source.folder) if ".corrupt-" in name]
    if not (set_aside or any(map(os.path.exists, (source.sources, source.cases, source.settings)))):
        return
    merged = Store(target)
    _take_settings(source, target, from_backup)
    if from_backup and _was_purged(target):
        return
    sources: RecordFile[RawSource] = RecordFile(source.sources)
    _add_missing(target.sources, sources)
    _add_missing(target.cases, _renumbered(RecordFile(source.cases), origin, merged))
    for name in set_aside:
        data = files.content(os.path.join(source.folder, name))
        files.replace(os.path.join(target.folder, name), data)
    if purged := set(merged.purged):
        # Without their ids, which in the target name other entries.
        gone = [Entry(entry, id="") for entry in origin.entries() if entry.uid in purged]
        scrub.beside(target, gone)


def _was_purged(scope: Scope) -> bool:
    return any("was_purged" in RecordFile(path).header for path in (scope.sources, scope.cases))


def _add_missing(path: str, other: RecordFile[Row]) -> None:
    if other.size:
        with RecordFile["Row"].editing(path) as file:
            file.add_missing(other, is_rival=lambda held: scrub.MARK not in str(held))


def _take_settings(source: Scope, target: Scope, from_backup: bool) -> None:
    # Where the user has made any setting, one that is absent is a choice too.
    if os.path.exists(target.settings) and settings.read(target).keys() != {_AUDITED}:
        return
    # Injection never goes off by the way, and no project takes on another's remote or audit.
    left_out = ["paused"] if from_backup else ["paused", _AUDITED, *settings.REMOTES]
    left_out += settings.ROLES  # No file decides where prompts are sent.
    for name, value in settings.read(source).items():
        if name not in left_out:
            settings.write(target, name, value)


def _renumbered(file: RecordFile[Case], origin: Store, merged: Store) -> RecordFile[Case]:
    """The cases, with the ids that their entries have in the merged store."""
    cases = file.records()
    if not cases:
        return file
    entries = merged.entries()
    by_uid = {entry.uid: entry.id for entry in entries}
    by_text = {entry.text: entry.id for entry in entries}  # a plain repeat was not copied
    ids = {}
    for entry in origin.entries():
        if new_id := by_uid.get(entry.uid) or by_text.get(entry.text):
            ids[entry.id] = new_id
    for case in cases:
        case["expect"] = [ids[old_id] for old_id in case.get("expect", ()) if old_id in ids]
        case["not"] = [ids[old_id] for old_id in case.get("not", ()) if old_id in ids]
    file.rewrite(cases)
    return file
