"""The user's choices about a project: its settings, and its workspace."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore import ledger, settings
from memcore import registry as registries
from memcore.catalog import where
from memcore.errors import MemcoreError
from memcore.transaction import holding, scope_to_write

if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.ledger import Ledger, Record


def workspace_id(registry: Ledger, name: str) -> str:
    """The workspace of this name, which is added if it is new."""
    for record in registry.find("workspace_name", name):
        return str(record["id"])
    return registries.add_project(registry, name, workspace_name=name)


def set_workspace(context: Context, name: str | None) -> Record:
    """Put this project in a workspace, or with None take it out. The workspace's entries stay with the workspace."""
    context.require_user("change which projects share memory")
    project = context.project()
    if not (project.name and project.id) and not context.name:
        raise MemcoreError("only named projects can share a workspace; name this one with `anchor NAME` first")
    project_id = str(registries.register(context).id)
    with ledger.editing(context.home.registry) as registry:
        record = registry.find("id", project_id)[0]
        record.pop("workspace", None)
        registry.put(record | {"workspace": workspace_id(registry, registries.checked_name(name))} if name else record)
    return where(context)


def set_value(context: Context, name: str, value: object, everywhere: bool) -> None:
    """Change a setting, or with None drop it, for this project or for all."""
    context.require_user("switch injection off or on" if name == "paused" else "change the settings")
    with holding(context, scope_to_write(context, "global" if everywhere else "project")) as scope:
        settings.write(scope, name, value)
