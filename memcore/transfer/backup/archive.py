"""The zip file of a backup: the files that cannot be made again, and a manifest of checksums."""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import zipfile
import zlib
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.storage import record_file
from memcore.util import clock, files
from memcore.version import VERSION

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.projects.caller import Caller
    from memcore.storage.home import Home
    from memcore.transfer.types import Backup, VerifiedBackup

MANIFEST = "manifest.json"
MAX_UNPACKED = 4 << 30
# Indexes, logs and the deployed engine are left out.
_KEPT = re.compile(
    r"(?:personal/|(?:projects|workspaces)/\w[\w-]*/)?"
    r"(?:memory_store|registry|settings|sources|cases|usage)\.json"
    r"(?:\.corrupt-\w+)?"
)
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_MANIFEST = (ValueError, LookupError, TypeError, AttributeError)


def create(caller: Caller, path: str) -> Backup:
    caller.require_user("back_up")
    if os.path.lexists(path):
        raise MemcoreError("transfer.file_exists", path=path)
    packed = io.BytesIO()
    checksums = {}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, data in _kept_files(caller.home):
            archive.writestr(name, data)
            checksums[name] = hashlib.sha256(data).hexdigest()
        manifest = {
            "format": record_file.FORMAT,
            "memcore": VERSION,
            "created_at": clock.stamp(),
            "sha256": checksums,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    if not checksums:
        raise MemcoreError("transfer.nothing_to_back_up", home=caller.home.path)
    files.replace(path, packed.getvalue())
    return {"path": os.path.abspath(path), "files": len(checksums), "bytes": packed.tell()}


def _kept_files(home: Home) -> Iterator[tuple[str, bytes]]:
    for scope in home.scopes():
        for file_name in sorted(os.listdir(scope.folder)):
            path = os.path.join(scope.folder, file_name)
            name = os.path.relpath(path, home.path).replace(os.sep, "/")
            if _KEPT.fullmatch(name) and (found := files.read(path)):
                yield name, found[0]


def verify(path: str) -> VerifiedBackup:
    count = sum(1 for _ in verified_files(path))
    return {"path": os.path.abspath(path), "ok": True, "files": count}


def verified_files(path: str) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the home, and its content."""
    try:
        with zipfile.ZipFile(path) as archive:
            for name, checksum in _checksums(archive, path).items():
                data = archive.read(name)
                if hashlib.sha256(data).hexdigest() != checksum:
                    raise MemcoreError("transfer.backup_checksum", name=name, path=path)
                yield name, data
    except _BAD_ZIP + _BAD_MANIFEST:
        raise MemcoreError("transfer.not_a_backup", path=path) from None


def _checksums(archive: zipfile.ZipFile, path: str) -> dict[str, str]:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise MemcoreError("transfer.backup_too_large", path=path, gigabytes=MAX_UNPACKED >> 30)
    manifest = json.loads(archive.read(MANIFEST))
    record_file.check_format(manifest, path)
    checksums: dict[str, str] = manifest["sha256"]
    holds_what_it_lists = sorted(archive.namelist()) == sorted([MANIFEST, *checksums])
    if not holds_what_it_lists or not all(map(_KEPT.fullmatch, checksums)):
        raise MemcoreError("transfer.backup_manifest", path=path)
    return checksums
