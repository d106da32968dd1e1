"""A whole home in one zip file, with checksums. Restoring merges it in, and so destroys nothing."""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from typing import TYPE_CHECKING

from memcore import __version__
from memcore.editing import purge, side_files
from memcore.editing.transaction import changing, holding
from memcore.errors import MemcoreError
from memcore.projects import identity
from memcore.projects import registry as registries
from memcore.projects.registry import Registry
from memcore.storage import merge, record_file
from memcore.storage.home import Home
from memcore.storage.record_file import RecordFile
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store
from memcore.util import clock, files

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

MANIFEST = "manifest.json"
MAX_UNPACKED = 4 << 30
# What cannot be made again. Indexes, logs and the deployed engine are left out.
_KEPT = re.compile(
    r"(?:personal/|(?:projects|workspaces)/\w[\w-]*/)?(?:memory_store|registry|settings|sources|cases|usage)\.json(?:\.corrupt-\w+)?"
)


def create(caller: Caller, path: str) -> Record:
    caller.require_user("back_up")
    if os.path.lexists(path):
        raise MemcoreError(f"{path} exists already; name a new file")
    home, packed, checksums = caller.home, io.BytesIO(), {}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for scope in home.scopes():
            for file in sorted(os.listdir(scope.folder)):
                name = os.path.relpath(os.path.join(scope.folder, file), home.path).replace(
                    os.sep, "/"
                )
                if _KEPT.fullmatch(name) and (found := files.read(home.join(name))):
                    archive.writestr(name, found[0])
                    checksums[name] = hashlib.sha256(found[0]).hexdigest()
        manifest = {
            "format": record_file.FORMAT,
            "memcore": __version__,
            "created_at": clock.stamp(),
            "sha256": checksums,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    if not checksums:
        raise MemcoreError(f"there is nothing in {home.path} to back up")
    files.replace(path, packed.getvalue())
    return {"path": os.path.abspath(path), "files": len(checksums), "bytes": packed.tell()}


def _verified(path: str) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise MemcoreError(f"{path} would unpack to over {MAX_UNPACKED >> 30} GB")
            manifest = json.loads(archive.read(MANIFEST))
            record_file.check_format(manifest, path)
            if sorted(archive.namelist()) != sorted([MANIFEST, *manifest["sha256"]]) or not all(
                map(_KEPT.fullmatch, manifest["sha256"])
            ):
                raise MemcoreError(
                    f"{path} does not hold the files that its manifest lists; use another backup"
                )
            for name, checksum in manifest["sha256"].items():
                data = archive.read(name)
                if hashlib.sha256(data).hexdigest() != checksum:
                    raise MemcoreError(
                        f"{name} in {path} does not match its checksum; use another backup"
                    )
                yield name, data
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ):
        raise MemcoreError(f"{path} is damaged, or is not a memcore backup") from None


def verify(path: str) -> Record:
    return {"path": os.path.abspath(path), "ok": True, "files": sum(1 for _ in _verified(path))}


def restore(caller: Caller, path: str) -> Record:
    caller.require_user("restore_backup")
    counts = Counter(added=0, updated=0, unchanged=0, stay_purged=0)
    files.make_folder(caller.home.path)
    with tempfile.TemporaryDirectory() as folder:
        old = Home(folder)
        for name, data in _verified(path):
            with open(old.join(name), "wb", opener=files.private) as file:
                file.write(data)
        stores = [
            Store(scope) for scope in old.scopes()
        ]  # any of a newer format is refused before the first change
        renamed = _restore_registry(caller.home, Registry(old.registry))
        registry = caller.registry()
        for store in stores:
            home, name = caller.home, renamed.get(store.scope.id, store.scope.id)
            target = {
                "global": home.redlines,
                "personal": home.personal,
                "project": home.project(name),
                "workspace": home.workspace(name),
            }[store.scope.name]
            counts.update(_restore_scope(caller, store, target, registry))
        usage = RecordFile(old.join("usage.json"))
        usage.rewrite([record for record in usage.records() if record["id"] not in renamed])
        with RecordFile.editing(caller.home.join("usage.json")) as own:
            own.add_missing(usage, is_rival=lambda _: False)
    late = len(purge.follow_copies(caller))
    counts.update(added=-min(late, counts["added"]), stay_purged=late)
    return {"path": os.path.abspath(path), "stores": len(stores), **counts}


def _restore_registry(home: Home, old: RecordFile) -> dict[str, str]:
    """Add the backup's projects and places. Returns the ids here of those that this home knows under another id."""

    def spot(place: Record) -> tuple[object, ...]:
        return place.get("path"), place.get("within"), place.get("mark")

    with Registry.editing(home.registry) as registry:
        known = {record["id"]: record for record in registry.records()}
        new = [record for record in old.records() if record["id"] not in known]
        renamed = {
            record["id"]: registry.successor(record["id"])
            for record in registry.having("merged_into")
        }
        purged_names = {
            record["purged_name"]: record["id"] for record in registry.having("purged_name")
        }
        for record in new:
            if "name" in record and registries.name_digest(record["name"]) in purged_names:
                renamed[record["id"]] = purged_names[registries.name_digest(record["name"])]
        for record in new:
            if record.get("project") not in known:
                renamed |= _known_as(home, registry, old, record)
        taken = {spot(record) for record in known.values() if "project" in record}
        arriving = Registry("", b"")
        arriving.rewrite(
            record for record in new if record["id"] not in renamed and spot(record) not in taken
        )
        arriving.rename_ids(renamed)
        for record in arriving.records():
            record.pop("has_folder", None)  # an empty one is not in the backup
            registry.put(record)
    return renamed


def _known_as(home: Home, registry: RecordFile, old: RecordFile, record: Record) -> dict[str, str]:
    """The backup's id and this home's, if the record is of something that both know: by its name, or its folder."""
    for field in ("name", "purged_name", "workspace_name", "awaits"):
        for same in registry.find(field, record[field]) if field in record else ():
            return {record["id"]: same["id"]}
    if "project" in record and os.path.isdir(folder := registries.folder_of(record)):
        here, there = (identity.resolve(which, folder) for which in (registry, old))
        if (
            here.id
            and there.id == record["project"]
            and here.folder == there.folder
            and not (here.name or there.name)
        ):
            return {record["project"]: here.id}
    return {}


def _restore_scope(caller: Caller, old: Store, target: Scope, registry: RecordFile) -> Counter[str]:
    counts: Counter[str] = Counter()
    with holding(caller, target, registry):
        is_new = not target.has_store()
        if is_new and (found := files.read(old.path)):
            files.replace(target.store, found[0], is_copy=True)
            counts["added"] = old.size
    if old.status and not is_new:
        with changing(caller, target, registry) as store:
            theirs = Snapshot.of(old)
            incoming = Snapshot(theirs.entries, absent=theirs.absent)  # a restore deletes nothing
            outcome = merge.absorb(store, incoming, own_copy=old)
            counts.update(
                added=len(outcome.added), updated=len(outcome.updated), unchanged=outcome.unchanged
            )
            counts["stay_purged"] = len(incoming.entries.keys() & store.purged)
    with holding(caller, target, registry):
        side_files.take_along(old, target, from_backup=True)
    return counts
