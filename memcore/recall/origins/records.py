"""What was found in a file when it was last read. A record is derived, local, and holds no text.

It is a line of JSON, and then a row for each digest of a text, in order and all of one width, so
that a few small reads find one among any number.
"""

from __future__ import annotations

import json
import os
import stat
import time
import zlib
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.types import RecordHeader
    from memcore.storage.home import Home

# A verdict is one of these, or else the byte of the file at which the text ends.
LEFT = 0
UNKNOWN = 0xFFFFFFFF
DIGEST_LENGTH = 16

_VERSION = 2  # raise it when the layout or the judgement changes
_ROW = DIGEST_LENGTH + 9
_READ_AT_ONCE = 1 << 15
_SEARCHES_BEFORE_READING_ALL = 500
_SECONDS_AWAITED = 300  # after which the process that was to read a file counts as lost


class Task:
    """A file to read, and the group of entries to look for in it, if any."""

    def __init__(
        self, home: Home, project_id: str | None, root: str, path: str, group: str, hurried: bool
    ) -> None:
        self.home = home
        self.project_id = project_id
        self.root = root  # of the project, in this checkout
        self.path = path
        self.group = group
        self.hurried = hurried


def group_of(entry: Entry) -> str:
    """It is the same for the entries of one store that name one file in one way."""
    return entry.id[0] + entry.file_mark


def digest_of(entry: Entry) -> str:
    """An imported entry's uid is made from its text."""
    return entry.uid[:DIGEST_LENGTH].encode("ascii", "replace").decode().ljust(DIGEST_LENGTH)


def folder_of(home: Home, project_id: str | None) -> str:
    return os.path.join(home.checked, os.path.basename(project_id or "none"))


def told_list(home: Home, project_id: str | None) -> str:
    """The file with the digests of the entries of whose leaving the user has heard."""
    return folder_of(home, project_id) + ".told"


class Record:
    def __init__(self, folder: str, path: str, status: os.stat_result) -> None:
        """One that says nothing yet of the file at `path`."""
        self.path = path
        self.size = status.st_size
        name = os.fsencode(path)
        self.location = os.path.join(folder, f"{zlib.crc32(name):08x}{zlib.crc32(name[::-1]):08x}")
        self.header: RecordHeader = {
            "signature": f"{_VERSION}:{files.signature(status)}",
            "path": path,
            "groups": [],
            "untold": [],
            "imports": [],
            "characters": None,
            "is_conditional": False,
            "handed_over": 0,
        }
        self._verdicts: dict[str, int] = {}
        self._rows_on_disk = (0, 0)  # where they start and how many, unless they have been read
        self._searches = 0

    @property
    def groups(self) -> list[str]:
        """Those whose entries have been looked for."""
        return self.header["groups"]

    @property
    def is_read(self) -> bool:
        return self.header["characters"] is not None

    @property
    def is_awaited(self) -> bool:
        return abs(time.time() - self.header["handed_over"]) < _SECONDS_AWAITED

    def load(self, whole: bool) -> None:
        """A record of an earlier state of the file is passed over, and so is a damaged one."""
        with suppress(OSError, ValueError), open(self.location, "rb") as file:
            header = json.loads(file.readline())
            if not (isinstance(header, dict) and header.keys() == self.header.keys()):
                return
            if any(header[key] != self.header.get(key) for key in ("signature", "path")):
                return
            size = os.fstat(file.fileno()).st_size - file.tell()
            if whole or size <= _READ_AT_ONCE:
                rows = file.read().decode("ascii").splitlines()
                self._verdicts = {row[:DIGEST_LENGTH]: int(row[DIGEST_LENGTH:], 16) for row in rows}
                self._rows_on_disk = (0, 0)
            else:
                self._rows_on_disk = file.tell(), size // _ROW
            self.header = header  # type: ignore[assignment]

    def verdict(self, entry: Entry) -> int | None:
        """None if the file has no such text, and the entry has not been looked for."""
        digest = digest_of(entry)
        if digest not in self._verdicts and self._rows_on_disk[1]:
            self._searches += 1
            if self._searches == _SEARCHES_BEFORE_READING_ALL:
                self.load(whole=True)
            with suppress(OSError, ValueError):
                self._search(digest)
        return self._verdicts.get(digest)

    def _search(self, digest: str) -> None:
        start, high = self._rows_on_disk
        low = 0
        with open(self.location, "rb", buffering=0) as file:
            while low < high:
                middle = (low + high) // 2
                file.seek(start + middle * _ROW)
                row = file.read(_ROW).decode("ascii")
                if row.startswith(digest):
                    self._verdicts[digest] = int(row[DIGEST_LENGTH:], 16)
                    return
                if row < digest:
                    low = middle + 1
                else:
                    high = middle

    def add(self, verdicts: dict[str, int]) -> None:
        self._verdicts.update(verdicts)

    def save(self) -> None:
        """It must have been loaded whole. If it cannot be written, it is worked out again."""
        rows = [f"{digest}{verdict:08x}\n" for digest, verdict in sorted(self._verdicts.items())]
        data = "".join([json.dumps(self.header), "\n", *rows]).encode()
        # Each writer has a name of its own, since no lock keeps two hooks apart.
        own = f"{self.location}-{os.urandom(4).hex()}"
        with suppress(MemcoreError, OSError):
            files.replace(own, data, is_copy=True)
            try:
                files.patiently(lambda: os.replace(own, self.location), 0.2)
            finally:
                files.remove(own)


def current(folder: str, path: str, whole: bool = True) -> Record | None:
    """The record of a file as it is now, or None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):  # to open a pipe would hang
        return None
    record = Record(folder, path, status)
    record.load(whole)
    return record


def forget(home: Home, project_id: str) -> None:
    import shutil

    shutil.rmtree(folder_of(home, project_id), ignore_errors=True)
    files.remove(told_list(home, project_id))


def drop_orphans(folder: str, most: int = 8) -> None:
    """Look at a few records, and drop those whose file is gone, as with a worktree."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        for name in list(set(os.listdir(folder)))[:most]:  # a set's order differs in each process
            with open(os.path.join(folder, name), "rb") as file:
                path = json.loads(file.readline())["path"]
            if not os.path.exists(path):
                os.remove(os.path.join(folder, name))
