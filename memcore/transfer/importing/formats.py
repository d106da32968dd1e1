"""Reads one file: decodes it, tells its format, and hands it to the reader for that."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Literal

from memcore import transcripts
from memcore.errors import MemcoreError
from memcore.transfer.importing import (
    chat_lines,
    chats,
    csv_rows,
    fields,
    graphs,
    json_rows,
    nm_memory,
    notes,
    records,
    row_dates,
    turn_rows,
)
from memcore.transfer.importing.contents import Contents
from memcore.util import files

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.types import JsonObject
    from memcore.transfer.importing.types import Format, Rows

MAX_FILE = 128 << 20
BY_EXTENSION: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdc": "markdown",
    ".mdx": "markdown",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "text",
    ".log": "text",
}
NOTES_FORMATS: tuple[Format, ...] = ("markdown", "text", "adr")
_ROW_READERS: dict[Format, Callable[[Contents, Rows], None]] = {
    "jsonl": records.read,
    "json": records.read,
    "csv": records.read,
    "mem0": records.read,
    "nm-memory": records.read,
    "mcp-graph": graphs.read_mcp_graph,
    "openie": graphs.read_openie,
    "chat": chats.read_rows,
}
FORMATS: tuple[Format, ...] = (*NOTES_FORMATS, "memcore", *_ROW_READERS)

_Syntax = Literal["notes", "chat lines", "csv", "json"]
_JSON_OPENING = re.compile(r'\s*(?:\[\s{0,99})?\{\s{0,99}"')
_ROWS_THAT_TELL_THE_FORMAT = 50


def by_extension(path: str) -> Format | None:
    return BY_EXTENSION.get(os.path.splitext(path)[1].lower())


def read(
    path: str, project_folder: str, format: Format | None = None, encoding: str | None = None
) -> Contents:
    """`format` is the one that the user named, if any."""
    if format in (None, "chat") and transcripts.is_transcript(path):
        return chats.read_transcript(path)
    text = _decoded(path, encoding)
    by_name = by_extension(path)
    if not text or text.isspace():
        return Contents(format or by_name or "text")
    syntax = _syntax(text, by_name, format)
    if syntax == "notes":
        return notes.read(text, path, project_folder, format or by_name or "text")
    if syntax == "chat lines":
        return chat_lines.read(text)
    if syntax == "csv":
        contents = Contents("csv")
        rows = csv_rows.read(text, contents)
    else:
        contents = Contents("json")
        rows = json_rows.read(text, contents, format)
        if format in (None, "chat") and chats.are_a_hosts(rows):
            return chats.read_hosts_rows(contents, rows)
        rows = [(lines, fields.with_plain_names(row)) for lines, row in rows]
    if not contents.export:
        _read_rows(contents, rows, format)
    return contents


def _decoded(path: str, encoding: str | None) -> str:
    if not os.path.isfile(path) or not (file := files.read(path, MAX_FILE)):
        raise MemcoreError("importing.no_such_file")
    data, _ = file
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        raise MemcoreError("importing.wrong_encoding", encoding=encoding or "UTF-8") from None
    except LookupError:
        raise MemcoreError("importing.unknown_encoding", encoding=encoding) from None
    if "\0" in text:
        raise MemcoreError("importing.nul_bytes")
    return with_plain_lines(text)


def with_plain_lines(text: str) -> str:
    """Without a byte order mark, and with one sort of line end."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _syntax(text: str, by_name: Format | None, format: Format | None) -> _Syntax:
    if format in NOTES_FORMATS:
        return "notes"
    if format == "csv" or (by_name == "csv" and format in (None, "chat")):
        return "csv"
    if format == "chat" and not _is_json(text, by_name):
        return "chat lines"
    if format:
        return "json"
    if _JSON_OPENING.match(text) and _is_json(text, by_name):
        return "json"
    if chat_lines.is_log(text, is_markdown=by_name == "markdown"):
        return "chat lines"
    if _is_json(text, by_name):
        return "json"
    return "notes"


def _is_json(text: str, by_name: Format | None) -> bool:
    if by_name in (None, "text"):
        return bool(_JSON_OPENING.match(text))
    return by_name == "json"


def _read_rows(contents: Contents, rows: Rows, format: Format | None) -> None:
    row_dates.settle(rows)
    if format:
        contents.format = format
        _ROW_READERS[format](contents, rows)
    else:
        turns, others = turn_rows.split(rows)
        chats.read_rows(contents, turns)
        format = _format_of(others) if others or not turns else "chat"
        contents.format = format or contents.format
        _ROW_READERS[format or "json"](contents, others)
    is_empty = not (contents.pieces or contents.messages)
    if rows and is_empty and all(skipped["fault"] for skipped in contents.skipped):
        raise MemcoreError("importing.nothing_readable", format=contents.format)


def _format_of(rows: Rows) -> Format | None:
    """The format that most of the first rows show, if it is more than rows with a text."""
    sample = [_format_of_row(row) for _, row in rows[:_ROWS_THAT_TELL_THE_FORMAT]]
    return next((format for format in sample if sample.count(format) * 2 >= len(sample)), None)


def _format_of_row(row: JsonObject) -> Format | None:
    if "memory" in row or "new_memory" in row:
        return "mem0"
    if "extracted_triples" in row:
        return "openie"
    if fields.first(row, *fields.MAIN_TEXT):
        return "nm-memory" if "text" in row and nm_memory.is_its_row(row) else None
    if row.keys() >= {"name", "observations"} or row.keys() & {"entity_type", "relation_type"}:
        return "mcp-graph"
    return "openie" if "passage" in row else None
