"""Who is acting, where, and so which stores are in reach."""

from __future__ import annotations

import os
import time

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model.entry import ID_PREFIXES, Entry, plain_id, scope_of
from memcore.projects import identity
from memcore.projects.registry import Registry
from memcore.storage import settings
from memcore.storage.store import no_such_entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager

    from memcore.projects.project import Project
    from memcore.storage.home import Home, Scope
    from memcore.storage.types import Role, Settings


class Caller:
    """The user or an agent, in a folder or in a project that is opened by `name`."""

    def __init__(
        self,
        home: Home,
        cwd: str | None,
        name: str | None = None,
        agent: bool = False,
        hurried: bool = False,
    ) -> None:
        self.home = home
        self.cwd = cwd
        self.name = name
        self.agent = agent
        self.tenant = bool(name)  # a harness's tenants are not the person who owns this home
        self.hurried = hurried  # a host is waiting: no long lock waits, no large index rebuilds
        self.lock_seconds = 1.0 if hurried else None
        # If it is a list, each entry that is changed is added to it: as it was, and as it is.
        self.journal: list[tuple[Entry | None, Entry]] | None = None
        self.models: dict[Role, Callable[..., object]] = {}  # they take the endpoints' place
        self.started = time.perf_counter()
        self._names_global_scope = False

    # What it may do

    def require_user(self, action: str) -> None:
        """`action` is the name of a message in `action.json`."""
        if self.agent:
            raise MemcoreError("caller.not_the_user", action=say(f"action.{action}"))

    def require_owner(self) -> None:
        """For what concerns the whole home."""
        if self.tenant:
            raise MemcoreError("caller.whole_home")

    @property
    def reaches_home(self) -> bool:
        """Whether it may see the home's proposals, and act on the home's redlines."""
        return self._names_global_scope or not self.tenant

    def within(self, scope: str | None) -> Caller:
        """The caller of a call that names a scope. A tenant reaches the home by naming "global"."""
        if scope is not None and scope not in ID_PREFIXES:
            raise MemcoreError("entry.unknown_scope", scopes=", ".join(ID_PREFIXES))
        if scope != "global" or self.reaches_home:
            return self
        widened = Caller(self.home, self.cwd, self.name, self.agent, self.hurried)
        widened.models = self.models
        widened._names_global_scope = True
        return widened

    def as_owner(self) -> Caller:
        """For memcore's own housekeeping, which nobody asked for."""
        owner = Caller(self.home, self.cwd, hurried=self.hurried)
        owner.models, owner.started = self.models, self.started
        return owner

    def require_reach(self, scope: Scope) -> None:
        if scope.name == "global" and not self.reaches_home:
            raise MemcoreError("caller.needs_global_scope")

    def require_other_projects(self) -> None:
        """For what brings in memory by a name or a path, which could be anyone's."""
        if not self.reaches_home:
            raise MemcoreError("caller.other_projects")

    def sees(self, entry: Entry) -> bool:
        return self.reaches_home or entry.scope != "global" or entry.status == "active"

    def view_of(self, entry: Entry) -> Entry:
        """The feedback on a global redline is other people's, so a tenant is not shown it."""
        if self.reaches_home or entry.scope != "global":
            return entry
        return Entry({name: value for name, value in entry.items() if name != "feedback"})

    # Where it is

    def registry(self) -> Registry:
        return Registry(self.home.registry)

    def editing_registry(self) -> AbstractContextManager[Registry]:
        return Registry.editing(self.home.registry, self.lock_seconds)

    def project(self, registry: Registry | None = None) -> Project:
        """Resolved on every call: another process may have anchored or written since."""
        registry = registry or self.registry()
        if self.name:
            project = identity.named(registry, self.name)
        elif self.cwd:
            project = identity.resolve(registry, self.cwd)
        else:
            raise MemcoreError("project.no_folder")
        self._note_damage(registry, project)
        return project

    def _note_damage(self, registry: Registry, project: Project) -> None:
        scope = self.project_scope(project)
        if registry.damage:
            project.damage = say("project.registry_damaged", notice=registry.damage_notice())
        elif not registry.status and os.path.isdir(self.home.join("projects")):
            project.damage = say("project.registry_deleted", path=registry.path)
        elif scope and project.has_had_folder and not os.path.isdir(scope.folder):
            project.damage = say("project.folder_deleted", folder=scope.folder)
            project.is_deleted = True

    def project_scope(self, project: Project | None = None) -> Scope | None:
        project = project or self.project()
        return self.home.project(project.id) if project.id else None

    def settings(self, project: Project | None = None) -> Settings:
        """The global settings, with this project's over them."""
        return settings.read(self.home.redlines) | settings.read(self.project_scope(project))

    def has_model(self, role: Role) -> bool:
        return role in self.models or role in settings.read(self.home.redlines)

    def recall_scopes(self, project: Project) -> list[Scope]:
        """The stores that recall may draw on: this project's, and those shared with it."""
        scopes = []
        if project.id:
            scopes.append(self.home.project(project.id))
        if project.workspace:
            scopes.append(self.home.workspace(project.workspace))
        if not self.tenant:
            scopes.append(self.home.personal)
        return [scope for scope in scopes if scope.has_store()]

    def scopes(self) -> list[Scope]:
        return [self.home.redlines, *self.recall_scopes(self.project())]

    def locate(self, entry_id: str) -> tuple[Scope, str]:
        """The scope that an id belongs to, and the id as it is stored."""
        entry_id = plain_id(entry_id)
        name = scope_of(entry_id)
        if name == "global":  # which needs no project
            return self.home.redlines, entry_id
        for scope in self.scopes():
            if scope.name == name:
                return scope, entry_id
        raise no_such_entry(entry_id)
