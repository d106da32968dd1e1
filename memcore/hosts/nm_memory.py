"""The switch from nm-memory, which keeps a hook and a store in a host's own folder."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hosts import hook_entries
from memcore.messages import say
from memcore.storage import settings
from memcore.storage.home import STORE_FILE

if TYPE_CHECKING:
    from memcore.hosts.hook_entries import Hook
    from memcore.hosts.host_folder import HostFolder
    from memcore.hosts.jsonc import Document
    from memcore.hosts.types import InstallReport
    from memcore.projects.caller import Caller

_HOOK_SCRIPT = "replay-memory-hook.sh"


def hooks(document: Document) -> list[Hook]:
    return [hook for hook in hook_entries.every(document) if _HOOK_SCRIPT in hook.command]


def store_in(host: HostFolder) -> str | None:
    path = os.path.join(host.folder, STORE_FILE)
    is_memcore_home = os.path.exists(os.path.join(host.folder, "bin", "installed.json"))
    return path if os.path.isfile(path) and not is_memcore_home else None


def is_in_use(host: HostFolder, document: Document) -> bool:
    """Whether its hook is still registered, or its store has yet to be imported."""
    if hooks(document):
        return True
    if not store_in(host):
        return False
    return not settings.read(host.home.redlines).get(_switched_setting(host))


def import_store(caller: Caller, host: HostFolder, path: str, report: InstallReport) -> None:
    from memcore.transfer.importing import batch

    imported = batch.run(caller, [path])
    [file] = imported["files"]
    if file["error"]:  # raised, so that the old hook stays
        raise MemcoreError("install.old_store_unreadable", path=file["path"], error=file["error"])
    report["imported"] = imported
    for item in file["skipped"]:
        where, reason = item["where"], item["reason"]
        problem = say("install.not_imported", path=file["path"], where=where, reason=reason)
        report["problems"].append(problem)
    settings.write(caller.home.redlines, _switched_setting(host), True)


def _switched_setting(host: HostFolder) -> str:
    return f"switched {host.folder}"
