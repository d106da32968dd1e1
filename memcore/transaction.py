"""Every change to a store passes through here, and so through the one check of who may make it."""

from __future__ import annotations

import json
import os
from contextlib import contextmanager

from memcore import deploy, ledger, registry
from memcore.errors import BusyError, MemcoreError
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
        return context.home.redlines
    if name == "project":
        return context.home.project(str(registry.register(context).id))
    if name not in SCOPES:
        raise MemcoreError(f"the scope must be one of {', '.join(SCOPES)}")
    context.require_user(f"write to the {name} scope")
    if name == "personal":
        if context.name:
            raise MemcoreError(
                "the personal scope is this home's owner's, and a project opened by name does not see it"
            )
        return context.home.personal
    workspace = context.project().workspace
    if not workspace:
        raise MemcoreError("this project is in no workspace; put it in one with `workspace join NAME`")
    return context.home.workspace(workspace)


@contextmanager
def changing(context: Context, scope: Scope) -> Iterator[Store]:
    deploy.refresh(context.home)
    with ledger.rewriting(scope.store, lambda: Store(scope), context.lock_seconds) as store:
        project_id = os.path.basename(scope.folder)
        if not store.status and registry.successor(ledger.Ledger(context.home.registry), project_id) != project_id:
            raise BusyError("this folder has just been anchored to another project; nothing was changed, try again")
        yield store
        if store.dirty:
            if not _is_open_to_agents(store, context):
                context.require_user("make this change")
            if store.reshuffled:  # something was purged, and SQLite keeps deleted text in its free pages
                indexer.discard(scope)
            indexer.save_with_index(store, context.hurried)


def _is_open_to_agents(store: Store, context: Context) -> bool:
    """An agent may add to its project and correct what is active there. Of redlines it may only add proposals."""
    if not context.agent or store.reshuffled:
        return False
    if store.scope.name == "project":
        return all(line is None or json.loads(line)["status"] == "active" for line in store.replaced.values())
    return store.scope.name == "global" and all(
        line is None and json.loads(store.lines[position])["status"] != "active"
        for position, line in store.replaced.items()
    )
