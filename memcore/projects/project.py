"""What memcore knows of the project that one folder or name leads to."""

from __future__ import annotations

import os
import zlib

from memcore.projects import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.git import Repository
    from memcore.projects.types import PlaceRow, ProjectRow


class Project:
    def __init__(self, folder: str | None, repository: Repository | None = None) -> None:
        self.folder = folder
        self.repository = repository
        self.id: str | None = None  # None until the first write
        self.name: str | None = None
        self.workspace: str | None = None
        self.place: PlaceRow | None = None
        self.why = "project.why_repository" if repository else "project.why_plain_folder"
        self.has_had_folder = False  # in the home
        self.damage = ""  # what the user must be told of the registry, or of the project's folder
        self.is_deleted = False
        # Memory that may or may not be this project's: its folder or its name.
        self.relative: str | None = None
        self.hides_memory = False  # that folder lies within this project
        self.lost_anchor: tuple[str, str] | None = None  # that name, and the folder to anchor to it
        # Whether the registry has yet to learn something that keeps projects apart.
        self.is_unclaimed = False  # a sync brought this memory for the first clone of its origin
        self.has_heirs = False  # another repository was given this one's memory in its absence

    def adopt(self, row: ProjectRow) -> Project:
        self.id = row["id"]
        self.name = row.get("name", self.name)
        self.workspace = row.get("workspace")
        self.has_had_folder = "has_folder" in row
        return self

    @property
    def label(self) -> str:
        return self.name or os.path.basename(self.folder or "") or self.folder or ""

    @property
    def root(self) -> str | None:
        """Its folder in the checkout that the caller is in, which may be a linked worktree."""
        repository = self.repository
        if not (repository and self.folder) or repository.top == repository.root:
            return self.folder
        within = os.path.relpath(self.folder, repository.root)
        return os.path.normpath(os.path.join(repository.top, within))

    @property
    def tag(self) -> str:
        """What the log and the conversation records know it by before it has an id."""
        known_by = self.folder or self.name or ""
        return f"{zlib.crc32(known_by.encode('utf-8', 'replace')):08x}"

    @property
    def folder_mark(self) -> str:
        """As `tag`, but another folder that takes its place has another."""
        mark = folders.mark(self.folder) if self.folder else ""
        return f"{self.tag}-{zlib.crc32(mark.encode()):08x}"

    @property
    def conversations_mark(self) -> str:
        """What the pointers to its new conversations are kept under."""
        return self.id or self.folder_mark

    @property
    def marks(self) -> set[str]:
        """All that the log, the conversation records and the pointers may know it by."""
        return {self.tag, self.folder_mark, self.id or self.tag}

    @property
    def has_moved(self) -> bool:
        """Whether this is surely the recorded repository, at a path that is not yet recorded."""
        if not (self.place and self.repository):
            return False
        root = self.repository.root
        return self.place["root"] != root and self.place.get("mark") == folders.mark(root)

    @property
    def is_unsettled(self) -> bool:
        return self.is_unclaimed or self.has_heirs or self.has_moved

    @property
    def is_missing_memory(self) -> bool:
        """Whether the user should hear of `relative` without asking."""
        return bool(self.relative) and (self.hides_memory or not self.id)
