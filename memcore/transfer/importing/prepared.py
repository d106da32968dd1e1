"""A file that has been read and checked. That is done before any store is locked."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.editing import capture
from memcore.errors import MemcoreError
from memcore.transfer.importing import drafts, exports, formats
from memcore.transfer.importing.contents import Contents

if TYPE_CHECKING:
    from memcore.model.types import ScopeName
    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.storage.snapshot import Snapshot
    from memcore.transfer.importing.drafts import Drafts
    from memcore.transfer.importing.types import Format


class PreparedFile:
    def __init__(self, path: str, contents: Contents) -> None:
        self.path = path
        self.contents = contents
        self.status: os.stat_result | None = None  # from before it was read
        self.encoding: str | None = None
        self.error: str | None = None  # why nothing of it can be taken
        self.drafts: dict[ScopeName, Drafts] = {}
        self.snapshots: dict[ScopeName, Snapshot] = {}

    def scope_names(self) -> set[ScopeName]:
        """The scopes that must be locked to store it."""
        names = {*self.drafts, *self.snapshots}
        if self.contents.messages:
            names.add("project")  # its lock guards its sources too
        return names


def prepare(
    caller: Caller, project: Project, path: str, format: Format | None, encoding: str | None
) -> PreparedFile:
    """A file that is refused has an `error`, so that it does not stop the others."""
    folder = project.root
    file = PreparedFile(path, Contents(format or "unknown"))
    file.encoding = encoding
    with suppress(OSError, ValueError):
        file.status = os.stat(path)
    try:
        file.contents = formats.read(path, folder or "", format, encoding)
        if file.contents.format in ("memcore", "nm-memory"):
            caller.require_user("move_memory")
        if file.contents.export:
            file.snapshots = exports.snapshots(caller, file.contents.export, file.contents)
    except MemcoreError as error:
        file.contents = Contents(file.contents.format)
        file.error = str(error)
    for piece, draft in drafts.checked(file.contents, path, project).items():
        for name, value in (("format", format), ("encoding", encoding)):
            if value:  # so that the file can be read again when it has changed
                draft["evidence"][name] = value
        file.drafts.setdefault(capture.usual_scope(caller, draft), {})[piece] = draft
    return file
