"""How to get at memory that may be a folder's own, although memcore keeps it apart."""

from __future__ import annotations

from memcore.util import shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.identity import Project
    from memcore.storage.home import Home


def way_to_join(home: Home, project: Project) -> str | None:
    """A command that runs as printed."""
    if not project.relative:
        return None
    if project.repository and project.repository.claims_worktree_of:
        return shell.join(["git", "-C", shell.portable(project.repository.top), "worktree", "repair"], shell.current())
    if project.lost_anchor:
        name, folder = project.lost_anchor
        return shell.command(home, "anchor", name, "--cwd", shell.portable(folder))
    return shell.command(home, "migrate", "--from", project.relative, "--cwd", shell.portable(project.folder or ""))
