"""A file that has been read and checked. That is done before any store is locked."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.editing import capture
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.storage.store import Store
from memcore.transfer.importing import discover, drafts, exports, following, formats
from memcore.transfer.importing.contents import Contents
from memcore.util import progress

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.types import ScopeName
    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.storage.home import Home
    from memcore.storage.snapshot import Snapshot
    from memcore.transfer.importing.drafts import Drafts
    from memcore.transfer.importing.types import Format


class PreparedFile:
    def __init__(self, path: str, contents: Contents) -> None:
        self.path = path
        self.contents = contents
        self.status: os.stat_result | None = None  # from before it was read
        self.format: Format | None = None  # if the user has named it, and likewise
        self.encoding: str | None = None
        self.error: str | None = None  # why nothing of it can be taken
        self.tops: list[str] = []  # the files that include it, directly or through others
        self.is_scoped = False  # it holds for only some files or tasks, by itself or by its tops
        self.referenced: set[str] = set()  # what any imported file of the project still includes
        self.is_deleted = False  # and the user has asked to retire its entries
        self.drafts: dict[ScopeName, Drafts] = {}
        self.snapshots: dict[ScopeName, Snapshot] = {}

    def scope_names(self) -> set[ScopeName]:
        """The scopes that must be locked to store it."""
        names = {*self.drafts, *self.snapshots}
        if self.contents.messages:
            names.add("project")  # its lock guards its sources too
        return names


def prepare_all(
    caller: Caller,
    project: Project,
    paths: list[str],
    format: Format | None,
    encoding: str | None,
    tell: Callable[[str], object],
) -> list[PreparedFile]:
    """The files at these real paths, and then those that they include."""

    def read(path: str, format: Format | None = None) -> PreparedFile:
        tell(say("importing.reading", path=path))
        return _read(caller, project, path, format, encoding)

    files = [read(path, format) for path in paths]
    if any(file.contents.format in formats.NOTES_FORMATS or not file.status for file in files):
        files = following.with_includes(files, _earlier_tops(caller), project.root, read)
    for file in files:
        _check(caller, project, file)
    return files


def _read(
    caller: Caller, project: Project, path: str, format: Format | None, encoding: str | None
) -> PreparedFile:
    """A file that is refused has an `error`, so that it does not stop the others."""
    folder = project.root
    file = PreparedFile(path, Contents(format or "unknown"))
    file.format, file.encoding = format, encoding
    with suppress(OSError, ValueError):
        file.status = os.stat(path)
    try:
        if caller.tenant and _is_stored_memory(caller.home, path):
            caller.require_other_projects()
        with progress.step("importing.reading", path=path):
            file.contents = formats.read(path, folder or "", format, encoding)
        file.is_scoped = any(file.contents.reach)
        if file.contents.format in ("memcore", "nm-memory"):
            caller.require_user("move_memory")
        if file.contents.export:
            file.snapshots = exports.snapshots(caller, file.contents.export, file.contents)
    except MemcoreError as error:
        file.contents = Contents(file.contents.format)
        file.error = str(error)
    return file


def _is_stored_memory(home: Home, path: str) -> bool:
    places = (home.join("projects"), home.join("workspaces"), home.personal.folder)
    in_a_scope = any(discover.is_inside(path, os.path.realpath(place)) for place in places)
    return in_a_scope or path == os.path.realpath(home.redlines.store)


def _earlier_tops(caller: Caller) -> list[str]:
    """The files here through which earlier imports came to others."""
    scope = caller.project_scope()
    tops: set[str] = set()
    for entry in Store(scope).quoting("via") if scope else ():
        if entry.status != "retired":
            tops.update(drafts.tops_in(entry.evidence))
    root = caller.project().root
    # Evidence can have come from another machine.
    return sorted(top for top in tops if root and discover.is_inside(os.path.normpath(top), root))


def _check(caller: Caller, project: Project, file: PreparedFile) -> None:
    with progress.step("progress.checking", path=file.path):
        checked = drafts.checked(file.contents, file.path, project)
    for piece, draft in checked.items():
        for name, value in (("format", file.format), ("encoding", file.encoding)):
            if value:  # so that the file can be read again when it has changed
                draft["evidence"][name] = value
        if file.tops:
            draft["evidence"]["via"] = file.tops[0]
        if file.tops[1:]:
            draft["evidence"]["also_via"] = file.tops[1:]
        # The folders and globs of a scope mean nothing in another project.
        stays_here = file.is_scoped or piece.stays_in_project
        name = "project" if stays_here else capture.usual_scope(caller, draft)
        file.drafts.setdefault(name, {})[piece] = draft
