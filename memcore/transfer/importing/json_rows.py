"""Finds the records of a JSON or JSON Lines file, and the line that each is on."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.storage.record_file import check_format
from memcore.storage.salvage import is_shallow
from memcore.transfer.importing import exports, fields

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Format, Rows

_RECORD_FIELDS = {*fields.TEXT, "observations", "passage", "role"}
_LOOK_AHEAD = 20_000  # characters; without a limit, locating records would be quadratic
_TOO_SHORT_TO_BE_DEEP = 200  # characters


def read(text: str, contents: Contents, format: Format | None) -> Rows:
    """A memcore store or export gives no rows: it goes into `contents` whole."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if format != "memcore" and not _is_indented_document(text):
            contents.format = "jsonl"
            if rows := _json_lines(text, contents):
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
            rows.append(((number, number), fields.with_plain_names(record)))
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
        return document
    if not isinstance(document, dict):
        raise MemcoreError("importing.no_records")
    if _is_one_record(document):
        return [document]
    records = []
    for key, value in document.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            records += [_with_category(item, key) for item in value]
    return records or [document]


def _is_one_record(document: JsonObject) -> bool:
    row = fields.with_plain_names(document)
    if any(isinstance(row.get(name), list) for name in fields.TEXT):
        return False
    return not _RECORD_FIELDS.isdisjoint(row)


def _with_category(record: object, category: str) -> object:
    """A key such as "decisions" tells the kind of the records under it."""
    if isinstance(record, dict):
        return {"category": category, **record}
    return record


def _located(text: str, records: list[object], contents: Contents) -> Rows:
    rows: Rows = []
    finder = _LineFinder(text)
    for record in records:
        if isinstance(record, str):
            record = {"text": record}
        line = finder.advance_to(_longest_string(record))
        if isinstance(record, dict):
            rows.append(((line, line), fields.with_plain_names(record)))
        else:
            contents.skip(line, say("importing.record_is_no_object"), is_fault=True)
    return rows


def _longest_string(record: object) -> str:
    if not isinstance(record, dict):
        return ""
    strings = [value for value in record.values() if isinstance(value, str)]
    return max(strings, key=len, default="")


class _LineFinder:
    """The parser does not tell where a value was, so it is looked for in the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.line = 1

    def advance_to(self, value: str) -> int:
        """The line that the value is next on, or the current one if it is not near."""
        for is_escaped in (False, True):
            needle = json.dumps(value, ensure_ascii=is_escaped)
            limit = self.position + len(needle) + _LOOK_AHEAD
            start = self.text.find(needle, self.position, limit)
            if start >= 0:
                self.line += self.text.count("\n", self.position, start)
                self.position = start + len(needle)
                break
        return self.line
