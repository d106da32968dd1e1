"""Reads records that each hold one memory: JSON, JSON Lines, CSV, mem0 and nm-memory.

A record has a text, and perhaps a kind, source, date, tags, cues, triggers, status and successor.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.model import trigger_form
from memcore.model.entry import source_named
from memcore.model.lists import BETWEEN_CUES
from memcore.transfer.importing import fields, nesting, nm_memory, row_dates, row_status
from memcore.transfer.importing.contents import Piece
from memcore.transfer.importing.fields import first
from memcore.util.chinese import simplified

if TYPE_CHECKING:
    from collections.abc import Hashable

    from memcore.model.types import JsonObject, Kind
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Lines, Rows

_QUALIFIERS = (*fields.OTHER_SCOPE, *fields.STATUS)
# Where a tool keeps a record, which says nothing of where it applies.
_STORAGE_SCOPES = fields.names(
    "global project user personal workspace local all * ** **/* 全局 项目"
)


def read(contents: Contents, rows: Rows) -> None:
    is_nm_memory = contents.format == "nm-memory"
    columns = {name for _, row in rows for name in row}
    # The name of the project tells nothing if the whole file is about it.
    projects = {str(row.get(name) or "") for name in columns & {*fields.PROJECT} for _, row in rows}
    qualifiers = (*_QUALIFIERS, *fields.PROJECT) if len(projects - {""}) > 1 else _QUALIFIERS
    has_context = not columns.isdisjoint((*qualifiers, *fields.FILE_SCOPE, fields.GROUPS))
    pieces: dict[int, Piece] = {}
    for index, (lines, row) in enumerate(rows):
        text = _text(row)
        if isinstance(text, str) and text.strip():
            pieces[index] = piece = _piece(lines, row, text, is_nm_memory)
            if has_context and not is_nm_memory:
                piece.fields["text"] = _in_context(row, str(piece.fields["text"]), qualifiers)
        elif row_status.of(row) == "retired":
            contents.skip(lines[0], say("importing.deletes_a_record"))
        else:
            contents.skip(lines[0], say("importing.no_text"), is_fault=True)
    if row_status.is_told_by(columns):
        _retire_overtaken([row for _, row in rows], pieces)
    _add_pieces(contents, list(pieces.values()))


def _retire_overtaken(rows: list[JsonObject], pieces: dict[int, Piece]) -> None:
    for index, last in row_status.overtaken(rows, [_identity(row) for row in rows]):
        if piece := pieces.get(index):
            piece.status = "retired"
            if last in pieces:  # its names go to the last version
                piece.name, piece.successor = None, pieces[last].name
                piece.fields.pop("external_id", None)


def _identity(row: JsonObject) -> Hashable:
    name = _label(row, "memory_id", "id", "external_id", "uuid", "key")
    if name is None:
        text = _text(row)
        return (text, _label(row, *fields.SUBJECT)) if isinstance(text, str) else None
    # The decisions and the lessons of one file can each have a number 1.
    groups = row.get(fields.GROUPS)
    return (name, *nesting.headings(row), *filter(nesting.kind_of, groups)) if groups else (name,)


def _add_pieces(contents: Contents, pieces: list[Piece]) -> None:
    """A text has one entry, and so one status: it is retired only if each of its rows is."""
    counting = {piece.fields["text"]: piece for piece in pieces}
    counting |= {piece.fields["text"]: piece for piece in pieces if piece.status != "retired"}
    for piece in pieces:
        if piece.status == "retired" and counting[piece.fields["text"]] is not piece:
            contents.skip(piece.lines[0], say("importing.another_row_counts"))
        else:
            contents.pieces.append(piece)


def _piece(lines: Lines, row: JsonObject, text: str, is_nm_memory: bool) -> Piece:
    name = _label(row, "memory_id", "id", "external_id")
    tagged_source, text = nm_memory.split_source_tag(text)
    kind = _kind(row)
    if not kind and is_nm_memory and nm_memory.is_redline_id(name):
        kind = "redline"
    given = {
        "text": _with_subject(row, text),
        "kind": kind,
        "source": source_named(first(row, "source", "来源") or "") or tagged_source,
        "created_at": row_dates.created(row),
        "expires_at": row_dates.expires(row),
        "tags": _tags(row),
        "when": _cues(row) or None,
        "on": _triggers(row) or None,
        "block": (kind == "redline" and _says_block(row)) or None,
        "key": first(row, "key"),
        "external_id": first(row, "external_id"),
    }
    piece = Piece(lines, given)
    piece.name = name
    piece.status = row_status.of(row)
    if first(row, "superseded_by"):
        piece.successor = str(row["superseded_by"])
    if piece.status == "retired" and first(row, "reason"):
        piece.reason = str(row["reason"])
    return piece


def _in_context(row: JsonObject, text: str, qualifiers: tuple[str, ...]) -> str:
    """The text with what governs it. The uid is made from this, so it is never translated."""
    if fields.GROUPS in row:
        text = ": ".join([*nesting.headings(row), text])
    said = [
        f"{name}: {value}"
        for name in filter(row.__contains__, qualifiers)
        if (value := _limit(row[name])) and not (name in fields.STATUS and row_status.named(value))
    ]
    if said:
        text = f"{text.rstrip()}\n({'; '.join(said)})"
    if files := _limit(first(row, *fields.FILE_SCOPE)):
        text = f"{text.rstrip()}\n(applies to {files})"
    return text


def _limit(value: object) -> str:
    if not fields.is_filled(value):
        return ""
    if isinstance(value, dict):
        value = [f"{name} {part}" for name, part in value.items() if fields.is_filled(part)]
    written = ", ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
    return "" if simplified(written).lower() in _STORAGE_SCOPES else written


def _label(row: JsonObject, *names: str) -> str | None:
    value = first(row, *names)
    return None if value is None else str(value)


def _text(row: JsonObject) -> object:
    if text := first(row, *fields.MAIN_TEXT):
        return text
    for left, right in fields.PAIRS:
        if row.get(left) and row.get(right):
            return f"{row[left]}: {row[right]}"
    return first(row, *fields.LESSER_TEXT) or _relation(row)


def _relation(row: JsonObject) -> str | None:
    """An edge of mem0's graph, as a sentence."""
    parts = [first(row, "source"), first(row, "relationship"), first(row, "target", "destination")]
    if not all(parts):
        return None
    return " ".join(map(str, parts)).replace("_", " ")


def _with_subject(row: JsonObject, text: str) -> str:
    """The text after its title or, since mem0 leaves the subject out, after whom it is about."""
    subject_fields = fields.SUBJECT if "memory" in row or "new_memory" in row else ("title",)
    subject = str(first(row, *subject_fields) or "").strip()
    if not subject or text.lower().startswith(f"{subject} ".lower()):
        return text
    return f"{subject}: {text.strip()}"


def _kind(row: JsonObject) -> Kind | None:
    own = first(row, "kind", "type", "category", "类型")
    labels = [fields.plain_name(own)] if own else []
    return next(filter(None, map(nesting.kind_of, [*labels, *row.get(fields.GROUPS, ())])), None)


def _tags(row: JsonObject) -> object:
    tags = first(row, "tags", "categories", "tag", "标签")
    if isinstance(tags, str):
        return [tag.strip() for tag in re.split("[,;|，；、]", tags)]
    return tags


def _cues(row: JsonObject) -> list[str]:
    """Other tools put a time under `when`, and that is no cue."""
    when = first(row, "when", "cues", "线索词")
    if not isinstance(when, str):
        return fields.strings(when)
    if re.search(r"\d\d", when) and row_dates.is_date(when):
        return []
    return re.split(BETWEEN_CUES, when)


def _triggers(row: JsonObject) -> list[str]:
    """Other tools put a date or a subject under `on`, and that is no trigger."""
    on = first(row, "on", "triggers", "触发条件")
    if isinstance(on, str):  # a pattern can hold a comma, so only a prefix starts the next one
        on = re.split(r"\n|[,;|，；、] {0,9}(?=(?i:path|run) ?[:：])", on)
    return [item for item in fields.strings(on) if re.match(trigger_form.PREFIX, item)]


def _says_block(row: JsonObject) -> bool:
    return fields.plain_name(first(row, "block", "拦截")) in ("true", "yes", "1", "是")
