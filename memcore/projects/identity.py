"""Which project a folder or a name leads to. This only reads the registry; `registration` writes.

When in doubt it keeps two folders apart, and notes the other as a relative, for the user to join.
"""

from __future__ import annotations

import os
from contextlib import suppress

from memcore.projects import folders, git
from memcore.projects.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.registry import Registry
    from memcore.projects.types import PlaceRow

_MOST_SIBLINGS = 500


def named(registry: Registry, name: str) -> Project:
    project = Project(None)
    project.name, project.why = name, "project.why_named"
    row = registry.named(name)
    return project.adopt(row) if row else project


def resolve(registry: Registry, cwd: str) -> Project:
    """Walk up from a folder to the first anchor or repository. With neither, it stands alone."""
    upward = folders.upward(folders.real(cwd))
    start = upward[0]
    for depth, folder in enumerate(upward):
        if os.path.lexists(os.path.join(folder, ".git")):
            project = _anchored(registry, upward[:depth])
            project = project or _in_repository(registry, git.Repository(folder), start)
            _note_hidden_memory(registry, project, upward[: depth + 1])
            return project
    project = _anchored(registry, upward) or _plain(registry, start)
    if project.id:
        _note_hidden_memory(registry, project, upward)
    else:
        _note_lost_memory(registry, project, upward)
    return project


def _is_plain_place_of(place: PlaceRow, folder: str) -> bool:
    return "token" not in place and folders.mark(folder) in (place.get("mark"), "")


def _at(registry: Registry, project: Project, place: PlaceRow) -> Project:
    project.place, project.relative = place, None
    if place.get("anchor"):
        project.why = "project.why_anchored"
    return project.adopt(registry.project(place["project"]))


def _anchored(registry: Registry, upward: list[str]) -> Project | None:
    for folder in upward:
        for place in registry.places_at(folder):
            if place.get("anchor") and _is_plain_place_of(place, folder):
                return _at(registry, Project(folder), place)
    return None


def _plain(registry: Registry, folder: str) -> Project:
    project = Project(folder)
    for place in registry.places_at(folder):
        if _is_plain_place_of(place, folder):
            return _at(registry, project, place)
        project.relative = folder
    return project


def _in_repository(registry: Registry, repository: git.Repository, start: str) -> Project:
    project = Project(repository.root, repository)
    places = repository_places(registry, project, repository)
    inside = repository.path_within(start)
    for place in sorted(places, key=lambda place: len(place.get("within", "")), reverse=True):
        within = place.get("within", "")
        if inside.startswith(within):
            project.folder = os.path.normpath(os.path.join(repository.root, within))
            project.has_heirs = bool(heirs(registry, place, repository))
            return _at(registry, project, place)
    project.why = "project.why_repository"
    if repository.claims_worktree_of and registry.places_at(repository.claims_worktree_of):
        project.relative = repository.claims_worktree_of
    if not places:
        _look_up_by_origin(registry, project, repository)
    return project


def heirs(registry: Registry, place: PlaceRow, repository: git.Repository) -> list[PlaceRow]:
    """The places of other repositories that were taken for this one."""
    found = registry.places_with("heir_of", place["token"]) if "token" in place else []
    if not found:
        return []
    held = git.tokens(repository.git)
    return [heir for heir in found if place["token"] in held and heir["token"] not in held]


def repository_places(
    registry: Registry, project: Project, repository: git.Repository
) -> list[PlaceRow]:
    """The places that are this repository's. It tells the project how that is known."""
    return _by_token(registry, project, repository) or _by_path(registry, project, repository)


def _by_token(registry: Registry, project: Project, repository: git.Repository) -> list[PlaceRow]:
    known = [registry.places_with("token", token) for token in git.tokens(repository.git)]
    for places in filter(None, known):
        if folders.is_same(places[0]["root"], repository.root):
            if repository.top != repository.root:
                project.why = "project.why_worktree"
            return places
    for places in filter(None, known):
        if _has_moved(places[0], repository):
            project.why = "project.why_moved"
            return places
        project.relative = places[0]["root"]
    return []


def _has_moved(place: PlaceRow, repository: git.Repository) -> bool:
    """Whether a repository that holds a place's token is that repository, and not a copy of it."""
    if os.path.isdir(place["root"]) and place["token"] in git.tokens(place["git"]):
        return False
    if place.get("mark") == folders.mark(repository.root):
        return True
    # The original may only be out of sight, on another mount. A move at least keeps its origin.
    return place.get("origin", "") in (repository.origins() or [""])


def _by_path(registry: Registry, project: Project, repository: git.Repository) -> list[PlaceRow]:
    root = repository.root
    for place in registry.places_at(root):
        if "token" in place and place.get("origin") in repository.origins():
            if renamed := _renamed(place):
                project.relative = renamed
                return []
            project.why = "project.why_fresh_clone"
            return registry.places_with("token", place["token"])
        if _is_plain_place_of(place, root) and ("git" in place or not repository.may_be_clone()):
            return [place]
        project.relative = project.relative or root
    return []


def _renamed(place: PlaceRow) -> str | None:
    """The folder beside a place's old path that its repository has been renamed to, if any."""
    parent = os.path.dirname(place["root"])
    with suppress(OSError):
        for name in os.listdir(parent)[:_MOST_SIBLINGS]:
            if place["token"] in git.tokens(os.path.join(parent, name, ".git")):
                return os.path.join(parent, name)
    return None


def _look_up_by_origin(registry: Registry, project: Project, repository: git.Repository) -> None:
    """For a repository that is not on record: what a sync or a restore brought for its origin."""
    origins = set(repository.origins()) if registry.size else set()
    if not origins:
        return
    for row in registry.projects_with("awaits"):
        if origins & {row["awaits"], *row.get("also", ())}:
            project.adopt(row)
            project.why, project.relative, project.is_unclaimed = "project.why_synced", None, True
            return
    for row in registry.projects_with("awaited"):
        if "name" in row and origins.intersection(row["awaited"]):
            project.relative, project.lost_anchor = row["name"], (row["name"], repository.top)
            return
    places = [place for origin in origins for place in registry.places_with("origin", origin)]
    for place in sorted(places, key=lambda place: place.get("within", "")):
        if not project.relative and (place.get("restored") or not os.path.isdir(place["root"])):
            project.relative = place["root"]
            name = registry.project(place["project"]).get("name")
            folder = os.path.normpath(os.path.join(repository.top, place.get("within", "")))
            if name and os.path.isdir(folder):  # a migration would only copy a named project
                project.relative, project.lost_anchor = name, (name, folder)


def _note_hidden_memory(registry: Registry, project: Project, upward: list[str]) -> None:
    """Look for memory that a folder had before an anchor or a repository above it took it in."""

    def is_left_behind(project_id: str) -> bool:
        return project_id != project.id and not registry.has_migrated(project_id, project.id or "")

    if project.place and "relative" in project.place:
        other_id, other_folder = project.place["relative"]
        if is_left_behind(other_id):
            project.relative = other_folder
    for folder in upward:
        if folder == project.folder:
            return
        for place in registry.places_at(folder):
            if place.get("mark") == folders.mark(folder) and is_left_behind(place["project"]):
                project.relative, project.hides_memory = folder, True
                return


def _note_lost_memory(registry: Registry, project: Project, upward: list[str]) -> None:
    """Look for an anchor or a memory whose folder has since been moved, or made from a backup."""
    for folder in upward:
        places = registry.places_at(folder)
        if folders.is_unique(mark := folders.mark(folder)):
            places += registry.places_with("mark", mark)
        for place in places:
            name = registry.project(place["project"]).get("name")
            if name and place.get("anchor") and "within" not in place:
                project.lost_anchor = name, folder
                project.relative = project.relative or name
                return
            if folder == project.folder:
                project.relative = project.relative or place["root"]
