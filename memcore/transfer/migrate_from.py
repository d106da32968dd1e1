"""Copies memory into this project from another, or from a store that lies loose in a folder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import migrate
from memcore.editing.transaction import scope_to_write
from memcore.errors import MemcoreError
from memcore.transfer.importing import nm_memory

if TYPE_CHECKING:
    from memcore.editing.types import Migrated
    from memcore.projects.caller import Caller


def run(caller: Caller, origin: str) -> Migrated:
    caller.require_user("move_memory")
    source = migrate.source_of(caller, origin)
    if source and source.has_store():
        return migrate.migrate(caller, source)
    if not source and (path := nm_memory.store_in_project(origin)):
        return _import_loose_store(caller, path)
    raise MemcoreError("project.nothing_to_migrate", origin=origin)


def _import_loose_store(caller: Caller, path: str) -> Migrated:
    from memcore.transfer.importing import batch

    [report] = batch.run(caller, [path])["files"]
    if report["error"]:
        raise MemcoreError("project.cannot_migrate", path=report["path"], cause=report["error"])
    return {
        "copied": report["created"] + report["proposed"] + report["retired"],
        "updated": report["updated"],
        "unchanged": report["unchanged"],
        "skipped": report["skipped"],
        "store": scope_to_write(caller, "project").store,
    }
