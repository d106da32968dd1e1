"""Deletes all of a project's memory for good, with the traces of its use, and perhaps its name."""

from __future__ import annotations

import os
import shutil

from memcore.editing import purge
from memcore.editing.transaction import changing, holding
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.projects.registry import name_digest, new_id, random_end
from memcore.recall import session
from memcore.recall.origins import records
from memcore.storage import conversations, injection_log
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.editing.types import Purged
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller
    from memcore.projects.registry import Registry
    from memcore.storage.home import Home, Scope


def run(caller: Caller) -> Purged:
    caller.require_user("purge")
    project = caller.project()
    scope = caller.project_scope(project)
    if not scope and project.damage:
        raise MemcoreError("project.registry_is_lost")
    _forget_use(caller.home, project.marks)
    if not scope and caller.tenant:  # one who has only ever been given the home's redlines
        return {"purged": [], "cleaned": [], "out_of_reach": []}
    if not scope:
        raise MemcoreError("project.nothing_to_purge")
    purge.finish_moves(caller.home)
    with changing(caller, scope) as store:
        gone = store.purge(store.uids().union(store.absent))
        for field in ("external_ids", "name", "purged_wordings"):
            store.header.pop(field, None)
    result: Purged = {
        "purged": [entry.id for entry in gone],
        "cleaned": [scope.store, scope.index, *_empty_folder(caller, scope)],
        "out_of_reach": purge.beyond_the_home(caller, scope, gone),
    }
    result["out_of_reach"] += _copies_elsewhere(caller, scope, {entry.uid for entry in gone})
    forget_names(caller, [scope])
    return result


def _empty_folder(caller: Caller, scope: Scope) -> list[str]:
    """Clear all but the store, its index and its settings. Returns the files that were there."""
    emptied = (scope.sources, scope.cases)
    kept = (scope.store, scope.index, scope.next_id, scope.settings)
    cleaned = []
    with holding(caller, scope):
        for name in sorted(os.listdir(scope.folder)):
            path = os.path.join(scope.folder, name)
            if os.path.isfile(path) and path not in kept and not name.endswith(".lock"):
                cleaned.append(path)
                if path not in emptied:
                    files.remove(path)
        for path in emptied:
            with RecordFile["JsonObject"].editing(path) as file:
                file.header = {"was_purged": True}  # so that no restore brings them back
                file.rewrite([])
    return cleaned


def _copies_elsewhere(caller: Caller, scope: Scope, uids: set[str]) -> Iterator[str]:
    registry = caller.registry()
    for store in purge.project_stores(caller.home):
        other = store.scope.id
        if other == scope.id or uids.isdisjoint(store.uids()):
            continue
        if not caller.tenant:
            yield say("purge.other_projects_copies", path=store.path)
        elif other in registry.receivers(scope.id) or scope.id in registry.receivers(other):
            yield say("purge.migrated_copies")


def forget_names(caller: Caller, scopes: list[Scope]) -> None:
    """Drop the names of emptied projects that no folder leads to. A name can be a person's."""
    if not scopes:
        return
    with caller.editing_registry() as registry:
        for scope in scopes:
            is_named = "name" in registry.project(scope.id)
            if is_named and not registry.places_with("project", scope.id):
                _forget_name(caller, registry, scope)


def _forget_name(caller: Caller, registry: Registry, scope: Scope) -> None:
    """An id can spell the name too, so what is left moves to a new one."""
    nameless = caller.home.project(new_id())
    with holding(caller, scope, registry):
        store = Store(scope)
        if store.size:  # it has been written to meanwhile
            return
        if store.header.pop("name", None):
            store.save()
        for path in (scope.store, scope.sources, scope.cases, scope.settings):
            if data := files.content(path):
                files.replace(os.path.join(nameless.folder, os.path.basename(path)), data)
        row = registry.project(scope.id)
        row["purged_name"], row["was"] = name_digest(row.pop("name")), random_end(scope.id)
        registry.put(row)
        registry.rename_ids({scope.id: nameless.id})
        registry.save()
        scope.remove_store()
    shutil.rmtree(scope.folder, ignore_errors=True)
    _forget_use(caller.home, {scope.id})


def _forget_use(home: Home, marks: set[str]) -> None:
    """Take a project out of the log, the conversation records and the import batches."""
    injection_log.forget(home, marks)
    session.forget(home, marks)
    conversations.forget(home, marks)
    for mark in marks:
        records.forget(home, mark)
    if os.path.exists(home.imports):
        with RecordFile["JsonObject"].editing(home.imports) as batches:
            batches.rewrite([row for row in batches.records() if row.get("project") not in marks])
