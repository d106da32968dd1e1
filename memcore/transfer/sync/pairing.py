"""Which store goes with which file on a remote.

A named project goes by its name, and an unnamed one by its repository's origin. On one remote an
origin belongs to at most one of a home's projects: that project is bound to it, which the registry
records as `synced_as`. Once the project has a name or another origin, the origin's file is only a
signpost.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from memcore.transfer.sync.shared_file import SharedFile

if TYPE_CHECKING:
    from memcore.projects.registry import Registry
    from memcore.projects.types import ProjectRow
    from memcore.storage.home import Home, Scope


class Pair(NamedTuple):
    scope: Scope
    label: str
    files: list[SharedFile]  # all are read, and all but the signposts are written


class Pairing:
    """It changes the registry and the files that it is given, and saves neither."""

    def __init__(
        self, home: Home, registry: Registry, remote: str, files: dict[str, SharedFile]
    ) -> None:
        self.home = home
        self.registry = registry
        self.remote = remote
        self.files = files
        self.pairs: dict[str, Pair] = {}  # by the scope's folder
        self.moves: list[tuple[str, str]] = []  # projects that have turned out to be another one
        self.apart: dict[str, str] = {}  # folder -> why it is not synced, and how to join
        self.named: dict[str, str] = {}  # folder -> the name that it was given elsewhere
        self.notes: list[str] = []  # for the user
        self._by_origin: dict[str, list[SharedFile]] = defaultdict(list)
        for file in files.values():
            if file.kind == "origin":
                for origin in file.origins:
                    self._by_origin[origin].append(file)

    def add_pair(self, scope: Scope, label: str, *files: SharedFile) -> Pair:
        pair = self.pairs.setdefault(scope.folder, Pair(scope, label, []))
        pair.files.extend(file for file in files if file not in pair.files)
        return pair

    def file(self, key: str) -> SharedFile:
        """The remote's file with this key, or a new one."""
        if key not in self.files:
            self.files[key] = SharedFile(key)
        return self.files[key]

    def files_of(self, origins: list[str]) -> list[SharedFile]:
        files = [file for origin in origins for file in self._by_origin.get(origin, ())]
        return list(dict.fromkeys(files))

    def name_of(self, origins: list[str]) -> str | None:
        """The name under which the memory of these origins goes on."""
        return next((file.named for file in self.files_of(origins) if file.named), None)

    def binding(self, project: ProjectRow) -> str | None:
        return project.get("synced_as", {}).get(self.remote)

    def bind(self, project: ProjectRow, origins: list[str]) -> list[SharedFile]:
        files = self.files_of(origins) or [self.file(f"origin {origins[0]}")]
        for file in files:
            file.origins.update(origins)
            file.moved_to = None
        project["synced_as"] = project.get("synced_as", {}) | {self.remote: files[0].subject}
        self.registry.put(project)
        return files

    def pair_by_name(self, project_id: str, name: str, own_files: list[SharedFile]) -> Pair:
        """What the project's own origin files hold moves under the name."""
        unnamed = [file for file in own_files if not file.is_signpost]
        for file in unnamed:
            file.named = name
        return self.add_pair(
            self.home.project(project_id), name, self.file(f"name {name}"), *unnamed
        )
