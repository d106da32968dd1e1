"""Finds the header, the delimiter and the records of a CSV file."""

from __future__ import annotations

import csv
import io
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.transfer.importing import fields, turn_rows

if TYPE_CHECKING:
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Rows

_DELIMITERS = "\t,;|"
_ROWS_SEARCHED_FOR_A_HEADER = 30


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def read(text: str, contents: Contents) -> Rows:
    try:
        return _rows_below(_header(text), text, contents)
    except csv.Error as error:
        raise MemcoreError("importing.not_csv", cause=error) from None


def _header(text: str) -> _Header:
    """The first row that names a text column, with the delimiter that gives it the most columns."""
    headers = []
    for delimiter in _DELIMITERS:
        if header := _header_with(delimiter, text):
            headers.append(header)
    if not headers:
        raise MemcoreError("importing.no_header", names=", ".join(fields.TEXT[:4]))
    header = min(headers, key=lambda header: (header.line, -len(header.names)))
    names = [name for name in header.names if name]
    if len(set(names)) < len(names):
        raise MemcoreError("importing.column_twice", line=header.line)
    return header


def _header_with(delimiter: str, text: str) -> _Header | None:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    widest_above = 1
    for cells in islice(reader, _ROWS_SEARCHED_FOR_A_HEADER):
        names = [fields.field_name(cell) for cell in cells]
        width = len(names) - names.count("")
        # A title is narrower than the header. Below a row as wide, a cell "note" is only data.
        may_be_header = widest_above == 1 or width > widest_above
        if may_be_header and _has_text_column(set(names)):
            return _Header(reader.line_num, delimiter, names)
        widest_above = max(widest_above, width)
    return None


def _has_text_column(names: set[str]) -> bool:
    if not names.isdisjoint((*fields.TEXT, "message", "utterance", "消息")):
        return True
    return any(map(names.issuperset, (*fields.PAIRS, *turn_rows.EXCHANGES)))


def _rows_below(header: _Header, text: str, contents: Contents) -> Rows:
    lines = text.split("\n", header.line)
    for number, line in enumerate(lines[: header.line - 1], 1):
        if line.strip(f' "`{_DELIMITERS}'):
            contents.skip(number, say("importing.above_the_header"))
    body = "".join(lines[header.line :])
    delimiter = header.delimiter
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: Rows = []
    last = header.line
    for cells in reader:
        first = last + 1
        last = header.line + reader.line_num
        cells = [cell.strip() for cell in cells]
        if any(cells[len(header.names) :]):
            reason = say("importing.too_many_cells", delimiter=delimiter)
            contents.skip(first, reason, is_fault=True)
        elif _is_data(cells, header):
            rows.append(((first, last), dict(zip(header.names, cells))))
    return rows


def _is_data(cells: list[str], header: _Header) -> bool:
    """Not an empty row, the fence round a pasted table, or the header again."""
    if not "".join(cells).strip("`"):
        return False
    return [fields.field_name(cell) for cell in cells] != header.names
