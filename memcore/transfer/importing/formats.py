"""Reads one file: decodes it, tells its format, and hands it to the reader for that."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from itertools import islice
from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.storage.record_file import check_format
from memcore.storage.salvage import is_shallow
from memcore.transfer.importing import notes, records
from memcore.transfer.importing.found import Found
from memcore.util import files

if TYPE_CHECKING:
    from memcore.transfer.importing.records import Rows

MAX_FILE = 128 << 20
BY_EXTENSION = {
    **dict.fromkeys((".md", ".markdown", ".mdc", ".mdx"), "markdown"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".txt", ".log"), "text"),
}
FORMATS = ("markdown", "text", "adr", "memcore", *records.READERS)
_CHAT_LINE = re.compile(
    r"\[?(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T, ]{1,2})?\d\d?:\d\d[\d:.+Z-]{0,20}(?: ?[AP]M)?\]?"
    r"[ \t-]{1,3}(?:<[^>\n]{1,40}>"
    r"|[^\s:：]{1,30}(?: \S{1,20})?[:：])"
    r"|\S{1,30}[ \t]\(?\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?\)?(?:[:：]|$)"
    r"|\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)? \S{1,30}$"
)


def _decoded(path: str, encoding: str | None) -> str:
    found = files.read(path, MAX_FILE) if os.path.isfile(path) else None
    if not found:
        raise MemcoreError("there is no such file")
    advice = "if it is text, name its encoding with --encoding, such as gb18030 or utf-16"
    try:
        text = found[0].decode(encoding or "utf-8")
    except UnicodeError:
        raise MemcoreError(f"it is not {encoding or 'UTF-8'}; {advice}") from None
    except LookupError:
        raise MemcoreError(f"{encoding!r} is not an encoding that Python knows") from None
    if "\0" in text:
        raise MemcoreError(f"it holds NUL bytes; {advice}")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read(
    path: str, project_folder: str, format: str | None = None, encoding: str | None = None
) -> Found:
    text = _decoded(path, encoding)
    by_name = BY_EXTENSION.get(os.path.splitext(path)[1].lower())
    is_json = by_name == "json" or (
        by_name in (None, "text") and bool(re.match(r'\s*(?:\[\s{0,99})?\{\s{0,99}"', text))
    )
    lines = text.split("\n", 200)[:200]
    written = [line for line in lines if line.strip()]
    is_log = sum(bool(_CHAT_LINE.match(line)) for line in written) >= max(
        2, len(written) * 0.3
    ) and any(map(_CHAT_LINE.match, written[:3]))
    if by_name == "markdown" and not re.search(
        r"(?i)\b(?:user|assistant)[:：>]|(?:用户|助手)[:：]", text[:9000]
    ):
        is_log = False  # a diary with times
    if not written:
        return Found(format or by_name or "text")
    if (format == "chat" and not is_json and by_name != "csv") or (
        not format and is_log and by_name != "csv"
    ):
        return _chat_lines(text)
    if format in ("markdown", "text", "adr") or not (format or is_json or by_name == "csv"):
        return notes.read(text, path, project_folder, format or by_name or "text")
    found = Found(
        "csv" if format == "csv" or (by_name == "csv" and format in (None, "chat")) else "json"
    )
    rows = _csv_rows(text, found) if found.format == "csv" else _json_rows(text, found, format)
    if not found.store:
        found.format = format or records.shape_of(rows) or found.format
        records.READERS[found.format](found, rows)
        if (
            rows
            and not (found.pieces or found.messages)
            and all(item["fault"] for item in found.skipped)
        ):
            raise MemcoreError(
                f'nothing in it can be read as {found.format}; a record needs a "text", or name a --format'
            )
    return found


def _chat_lines(text: str) -> Found:
    found = Found("chat")
    messages: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if _CHAT_LINE.match(line) or (line.strip() and not messages):
            messages.append((number, []))
        if line.strip():
            messages[-1][1].append(line.rstrip())
    found.messages = [
        ((first, first + len(lines) - 1), "\n".join(lines)) for first, lines in messages
    ]
    return found


def _row(record: dict[str, Any]) -> dict[str, Any]:
    return {records.field_name(name): value for name, value in record.items()}


def _json_rows(text: str, found: Found, format: str | None) -> Rows:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        rows = _json_lines(text, found)
        # A line of a broken indented document can be whole JSON too, and is no record.
        if (
            not rows
            or format == "memcore"
            or (text.lstrip().partition("\n")[0].rstrip()[-1] in "[{")
        ):
            raise MemcoreError(
                "it is not valid "
                f"JSON{f' (line {error.lineno}: {error.msg})' if isinstance(error, json.JSONDecodeError) else ''}"
            ) from None
        return rows
    if not is_shallow(document):
        raise MemcoreError("it is nested too deeply")
    is_store = (
        isinstance(document, dict)
        and "format" in document
        and isinstance(document.get("entries"), list)
    )
    is_store = is_store and not any(
        isinstance(entry, dict) and "type" in entry and "kind" not in entry
        for entry in document["entries"]
    )
    if is_store:
        check_format(document, "it")
    if is_store and format in (None, "memcore"):
        found.format, found.store = "memcore", document
        return []
    if format == "memcore":
        raise MemcoreError("it is not a memcore store or export")
    return _located(text, _listed(document), found)


def _json_lines(text: str, found: Found) -> Rows:
    found.format = "jsonl"
    rows: Rows = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() and not line.startswith("```") else {}
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or (len(line) > 200 and not is_shallow(record)):
            found.skip((number, number), "the line is not a JSON object", is_fault=True)
        elif record:
            rows.append(((number, number), _row(record)))
    return rows


def _listed(document: Any) -> list[Any]:
    """The records of a document: it is a list of them, or one of them, or holds them under its keys."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise MemcoreError("it holds no records")
    if _row(document).keys() & {
        *records.TEXT_FIELDS,
        "observations",
        "passage",
        "role",
    } and not any(
        isinstance(value, list)
        for name, value in _row(document).items()
        if name in records.TEXT_FIELDS
    ):
        return [document]
    return [
        {"category": key, **item} if isinstance(item, dict) else item
        for key, value in document.items()
        if isinstance(value, list) and any(isinstance(item, dict) for item in value)
        for item in value
    ] or [document]


def _located(text: str, listed: list[Any], found: Found) -> Rows:
    """The records with their lines, found by looking for each one's longest string a little way on."""
    rows: Rows = []
    position, line = 0, 1
    for record in listed:
        record = {"text": record} if isinstance(record, str) else record
        strings = (
            [value for value in record.values() if isinstance(value, str)]
            if isinstance(record, dict)
            else []
        )
        for escaped in (False, True):
            needle = json.dumps(max(strings, key=len, default=""), ensure_ascii=escaped)
            at = text.find(needle, position, position + len(needle) + 20_000)
            if at >= 0:
                line, position = line + text.count("\n", position, at), at + len(needle)
                break
        if isinstance(record, dict):
            rows.append(((line, line), _row(record)))
        else:
            found.skip((line, line), "a record that is not a JSON object", is_fault=True)
    return rows


def _csv_rows(text: str, found: Found) -> Rows:
    """The header is the first row that names a text column, and the delimiter is the one that shows that."""
    try:
        headers: list[tuple[int, int, int, str, list[str]]] = []
        for delimiter in "\t,;|":
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            widest_above = 1
            for cells in islice(reader, 30):
                names = [records.field_name(cell) for cell in cells]
                # A title is narrower than the header. Below a row as wide, a cell such as "note" is only data.
                width = len(list(filter(None, names)))
                is_header = widest_above == 1 or width > widest_above
                widest_above = max(widest_above, width)
                if not is_header:
                    continue
                if set(names) & set(records.TEXT_FIELDS) or any(
                    set(pair) <= set(names) for pair in records.PAIRED_FIELDS
                ):
                    headers.append((reader.line_num, -len(names), len(headers), delimiter, names))
                    break
        if not headers:
            raise MemcoreError(
                f"it has no header row with a column named {', '.join(records.TEXT_FIELDS[:4])} or 内容"
            )
        header_line, _, _, delimiter, names = min(headers)
        if len(set(filter(None, names))) < len(list(filter(None, names))):
            raise MemcoreError(f"its header, at line {header_line}, names a column twice")
        reader = csv.reader(
            io.StringIO("".join(text.split("\n", header_line)[header_line:])),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=True,
        )
        rows: Rows = []
        first = header_line + 1
        for cells in reader:
            lines, first = (first, header_line + reader.line_num), header_line + reader.line_num + 1
            cells = [cell.strip() for cell in cells]
            if any(cells[len(names) :]):
                found.skip(
                    lines,
                    f"it has more cells than the header; put quotes round text that holds {delimiter!r}",
                    is_fault=True,
                )
            elif (
                "".join(cells).strip("`") and [records.field_name(cell) for cell in cells] != names
            ):
                rows.append((lines, dict(zip(names, cells))))
        return rows
    except csv.Error as error:
        raise MemcoreError(
            f"it is not valid CSV ({error}); look for a stray or unclosed quote"
        ) from None
