"""Every change to a store passes through here, and so through the one check of who may make it."""

from __future__ import annotations

from contextlib import contextmanager, suppress
from functools import partial

from memcore.errors import BusyError, MemcoreError
from memcore.model import changes
from memcore.projects import registration
from memcore.recall.index import writer as index_writer
from memcore.storage import deploy
from memcore.storage.store import Store
from memcore.util import files
from memcore.util.lock import afterwards, locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.model.types import ScopeName
    from memcore.projects.caller import Caller
    from memcore.projects.registry import Registry
    from memcore.storage.home import Scope


def scope_to_write(caller: Caller, name: ScopeName) -> Scope:
    """The caller's scope of that name. A project is put on record first."""
    if name == "global":
        caller.require_reach(caller.home.redlines)
        return caller.home.redlines
    if name == "project":
        return registration.register(caller)
    if name == "personal":
        if caller.tenant:
            raise MemcoreError("caller.tenant_has_no_personal_scope")
        return caller.home.personal
    caller.require_user("write_to_workspace")
    workspace = caller.project().workspace
    if not workspace:
        raise MemcoreError("project.no_workspace")
    return caller.home.workspace(workspace)


@contextmanager
def holding(caller: Caller, scope: Scope, registry: Registry | None = None) -> Iterator[Scope]:
    """Keep a scope where it is while any of its files is written.

    Anchoring takes this same lock to move them. A caller that has read the registry can pass it.
    """
    caller.require_reach(scope)
    deploy.refresh(caller.home)
    with locked(scope.store, caller.lock_seconds):
        may_be_gone = scope.name == "project" and not scope.has_store()
        if may_be_gone and not (registry or caller.registry()).is_current(scope.id):
            raise BusyError("project.has_just_moved")
        yield scope


@contextmanager
def changing(caller: Caller, scope: Scope, registry: Registry | None = None) -> Iterator[Store]:
    """Lock a store and read it. Afterwards, check what was changed, and save it with its index."""
    with holding(caller, scope, registry):
        store = Store(scope, changes.AGENT if caller.agent else changes.USER)
        yield store
        if not store.dirty:
            return
        if caller.agent and not _is_open_to_agents(store):
            caller.require_user("make_this_change")
        if caller.name and not store.status and scope.id == caller.project().id:
            store.header["name"] = caller.name  # should the registry be lost, nothing else tells
        if store.reshuffled:  # something was purged, and SQLite keeps text in its free pages
            index_writer.discard(scope)
            files.remove(caller.home.term_file)
            _forget_vectors(store)
        index_writer.save_with_index(store, caller.hurried)
        if caller.journal is not None and not store.reshuffled:
            caller.journal += store.changed_entries()
        if scope.name != "global":
            afterwards(partial(_embed, caller, store))


def _forget_vectors(store: Store) -> None:
    from memcore.recall.models import vector_file

    if vector_file.paths_of(store.scope):
        vector_file.keep_only(store.scope, store.entries())


def _embed(caller: Caller, store: Store) -> None:
    with suppress(Exception):  # the write is done, and must be acknowledged
        if caller.has_model("embedder"):
            from memcore.recall.models import filling

            filling.after_write(caller, store, partial(holding, caller, store.scope))


def _is_open_to_agents(store: Store) -> bool:
    if store.reshuffled or store.scope.name == "workspace":
        return False
    return all(_may_an_agent_make(before, after) for before, after in store.changed_entries())


def _may_an_agent_make(before: Entry | None, after: Entry) -> bool:
    """It may add entries and correct active ones. What is always sent, it may only propose."""
    if after.is_standing or (before and before.is_standing):
        return before is None and after.status != "active"
    return before is None or before.status == "active"
