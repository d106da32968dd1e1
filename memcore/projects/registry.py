"""Records projects, and the places that are tied to them."""

from __future__ import annotations

import os
import re
import unicodedata
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.projects import git, identity
from memcore.storage.record_file import RecordFile, editing
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.projects.identity import Project
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record


_HISTORY = ("heir_of", "inherited", "relative")


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip()) if isinstance(name, str) else ""
    if not 0 < len(name) <= 200 or not name.replace("\u3000", " ").isprintable():
        raise MemcoreError("a name is one line of 1 to 200 characters")
    return name


def new_id(label: str) -> str:
    """A folder name for a store. The label is only there to help a person who browses the home."""
    slug = re.sub(r"\W+", "-", label.lower())[:24].strip("-")
    return f"{slug}-{os.urandom(5).hex()}".lstrip("-")


def add_project(registry: RecordFile, label: str, **fields: object) -> str:
    project_id = new_id(label)
    registry.append({"id": project_id, **{field: value for field, value in fields.items() if value}})
    return project_id


def register(caller: Caller) -> Project:
    """The context's project, recorded as it is now. A write comes through here first."""
    project = caller.project()
    if project.id and project.has_had_folder and _is_current(project, caller):
        return project
    if project.folder and not os.path.isdir(project.folder):
        raise MemcoreError(f"{project.folder} is not a folder; check --cwd")
    with editing(caller.home.registry, caller.lock_seconds) as registry:
        project = caller.project(registry)
        # A caller's name for a project can be a person's, which has no business in paths and logs.
        project_id = project.id or add_project(registry, "" if caller.name else project.label, name=project.name)
        if caller.name:
            give_name(registry, project_id, caller.name)
        files.make_folder(caller.home.project(project_id).folder)
        for record in registry.find("id", project_id):
            registry.put(record | {"has_folder": True})
        if project.folder:
            folder = project.folder
            if project.repository:
                within = os.path.relpath(folder, project.repository.root)
                folder = os.path.normpath(os.path.join(project.repository.top, within))
            is_anchor = bool(project.place and project.place.get("anchor"))
            tie(caller.home, registry, folder, project.repository, project_id, is_anchor)
        return project.adopt(registry, project_id)


def give_name(registry: RecordFile, project_id: str, name: str) -> None:
    record = next(iter(registry.find("id", project_id)), {"id": project_id})
    for field in ("purged_name", "awaits", "also"):
        record.pop(field, None)
    registry.put(record | {"name": name})


def _is_current(project: Project, caller: Caller) -> bool:
    if caller.name:
        return bool(RecordFile(caller.home.registry).find("name", caller.name))
    place, repository = project.place or {}, project.repository
    if not repository:
        return True
    return (
        place.get("root") == repository.root
        and place.get("origin", "") == repository.origin()
        and place.get("token") in git.tokens(repository.git)
    )


def tie(
    home: Home, registry: RecordFile, folder: str, repository: git.Repository | None, project_id: str, anchor: bool
) -> None:
    """Tie a folder, which lies in `repository` if one is given, to a project."""
    own: Record = {"project": project_id, **({"anchor": True} if anchor else {})}
    if repository:
        within = os.path.relpath(folder, repository.top).replace(os.sep, "/") + "/"
        if _tie_in_repository(home, registry, repository, own if within == "./" else own | {"within": within}):
            _claim(registry, project_id)
            return
        if within == "./":  # its git directory is read-only, so it is known as a plain folder is
            folder, own["git"] = repository.root, repository.git
    site = _site(folder)
    same = [place for place in identity.places_at(registry, folder) if place.get("mark") == site["mark"]]
    registry.put({"id": next((place["id"] for place in same if "token" not in place), new_id("")), **own, **site})


def _tie_in_repository(home: Home, registry: RecordFile, repository: git.Repository, own: Record) -> bool:
    """Record all of the repository's places as they are now, with `own` among them. False if it can hold no token."""
    places, _ = identity.repository_places(registry, identity.Project(repository.root), repository)
    site = _site(repository.root)
    # A fresh clone, or what may be a copy, gets a token and records of its own: the original may live on elsewhere.
    its_own = [place for place in places if site["root"] == place.get("root") or site["mark"] == place.get("mark")]
    held = git.tokens(repository.git)
    token = next((place["token"] for place in its_own if place.get("token") in held), None) or _leave_token(repository)
    if not token:
        return False
    shared = site | {"git": repository.git, "token": token, "origin": repository.origin()}
    ids = {place.get("within"): place.get("id") for place in places if place.get("token", token) == token}
    tied = {place.get("within"): place | _inheritance(home, registry, place, token) for place in places}
    earlier = tied.get(own.get("within"), {})
    tied[own.get("within")] = {name: earlier[name] for name in _HISTORY if name in earlier} | own
    for within, place in tied.items():
        registry.put({**place, **shared, "id": ids.get(within) or new_id("")})
    return True


def _inheritance(home: Home, registry: RecordFile, place: Record, token: str) -> Record:
    """How much memory there is as a repository takes over another's, in case that one turns up again."""
    if place.get("token", token) == token:
        return {}
    scope = home.project(place["project"])
    inherited = {
        "project": scope.id,
        "named": bool(identity.Project(None).adopt(registry, scope.id).name),
        "next_id": Store(scope).header.get("next_id", 1),
        "sources": len(RecordFile(scope.sources).lines),
    }
    return {"heir_of": place["token"], "inherited": inherited}


def _site(folder: str) -> Record:
    return {"root": folder, "path": identity.folded(folder), "mark": identity.mark(folder)}


def _claim(registry: RecordFile, project_id: str) -> None:
    for record in registry.find("id", project_id):
        if record.pop("awaits", None):
            record.pop("also", None)
            registry.put(record)


def _leave_token(repository: git.Repository) -> str | None:
    """Add a random id to the git directory, where no clone carries it. None if that cannot be written."""
    token, path = os.urandom(12).hex(), os.path.join(repository.git, git.TOKEN_FILE)
    if os.path.isdir(repository.git) and not os.path.islink(path):
        with suppress(OSError), open(path, "a", encoding="ascii") as file:
            file.write(f"\n{token}")
            file.flush()
            os.fsync(file.fileno())
            return token
    return None


def successor(registry: RecordFile, project_id: str) -> str:
    """The project that this one was anchored into, or else itself."""
    seen = {project_id}
    while (found := registry.find("id", project_id)) and found[0].get("merged_into", project_id) not in seen:
        project_id = found[0]["merged_into"]
        seen.add(project_id)
    return project_id


def is_current(registry: RecordFile, project_id: str) -> bool:
    """Whether a project can be written to: it has been neither anchored into another nor purged with its name."""
    return successor(registry, project_id) == project_id and not registry.find("was", former_id(project_id))


def former_id(project_id: str) -> str:
    """The random end of an id, which tells nothing of the project's name."""
    return project_id.rpartition("-")[2]


def record_migration(registry: RecordFile, source_id: str, target_id: str) -> None:
    """So that a purge can follow the copies."""
    registry.put({"id": identity.migration_id(source_id, target_id), "migrated": [source_id, target_id]})


def with_ids(record: Record, renamed: dict[str, str]) -> Record:
    """A registry record, with other ids for the projects and workspaces that it names."""
    result = dict(record)
    for field in ("id", "project", "workspace", "merged_into"):
        if field in record:
            result[field] = renamed.get(record[field], record[field])
    if "migrated" in record:
        result["migrated"] = [renamed.get(end, end) for end in record["migrated"]]
        result["id"] = identity.migration_id(*result["migrated"])
    return result


def kin(registry: RecordFile, project_id: str) -> set[str]:
    """The projects that migrations link with this one, however indirectly."""
    pairs = [set(record["migrated"]) for record in registry.having("migrated")]
    pairs += [{record["id"], record["merged_into"]} for record in registry.having("merged_into")]
    found = {project_id}
    while joining := [pair for pair in pairs if pair & found and pair - found]:
        found = found.union(*joining)
    return found


def folder_of(place: Record) -> str:
    return os.path.normpath(os.path.join(place.get("root", ""), place.get("within", "")))
