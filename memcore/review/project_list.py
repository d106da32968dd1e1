"""The projects of a home, and where each one is."""

from __future__ import annotations

import os
from collections import defaultdict
from datetime import datetime, timezone

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.projects import hints
from memcore.projects import registry as registries
from memcore.storage import injection_log
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record


def _workspace_name(registry: RecordFile, workspace_id: str | None) -> str | None:
    return next(
        (record.get("workspace_name") for record in registry.find("id", workspace_id or "")), None
    )


def where(caller: Caller) -> Record:
    registry = caller.registry()
    project = caller.project(registry)
    scope = caller.project_scope(project)
    return {
        "project": project.label,
        "id": project.id,
        "name": project.name,
        "folder": project.folder,
        "why": say(project.why, name=project.name),
        "store": scope.store if scope else None,
        "workspace": _workspace_name(registry, project.workspace),
        "paused": bool(caller.settings(project).get("paused")),
        "migrate_from": project.relative,
        "to_join": hints.way_to_join(caller.home, project),
        "home": caller.home.path,
    }


def projects(home: Home) -> list[Record]:
    """Every project, the last used first."""
    registry = RecordFile(home.registry)
    records = {record["id"]: record for record in registry.records()}
    folders: dict[str, dict[str, None]] = defaultdict(dict)
    for place in records.values():
        if "project" in place:
            folders[place["project"]][registries.folder_of(place)] = None
    last_run: dict[str, str] = {}
    for run in injection_log.runs(home):
        last_run.setdefault(run.get("project") or "", run["time"])
    listed = []
    for scope in home.scopes():
        if scope.name != "project" or "merged_into" in records.get(
            os.path.basename(scope.folder), ()
        ):
            continue
        project_id = os.path.basename(scope.folder)
        record = records.get(project_id, {})
        status = os.stat(scope.store if os.path.exists(scope.store) else scope.folder)
        written = clock.stamp(datetime.fromtimestamp(status.st_mtime, timezone.utc))
        try:
            entries = Store(scope).count("active")
        except MemcoreError:
            entries = None
        if "purged_name" in record and not entries:
            continue
        listed.append(
            {
                "id": project_id,
                "name": record.get("name"),
                "folders": list(folders[project_id]),
                "origin": record.get(
                    "awaits"
                ),  # of memory that was synced here before its repository
                "gone": bool(folders[project_id])
                and not any(map(os.path.isdir, folders[project_id])),
                "workspace": records.get(record.get("workspace", ""), {}).get("workspace_name"),
                "entries": entries,
                "bytes": status.st_size if os.path.exists(scope.store) else 0,
                "last_used": max(written, last_run.get(project_id, "")),
                "store": scope.store,
            }
        )
    return sorted(listed, key=lambda project: str(project["last_used"]), reverse=True)
