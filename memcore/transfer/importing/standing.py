"""Reads an imported file again, and records which entries' texts still stand in it."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.recall.origins import groups, records
from memcore.recall.origins.records import DIGEST_LENGTH, LEFT, UNKNOWN, Record, Task
from memcore.storage.home import Home
from memcore.storage.repair import digest_of, uid_of
from memcore.transfer.importing import formats, labels, passages
from memcore.transfer.importing.renames import Renames
from memcore.util import clock, files
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.transfer.importing.contents import Contents, Piece

# What can be judged well inside the hook's deadline:
QUICK_BYTES = 128 << 10
QUICK_ENTRIES = 2000
_TICK = 0.02  # seconds, within which two writes can leave a file with the same times
_CODE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`|<!--.*?-->")
_IMPORT = re.compile(r"(?<!\S)@([^\s\0\\]{1,300}\.[A-Za-z]{1,9})(?!\S)")
_MOST_IMPORTS = 20
_MOST_UNTOLD = 500
_CONDITION = re.compile(r"(?im)^(?:paths ?:|(?:alwaysapply|enabled) ?:\W*false)")


class Reading:
    """One file as it is now. Without `contents`, nothing is known of any entry."""

    def __init__(self, path: str, contents: Contents | None, encoding: str | None) -> None:
        self.path = path
        self.is_utf8 = (encoding or "utf-8").lower().replace("_", "-") in ("utf-8", "utf8")
        # Messages and exports do not become entries by their text.
        self.contents = (
            contents if contents and not (contents.messages or contents.export) else None
        )
        self.is_notes = bool(self.contents and self.contents.format in formats.NOTES_FORMATS)
        self.pieces = self.contents.pieces if self.contents else []
        data = b""
        with suppress(MemcoreError):
            data, _ = files.read(path, formats.MAX_FILE) or (b"", None)
        self._line_ends = [1, *accumulate(map(len, data.splitlines(keepends=True)))]
        text = data.decode(encoding or "utf-8", "replace") if self.contents else ""
        self.text = formats.with_plain_lines(text)

    @classmethod
    def of(cls, path: str, root: str, entries: list[Entry]) -> Reading:
        """The file is read as it was for the newest of the entries."""
        evidence: Any = entries[-1].evidence if entries else {}
        encoding = str(evidence["encoding"]) if "encoding" in evidence else None
        format = evidence.get("format") if evidence.get("format") in formats.FORMATS else None
        try:
            return cls(path, formats.read(path, root, format, encoding), encoding)
        except MemcoreError:
            return cls(path, None, None)

    def _end_of(self, line: int) -> int:
        if not self.is_utf8:  # the text stands, but no host can read it
            return UNKNOWN
        return self._line_ends[min(line, len(self._line_ends) - 1)]

    def _holding(self) -> Iterator[tuple[str, Piece]]:
        for piece in reversed(self.pieces):  # so that the first of two alike counts
            if piece.status != "retired":
                yield str(piece.fields.get("text", "")).strip(), piece

    @cached_property
    def by_digest(self) -> dict[str, int]:
        return {
            uid_of(text)[:DIGEST_LENGTH]: self._end_of(piece.lines[1])
            for text, piece in self._holding()
        }

    def _words(self, text: str) -> str:
        return passages.bare(text) if self.is_notes else "".join(text.split())

    @cached_property
    def _by_words(self) -> dict[str, Piece]:
        return {self._words(text): piece for text, piece in self._holding()}

    @cached_property
    def _ended(self) -> set[int]:
        """The lines of what the file itself calls retired."""
        retired = [piece.lines for piece in self.pieces if piece.status == "retired"]
        return {line for first, last in retired for line in range(first, last + 1)}

    @cached_property
    def _passages(self) -> passages.Passages:
        return passages.Passages(self.text, self.path)

    @cached_property
    def _renames(self) -> Renames | None:
        return Renames(self.contents) if self.contents else None

    def verdict(self, entry: Entry) -> int:
        if found := self.by_digest.get(records.digest_of(entry)):
            return found
        evidence = entry["evidence"]
        is_files_text = digest_of(entry.text) == evidence["digest"]
        # One that arrived retired is in force only by the user's decision.
        if not self.contents or not is_files_text or evidence.get("status") == "retired":
            return UNKNOWN
        texts = [entry.text]
        if "via" in evidence and not self.contents.reach.last_line:
            texts.append(labels.without_scope(entry.text))  # which is the including file's
        for text in dict.fromkeys(texts):
            if line := self._last_line_of(text):
                return self._end_of(line)
        return UNKNOWN if self._is_as_imported(entry) else LEFT

    def _last_line_of(self, text: str) -> int | None:
        if piece := self._by_words.get(self._words(text)):
            return piece.lines[1]
        if not (self.is_notes and self._renames):
            return None
        for piece in self._renames.pieces_for(text):
            if piece.status != "retired":
                return piece.lines[1]
        line = self._passages.last_line_of(text)
        return None if line in self._ended else line

    def _is_as_imported(self, entry: Entry) -> bool:
        """If the file has not been touched since, it is only memcore that reads it otherwise."""
        # Only POSIX dates every change, even that of a file which was copied into place.
        if os.name == "nt" or entry.changes or entry["evidence"]["file"] != self.path:
            return False
        return os.stat(self.path).st_ctime < clock.parse(entry.updated_at).timestamp()

    def enter_in(self, record: Record, entries: list[Entry]) -> None:
        header = record.header
        header["characters"] = len(self.text)
        header["handed_over"] = 0
        header["is_conditional"] = bool(_CONDITION.search(passages.front_matter(self.text)))
        header["imports"] = self._imports()
        verdicts = {records.digest_of(entry): self.verdict(entry) for entry in entries}
        record.add(self.by_digest | verdicts)
        header["groups"] = sorted({*header["groups"], *map(records.group_of, entries)})
        gone = [entry.id for entry in entries if verdicts[records.digest_of(entry)] == LEFT]
        header["untold"] = list(dict.fromkeys(header["untold"] + gone))[-_MOST_UNTOLD:]

    def _imports(self) -> list[str]:
        """The files that it names as `@file`, in the plain way that every host follows."""
        if not (self.is_notes and "@" in self.text):
            return []
        names = dict.fromkeys(_IMPORT.findall(_CODE.sub("`", self.text)))
        folder = os.path.dirname(self.path)
        return [os.path.normpath(os.path.join(folder, name)) for name in names][:_MOST_IMPORTS]


@without_cycle_collection()
def check(task: Task) -> Record:
    """In a hurry, a large file is left to another process."""
    time.sleep(min(_TICK, max(0, os.stat(task.path).st_mtime + _TICK - time.time())))
    folder = records.folder_of(task.home, task.project_id)
    record = records.current(folder, task.path)
    if not record:
        raise MemcoreError("importing.no_such_file")
    if task.hurried and (record.size > QUICK_BYTES or groups.size(task) > QUICK_ENTRIES):
        _hand_over(task, record)
        return record
    entries = groups.entries(task)
    Reading.of(task.path, task.root, entries).enter_in(record, entries)
    record.save()
    records.drop_orphans(folder)
    return record


def _hand_over(task: Task, record: Record) -> None:
    from memcore.util import detached

    record.header["handed_over"] = time.time()
    record.save()
    if os.path.exists(record.location):  # otherwise it could not keep what it finds
        arguments = [task.home.path, task.project_id or "", task.root, task.path, task.group]
        detached.call(__name__, "main", arguments, task.home.path)


def main(home: str, project_id: str, root: str, path: str, group: str) -> None:
    check(Task(Home(home), project_id or None, root, path, group, hurried=False))
