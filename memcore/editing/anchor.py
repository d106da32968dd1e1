"""Ties a folder to a named project, and takes its memory along. Only the user may do that."""

from __future__ import annotations

import shutil

from memcore.editing import migrate, side_files
from memcore.editing.transaction import holding
from memcore.model import validation
from memcore.projects import folders, registration
from memcore.projects.registry import checked_name
from memcore.storage import conversations
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.editing.types import Anchored
    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.projects.registry import Registry


def anchor(caller: Caller, name: str) -> Anchored:
    caller.require_user("anchor")
    name = validation.checked_text(checked_name(name), "name")
    folder = folders.real(caller.cwd or "")
    folders.require(folder)
    with caller.editing_registry() as registry:
        before = caller.project(registry)
        existing = registry.named(name)
        own = _own_project(registry, folder, before)
        target = existing["id"] if existing else own or registry.add_project(name)
        scope = caller.home.project(target)
        registry.give_name(target, name)
        copied = 0
        if own == target:
            copied = Store(scope).count("active")
        elif own:
            copied = move(caller, registry, own, target)
        registration.tie(caller.home, registry, folder, before.repository, target, is_anchor=True)
        _take_conversations(caller, before, folder, own, target)
        below = [] if before.repository else _memories_below(registry, folder)
    return {
        "name": name,
        "folder": folder,
        "joined": bool(existing),
        "copied": copied,
        "left": None if before.id in (None, own, target) else _way_back(caller, before),
        "below": below,
        "store": scope.store,
    }


def _own_project(registry: Registry, folder: str, project: Project) -> str | None:
    """The project whose entries are this folder's to take along.

    Those of a named project are not, nor those of the repository round it, nor those that a sync
    has brought for whichever clone they belong to.
    """
    top = project.repository.top if project.repository else project.folder
    if not (project.name or project.is_unclaimed) and folders.is_same(folder, top or ""):
        return project.id
    if project.hides_memory and project.relative == folder:
        place = registry.places_at(folder)[0]
        if not place.get("anchor"):
            return place["project"]
    return None


def _take_conversations(
    caller: Caller, before: Project, folder: str, own: str | None, target: str
) -> None:
    """They go where the entries go, or stay with the project that the folder is leaving."""
    if folders.is_same(folder, before.root or ""):
        stays = before.id not in (None, own)
        owner = before.id if before.id and stays else target
        conversations.move(caller.home, [before.folder_mark], owner)


def _way_back(caller: Caller, project: Project) -> str | None:
    """What `migrate --from` knows a project by."""
    if project.is_unclaimed:
        return caller.home.project(project.id or "").folder
    return project.name or project.folder


def _memories_below(registry: Registry, folder: str) -> list[str]:
    """The plain folders with memory of their own that an anchor here takes in."""
    found = []
    for place in registry.places():
        is_plain = not place.keys() & {"anchor", "token", "git"}
        root = place["root"]
        if is_plain and folders.is_inside(root, folder) and place["mark"] == folders.mark(root):
            found.append(root)
    return found


def move(caller: Caller, registry: Registry, project_id: str, target_id: str) -> int:
    """Move a project into another, leaving no second copy of its text for a purge to miss."""
    source, target = caller.home.project(project_id), caller.home.project(target_id)
    registry.record_migration(project_id, target_id)
    registry.save()  # should this be killed half way, a purge still finds both copies
    copied = 0
    with holding(caller, source, registry):
        store = Store(source)
        if store.damage:
            store.save()  # which sets its bytes aside
        if store.status:
            copied = migrate.bring(caller, store, target, False, registry)["copied"]
        with holding(caller, target, registry):
            side_files.take_along(store, target)
        conversations.move(caller.home, [project_id], target_id)
        _redirect(registry, project_id, target_id)
        registry.save()
        source.remove_store()  # so that a writer who is waiting for the lock sees what happened
    shutil.rmtree(source.folder, ignore_errors=True)
    return copied


def _redirect(registry: Registry, project_id: str, target_id: str) -> None:
    for place in registry.places_with("project", project_id):
        registry.put({**place, "project": target_id})
    if synced_as := registry.project(project_id).get("synced_as"):
        target = registry.project(target_id)
        target["synced_as"] = target.get("synced_as", {}) | synced_as
        registry.put(target)
    registry.put({"id": project_id, "merged_into": target_id})
