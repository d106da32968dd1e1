"""Finds the file that an entry came from, in the checkout that the caller is in."""

from __future__ import annotations

import os

from memcore.model.entry import TEAM
from memcore.projects.folders import is_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.git import Repository
    from memcore.projects.project import Project


class Places:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.top = project.repository.top if project.repository else project.folder
        self._found: dict[tuple[str, str, bool, bool], str | None] = {}

    def of(self, entry: Entry) -> str | None:
        """The real path, at which there may be no file."""
        evidence = entry["evidence"]
        file, place = str(evidence["file"]), str(evidence.get("place", ""))
        is_own = entry.scope == "project" and "copied" not in entry
        key = file, place, is_own, entry["source"] == TEAM
        if key not in self._found:
            self._found[key] = self._find(*key)
        return self._found[key]

    def _find(self, file: str, place: str, is_own: bool, is_a_colleagues: bool) -> str | None:
        if "\0" in file + place:
            return None
        repository = self.project.repository
        if repository and (inside := self._within(repository, file, place, is_own)):
            path = os.path.normpath(os.path.join(repository.top, inside))
            return os.path.realpath(path) if is_inside(path, repository.top) else None
        # A colleague's path names nothing on this machine.
        return os.path.realpath(file) if os.path.isabs(file) and not is_a_colleagues else None

    def _within(self, repository: Repository, file: str, place: str, is_own: bool) -> str:
        """Its path from the top, if it came from any checkout of this repository."""
        origin, _, inside = place.rpartition(":")
        for top in (repository.top, repository.root):
            if is_inside(file, top):
                below = file[len(os.path.join(top, "")) :]
                if not place or below.replace(os.sep, "/") == inside:
                    return below
        if origin:
            return inside if origin in repository.origins() else ""
        # All repositories without an origin look alike, so only the store tells whose it is.
        return inside if is_own else ""

    def name_of(self, path: str) -> str:
        """What a person calls the file."""
        if self.top and is_inside(path, self.top):
            return os.path.relpath(path, self.top).replace(os.sep, "/")
        return os.path.basename(path)
