"""Who is acting, where, and so which stores are in reach."""

from __future__ import annotations

import os

from memcore.errors import MemcoreError
from memcore.projects import identity
from memcore.storage import settings
from memcore.storage.home import ID_PREFIXES
from memcore.storage.record_file import RecordFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.identity import Project
    from memcore.storage.home import Home, Scope
    from memcore.storage.record_file import Record


class Caller:
    def __init__(
        self, home: Home, cwd: str | None, name: str | None = None, agent: bool = False, hurried: bool = False
    ) -> None:
        self.home = home
        self.cwd = cwd
        self.name = name
        self.agent = agent
        self.tenant = bool(name)  # a harness's tenants are not the person who owns this home
        self.names_global_scope = False
        self.hurried = hurried  # a host is waiting: no long lock waits, no large index rebuilds
        self.lock_seconds = 1.0 if hurried else None

    def require_user(self, action: str) -> None:
        if self.agent:
            raise MemcoreError(f"only the user can {action}, not an agent; ask them to do it from their own terminal")

    @property
    def reaches_home(self) -> bool:
        return self.names_global_scope or not self.tenant

    def within(self, scope: str | None) -> Caller:
        """The context of a call that names a scope. To name the global one lets a tenant act on the home's redlines."""
        if scope not in (None, *ID_PREFIXES):
            raise MemcoreError(f"the scope must be one of {', '.join(ID_PREFIXES)}")
        if scope != "global" or self.reaches_home:
            return self
        widened = Caller(self.home, self.cwd, self.name, self.agent, self.hurried)
        widened.names_global_scope = True
        return widened

    def as_owner(self) -> Caller:
        """For memcore's own housekeeping, which no caller asked for."""
        return Caller(self.home, self.cwd, hurried=self.hurried)

    def require_reach(self, scope: Scope) -> None:
        if scope.name == "global" and not self.reaches_home:
            raise MemcoreError("the home's redlines are every project's; to change one, pass scope=\"global\"")

    def sees(self, scope: Scope, entry: Entry) -> bool:
        return self.reaches_home or scope.name != "global" or entry["status"] == "active"

    def project(self, registry: RecordFile | None = None) -> Project:
        """Resolved on every call: another process may have anchored or written since."""
        if not (self.name or self.cwd):
            raise MemcoreError("the host did not say which folder this is, so there is no project")
        registry = registry or RecordFile(self.home.registry)
        project = (
            identity.named(registry, self.name) if self.name else identity.resolve(self.home, self.cwd or "", registry)
        )
        if registry.damage:
            project.damage = f"{registry.damage_notice()}; `doctor` finds any memory that has lost its folder"
        elif not registry.status and os.path.isdir(self.home.join("projects")):
            project.damage = f"{registry.path} has been deleted; `doctor` finds the memory that has lost its folder"
        elif (
            project.id and project.has_had_folder and not os.path.isdir(folder := self.home.project(project.id).folder)
        ):
            project.damage, project.is_deleted = f"this project's memory, {folder}, has been deleted", True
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
        if not self.tenant:
            scopes.append(self.home.personal)
        return [scope for scope in scopes if scope.has_store()]

    def scopes(self) -> list[Scope]:
        return [self.home.redlines, *self.recall_scopes(self.project())]

    def locate(self, entry_id: str) -> tuple[Scope, str]:
        """The store that an id belongs to, and the id as it is stored."""
        entry_id = str(entry_id).strip().lower()
        for scope in [self.home.redlines] if entry_id.startswith("g") else self.scopes():
            if entry_id.startswith(scope.prefix):
                return scope, entry_id
        raise MemcoreError(f"there is no entry {entry_id[:40]!r} here; `list --all` shows the ids")
