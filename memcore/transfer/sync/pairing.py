"""Which store goes with which file on a remote.

A named project goes by its name, and an unnamed one by its repository's origin. On one remote an origin belongs to
at most one of a home's projects, which the registry records as `synced_as`. Once that project has a name, the
origin's file only says so.
"""

from __future__ import annotations

import os
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from memcore.errors import MemcoreError
from memcore.projects import git, identity
from memcore.projects import registry as registries
from memcore.transfer.sync.shared_file import PERSONAL, REDLINES, SharedFile, file_name

if TYPE_CHECKING:
    from memcore.projects.project import Project
    from memcore.storage.home import Home, Scope
    from memcore.storage.record_file import Record, RecordFile

NO_KEY = "it has neither a name nor a git origin; `anchor NAME` gives it a name"
SECOND_CLONE = "another clone here has the same origin; `anchor NAME` in each says whether they are one project"


class Pair(NamedTuple):
    scope: Scope
    label: str
    files: list[SharedFile]  # all are read; those that do not point to a name are written


class Pairing:
    """It changes the registry and the files that it is given, and saves neither."""

    def __init__(
        self, home: Home, registry: RecordFile, remote: str, files: dict[str, SharedFile]
    ) -> None:
        self.home = home
        self.registry = registry
        self.remote = remote
        self.files = files
        self.pairs: dict[str, Pair] = {}
        self.moves: list[tuple[str, str]] = []  # projects that have turned out to be another one
        self.apart: dict[str, str] = {}  # folder -> why it is not synced, and how to join
        self._claimed: set[str] = set()  # the origins that some project here has
        self.places: dict[str, list[Record]] = defaultdict(list)
        for place in registry.having("project"):
            self.places[place["project"]].append(place)
        self.by_origin: dict[str, list[SharedFile]] = defaultdict(list)
        for file in files.values():
            for origin in file.origins if file.kind == "origin" else ():
                self.by_origin[origin].append(file)

    def _pair(self, scope: Scope, label: str, *files: SharedFile) -> None:
        paired = self.pairs.setdefault(scope.folder, Pair(scope, label, [])).files
        paired += [file for file in files if file not in paired]

    def _file(self, key: str) -> SharedFile:
        if key not in self.files:
            self.files[key] = SharedFile(key)
        return self.files[key]

    def _origin_files(self, origins: list[str]) -> list[SharedFile]:
        return list(
            dict.fromkeys(file for origin in origins for file in self.by_origin.get(origin, ()))
        )

    def _binding(self, record: Record) -> str | None:
        origin: str | None = record.get("synced_as", {}).get(self.remote)
        return origin

    def _bind(self, record: Record, origins: list[str]) -> list[SharedFile]:
        files = self._origin_files(origins) or [self._file(f"origin {origins[0]}")]
        for file in files:
            file.origins.update(origins)
        record["synced_as"] = record.get("synced_as", {}) | {self.remote: files[0].subject}
        self.registry.put(record)
        return files

    def _folder(self, record: Record) -> str:
        places = self.places.get(record["id"])
        return (
            registries.folder_of(places[-1]) if places else self.home.project(record["id"]).folder
        )

    def _pair_by_name(self, record: Record, name: str, origin_files: list[SharedFile]) -> None:
        """`origin_files` are this project's. What they hold moves under the name."""
        unnamed = [file for file in origin_files if not file.named]
        for file in unnamed:
            file.named = name
        self._pair(self.home.project(record["id"]), name, self._file(f"name {name}"), *unnamed)

    def one_project(self, project: Project) -> None:
        """For a team, where a name is one person's choice and the repository is what all have in common."""
        record = self.registry.find("id", project.id or "")[0]
        is_whole_repository = not (project.place and "within" in project.place)
        origins = project.repository.origins() if project.repository and is_whole_repository else []
        others = [
            other for other in self.registry.having("synced_as") if other["id"] != record["id"]
        ]
        is_taken = any(self._binding(other) in origins for other in others)
        if not project.name and (is_taken or not origins):
            raise MemcoreError(
                f"this project cannot be synced: {SECOND_CLONE if is_taken else NO_KEY}"
            )
        files = self._bind(record, origins) if origins and not is_taken else []
        teams_name = next((file.named for file in files if file.named), None)
        if name := project.name or teams_name:
            self._pair_by_name(record, name, files if teams_name in (None, name) else [])
        else:
            self._pair(self.home.project(record["id"]), project.label, *files)
        if teams_name not in (None, name):
            self.apart[project.folder or ""] = (
                _named_elsewhere(teams_name) + f"; it was synced as {name}"
            )
        for file in self.pairs[self.home.project(record["id"]).folder].files:
            file.is_teams = True

    def everything(self) -> None:
        self._pair(self.home.redlines, REDLINES, self._file(REDLINES))
        self._pair(self.home.personal, PERSONAL, self._file(PERSONAL))
        for record, origins in self._claims():
            self._pair_by_origin(record, origins)
        self._make_room()
        moved = {source for source, _ in self.moves}
        for record in self.registry.records():
            if "workspace_name" in record:
                name = record["workspace_name"]
                self._pair(self.home.workspace(record["id"]), name, self._file(f"workspace {name}"))
            elif "name" in record and record["id"] not in moved:
                self._pair_by_name(record, record["name"], [])

    def _origins(self, record: Record) -> list[str]:
        if "name" in record:
            binding = self._binding(record)
            # Format 1 kept the origins of every project that was anchored, whether or not it had been synced.
            unsettled = [
                origin for origin in record.get("origins", ()) if self._is_unnamed_on_remote(origin)
            ]
            return [binding] if binding else unsettled
        if "awaits" in record:
            return [record["awaits"], *record.get("also", ())]
        place = self.places[record["id"]][-1]
        if "token" in place and place["token"] in git.tokens(place["git"]):
            return git.Repository(place["root"]).origins() or _recorded_origin(place)
        return _recorded_origin(place)

    def _is_unnamed_on_remote(self, origin: str) -> bool:
        return any(not file.named for file in self.by_origin.get(origin, ()))

    def _claims(self) -> list[tuple[Record, list[str]]]:
        """The projects that have an origin to themselves. Those that share one are kept apart."""
        claimants: dict[str, list[Record]] = defaultdict(list)
        claims = []
        for record in self.registry.records():
            is_unnamed = record["id"] in self.places and "merged_into" not in record
            if "name" in record or "awaits" in record or is_unnamed:
                claims.append((record, self._origins(record)))
        claims = [claim for claim in claims if self._is_bound(*claim) or self._has_memory(*claim)]
        for record, origins in claims:
            for origin in origins:
                claimants[origin].append(record)
        all_origins = {record["id"]: origins for record, origins in claims}
        owners = []
        for record, origins in claims:
            rivals = {other["id"]: other for origin in origins for other in claimants[origin]}
            clones = [other for other in rivals.values() if "awaits" not in other] or list(
                rivals.values()
            )[:1]
            bound = [other for other in clones if self._is_bound(other, all_origins[other["id"]])]
            contenders = bound or clones
            if contenders == [record]:
                owners.append((record, origins))
            elif "awaits" in record and len(contenders) == 1:
                self.moves.append((record["id"], contenders[0]["id"]))
            elif "name" not in record and "awaits" not in record:
                self.apart[self._folder(record)] = SECOND_CLONE if origins else NO_KEY
        self._claimed.update(claimants)
        return owners

    def _is_bound(self, record: Record, origins: list[str]) -> bool:
        binding = self._binding(record)
        return binding in origins or any(
            file.subject == binding for file in self._origin_files(origins)
        )

    def _has_memory(self, record: Record, origins: list[str]) -> bool:
        return self.home.project(record["id"]).has_store() or bool(self._origin_files(origins))

    def _pair_by_origin(self, record: Record, origins: list[str]) -> None:
        was_in_step = self._is_bound(record, origins) or "awaits" in record
        name = next((file.named for file in self._origin_files(origins) if file.named), None)
        if "name" in record:
            self._pair_by_name(record, record["name"], [] if name else self._origin_files(origins))
        elif name and was_in_step:
            self._take_name(record, name)
        elif name:
            self.apart[self._folder(record)] = _named_elsewhere(name)
        else:
            files = self._bind(record, origins)
            self._pair(self.home.project(record["id"]), files[0].subject, *files)

    def _take_name(self, record: Record, name: str) -> None:
        """The project was named on another machine, and is the same project still."""
        existing = identity.named(self.registry, name).id
        if existing:
            self.moves.append((record["id"], existing))
        self.registry.give_name(existing or record["id"], name)
        if "awaits" in record:
            [named] = self.registry.find("name", name)
            self.registry.put(named | {"awaited": [record["awaits"], *record.get("also", ())]})

    def _make_room(self) -> None:
        """Register what has arrived. A repository's memory waits for the first clone of its origin."""
        purged = {
            f"name-{record['purged_name']}.json": record
            for record in self.registry.having("purged_name")
        }
        for file in list(self.files.values()):
            if record := purged.get(file_name(file.key)):
                self._pair(self.home.project(record["id"]), record["id"], file)
            elif not (file.snapshot.entries and file.subject):
                continue
            elif file.kind == "workspace":
                self.registry.workspace_id(file.subject)
            elif file.kind == "name" and not self.registry.find("name", file.subject):
                self.registry.give_name(self.registry.add_project(), file.subject)
            elif (
                file.kind == "origin" and not file.named and self._claimed.isdisjoint(file.origins)
            ):
                self._claimed.update(file.origins)
                also = sorted(file.origins - {file.subject})
                label = os.path.basename(file.subject)
                project_id = self.registry.add_project(label)
                self.registry.put({"id": project_id, "awaits": file.subject, "also": also})
                self._pair_by_origin(self.registry.find("id", project_id)[0], [file.subject, *also])


def _recorded_origin(place: Record) -> list[str]:
    return [place["origin"]] if place.get("origin") else []


def _named_elsewhere(name: str | None) -> str:
    return f"on the remote, this repository's memory is named {name}; `anchor {name}` joins it"
