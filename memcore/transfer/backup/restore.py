"""Merges a backup into a home, and so destroys nothing."""

from __future__ import annotations

import os
import tempfile
from typing import TYPE_CHECKING

from memcore.editing import purge, side_files
from memcore.editing.transaction import changing, holding
from memcore.projects import identity
from memcore.projects.registry import Registry, folder_of, name_digest
from memcore.storage import merge
from memcore.storage.home import Home
from memcore.storage.injection_log import USAGE_FILE
from memcore.storage.record_file import RecordFile
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store
from memcore.transfer.backup import archive
from memcore.util import files, progress

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller
    from memcore.projects.types import PlaceRow
    from memcore.storage.home import Scope
    from memcore.storage.types import Usage
    from memcore.transfer.types import RestoredBackup

_NAMING_FIELDS = ("name", "purged_name", "workspace_name", "awaits")


@progress.step("progress.restoring")
def run(caller: Caller, path: str) -> RestoredBackup:
    caller.require_user("restore_backup")
    result: RestoredBackup = {
        "path": os.path.abspath(path),
        "stores": 0,
        "added": 0,
        "updated": 0,
        "unchanged": 0,
        "stay_purged": 0,
    }
    files.make_folder(caller.home.path)
    with tempfile.TemporaryDirectory() as folder:
        old_home = Home(folder)
        for name, data in archive.verified_files(path):
            with open(old_home.join(name), "wb", opener=files.private) as file:
                file.write(data)
        # All are read first, so that one of a newer format is refused before anything changes.
        stores = [Store(scope) for scope in old_home.scopes()]
        with caller.editing_registry() as registry:
            renamed = _restore_registry(registry, Registry(old_home.registry))
        for store in progress.counted(stores):
            target = _scope_here(caller.home, store.scope, renamed)
            _restore_scope(caller, store, target, registry, result)
        _restore_usage(caller.home, old_home, renamed)
    purged_copies = len(purge.follow_copies(caller))
    result["added"] = max(0, result["added"] - purged_copies)
    result["stay_purged"] += purged_copies
    result["stores"] = len(stores)
    return result


def _restore_registry(registry: Registry, old: Registry) -> dict[str, str]:
    """Add the backup's rows. Returns the ids here of what this home knows under another id."""
    known = {row["id"] for row in registry.records()}
    new_rows = [row for row in old.records() if row["id"] not in known]
    renamed = {}
    for merged in registry.projects_with("merged_into"):
        renamed[merged["id"]] = registry.successor(merged["id"])
    for row in new_rows:
        if "project" not in row:
            renamed |= _known_by_name(registry, row)
        elif row["project"] not in known:
            renamed |= _known_by_folder(registry, old, row)
    taken = set(map(_spot, registry.places()))
    old.rewrite(row for row in new_rows if row["id"] not in renamed and _spot(row) not in taken)
    old.rename_ids(renamed)
    for row in old.records():
        row.pop("has_folder", None)  # an empty one is not in the backup
        if row.get("origin"):
            row["restored"] = True
        registry.put(row)
    return renamed


def _spot(place: PlaceRow) -> tuple[str | None, ...]:
    return place.get("path"), place.get("within"), place.get("mark")


def _known_by_name(registry: Registry, row: JsonObject) -> dict[str, str]:
    names = [(field, row[field]) for field in _NAMING_FIELDS if field in row]
    if "name" in row:
        names.append(("purged_name", name_digest(row["name"])))
    for field, name in names:
        for same in registry.find(field, name):
            return {row["id"]: same["id"]}
    return {}


def _known_by_folder(registry: Registry, old: Registry, place: PlaceRow) -> dict[str, str]:
    folder = folder_of(place)
    if not os.path.isdir(folder):
        return {}
    now = identity.resolve(registry, folder)
    then = identity.resolve(old, folder)
    is_same = then.id == place["project"] and now.folder == then.folder
    if now.id and is_same and not (now.name or then.name):
        return {place["project"]: now.id}
    return {}


def _scope_here(home: Home, old: Scope, renamed: dict[str, str]) -> Scope:
    if old.name == "global":
        return home.redlines
    if old.name == "personal":
        return home.personal
    own_id = renamed.get(old.id, old.id)
    return home.project(own_id) if old.name == "project" else home.workspace(own_id)


def _restore_scope(
    caller: Caller, old: Store, target: Scope, registry: Registry, result: RestoredBackup
) -> None:
    with holding(caller, target, registry):
        is_new = not target.has_store()
        if is_new and old.status:
            files.replace(target.store, files.content(old.path), is_copy=True)
            result["added"] += old.size
    if old.status and not is_new:
        theirs = Snapshot.of(old)
        incoming = Snapshot(theirs.entries, absent=theirs.absent)  # a restore deletes nothing
        with changing(caller, target, registry) as store:
            outcome = merge.absorb(store, incoming, own_copy=old)
        result["added"] += len(outcome.added)
        result["updated"] += len(outcome.updated)
        result["unchanged"] += outcome.unchanged
        result["stay_purged"] += len(incoming.entries.keys() & store.purged)
    with holding(caller, target, registry):
        side_files.take_along(old, target, from_backup=True)


def _restore_usage(home: Home, old_home: Home, renamed: dict[str, str]) -> None:
    """Under another id a project's entries may have other numbers, so its counts are dropped."""
    old: RecordFile[Usage] = RecordFile(old_home.join(USAGE_FILE))
    old.rewrite([row for row in old.records() if row["id"] not in renamed])
    if old.size:
        with RecordFile["Usage"].editing(home.join(USAGE_FILE)) as usage:
            usage.add_missing(old, is_rival=lambda _: False)
