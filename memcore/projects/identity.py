"""Which project a folder belongs to. This only reads; `registry` records.

The registry holds one record for each project, and one for each place (a folder, or a folder within a repository)
that is tied to a project.
"""

from __future__ import annotations

import os
import sys
import unicodedata
import zlib
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.projects import git
from memcore.storage.record_file import RecordFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

_FS_IOC_GETVERSION = 0x80087601
_MOST_SIBLINGS = 500


class Project:
    """The answer for one folder or name. `id` is None until the first write."""

    def __init__(self, folder: str | None, repository: git.Repository | None = None) -> None:
        self.folder = folder
        self.repository = repository
        self.id: str | None = None
        self.name: str | None = None
        self.workspace: str | None = None
        self.place: Record | None = None
        self.why = "a git repository" if repository else "a plain folder, with no anchor or repository above it"
        self.damage = ""  # of the registry, which may then have lost this folder
        self.relative: str | None = None  # a folder whose memory may or may not be this one's
        self.has_had_folder = False  # in the home
        self.is_deleted = False
        self.hides_memory = False  # `relative` lies within this project, and had memory of its own
        self.lost_anchor: tuple[str, str] | None = None  # a name, and the folder above that seems to have had it
        self.has_heirs = False  # another repository was given this one's memory while this one was out of sight

    @property
    def label(self) -> str:
        return self.name or os.path.basename(self.folder or "") or self.folder or ""

    @property
    def tag(self) -> str:
        """What the log and conversation records know it by before it has an id."""
        return f"{zlib.crc32((self.folder or self.name or '').encode('utf-8', 'replace')):08x}"

    @property
    def has_moved(self) -> bool:
        """Whether this is surely the recorded repository, at a path that is not yet recorded."""
        place, repository = self.place or {}, self.repository
        return bool(
            repository
            and place.get("root", repository.root) != repository.root
            and place.get("mark") == mark(repository.root)
        )

    @property
    def is_missing_memory(self) -> bool:
        """Whether the user should hear of `relative` without asking."""
        return bool(self.relative) and (self.hides_memory or not self.id)

    @property
    def is_unsettled(self) -> bool:
        return self.has_heirs or self.has_moved

    def adopt(self, registry: RecordFile, project_id: str) -> Project:
        self.id = project_id
        for record in registry.find("id", project_id):
            self.name, self.workspace = record.get("name", self.name), record.get("workspace")
            self.has_had_folder = "has_folder" in record
        return self


def real_folder(path: str | os.PathLike[str]) -> str:
    path = os.fspath(path)
    if os.name == "nt" and path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/"):
        path = f"{path[1]}:/{path[3:]}"  # as Git Bash writes it
    if not path or "\0" in path:
        raise MemcoreError(f"{path!r} is not a folder; name one with --cwd")
    return os.path.realpath(os.path.expanduser(path))


def folded(folder: str) -> str:
    """The look-up key of a path. Spellings that share it are one folder only if the disk says so."""
    return unicodedata.normalize("NFC", folder).casefold()


def mark(folder: str) -> str:
    """Tells a folder from a later one at the same path."""
    try:
        inode = str(os.stat(folder).st_ino)
    except OSError:
        return ""
    if sys.platform == "linux":  # it reuses inode numbers at once, but counts their generations
        import fcntl

        try:
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                inode += ":" + fcntl.ioctl(descriptor, _FS_IOC_GETVERSION, bytes(8))[:4].hex()
            finally:
                os.close(descriptor)
        except OSError:
            pass
    return inode


def is_top_level(folder: str) -> bool:
    """Whether this is the user's home or a disk's root, which never take in the folders below them."""
    return os.path.dirname(folder) == folder or git.same_folder(folder, os.path.expanduser("~"))


def places_at(registry: RecordFile, folder: str) -> list[Record]:
    """The places recorded at a path, newest first, whether or not the same folder is still there."""
    places = registry.find("path", folded(folder))[::-1]
    return [place for place in places if "project" in place and git.same_folder(place.get("root", ""), folder)]


def name_digest(name: str) -> str:
    """What stays of a purged project's name, so that no restore or sync brings the project back."""
    import hashlib

    return hashlib.sha256(f"name {name}".encode("utf-8", "replace")).hexdigest()[:16]


def named(registry: RecordFile, name: str) -> Project:
    project = Project(None)
    project.name, project.why = name, "named by the caller"
    for record in registry.find("name", name) or registry.find("purged_name", name_digest(name)):
        return project.adopt(registry, record["id"])
    return project


def resolve(home: Home, cwd: str, registry: RecordFile | None = None) -> Project:
    registry = registry or RecordFile(home.registry)
    start = real_folder(cwd)
    above = [start]
    while not is_top_level(above[-1]) and not is_top_level(os.path.dirname(above[-1])):
        above.append(os.path.dirname(above[-1]))
    for depth, folder in enumerate(above):
        if os.path.lexists(os.path.join(folder, ".git")):
            project = _anchored(registry, above[:depth]) or _in_repository(registry, git.Repository(folder), start)
            _note_hidden_memory(registry, project, above[: depth + 1])
            return project
    project = _anchored(registry, above) or _plain(registry, start)
    if project.id:
        _note_hidden_memory(registry, project, above)
    else:
        _note_lost_anchor(registry, project, above)
    return project


def _note_hidden_memory(registry: RecordFile, project: Project, folders: list[str]) -> None:
    """Look for memory that a folder had before an anchor or a repository above it took it in."""

    def is_left_behind(project_id: str) -> bool:
        return project_id != project.id and not registry.find("id", migration_id(project_id, project.id or ""))

    if project.place and "relative" in project.place and is_left_behind(project.place["relative"][0]):
        project.relative = project.place["relative"][1]
    for folder in folders:
        if folder == project.folder:
            return
        for place in places_at(registry, folder):
            if place.get("mark") == mark(folder) and is_left_behind(place["project"]):
                project.relative, project.hides_memory = folder, True
                return


def migration_id(source_id: str, target_id: str) -> str:
    return f"{source_id} > {target_id}"


def _note_lost_anchor(registry: RecordFile, project: Project, folders: list[str]) -> None:
    """Look for an anchor or a memory whose folder has since been moved, or made again from a backup."""
    for folder in folders:
        own_mark = mark(folder)
        is_unique = ":" in own_mark if sys.platform == "linux" else own_mark not in ("", "0")
        moved_here = registry.find("mark", own_mark) if is_unique else []
        for place in (*places_at(registry, folder), *moved_here):
            name = Project(None).adopt(registry, place.get("project", "")).name
            if name and place.get("anchor") and "within" not in place:
                project.lost_anchor = name, folder
                project.relative = project.relative or name
                return
            if folder == project.folder and "project" in place:
                project.relative = project.relative or place["root"]


def _is_same(place: Record, folder: str) -> bool:
    return "token" not in place and mark(folder) in (place.get("mark"), "")


def _at(registry: RecordFile, project: Project, place: Record, why: str | None = None) -> Project:
    project.place, project.relative = place, None
    project.adopt(registry, place["project"])
    project.why = f"anchored to the name {project.name}" if place.get("anchor") else why or project.why
    return project


def _anchored(registry: RecordFile, folders: list[str]) -> Project | None:
    for folder in folders:
        for place in places_at(registry, folder):
            if place.get("anchor") and _is_same(place, folder):
                return _at(registry, Project(folder), place)
    return None


def _plain(registry: RecordFile, folder: str) -> Project:
    project = Project(folder)
    for place in places_at(registry, folder):
        if _is_same(place, folder):
            return _at(registry, project, place)
        project.relative = folder
    return project


def _in_repository(registry: RecordFile, repository: git.Repository, start: str) -> Project:
    project = Project(repository.root, repository)
    places, why = repository_places(registry, project, repository)
    inside = os.path.relpath(start, repository.top).replace(os.sep, "/") + "/"
    for place in sorted(places, key=lambda place: -len(place.get("within", ""))):
        within = place.get("within", "")
        if inside.startswith(within):
            project.folder = os.path.normpath(os.path.join(repository.root, within))
            project.has_heirs = bool(heirs(registry, place, repository))
            return _at(registry, project, place, why)
    if repository.claims_worktree_of and places_at(registry, repository.claims_worktree_of):
        project.relative = repository.claims_worktree_of
    return project


def heirs(registry: RecordFile, place: Record, repository: git.Repository) -> list[Record]:
    """The places of other repositories that were taken for this one."""
    found = registry.find("heir_of", place["token"]) if "token" in place else []
    held = git.tokens(repository.git) if found else []
    return [heir for heir in found if place["token"] in held and heir["token"] not in held]


def repository_places(registry: RecordFile, project: Project, repository: git.Repository) -> tuple[list[Record], str]:
    """The places that are this repository's, and how that is known."""
    root = repository.root
    known = [places for token in git.tokens(repository.git) if (places := registry.find("token", token))]
    for places in known:
        if git.same_folder(places[0]["root"], root):
            return places, "a git repository" if repository.top == root else "a linked worktree of a git repository"
    for places in known:
        if _has_moved(places[0], repository):
            return places, f"a git repository that moved here from {places[0]['root']}"
        project.relative = places[0]["root"]
    for place in places_at(registry, root):
        if "token" in place and place.get("origin") in repository.origins():
            renamed = _renamed(place)
            if not renamed:
                return registry.find("token", place["token"]), "a fresh clone of the repository that was here"
            project.relative = renamed
            break
        if _is_same(place, root) and ("git" in place or not repository.may_be_clone()):
            return [place], "a git repository"
        project.relative = project.relative or root
    _note_name_of_origin(registry, project, repository)
    return _awaiting(registry, repository), "a clone of a repository whose memory was synced here"


def _has_moved(place: Record, repository: git.Repository) -> bool:
    """Whether a repository that holds a place's token is that repository, and not a copy of it."""
    if os.path.isdir(place["root"]) and place["token"] in git.tokens(place["git"]):
        return False
    # The original may only be out of sight, on another mount. A move to another disk at least keeps its origin.
    return place.get("mark") == mark(repository.root) or place.get("origin", "") in (repository.origins() or [""])


def _renamed(place: Record) -> str | None:
    """The folder beside a place's old path that its repository has been renamed to, if there is one."""
    parent: str = os.path.dirname(place["root"])
    with suppress(OSError):
        for name in os.listdir(parent)[:_MOST_SIBLINGS]:
            if place["token"] in git.tokens(os.path.join(parent, name, ".git")):
                return os.path.join(parent, name)
    return None


def _note_name_of_origin(registry: RecordFile, project: Project, repository: git.Repository) -> None:
    """Memory that was waiting for this origin may have been given a name since, and then waits no longer."""
    for record in registry.having("awaited"):
        if "name" in record and set(record["awaited"]) & set(repository.origins()):
            project.relative, project.lost_anchor = record["name"], (record["name"], repository.top)


def _awaiting(registry: RecordFile, repository: git.Repository) -> list[Record]:
    """A place for the memory that a sync has brought for this repository's origin."""
    records = registry.having("awaits")
    origins = set(repository.origins()) if records else set()
    arrived = [record for record in records if origins & {record["awaits"], *record.get("also", ())}]
    return [{"project": record["id"]} for record in arrived[:1]]
