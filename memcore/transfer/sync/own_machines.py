"""Pairs every store of a home with the remote that the user's other machines use."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from memcore.messages import say
from memcore.projects import git
from memcore.projects.registry import folder_of
from memcore.transfer.sync.pairing import Pairing
from memcore.transfer.sync.shared_file import PERSONAL, REDLINES, file_name

if TYPE_CHECKING:
    from memcore.projects.types import PlaceRow, ProjectRow
    from memcore.transfer.sync.shared_file import SharedFile


class _Claim(NamedTuple):
    """A project, and the origins that it would be synced under."""

    project: ProjectRow
    origins: list[str]

    @property
    def is_clone(self) -> bool:
        """Whether it is in a folder here, and not memory that waits for one."""
        return "awaits" not in self.project


def _awaited(project: ProjectRow) -> list[str]:
    return [project["awaits"], *project.get("also", ())]


class OwnMachines(Pairing):
    def pair(self) -> None:
        self._places = {place["project"]: place for place in self.registry.places()}  # the newest
        self.add_pair(self.home.redlines, REDLINES, self.file(REDLINES))
        self.add_pair(self.home.personal, PERSONAL, self.file(PERSONAL))
        self._follow_moved_origins()
        claims = self._claims()
        for claim in self._uncontested(claims):
            self._pair_by_origin(claim)
        self._register_arrivals(claims)
        for workspace in self.registry.workspaces():
            name = workspace["workspace_name"]
            self.add_pair(
                self.home.workspace(workspace["id"]), name, self.file(f"workspace {name}")
            )
        moved = {project_id for project_id, _ in self.moves}
        for project in self.registry.projects_with("name"):
            if project["id"] not in moved:
                self.pair_by_name(project["id"], project["name"], [])

    def _folder(self, project: ProjectRow) -> str:
        place = self._places.get(project["id"])
        return folder_of(place) if place else self.home.project(project["id"]).folder

    # Which project has which origin

    def _destination(self, origins: list[str]) -> str | None:
        """The origin that these origins' memory has moved to, in however many steps."""
        passed: list[str] = []
        while True:
            signposts = [file.moved_to for file in self.files_of(origins) if file.moved_to]
            if not signposts or signposts[0] in passed:
                return passed[-1] if passed else None
            origins = signposts[:1]
            passed += origins

    def _follow_moved_origins(self) -> None:
        """Memory that waits for a clone must not go to a clone of an origin that it has left."""
        for project in self.registry.projects_with("awaits"):
            if destination := self._destination(_awaited(project)):
                project["awaits"] = destination
                project.pop("also", None)
                project.get("synced_as", {}).pop(self.remote, None)
                self.registry.put(project)

    def _claims(self) -> list[_Claim]:
        claims = []
        for project in self.registry.projects():
            if "name" in project or "awaits" in project or project["id"] in self._places:
                claim = self._unless_taken(_Claim(project, self._origins(project)))
                has_store = self.home.project(project["id"]).has_store()
                if has_store or self._is_bound(claim) or self.files_of(claim.origins):
                    claims.append(claim)
        return claims

    def _unless_taken(self, claim: _Claim) -> _Claim:
        """A new origin that has other memory may be a slip, so the project keeps its old one."""
        left = self._left_origin(claim)
        if not left or not any(map(self._has_memory, claim.origins)):
            return claim
        if self._destination([left]) in claim.origins:  # another machine has moved it there
            return claim
        folder = self._folder(claim.project)
        self.notes.append(
            say("sync.origin_is_taken", folder=folder, new=claim.origins[0], old=left)
        )
        return _Claim(claim.project, [left])

    def _origins(self, project: ProjectRow) -> list[str]:
        if "name" in project:
            if binding := self.binding(project):
                return [binding]
            # Format 1 kept the origins of every project that was anchored, synced or not.
            return [origin for origin in project.get("origins", ()) if self._has_memory(origin)]
        if "awaits" in project:
            return _awaited(project)
        return _origins_of(self._places[project["id"]])

    def _has_memory(self, origin: str) -> bool:
        return any(not file.is_signpost for file in self.files_of([origin]))

    def _is_bound(self, claim: _Claim) -> bool:
        binding = self.binding(claim.project)
        subjects = [file.subject for file in self.files_of(claim.origins)]
        return binding in claim.origins or binding in subjects

    def _left_origin(self, claim: _Claim) -> str | None:
        """The origin that a clone was synced under, if it has another one now."""
        if claim.is_clone and not self._is_bound(claim):
            return self.binding(claim.project)
        return None

    def _uncontested(self, claims: list[_Claim]) -> list[_Claim]:
        """The claims that have their origins to themselves. The others are kept apart."""
        claimants: dict[str, list[_Claim]] = defaultdict(list)
        for claim in claims:
            for origin in claim.origins:
                claimants[origin].append(claim)
        being_left = {origin for origin in map(self._left_origin, claims) if origin}
        uncontested = []
        for claim in claims:
            rivals = {
                rival.project["id"]: rival
                for origin in claim.origins
                for rival in claimants[origin]
            }
            contenders = self._strongest(list(rivals.values()))
            # An origin still has the memory of the clone that is leaving it.
            is_free = not any(map(self._has_memory, being_left.intersection(claim.origins)))
            if contenders == [claim] and is_free:
                uncontested.append(claim)
            elif self._has_no_folder_here(claim) and len(contenders) == 1 and is_free:
                self.moves.append((claim.project["id"], contenders[0].project["id"]))
            elif claim.is_clone and "name" not in claim.project:
                why = say("sync.second_clone") if claim.origins else say("sync.no_key")
                self.apart[self._folder(claim.project)] = why
        return uncontested

    def _strongest(self, rivals: list[_Claim]) -> list[_Claim]:
        clones = [claim for claim in rivals if claim.is_clone] or rivals[:1]
        bound = list(filter(self._is_bound, clones))
        present = [claim for claim in bound if not self._has_no_folder_here(claim)]
        return present or bound[:1] or clones

    def _has_no_folder_here(self, claim: _Claim) -> bool:
        """It waits for a clone, or it is another machine's copy, which a restore has brought."""
        if not claim.is_clone:
            return True
        is_unnamed = "name" not in claim.project
        return (
            is_unnamed and self._is_bound(claim) and not os.path.isdir(self._folder(claim.project))
        )

    # Pairing

    def _pair_by_origin(self, claim: _Claim) -> None:
        project, origins = claim
        name = self.name_of(origins)
        destination = self._destination(origins)
        if "name" in project:
            own_files = [] if name else self.files_of(origins)
            self.pair_by_name(project["id"], project["name"], own_files)
        elif name and (self._is_bound(claim) or not claim.is_clone):
            self._take_name(project, name)
        elif name:
            self.apart[self._folder(project)] = say("sync.named_elsewhere", name=name)
        elif destination and destination != self.binding(project):
            self.apart[self._folder(project)] = say("sync.moved_elsewhere", origin=destination)
        else:
            self._pair_unnamed(claim)

    def _pair_unnamed(self, claim: _Claim) -> None:
        left_origin = self._left_origin(claim)
        left_files = self.files_of([left_origin] if left_origin else [])
        files = self.bind(claim.project, claim.origins)
        origin = files[0].subject
        for file in left_files:
            if not (file.is_signpost or file.is_teams):
                file.moved_to = origin
                files.append(file)
                folder = self._folder(claim.project)
                self.notes.append(say("sync.moved", folder=folder, new=origin, old=file.subject))
        self.add_pair(self.home.project(claim.project["id"]), origin, *files)

    def _take_name(self, project: ProjectRow, name: str) -> None:
        """The project was named on another machine, and is the same project still."""
        namesake = self.registry.named(name)
        named_id = namesake["id"] if namesake else project["id"]
        if namesake:
            self.moves.append((project["id"], named_id))
        self.registry.give_name(named_id, name)
        if "awaits" in project:
            self.registry.put({**self.registry.project(named_id), "awaited": _awaited(project)})
        else:
            self.named[self._folder(project)] = name

    def _register_arrivals(self, claims: list[_Claim]) -> None:
        """Make room for what is new on the remote."""
        taken = {origin for claim in claims for origin in claim.origins}
        taken.update(filter(None, map(self._left_origin, claims)))
        purged_names = {}
        for project in self.registry.projects_with("purged_name"):
            purged_names[f"name-{project['purged_name']}.json"] = project["id"]
        for file in list(self.files.values()):
            if project_id := purged_names.get(file_name(file.key)):
                self.add_pair(self.home.project(project_id), project_id, file)
            elif file.snapshot.entries and file.subject:
                self._register(file, taken)

    def _register(self, file: SharedFile, taken: set[str]) -> None:
        if file.kind == "workspace":
            self.registry.workspace_id(file.subject)
        elif file.kind == "name" and not self.registry.named(file.subject):
            self.registry.give_name(self.registry.add_project(), file.subject)
        elif file.kind == "origin" and not file.is_signpost and taken.isdisjoint(file.origins):
            # A repository's memory waits for the first clone of its origin.
            taken.update(file.origins)
            project: ProjectRow = {
                "id": self.registry.add_project(os.path.basename(file.subject)),
                "awaits": file.subject,
                "also": sorted(file.origins - {file.subject}),
            }
            self.registry.put(project)
            self._pair_by_origin(_Claim(project, _awaited(project)))


def _origins_of(place: PlaceRow) -> list[str]:
    """What its git configuration says now, or else what was last recorded."""
    is_still_there = "token" in place and place["token"] in git.tokens(place["git"])
    if is_still_there and (origins := git.Repository(place["root"]).origins()):
        return origins
    return [place["origin"]] if place.get("origin") else []
