"""The rows of a JSON Lines file that another program may be writing to."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from memcore.model.types import JsonObject

LONGEST_ROW = 16 << 20  # bytes; a prompt's row holds its pasted pictures too


def between(path: str, start: int, stop: int | None) -> Iterator[tuple[JsonObject, int]]:
    """Each whole row, with the offset after it. Nothing at or after `stop` is read."""
    if not os.path.isfile(path):  # to open a pipe would hang
        return
    with suppress(OSError), open(path, "rb") as file:
        if stop is None:
            stop = os.fstat(file.fileno()).st_size
        if start:  # on to the start of a line, if it is not at one
            file.seek(start - 1)
            _line(file, stop)
        while file.tell() < stop:
            before = file.tell()
            row = _parsed(_line(file, stop))
            if file.tell() == before:
                return
            if row:
                yield row, file.tell()


def numbered(path: str) -> Iterator[tuple[int, JsonObject | None]]:
    """Each line that is not blank, with its number. One that is no row gives None."""
    with suppress(OSError), open(path, "rb") as file:
        stop = os.fstat(file.fileno()).st_size
        number = 0
        while (before := file.tell()) < stop:
            line = _line(file, stop)
            if file.tell() == before:
                return
            number += 1
            if not line.isspace():
                yield number, _parsed(line)


def _line(file: BinaryIO, stop: int) -> bytes:
    """The next line. One that is too long is passed over, a piece at a time."""

    def piece() -> bytes:
        return file.readline(max(0, min(LONGEST_ROW, stop - file.tell())))

    line = last = piece()
    while len(last) == LONGEST_ROW and not last.endswith(b"\n"):
        line, last = b"", piece()
    return line


def _parsed(line: bytes) -> JsonObject | None:
    try:
        row = json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):  # as for a row that is half written
        return None
    return row if isinstance(row, dict) else None


def time_of(row: JsonObject, precision: str = "seconds") -> str | None:
    written = row.get("timestamp")
    with suppress(MemcoreError, ValueError, OverflowError, OSError):
        if isinstance(written, str):
            return clock.stamp(clock.parse(written), precision)
        if isinstance(written, (int, float)):
            return clock.stamp(clock.from_seconds(written / 1000), precision)
    return None
