"""Every change to a store passes through here, and so through the one check of who may make it."""

from __future__ import annotations

import json
from contextlib import contextmanager

from memcore.errors import BusyError, MemcoreError
from memcore.model import changes
from memcore.projects import registry
from memcore.recall.index import writer as index_writer
from memcore.storage import deploy, record_file
from memcore.storage.store import Store
from memcore.util.lock import locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope

SCOPES = ("project", "workspace", "personal")


def scope_to_write(caller: Caller, name: str) -> Scope:
    if name == "global":
        caller.require_reach(caller.home.redlines)
        return caller.home.redlines
    if name == "project":
        return caller.home.project(str(registry.register(caller).id))
    if name not in SCOPES:
        raise MemcoreError(f"the scope must be one of {', '.join(SCOPES)}")
    caller.require_user(f"write to the {name} scope")
    if name == "personal":
        if caller.tenant:
            raise MemcoreError(
                "the personal scope is this home's owner's, and a project opened by name does not see it"
            )
        return caller.home.personal
    workspace = caller.project().workspace
    if not workspace:
        raise MemcoreError("this project is in no workspace; put it in one with `workspace join NAME`")
    return caller.home.workspace(workspace)


@contextmanager
def holding(caller: Caller, scope: Scope, known: record_file.RecordFile | None = None) -> Iterator[Scope]:
    """Keep a scope where it is while any of its files is written: anchoring takes this same lock to move them.

    `known` is the registry, for a caller that holds its lock.
    """
    caller.require_reach(scope)
    deploy.refresh(caller.home)
    with locked(scope.store, caller.lock_seconds):
        is_gone = scope.name == "project" and not scope.has_store()
        if is_gone and not registry.is_current(known or record_file.RecordFile(caller.home.registry), scope.id):
            raise BusyError("this project has just been anchored to another, or purged; nothing was changed, try again")
        yield scope


@contextmanager
def changing(caller: Caller, scope: Scope, known: record_file.RecordFile | None = None) -> Iterator[Store]:
    with holding(caller, scope, known):
        store = Store(scope, changes.AGENT if caller.agent else changes.USER)
        yield store
        if store.dirty:
            if caller.agent and not _is_open_to_agents(store):
                caller.require_user("make this change")
            if caller.name and not store.status and scope.id == caller.project().id:
                store.header["name"] = caller.name  # should the registry be lost, nothing else would tell whose it is
            if store.reshuffled:  # something was purged, and SQLite keeps deleted text in its free pages
                index_writer.discard(scope)
            index_writer.save_with_index(store, caller.hurried)


def _is_open_to_agents(store: Store) -> bool:
    """An agent may add to its project and correct what is active there. Of redlines it may only add proposals."""
    if store.reshuffled or store.scope.name not in ("project", "global"):
        return False
    for position, line in store.replaced.items():
        before = json.loads(line) if line else None
        after = json.loads(store.lines[position])
        if store.scope.name == "global" or "redline" in (after["kind"], before and before["kind"]):
            if before or after["status"] == "active":
                return False
        elif before and before["status"] != "active":
            return False
    return True
