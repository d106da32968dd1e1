"""Which project a folder belongs to. This only reads; `registry` records.

The registry holds one record for each project, and one for each place (a folder, or a folder within a repository)
that is tied to a project.
"""

from __future__ import annotations

import os
import sys
import unicodedata

from memcore import git
from memcore.errors import MemcoreError
from memcore.ledger import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.home import Home
    from memcore.ledger import Record

_FS_IOC_GETVERSION = 0x80087601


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

    @property
    def label(self) -> str:
        return self.name or os.path.basename(self.folder or "") or self.folder or ""

    @property
    def has_moved(self) -> bool:
        """Whether this is surely the recorded repository, at a path that is not yet recorded."""
        place, repository = self.place or {}, self.repository
        return bool(
            repository
            and place.get("root", repository.root) != repository.root
            and place.get("mark") == mark(repository.root)
        )

    def adopt(self, registry: Ledger, project_id: str) -> Project:
        self.id = project_id
        for record in registry.find("id", project_id):
            self.name, self.workspace = record.get("name"), record.get("workspace")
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


def places_at(registry: Ledger, folder: str) -> list[Record]:
    """The places recorded at a path, newest first, whether or not the same folder is still there."""
    places = registry.find("path", folded(folder))[::-1]
    return [place for place in places if "project" in place and git.same_folder(place.get("root", ""), folder)]


def named(registry: Ledger, name: str) -> Project:
    project = Project(None)
    project.name, project.why = name, "named by the caller"
    for record in registry.find("name", name):
        return project.adopt(registry, record["id"])
    return project


def resolve(home: Home, cwd: str, registry: Ledger | None = None) -> Project:
    registry = registry or Ledger(home.registry)
    start = real_folder(cwd)
    above = [start]
    while not is_top_level(above[-1]) and not is_top_level(os.path.dirname(above[-1])):
        above.append(os.path.dirname(above[-1]))
    for depth, folder in enumerate(above):
        if os.path.lexists(os.path.join(folder, ".git")):
            return _anchored(registry, above[:depth]) or _in_repository(registry, git.Repository(folder), start)
    return _anchored(registry, above) or _plain(registry, start)


def _is_same(place: Record, folder: str) -> bool:
    return "token" not in place and mark(folder) in (place.get("mark"), "")


def _at(registry: Ledger, project: Project, place: Record, why: str | None = None) -> Project:
    project.place = place
    project.adopt(registry, place["project"])
    project.why = f"anchored to the name {project.name}" if place.get("anchor") else why or project.why
    return project


def _anchored(registry: Ledger, folders: list[str]) -> Project | None:
    for folder in folders:
        for place in places_at(registry, folder):
            if place.get("anchor") and _is_same(place, folder):
                return _at(registry, Project(folder), place)
    return None


def _plain(registry: Ledger, folder: str) -> Project:
    project = Project(folder)
    for place in places_at(registry, folder):
        if _is_same(place, folder):
            return _at(registry, project, place)
        project.relative = folder
    return project


def _in_repository(registry: Ledger, repository: git.Repository, start: str) -> Project:
    project = Project(repository.root, repository)
    places, why = repository_places(registry, project, repository)
    inside = os.path.relpath(start, repository.top).replace(os.sep, "/") + "/"
    for place in sorted(places, key=lambda place: -len(place.get("within", ""))):
        within = place.get("within", "")
        if inside.startswith(within):
            project.folder = os.path.normpath(os.path.join(repository.root, within))
            return _at(registry, project, place, why)
    if not project.relative and places_at(registry, start):  # it had memory before a repository was made above it
        project.relative = start
    return project


def repository_places(registry: Ledger, project: Project, repository: git.Repository) -> tuple[list[Record], str]:
    """The places that are this repository's, and how that is known."""
    root = repository.root
    known = [places for token in git.tokens(repository.git) if (places := registry.find("token", token))]
    for places in known:
        if git.same_folder(places[0]["root"], root):
            return places, "a git repository" if repository.top == root else "a linked worktree of a git repository"
    for places in known:
        first = places[0]
        if not (os.path.isdir(first["root"]) and first["token"] in git.tokens(first["git"])):
            return places, f"a git repository that moved here from {first['root']}"
        project.relative = first["root"]  # a copy, and the original is still there
    earlier, origin = places_at(registry, root), repository.origin()
    for place in earlier:
        if "token" in place and origin and place.get("origin") == origin:
            return registry.find("token", place["token"]), "a fresh clone of the repository that was here"
        if _is_same(place, root) and ("git" in place or not repository.was_cloned()):
            return [place], "a git repository"
    if earlier:
        project.relative = project.relative or root
    arrived = registry.find("awaits", origin) if origin else []
    return [{"project": record["id"]} for record in arrived[:1]], "a clone of a repository whose memory was synced here"
