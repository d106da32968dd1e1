"""The user's choices about a project: its settings, and its workspace."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.projects import registry as registries
from memcore.review.project_list import where
from memcore.storage import record_file, settings

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record, RecordFile


def workspace_id(registry: RecordFile, name: str) -> str:
    """The workspace of this name, which is added if it is new."""
    for record in registry.find("workspace_name", name):
        return str(record["id"])
    return registries.add_project(registry, name, workspace_name=name)


def set_workspace(caller: Caller, name: str | None) -> Record:
    """Put this project in a workspace, or with None take it out. The workspace's entries stay with the workspace."""
    caller.require_user("change which projects share memory")
    project = caller.project()
    if not (project.name and project.id) and not caller.name:
        raise MemcoreError("only named projects can share a workspace; name this one with `anchor NAME` first")
    project_id = str(registries.register(caller).id)
    with record_file.editing(caller.home.registry) as registry:
        record = registry.find("id", project_id)[0]
        record.pop("workspace", None)
        registry.put(record | {"workspace": workspace_id(registry, registries.checked_name(name))} if name else record)
    return where(caller)


def set_value(caller: Caller, name: str, value: object, everywhere: bool) -> None:
    """Change a setting, or with None drop it, for this project or for all."""
    caller.require_user("switch injection off or on" if name == "paused" else "change the settings")
    with holding(caller, scope_to_write(caller, "global" if everywhere else "project")) as scope:
        settings.write(scope, name, value)
