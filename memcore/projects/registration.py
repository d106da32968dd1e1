"""Records projects, and ties places to them."""

from __future__ import annotations

import os
from contextlib import suppress

from memcore.projects import folders, git, identity
from memcore.projects.project import Project
from memcore.projects.registry import Registry, new_id
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.projects.types import PlaceRow
    from memcore.storage.home import Home, Scope


def register(caller: Caller) -> Scope:
    """Record the caller's project as it is now, and give its scope. Every write does this first."""
    registry = caller.registry()
    project = caller.project(registry)
    if project.id and project.has_had_folder and _is_on_record(registry, project):
        return caller.home.project(project.id)
    if project.folder:
        folders.require(project.folder)
    with caller.editing_registry() as registry:
        project = caller.project(registry)
        # A caller's name for a project can be a person's, which has no business in paths and logs.
        project_id = project.id or registry.add_project("" if caller.name else project.label)
        if caller.name:
            registry.give_name(project_id, caller.name)
        scope = caller.home.project(project_id)
        files.make_folder(scope.folder)
        registry.put({**registry.project(project_id), "has_folder": True})
        if project.folder:
            is_anchor = bool(project.place and project.place.get("anchor"))
            tie(
                caller.home,
                registry,
                project.root or "",
                project.repository,
                project_id,
                is_anchor,
            )
        return scope


def _is_on_record(registry: Registry, project: Project) -> bool:
    if project.folder is None:
        return "name" in registry.project(project.id or "")
    place, repository = project.place, project.repository
    if not (place and repository):
        return bool(place)
    return (
        place["root"] == repository.root
        and place.get("origin", "") == repository.origin()
        and place.get("token") in git.tokens(repository.git)
    )


def tie(
    home: Home,
    registry: Registry,
    folder: str,
    repository: git.Repository | None,
    project_id: str,
    is_anchor: bool,
) -> None:
    """Tie a folder, which lies in `repository` if one is given, to a project."""
    _end_waiting(registry, project_id)
    within = repository.path_within(folder) if repository else ""
    if repository:
        own = _new_place(repository.root, project_id, is_anchor)
        if within:
            own["within"] = within
        if _tie_in_repository(home, registry, repository, own):
            return
    # A repository whose git directory is read-only is known as a plain folder is.
    if repository and not within:
        own["git"] = repository.git
    else:
        own = _new_place(folder, project_id, is_anchor)
    for place in registry.places_at(own["root"]):
        if place.get("mark") == own["mark"] and "token" not in place:
            own["id"] = place["id"]
            break
    registry.put(own)


def _new_place(root: str, project_id: str, is_anchor: bool) -> PlaceRow:
    place: PlaceRow = {
        "id": new_id(),
        "project": project_id,
        "root": root,
        "path": folders.folded(root),
        "mark": folders.mark(root),
    }
    if is_anchor:
        place["anchor"] = True
    return place


def _end_waiting(registry: Registry, project_id: str) -> None:
    row = registry.project(project_id)
    if row.pop("awaits", None):
        row.pop("also", None)
        registry.put(row)


def _tie_in_repository(
    home: Home, registry: Registry, repository: git.Repository, own: PlaceRow
) -> bool:
    """Record all of a repository's places as they are now. False if it can hold no token."""
    places = identity.repository_places(registry, Project(repository.root), repository)
    token = _own_token(places, own, repository) or _leave_token(repository)
    if not token:
        return False
    for place in places:
        if place.get("token", token) != token:
            _make_heir(home, registry, place)
        if place.get("within") == own.get("within"):
            place["project"] = own["project"]
            if "anchor" in own:
                place["anchor"] = True
    if not any(place.get("within") == own.get("within") for place in places):
        places.append(own)
    for place in places:
        place.update({"root": own["root"], "path": own["path"], "mark": own["mark"]})
        place.update({"git": repository.git, "token": token, "origin": repository.origin()})
        registry.put(place)
    return True


def _own_token(places: list[PlaceRow], own: PlaceRow, repository: git.Repository) -> str | None:
    """None for a fresh clone, and for what may be a copy: the original may live on elsewhere."""
    held = git.tokens(repository.git)
    for place in places:
        is_same_folder = place["root"] == own["root"] or place.get("mark") == own["mark"]
        if is_same_folder and place.get("token") in held:
            return place["token"]
    return None


def _make_heir(home: Home, registry: Registry, place: PlaceRow) -> None:
    """Turn a copy of another repository's place into a new one, and note what it takes over."""
    scope = home.project(place["project"])
    place["id"], place["heir_of"] = new_id(), place["token"]
    place["inherited"] = {
        "project": scope.id,
        "named": "name" in registry.project(scope.id),
        "next_id": Store(scope).next_number,
        "sources": RecordFile(scope.sources).size,
    }


def _leave_token(repository: git.Repository) -> str | None:
    """Add a random id to the git directory, where no clone carries it. None if that fails."""
    token, path = os.urandom(12).hex(), os.path.join(repository.git, git.TOKEN_FILE)
    if os.path.isdir(repository.git) and not os.path.islink(path):
        with suppress(OSError), open(path, "a", encoding="ascii") as file:
            file.write(f"\n{token}")
            file.flush()
            os.fsync(file.fileno())
            return token
    return None
