"""The other projects whose audit is due and has something to ask."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.projects.registry import folder_of
from memcore.review import audit
from memcore.storage import settings
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope

_DUE_AFTER = 28  # days
_LARGEST_SURVEYED = 200_000  # bytes, since a survey cannot be cut short


def others(caller: Caller, deadline: float) -> tuple[list[str], list[str]]:
    """Their names, and the folders of those that have none. The last written comes first.

    One that there is no time to look into is included. A tenant has no folder, and is left out.
    """
    registry = caller.registry()
    folders = {place["project"]: folder_of(place) for place in registry.places()}
    folders.pop(caller.project(registry).id or "", None)
    scopes = [scope for scope in map(caller.home.project, folders) if os.path.exists(scope.store)]
    scopes.sort(key=lambda scope: os.path.getmtime(scope.store), reverse=True)
    name_of = {row["id"]: row["name"] for row in registry.projects_with("name")}
    names, unnamed = [], []
    for scope in scopes:
        if _is_due(scope) and _may_have_items(caller, scope, deadline):
            if scope.id in name_of:
                names.append(name_of[scope.id])
            else:
                unnamed.append(os.path.basename(folders[scope.id]))
    return names, unnamed


def _is_due(scope: Scope) -> bool:
    audited_at = settings.read(scope).get("project_audited_at")
    return not audited_at or clock.days_since(audited_at) >= _DUE_AFTER


def _may_have_items(caller: Caller, scope: Scope, deadline: float) -> bool:
    if time.perf_counter() > deadline or os.path.getsize(scope.store) > _LARGEST_SURVEYED:
        return True
    try:
        return audit.has_items(caller, scope)
    except MemcoreError:  # its own audit will say what is wrong
        return True
