"""Reads records that each hold one memory: JSON, JSON Lines, CSV, mem0 and nm-memory.

A record has a text, and perhaps a kind, source, date, tags, cues, triggers, status and successor.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.model import trigger_form
from memcore.model.entry import kind_named, source_named
from memcore.model.lists import BETWEEN_CUES
from memcore.transfer.importing import fields, nm_memory
from memcore.transfer.importing.contents import Piece
from memcore.transfer.importing.fields import as_time, first

if TYPE_CHECKING:
    from memcore.model.types import JsonObject, Kind, Status
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Lines, Rows

_RETIRED_WORDS = (
    "retired",
    "superseded",
    "deprecated",
    "archived",
    "deleted",
    "inactive",
    "obsolete",
    "rejected",
    "已退役",
    "已废弃",
)
_PROPOSED_WORDS = ("proposed", "pending", "draft")
_CREATION_FIELDS = ("created_at", "createdat", "date", "created", "timestamp", "日期", "时间")


def read(contents: Contents, rows: Rows) -> None:
    is_nm_memory = contents.format == "nm-memory"
    for lines, row in rows:
        text = _text(row)
        if isinstance(text, str) and text.strip():
            contents.pieces.append(_piece(lines, row, text, is_nm_memory))
        else:
            contents.skip(lines[0], say("importing.no_text"), is_fault=True)


def _piece(lines: Lines, row: JsonObject, text: str, is_nm_memory: bool) -> Piece:
    name = _label(row, "id", "external_id")
    tagged_source, text = nm_memory.split_source_tag(text)
    kind = _kind(row)
    if not kind and is_nm_memory and nm_memory.is_redline_id(name):
        kind = "redline"
    given = {
        "text": _with_subject(row, text),
        "kind": kind,
        "source": source_named(first(row, "source", "来源") or "") or tagged_source,
        "created_at": as_time(first(row, *_CREATION_FIELDS)),
        "expires_at": as_time(first(row, "expires_at", "expires", "expiration_date")),
        "tags": _tags(row),
        "when": _cues(row),
        "on": _triggers(row) or None,
        "block": (kind == "redline" and _says_block(row)) or None,
        "key": first(row, "key"),
        "external_id": first(row, "external_id"),
    }
    piece = Piece(lines, given)
    piece.name = name
    piece.status = _status(row)
    if first(row, "superseded_by"):
        piece.successor = str(row["superseded_by"])
    if piece.status == "retired" and first(row, "reason"):
        piece.reason = str(row["reason"])
    return piece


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
    subject_fields = ("user_id", "agent_id") if "memory" in row else ("title",)
    subject = str(first(row, *subject_fields) or "").strip()
    if not subject or text.lower().startswith(f"{subject} ".lower()):
        return text
    return f"{subject}: {text.strip()}"


def _kind(row: JsonObject) -> Kind | None:
    label = fields.plain_name(first(row, "kind", "type", "category", "类型") or "")
    return kind_named(label.removesuffix("s"))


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
    if re.fullmatch(r"\d{4}[-/]\d\d?[-/]\d\d?([T ][\d:.+Z-]+)?|\d{10,13}", when):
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


def _status(row: JsonObject) -> Status:
    word = fields.plain_name(row.get("status", ""))
    if first(row, "superseded_by") or word in _RETIRED_WORDS:
        return "retired"
    if word in _PROPOSED_WORDS:
        return "proposed"
    return "active"
