"""The file format of stores and registries: a versioned JSON document with one record per line.

It opens with a checksum of the rest. While that holds, the lines are as memcore wrote them, so a
record is found by searching bytes and only its line is parsed. After a hand edit the checksum does
not hold, and all of the file is checked.
"""

from __future__ import annotations

import json
import os
import zlib
from contextlib import contextmanager
from types import GenericAlias

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any, Generic, TypeVar

    from typing_extensions import Self

    from memcore.model.types import JsonObject

    Row = TypeVar("Row", bound=Mapping[str, Any])

    class _OfRows(Generic[Row]): ...

else:
    Row = object

    class _OfRows:
        __class_getitem__ = classmethod(GenericAlias)


FORMAT = 2  # the newest that this memcore reads
_OPENING = b'{"checksum": "%08x", '
_OPENING_SIZE = len(_OPENING % 0)
_SEPARATOR = b",\n"
_SCANS_BEFORE_SPLITTING = 6  # To split a file into lines takes about as long as these.
_SCANS_BEFORE_A_TABLE = 24
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def encode(value: object) -> bytes:
    # A lone surrogate has no UTF-8 form; its backslash form is the JSON escape for it.
    return _to_json(value).encode("utf-8", "backslashreplace")


def check_format(header: JsonObject, what: str) -> None:
    version = header.get("format", FORMAT)
    if not isinstance(version, (int, float)) or version > FORMAT:
        raise MemcoreError("storage.newer_format", what=what, format=FORMAT)


def document(
    header: JsonObject, records: Iterable[object], followed_by: RecordFile[Any] | None = None
) -> bytes:
    """Records in this format, and those of a whole file, for a file that lies outside the home."""
    lines = list(map(encode, records))
    if followed_by:
        lines += followed_by._lines
    return b"{" + _body({"format": FORMAT, **header}, lines)


def _body(header: JsonObject, lines: list[bytes], ending: bytes = b"") -> bytes:
    """A whole document but for its opening brace."""
    first_line = encode({**header, "entries": []})[1:-2]
    return b"".join((first_line, b"\n", _SEPARATOR.join(lines), b"\n]", ending, b"}\n"))


def _needle(field: str, value: str) -> bytes:
    return b'"%s": %s' % (field.encode(), encode(value))


class RecordFile(_OfRows[Row]):
    """The records of one file, each with an `id`. Changes stay in memory until `save`."""

    required = "id"  # the field that makes an object a record
    format = 1  # the oldest that can hold this sort of file

    def __init__(self, path: str, data: bytes | None = None) -> None:
        """Read the file, unless its `data` is given."""
        self.path = path
        self.header: JsonObject = {}
        self.status: os.stat_result | None = None  # None if there is no file
        self.damage = ""  # what is wrong with the file
        self.dirty = False
        self.reshuffled = False  # positions have moved since the file was read
        self._unsplit = b""  # the records as they were read, until their lines are needed
        self._split: list[bytes] = []
        self._ending = b""  # the fields that follow the records, which most readers do not need
        self._replaced: dict[int, bytes | None] = {}  # position -> its line when read, or None
        self._tables: dict[str, dict[str, list[int]]] = {}
        self._scans = 0
        self._damaged_bytes: bytes | None = None
        self._salvaged = 0
        self._set_aside = ""
        if data is None:
            self._read()
        else:
            self._load(data)

    @classmethod
    @contextmanager
    def editing(cls, path: str, seconds: float | None = None) -> Iterator[Self]:
        """Lock the file, read it, and save it afterwards if it was changed."""
        from memcore.util.lock import locked

        with locked(path, seconds):
            file = cls(path)
            yield file
            if file.dirty:
                file.save()

    def _read(self) -> None:
        found = files.read(self.path)
        if found:
            data, self.status = found
            self._load(data)

    def _load(self, data: bytes) -> None:
        checksum = zlib.crc32(memoryview(data)[_OPENING_SIZE:])
        if not data.startswith(_OPENING % checksum):
            self._load_unchecked(data)
            return
        start, end = data.index(b"\n"), data.rindex(b"\n]")
        self._take_header(json.loads(data[:start] + b"]}"))
        self._ending = data[end + 2 : -2]
        self._unsplit = data[start + 1 : end]

    def _load_unchecked(self, data: bytes) -> None:
        from memcore.storage import salvage

        header, records, self.damage = salvage.read(data, self.required)
        self._take_header(header)
        if self.damage:
            self._damaged_bytes = data
        self._take_records(records, str(header.get("checksum")))

    def _take_header(self, header: JsonObject) -> None:
        check_format(header, self.path)
        self.header = dict(header)
        for field in ("checksum", "format", "entries"):
            self.header.pop(field, None)

    def _take_records(self, records: list[JsonObject], checksum: str) -> None:
        """Take in records that memcore did not write as they stand."""
        self._replace_lines(records)
        self._salvaged = len(records)

    def _replace_lines(self, records: Iterable[object]) -> None:
        self._split = list(map(encode, records))
        self._unsplit = b""

    @property
    def _lines(self) -> list[bytes]:
        if self._unsplit:
            self._split = self._unsplit.split(_SEPARATOR)
            self._unsplit = b""
        return self._split

    def _lines_with(self, needle: bytes) -> list[bytes]:
        data = self._unsplit
        if not data:
            return [line for line in self._split if line.find(needle) >= 0]
        lines = []
        end = 0
        while end < len(data) and (found := data.find(needle, end)) >= 0:
            start = data.rfind(b"\n", 0, found) + 1
            end = data.find(b"\n", found) + 1 or len(data)
            lines.append(data[start:end].removesuffix(_SEPARATOR))
        return lines

    def damage_notice(self) -> str:
        if not self.damage:
            return ""
        values = {"path": self.path, "damage": self.damage, "count": self._salvaged}
        if self._damaged_bytes is None:
            return say("storage.deleted", **values)
        if self._set_aside:
            return say("storage.damaged_and_set_aside", copy=self._set_aside, **values)
        return say("storage.damaged", **values)

    @property
    def size(self) -> int:
        """How many records it has."""
        return len(self._lines)

    def _decode(self, lines: list[bytes]) -> list[Row]:
        records: list[Row] = json.loads(b"[%s]" % b",".join(lines)) if lines else []
        return records

    def records(self, start: int = 0) -> list[Row]:
        return self._decode(self._lines[start:])

    def at(self, position: int) -> Row:
        return self._decode([self._lines[position]])[0]

    def find(self, field: str, value: str) -> list[Row]:
        if self._unsplit and self._scans < _SCANS_BEFORE_SPLITTING:
            self._scans += 1
            likely = self._decode(self._lines_with(_needle(field, value)))
            return [record for record in likely if record.get(field) == value]
        return self._decode([self._lines[position] for position in self.positions(field, value)])

    def having(self, field: str) -> list[Row]:
        likely = self._lines_with(b'"%s": ' % field.encode())
        return [record for record in self._decode(likely) if field in record]

    def positions(self, field: str, value: str) -> list[int]:
        self._scans += 1
        if field not in self._tables and self._scans > _SCANS_BEFORE_A_TABLE:
            self._tables[field] = {}
            for position, record in enumerate(self.records()):
                self._enter(field, record, position)
        if field in self._tables:
            return list(self._tables[field].get(value, ()))
        return self._search(field, value)

    def _search(self, field: str, value: str) -> list[int]:
        needle = _needle(field, value)
        likely = [position for position, line in enumerate(self._lines) if line.find(needle) > 0]
        return [position for position in likely if self.at(position).get(field) == value]

    def _enter(self, field: str, record: Mapping[str, Any], position: int) -> None:
        if isinstance(record.get(field), str):
            self._tables[field].setdefault(record[field], []).append(position)

    def append(self, record: Row) -> None:
        self._replaced[self.size] = None
        self._lines.append(b"")
        self._write_line(self.size - 1, record)

    def put(self, record: Row) -> None:
        """Replace the record with the same id, or add this one."""
        positions = self.positions("id", record["id"])
        if not positions:
            self.append(record)
            return
        position = positions[0]
        if self._lines[position] == encode(record):
            return
        self._replaced.setdefault(position, self._lines[position])
        old = self.at(position)
        for field, table in self._tables.items():
            if isinstance(old.get(field), str):
                table[old[field]].remove(position)
        self._write_line(position, record)

    def _write_line(self, position: int, record: Row) -> None:
        self._lines[position] = encode(record)
        self.dirty = True
        for field in self._tables:
            self._enter(field, record, position)

    def rewrite(self, records: Iterable[Row]) -> None:
        self._replace_lines(records)
        self._tables.clear()
        self.dirty = self.reshuffled = True

    def add_missing(self, other: RecordFile[Row], is_rival: Callable[[Row], bool]) -> None:
        """Add the records that this file lacks. One whose id a rival has is kept under a new id."""
        if not self.size:
            self.header = other.header | self.header
        for record in other.records():
            held = self.find("id", record["id"])
            if not held:
                self.append(record)
            elif record not in held and is_rival(held[0]):
                renamed = {**record, "id": f"{record['id']}-{zlib.crc32(encode(record)):08x}"}
                self.put(self._decode([encode(renamed)])[0])

    def save(self) -> None:
        """Write the file. The caller holds its lock."""
        if self._damaged_bytes is not None:
            self._set_aside = f"{self.path}.corrupt-{clock.now():%Y%m%dT%H%M%S%fZ}"
            files.replace(self._set_aside, self._damaged_bytes)
        rest = _body({"format": self.format, **self.header}, self._lines, self._ending)
        files.replace(self.path, _OPENING % zlib.crc32(rest) + rest)
        self.status = os.stat(self.path)
        self.dirty = False
