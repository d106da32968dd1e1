"""How to get at memory that may be a folder's own, although memcore keeps it apart."""

from __future__ import annotations

import os

from memcore.messages import say
from memcore.util import shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.project import Project
    from memcore.projects.registry import Registry
    from memcore.storage.home import Home


def way_to_join(home: Home, project: Project) -> str | None:
    """A command that runs as printed."""
    if not project.relative:
        return None
    if project.repository and project.repository.claims_worktree_of:
        top = shell.portable(project.repository.top)
        return shell.join(["git", "-C", top, "worktree", "repair"], shell.current())
    if project.lost_anchor:
        name, folder = project.lost_anchor
        return home.command("anchor", name, "--cwd", shell.portable(folder))
    here = shell.portable(project.folder or "")
    return home.command("migrate", "--from", project.relative, "--cwd", here)


def missing_memory(home: Home, project: Project) -> str | None:
    """What to tell a user who has not asked."""
    if not project.is_missing_memory:
        return None
    return say("project.missing_memory", command=way_to_join(home, project))


def recent_names(home: Home, registry: Registry) -> list[str]:
    """Of the projects that a folder leads to, and so of no tenant. The last written comes first."""

    def last_write(project_id: str) -> float:
        store = home.project(project_id).store
        return os.path.getmtime(store) if os.path.exists(store) else 0

    reached = {place["project"] for place in registry.places()}
    rows = [row for row in registry.projects_with("name") if row["id"] in reached]
    rows.sort(key=lambda row: last_write(row["id"]))
    return [row["name"] for row in reversed(rows)]
