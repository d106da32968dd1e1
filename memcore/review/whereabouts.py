"""Which project a caller is in, and how it is set up."""

from __future__ import annotations

from memcore.messages import say
from memcore.projects import hints
from memcore.storage import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.projects.caller import Caller
    from memcore.review.types import PolicyValue, Whereabouts


def where(caller: Caller) -> Whereabouts:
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
        "workspace": registry.workspace_name(project.workspace),
        "paused": bool(caller.settings(project).get("paused")),
        "migrate_from": project.relative,
        "to_join": hints.way_to_join(caller.home, project),
        "notice": hints.missing_memory(caller.home, project),
        "home": caller.home.path,
    }


def policy(
    caller: Caller, everywhere: bool, warn: Callable[[str], object]
) -> dict[str, PolicyValue]:
    """The recall policy, with where each value is set."""
    project_scope = None if everywhere else caller.project_scope()
    for scope in (caller.home.redlines, project_scope):
        if scope and (notice := settings.file_of(scope).damage_notice()):
            warn(notice)
    shared = settings.read(caller.home.redlines)
    own = settings.read(project_scope)
    values: dict[str, PolicyValue] = {}
    for name, default in settings.DEFAULTS.items():
        value = (shared | own).get(name, default)
        values[name] = {"value": settings.checked(name, value), "set_for": "default"}
        if name in own:
            values[name]["set_for"] = "project"
        elif name in shared:
            values[name]["set_for"] = "global"
    return values
