"""The user's choices about a project: its settings, and its workspace."""

from __future__ import annotations

from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.projects.registry import checked_name
from memcore.storage import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller


def set_workspace(caller: Caller, name: str | None) -> None:
    """Put this project in a workspace, or with None take it out. No entry moves."""
    caller.require_user("change_workspace")
    if not caller.project().name:
        raise MemcoreError("project.workspace_needs_name")
    scope = scope_to_write(caller, "project")
    with caller.editing_registry() as registry:
        row = registry.project(scope.id)
        row.pop("workspace", None)
        if name is not None:
            row["workspace"] = registry.workspace_id(checked_name(name))
        registry.put(row)


def set_value(caller: Caller, name: str, value: object, everywhere: bool) -> None:
    """Change a setting, or with None drop it, for this project or for all."""
    caller.require_user("switch_injection" if name == "paused" else "change_settings")
    if value is None and not everywhere and not caller.project().id:
        return
    scope = scope_to_write(caller, "global" if everywhere else "project")
    with holding(caller, scope):
        settings.write(scope, name, value)
