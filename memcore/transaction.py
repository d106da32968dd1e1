"""Every change to a store passes through here, and so through the one check of who may make it."""

from __future__ import annotations

import json
from contextlib import contextmanager

from memcore import changes, deploy, ledger, registry
from memcore.errors import BusyError, MemcoreError
from memcore.lock import locked
from memcore.recall import indexer
from memcore.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.context import Context
    from memcore.home import Scope

SCOPES = ("project", "workspace", "personal")


def scope_to_write(context: Context, name: str) -> Scope:
    if name == "global":
        context.require_reach(context.home.redlines)
        return context.home.redlines
    if name == "project":
        return context.home.project(str(registry.register(context).id))
    if name not in SCOPES:
        raise MemcoreError(f"the scope must be one of {', '.join(SCOPES)}")
    context.require_user(f"write to the {name} scope")
    if name == "personal":
        if context.tenant:
            raise MemcoreError(
                "the personal scope is this home's owner's, and a project opened by name does not see it"
            )
        return context.home.personal
    workspace = context.project().workspace
    if not workspace:
        raise MemcoreError("this project is in no workspace; put it in one with `workspace join NAME`")
    return context.home.workspace(workspace)


@contextmanager
def holding(context: Context, scope: Scope, known: ledger.Ledger | None = None) -> Iterator[Scope]:
    """Keep a scope where it is while any of its files is written: anchoring takes this same lock to move them.

    `known` is the registry, for a caller that holds its lock.
    """
    context.require_reach(scope)
    deploy.refresh(context.home)
    with locked(scope.store, context.lock_seconds):
        is_gone = scope.name == "project" and not scope.has_store()
        if is_gone and not registry.is_current(known or ledger.Ledger(context.home.registry), scope.id):
            raise BusyError("this project has just been anchored to another, or purged; nothing was changed, try again")
        yield scope


@contextmanager
def changing(context: Context, scope: Scope, known: ledger.Ledger | None = None) -> Iterator[Store]:
    with holding(context, scope, known):
        store = Store(scope, changes.AGENT if context.agent else changes.USER)
        yield store
        if store.dirty:
            if context.agent and not _is_open_to_agents(store):
                context.require_user("make this change")
            if store.reshuffled:  # something was purged, and SQLite keeps deleted text in its free pages
                indexer.discard(scope)
            indexer.save_with_index(store, context.hurried)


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
