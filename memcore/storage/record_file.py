"""The file format of stores and registries: a versioned JSON document with one record per line.

It opens with a checksum of the rest. While that holds, the lines are as memcore wrote them, so a record is found
by searching bytes and only its line is parsed. After a hand edit it does not hold, and all of the file is checked.
"""

from __future__ import annotations

import json
import os
import zlib
from contextlib import contextmanager

from memcore.errors import MemcoreError
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from contextlib import AbstractContextManager
    from typing import Any, TypeVar

    AnyRecordFile = TypeVar("AnyRecordFile", bound="RecordFile")
    Record = dict[str, Any]

FORMAT = 2  # the newest that this memcore reads
_OPENING = b'{"checksum": "%08x", '
_OPENING_SIZE = len(_OPENING % 0)
_SCANS_BEFORE_A_TABLE = 24
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def encode(value: object) -> bytes:
    # A lone surrogate has no UTF-8 form; its backslash form is the JSON escape for it.
    return _to_json(value).encode("utf-8", "backslashreplace")


def check_format(header: Record, what: str) -> None:
    version = header.get("format", FORMAT)
    if not (isinstance(version, (int, float)) and version <= FORMAT):
        raise MemcoreError(f"{what} is in an unknown or newer format than this memcore's, {FORMAT}; upgrade memcore")


def body(header: Record, lines: list[bytes], ending: bytes = b"") -> bytes:
    """A whole document but for its opening brace."""
    first_line = encode({"format": FORMAT, **header, "entries": []})[1:-2]
    return b"".join((first_line, b"\n", b",\n".join(lines), b"\n]", ending, b"}\n"))


class RecordFile:
    required = "id"  # the field that makes an object a record
    format = 1  # the oldest that can hold this sort of file

    def __init__(self, path: str, data: bytes | None = None) -> None:
        """Read the file, unless its `data` is given."""
        self.path = path
        self.header: Record = {}
        self.lines: list[bytes] = []
        self.ending = b""  # the fields that follow the records, which most readers have no use for
        self.damage = ""
        self.salvaged = 0
        self.set_aside = ""
        self.dirty = False
        self.replaced: dict[int, bytes | None] = {}  # position -> its line when read, or None if new
        self.reshuffled = False  # positions have moved since the file was read
        self._tables: dict[str, dict[str, list[int]]] = {}
        self._scans = 0
        self._damaged_bytes: bytes | None = None
        self.status: os.stat_result | None = None
        if data is None and (found := files.read(path)):
            data, self.status = found
        if data is not None:
            self._load(data)

    def _load(self, data: bytes) -> None:
        if data.startswith(_OPENING % zlib.crc32(memoryview(data)[_OPENING_SIZE:])):
            start = data.index(b"\n")
            self._take_header(json.loads(data[:start] + b"]}"))
            end = data.rindex(b"\n]")
            body, self.ending = data[start + 1 : end], data[end + 2 : -2]
            self.lines = body.split(b",\n") if body else []
            return
        from memcore.storage import salvage

        header, records, self.damage = salvage.read(data, self.required)
        self._take_header(header)
        if self.damage:
            self._damaged_bytes = data
        self.lines = [encode(record) for record in self.complete(records, str(header.get("checksum")))]
        self.salvaged = len(self.lines)

    def _take_header(self, header: Record) -> None:
        check_format(header, self.path)
        self.header = {key: value for key, value in header.items() if key not in ("checksum", "format", "entries")}

    def complete(self, records: list[Record], checksum: str) -> list[Record]:
        """Fill in what a hand edit may have left out."""
        return records

    def damage_notice(self) -> str:
        if not self.damage:
            return ""
        if self._damaged_bytes is None:
            return f"{self.path} has been deleted; {self.salvaged} entries were recovered from its index"
        kept = f"its bytes are kept in {self.set_aside}" if self.set_aside else "the next write sets its bytes aside"
        return f"{self.path} is damaged ({self.damage}); {self.salvaged} entries were salvaged, and {kept}"

    def records(self) -> list[Record]:
        records: list[Record] = json.loads(b"[%s]" % b",".join(self.lines))
        return records

    def positions(self, field: str, value: str) -> list[int]:
        self._scans += 1
        if field not in self._tables and self._scans > _SCANS_BEFORE_A_TABLE:
            self._tables[field] = {}
            for position, record in enumerate(self.records()):
                self._enter(field, record, position)
        if field in self._tables:
            return list(self._tables[field].get(value, ()))
        needle = b'"%s": %s' % (field.encode(), encode(value))
        likely = [position for position, line in enumerate(self.lines) if line.find(needle) > 0]
        return [position for position in likely if json.loads(self.lines[position]).get(field) == value]

    def _enter(self, field: str, record: Record, position: int) -> None:
        if isinstance(record.get(field), str):
            self._tables[field].setdefault(record[field], []).append(position)

    def find(self, field: str, value: str) -> list[Record]:
        return [json.loads(self.lines[position]) for position in self.positions(field, value)]

    def having(self, field: str) -> list[Record]:
        needle = b'"%s": ' % field.encode()
        likely = [json.loads(line) for line in self.lines if line.find(needle) > 0]
        return [record for record in likely if field in record]

    def append(self, record: Record) -> None:
        self.replaced[len(self.lines)] = None
        self.lines.append(b"")
        self._write_line(len(self.lines) - 1, record)

    def put(self, record: Record) -> None:
        """Replace the record with the same id, or add this one."""
        for position in self.positions("id", record["id"]):
            line = self.lines[position]
            if line != encode(record):
                self.replaced.setdefault(position, line)
                old = json.loads(line)
                for field, table in self._tables.items():
                    if isinstance(old.get(field), str):
                        table[old[field]].remove(position)
                self._write_line(position, record)
            return
        self.append(record)

    def _write_line(self, position: int, record: Record) -> None:
        self.lines[position] = encode(record)
        self.dirty = True
        for field in self._tables:
            self._enter(field, record, position)

    def rewrite(self, records: list[Record]) -> None:
        self.lines = [encode(record) for record in records]
        self._tables.clear()
        self.dirty = self.reshuffled = True

    def save(self) -> None:
        """Write the file. The caller holds its lock."""
        if self._damaged_bytes is not None:
            self.set_aside = f"{self.path}.corrupt-{clock.now():%Y%m%dT%H%M%S%fZ}"
            files.replace(self.set_aside, self._damaged_bytes)
        rest = body({"format": self.format, **self.header}, self.lines, self.ending)
        files.replace(self.path, _OPENING % zlib.crc32(rest) + rest)
        self.status = os.stat(self.path)
        self.dirty = False


@contextmanager
def rewriting(path: str, load: Callable[[], AnyRecordFile], seconds: float | None = None) -> Iterator[AnyRecordFile]:
    """The one write path: lock, reread, change, write beside, sync, replace."""
    from memcore.util.lock import locked

    with locked(path, seconds):
        ledger = load()
        yield ledger
        if ledger.dirty:
            ledger.save()


def editing(path: str, seconds: float | None = None) -> AbstractContextManager[RecordFile]:
    return rewriting(path, lambda: RecordFile(path), seconds)


def add_missing(path: str, other: RecordFile, is_rival: Callable[[Record], bool]) -> None:
    """Add the records that a ledger lacks. One whose id is taken by a rival is kept under a new id."""
    if not other.lines:
        return
    with editing(path) as kept:
        kept.header = other.header | kept.header if not kept.lines else kept.header
        for record in other.records():
            held = kept.find("id", record["id"])
            if not held:
                kept.append(record)
            elif record not in held and is_rival(held[0]):
                kept.put(record | {"id": f"{record['id']}-{zlib.crc32(encode(record)):08x}"})
