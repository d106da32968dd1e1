"""Who is acting, where, and so which stores are in reach."""

from __future__ import annotations

import os

from memcore import project as projects
from memcore import settings
from memcore.errors import MemcoreError
from memcore.ledger import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.home import Home, Scope
    from memcore.ledger import Record
    from memcore.project import Project


class Context:
    def __init__(
        self, home: Home, cwd: str | None, name: str | None = None, agent: bool = False, hurried: bool = False
    ) -> None:
        self.home = home
        self.cwd = cwd
        self.name = name
        self.agent = agent
        self.hurried = hurried  # a host is waiting: no long lock waits, no large index rebuilds
        self.lock_seconds = 1.0 if hurried else None

    def require_user(self, action: str) -> None:
        if self.agent:
            raise MemcoreError(f"only the user can {action}, not an agent; ask them to do it from their own terminal")

    def project(self, registry: Ledger | None = None) -> Project:
        """Resolved on every call: another process may have anchored or written since."""
        if not (self.name or self.cwd):
            raise MemcoreError("the host did not say which folder this is, so there is no project")
        registry = registry or Ledger(self.home.registry)
        project = (
            projects.named(registry, self.name) if self.name else projects.resolve(self.home, self.cwd or "", registry)
        )
        if registry.damage:
            project.damage = f"{registry.damage_notice()}; `doctor` finds any memory that has lost its folder"
        return project

    def project_scope(self, project: Project | None = None) -> Scope | None:
        project = project or self.project()
        return self.home.project(project.id) if project.id else None

    def settings(self, project: Project | None = None) -> Record:
        """The global settings, with this project's over them."""
        return settings.read(self.home.redlines) | settings.read(self.project_scope(project))

    def recall_scopes(self, project: Project) -> list[Scope]:
        """The stores that recall may draw on: this project's, and those that the user has shared with it."""
        scopes = [self.home.project(project.id)] if project.id else []
        if project.workspace:
            scopes.append(self.home.workspace(project.workspace))
        if not self.name:  # a harness's tenants are not the person who owns this home
            scopes.append(self.home.personal)
        return [scope for scope in scopes if os.path.lexists(scope.store)]

    def scopes(self) -> list[Scope]:
        return [self.home.redlines, *self.recall_scopes(self.project())]

    def locate(self, entry_id: str) -> tuple[Scope, str]:
        """The store that an id belongs to, and the id as it is stored."""
        entry_id = str(entry_id).strip().lower()
        for scope in [self.home.redlines] if entry_id.startswith("g") else self.scopes():
            if entry_id.startswith(scope.prefix):
                return scope, entry_id
        raise MemcoreError(f"there is no entry {entry_id[:40]!r} here; `list --all` shows the ids")
