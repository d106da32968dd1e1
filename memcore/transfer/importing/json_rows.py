"""Finds the records of a JSON or JSON Lines file, and the line that each is on."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.storage.record_file import check_format
from memcore.storage.salvage import is_shallow
from memcore.transfer.importing import exports, fields, nesting

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Format, Rows

_LOOK_AHEAD = 20_000  # characters; without a limit, locating records would be quadratic
_TOO_SHORT_TO_BE_DEEP = 200  # characters


def read(text: str, contents: Contents, format: Format | None) -> Rows:
    """A memcore store or export gives no rows: it goes into `contents` whole.

    The fields keep the names that the file gave them.
    """
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if format != "memcore" and not _is_indented_document(text):
            contents.format = "jsonl"
            rows = _json_lines(text, contents)
            if rows or not all(skipped["fault"] for skipped in contents.skipped):
                return rows
        raise _not_json(error) from None
    if not is_shallow(document):
        raise MemcoreError("importing.nested_too_deeply")
    if exports.is_export(document):
        check_format(document, say("importing.the_file"))
        if format in (None, "memcore"):
            contents.format = "memcore"
            contents.export = document
            return []
    if format == "memcore":
        raise MemcoreError("importing.not_an_export")
    return _located(text, _records_of(document), contents)


def _is_indented_document(text: str) -> bool:
    """A line of such a document can be whole JSON too, and is no record."""
    first_line = text.lstrip().partition("\n")[0]
    return first_line.rstrip().endswith(("[", "{"))


def _not_json(error: Exception) -> MemcoreError:
    if isinstance(error, json.JSONDecodeError):
        return MemcoreError("importing.not_json_at", line=error.lineno, cause=error.msg)
    return MemcoreError("importing.not_json")


def _json_lines(text: str, contents: Contents) -> Rows:
    rows: Rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("```"):
            continue
        record = _object_on(line)
        if record is None:
            contents.skip(number, say("importing.line_is_no_object"), is_fault=True)
        elif record:
            for held in nesting.records_in(record):
                _add(rows, number, held, contents)
    return rows


def _object_on(line: str) -> JsonObject | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if isinstance(record, dict) and (len(line) <= _TOO_SHORT_TO_BE_DEEP or is_shallow(record)):
        return record
    return None


def _records_of(document: object) -> list[object]:
    """A document is a list of records, or one of them, or holds them under its keys."""
    if isinstance(document, list):
        return [record for item in document for record in nesting.records_in(item)]
    if not isinstance(document, dict):
        raise MemcoreError("importing.no_records")
    return list(nesting.records_in(document, is_document=True))


def _located(text: str, records: list[object], contents: Contents) -> Rows:
    rows: Rows = []
    finder = _LineFinder(text)
    for record in records:
        _add(rows, finder.advance_to(_longest_string(record)), record, contents)
    return rows


def _add(rows: Rows, line: int, record: object, contents: Contents) -> None:
    if not isinstance(record, dict):
        contents.skip(line, say("importing.record_is_no_object"), is_fault=True)
    elif fields.LEFT_OUT in record:
        contents.skip(line, str(record[fields.LEFT_OUT]))
    else:
        rows.append(((line, line), record))


def _longest_string(record: object) -> str:
    if not isinstance(record, dict):
        return ""
    values = [value for name, value in record.items() if name != fields.LEFT_OUT]
    if isinstance(parts := record.get("content"), list):  # of a message
        values += [part.get("text") if isinstance(part, dict) else part for part in parts]
    strings = [value for value in values if isinstance(value, str)]
    return max(strings, key=len, default="")


class _LineFinder:
    """The parser does not tell where a value was, so it is looked for in the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.line = 1
        self.has_lines = text.find("\n", 0, len(text) - 1) >= 0

    def advance_to(self, value: str) -> int:
        """The line that the value is next on, or the current one if it is not near."""
        if not self.has_lines:
            return self.line
        for is_escaped in (False, True):
            needle = json.dumps(value, ensure_ascii=is_escaped)
            limit = self.position + len(needle) + _LOOK_AHEAD
            start = self.text.find(needle, self.position, limit)
            if start >= 0:
                self.line += self.text.count("\n", self.position, start)
                self.position = start + len(needle)
                break
        return self.line
