"""All the projects of a home."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.projects import identity
from memcore.projects.caller import Caller
from memcore.projects.registry import Registry, folder_of
from memcore.storage import injection_log
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.review.types import ProjectSummary
    from memcore.storage.home import Home, Scope


def projects(home: Home) -> list[ProjectSummary]:
    """Every project, the last used first."""
    registry = Registry(home.registry)
    folders = _folders_by_project(registry)
    last_prompts: dict[str | None, str] = {}
    for run in injection_log.runs(home):
        last_prompts.setdefault(run.get("project"), run["time"])
    listed = []
    for scope in home.scopes():
        row = registry.project(scope.id)
        if scope.name != "project" or "merged_into" in row:
            continue
        summary = _summary(registry, scope, folders[scope.id], last_prompts.get(scope.id, ""))
        if summary["entries"] or "purged_name" not in row:
            listed.append(summary)
    return sorted(listed, key=lambda summary: summary["last_used"], reverse=True)


def others(caller: Caller) -> dict[str, Caller]:
    """The user in each other project that a folder or a name leads to, by the project's id."""
    caller.require_user("open_other_projects")
    registry = caller.registry()
    callers = {}
    for summary in projects(caller.home):
        if folder := _way_in(registry, summary):
            callers[summary["id"]] = Caller(caller.home, folder)
        elif summary["name"]:
            callers[summary["id"]] = Caller(caller.home, None, summary["name"])
            callers[summary["id"]].tenant = False
        elif folder := _former_folder(registry, summary):
            callers[summary["id"]] = Caller(caller.home, folder)
    callers.pop(caller.project(registry).id or "", None)
    return callers


def _way_in(registry: Registry, summary: ProjectSummary) -> str | None:
    """A folder that leads to the project today, if there is one."""
    for folder in reversed(summary["folders"]):
        if os.path.isdir(folder) and identity.resolve(registry, folder).id == summary["id"]:
            return folder
    return None


def _former_folder(registry: Registry, summary: ProjectSummary) -> str | None:
    """The path of a folder that was moved or deleted, if the project is still on record there."""
    for folder in reversed(summary["folders"]):
        if identity.resolve(registry, folder).id == summary["id"]:
            return folder
    return None


def _folders_by_project(registry: Registry) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = defaultdict(list)
    for place in registry.places():
        if folder_of(place) not in folders[place["project"]]:
            folders[place["project"]].append(folder_of(place))
    return folders


def _summary(
    registry: Registry, scope: Scope, folders: list[str], last_prompt: str
) -> ProjectSummary:
    row = registry.project(scope.id)
    has_file = os.path.exists(scope.store)
    status = os.stat(scope.store if has_file else scope.folder)
    last_write = clock.stamp(clock.from_seconds(status.st_mtime))
    return {
        "id": scope.id,
        "name": row.get("name"),
        "folders": folders,
        "origin": row.get("awaits"),
        "gone": bool(folders) and not any(map(os.path.isdir, folders)),
        "workspace": registry.workspace_name(row.get("workspace")),
        "entries": _active_entries(scope),
        "bytes": status.st_size if has_file else 0,
        "last_used": max(last_write, last_prompt),
        "store": scope.store,
    }


def _active_entries(scope: Scope) -> int | None:
    try:
        return Store(scope).count("active")
    except MemcoreError:
        return None
