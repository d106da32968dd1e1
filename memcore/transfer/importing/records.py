"""Turns structured records into entries: plain rows, and the shapes that other memory tools export."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from datetime import datetime, timezone
from typing import TYPE_CHECKING, Any

from memcore.model.entry import KINDS, source_named
from memcore.transfer.importing.found import Found, Lines, Piece
from memcore.util import clock, display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.storage.record_file import Record

    Rows = list[tuple[Lines, Record]]

_MAIN_FIELDS = ("text", "memory", "content", "statement", "内容", "文本", "记忆")
_LESSER_FIELDS = ("description", "body", "fact", "note", "描述")
TEXT_FIELDS = (*_MAIN_FIELDS, *_LESSER_FIELDS)
PAIRED_FIELDS = (("term", "definition"), ("question", "answer"), ("术语", "定义"), ("问题", "答案"))
_KINDS = {
    **{kind: kind for kind in KINDS},
    "红线": "redline",
    "决策": "decision",
    "决定": "decision",
    "教训": "lesson",
    "事实": "fact",
    "偏好": "preference",
}
_OVER = (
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
_SPEAKERS_LEFT_OUT = ("system", "developer", "tool", "function")
_GROUP = 800  # bytes of one subject's statements to an entry


def field_name(label: object) -> str:
    return (
        unicodedata.normalize("NFKC", str(label))
        .strip(" \t.。")
        .lower()
        .replace(" ", "_")
        .replace("-", "_")
    )


def _first(row: Record, *names: str) -> Any:
    for name in names:
        if row.get(name) not in (None, ""):
            return row[name]
    return None


def _text_of(row: Record) -> Any:
    paired = (
        f"{row[first]}: {row[second]}"
        for first, second in PAIRED_FIELDS
        if row.get(first) and row.get(second)
    )
    return (
        _first(row, *_MAIN_FIELDS)
        or next(paired, None)
        or _first(row, *_LESSER_FIELDS)
        or _relation(row)
    )


def _relation(row: Record) -> str | None:
    """An edge of mem0's graph, as a sentence."""
    parts = [
        _first(row, "source"),
        _first(row, "relationship"),
        _first(row, "target", "destination"),
    ]
    return " ".join(map(str, parts)).replace("_", " ") if all(parts) else None


def _time(value: Any) -> Any:
    """Seconds or milliseconds since 1970 become a time; anything else is left for the usual check."""
    digits = str(value).partition(".")[0]
    if len(digits) in (10, 13) and digits.isdecimal():
        return clock.stamp(datetime.fromtimestamp(int(digits[:10]), timezone.utc))
    return value


def plain(found: Found, rows: Rows) -> None:
    """JSON Lines, CSV, mem0 and nm-memory: a row has a text, and perhaps a kind, source, date, tags and successor."""
    for lines, row in rows:
        text = _text_of(row)
        if not isinstance(text, str) or not text.strip():
            found.skip(lines, 'it has no "text"', is_fault=True)
            continue
        source = source_named(_first(row, "source", "来源") or "")
        tagged = re.match(r"\s*[\[【](用户|AI ?推断|文档)[\]】]", text)
        if tagged:
            source, text = source or source_named(tagged[1]), text[tagged.end() :]
        subject = _first(row, "user_id", "agent_id") if "memory" in row else _first(row, "title")
        name = _first(row, "id", "external_id")
        kind = field_name(_first(row, "kind", "type", "category", "类型") or "")
        tags = _first(row, "tags", "categories", "tag", "标签")
        status = field_name(row.get("status", ""))
        piece = Piece(
            lines,
            status="retired"
            if _first(row, "superseded_by") or status in _OVER
            else "proposed"
            if status in ("proposed", "pending", "draft")
            else "active",
            name=None if name is None else str(name),
            text=f"{subject}: {text.strip()}"
            if subject and not text.lower().startswith(f"{subject} ".lower())
            else text,
            kind=_KINDS.get(kind.removesuffix("s"))
            or ("redline" if found.format == "nm-memory" and str(name)[0] == "g" else None),
            source=source,
            created_at=_time(
                _first(
                    row, "created_at", "createdat", "date", "created", "timestamp", "日期", "时间"
                )
            ),
            expires_at=_time(_first(row, "expires_at", "expires", "expiration_date")),
            tags=[tag.strip() for tag in re.split("[,;|，；、]", tags)]
            if isinstance(tags, str)
            else tags,
            key=_first(row, "key"),
            external_id=_first(row, "external_id"),
        )
        piece.successor = str(row["superseded_by"]) if _first(row, "superseded_by") else None
        piece.reason = (
            str(row["reason"]) if _first(row, "reason") and piece.status == "retired" else None
        )
        found.pieces.append(piece)


def _grouped(
    found: Found,
    subject: str,
    statements: list[tuple[Lines, str]],
    joint: str,
    name: str | None = None,
) -> None:
    """Statements too thin to stand alone, gathered under their subject."""
    chunks: list[list[tuple[Lines, str]]] = []
    used = _GROUP
    for statement in statements:
        if used + display.size(statement[1]) > _GROUP:
            chunks.append([])
            used = 0
        chunks[-1].append(statement)
        used += display.size(statement[1]) + 2
    for number, chunk in enumerate(chunks):
        text = subject + joint.join(statement for _, statement in chunk)
        found.pieces.append(
            Piece(
                (chunk[0][0][0], chunk[-1][0][1]),
                subject,
                name=f"{name or subject} {number}",
                text=text,
            )
        )


def _strings(value: Any) -> list[str]:
    return (
        [item.strip() for item in value if isinstance(item, str) and item.strip()]
        if isinstance(value, list)
        else []
    )


def graph(found: Found, rows: Rows) -> None:
    """The MCP memory server's entities and relations."""
    relations: dict[str, list[tuple[Lines, str]]] = defaultdict(list)
    for lines, row in rows:
        if _first(row, "name"):
            observations = [(lines, text) for text in _strings(row.get("observations"))]
            _grouped(
                found,
                f"{row['name']} ({row['entitytype']}): "
                if row.get("entitytype")
                else f"{row['name']}: ",
                observations,
                "; ",
            )
            if not observations:
                found.skip(lines, "an entity with no observations")
        elif all(_first(row, part) for part in ("from", "relationtype", "to")):
            relations[f"{row['from']} {str(row['relationtype']).replace('_', ' ')} "].append(
                (lines, str(row["to"]))
            )
        else:
            found.skip(lines, "it is neither an entity nor a relation", is_fault=True)
    for subject, objects in relations.items():
        _grouped(found, subject, objects, ", ")


def openie(found: Found, rows: Rows) -> None:
    for lines, row in rows:
        passage, triples = row.get("passage"), row.get("extracted_triples")
        if isinstance(passage, str) and passage.strip():
            found.pieces.append(Piece(lines, text=passage))
        by_subject: dict[str, list[tuple[Lines, str]]] = defaultdict(list)
        for triple in map(_strings, triples if isinstance(triples, list) else ()):
            if len(triple) == 3:
                by_subject[triple[0]].append((lines, " ".join(triple[1:])))
            else:
                found.skip(lines, "a triple without three parts")
        for subject, statements in by_subject.items():
            _grouped(
                found, subject + " ", statements, "; ", f"{row.get('idx', lines[0])} {subject}"
            )


def _messages(row: Record) -> Iterator[Record]:
    nested = row.get("messages") or [row.get("message") or row]
    return (
        message
        for message in (nested if isinstance(nested, list) else ())
        if isinstance(message, dict) and "role" in message
    )


def chat(found: Found, rows: Rows) -> None:
    for lines, row in rows:
        for message in _messages(row):
            content, role = message.get("content"), str(message["role"]).lower()
            if isinstance(content, list):
                content = "\n".join(
                    _strings(
                        [part.get("text") if isinstance(part, dict) else part for part in content]
                    )
                )
            if isinstance(content, str) and content.strip() and role not in _SPEAKERS_LEFT_OUT:
                time = _time(_first(message, "timestamp", "time") or _first(row, "timestamp"))
                found.messages.append(
                    (lines, f"{f'[{time}] ' if time else ''}{role}: {content.strip()}")
                )


READERS = {
    "jsonl": plain,
    "json": plain,
    "csv": plain,
    "mem0": plain,
    "nm-memory": plain,
    "mcp-graph": graph,
    "openie": openie,
    "chat": chat,
}


def shape_of(rows: Rows) -> str | None:
    """The format that the first rows show, if it is more particular than rows with a text."""
    for _, row in rows[:50]:
        if "observations" in row or "relationtype" in row:
            return "mcp-graph"
        if "passage" in row or "extracted_triples" in row:
            return "openie"
        if "memory" in row:
            return "mem0"
        if "text" in row:
            return "nm-memory" if re.fullmatch(r"[gp]\d{1,9}", str(row.get("id"))) else None
        if any(_messages(row)):
            return "chat"
    return None
