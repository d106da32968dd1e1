"""Reads knowledge graphs. Their statements are too thin to stand alone, so they are gathered."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from memcore.messages import say
from memcore.transfer.importing import fields, row_dates, row_status
from memcore.transfer.importing.contents import Piece
from memcore.transfer.importing.fields import first, strings
from memcore.util import display

if TYPE_CHECKING:
    from collections.abc import Hashable

    from memcore.model.types import JsonObject, Status
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Lines, Rows

_ENTRY_BYTES = 800  # of one subject's statements
_RELATION = ("from", "relation_type", "to")


class _Statement(NamedTuple):
    lines: Lines
    text: str
    date: object
    status: Status


def read_mcp_graph(contents: Contents, rows: Rows) -> None:
    """The MCP memory server's entities and relations."""
    plain = [row for _, row in rows]
    overtaken = dict(row_status.overtaken(plain, [_identity(row) for row in plain]))
    statuses = ["retired" if n in overtaken else row_status.of(row) for n, row in enumerate(plain)]
    entities = {str(row["name"]): statuses[n] for n, row in enumerate(plain) if "name" in row}
    relations: dict[str, list[_Statement]] = defaultdict(list)
    for (lines, row), status in zip(rows, statuses):
        if first(row, "name"):
            _read_entity(contents, lines, row, status)
        elif all(first(row, part) for part in _RELATION):
            # The server, too, deletes an entity's relations with it.
            if "retired" in (entities.get(str(row["from"])), entities.get(str(row["to"]))):
                status = "retired"
            verb = str(row["relation_type"]).replace("_", " ")
            target = _Statement(lines, str(row["to"]), row_dates.created(row), status)
            relations[f"{row['from']} {verb} "].append(target)
        else:
            contents.skip(lines[0], say("importing.neither_entity_nor_relation"), is_fault=True)
    for opening, objects in relations.items():
        contents.pieces += _gathered(opening, objects, ", ", name=opening)


def _identity(row: JsonObject) -> Hashable:
    return str(first(row, "name") or [row.get(part) for part in _RELATION])


def _read_entity(contents: Contents, lines: Lines, row: JsonObject, status: Status) -> None:
    date = row_dates.created(row)
    observations = []
    listed = row.get("observations")
    for item in listed if isinstance(listed, list) else filter(None, [listed]):
        # Some forks of the server give each observation a date and a status of its own.
        own = fields.with_plain_names(item) if isinstance(item, dict) else {"text": item}
        text = first(own, *fields.TEXT, "observation")
        if isinstance(text, str) and text.strip():
            own_status = row_status.of(own) if status == "active" else status
            own_date = (row_dates.created(own) if isinstance(item, dict) else None) or date
            observations.append(_Statement(lines, text.strip(), own_date, own_status))
        elif item:
            contents.skip(lines[0], say("importing.no_text"))
    if not observations:
        contents.skip(lines[0], say("importing.no_observations"))
        return
    opening = f"{row['name']}: "
    if row.get("entity_type"):
        opening = f"{row['name']} ({row['entity_type']}): "
    contents.pieces += _gathered(opening, observations, "; ", name=opening)


def read_openie(contents: Contents, rows: Rows) -> None:
    """Passages, each with the triples that were extracted from it."""
    for lines, row in rows:
        passage, triples = row.get("passage"), row.get("extracted_triples")
        whole = _Statement(lines, "", row_dates.created(row), row_status.of(row))
        if isinstance(passage, str) and passage.strip():
            piece = Piece(lines, {"text": passage, "created_at": whole.date})
            piece.status = whole.status
            contents.pieces.append(piece)
        elif not (triples and isinstance(triples, list)):
            contents.skip(lines[0], say("importing.no_text"), is_fault=True)
        if isinstance(triples, list):
            _read_triples(contents, whole, triples, passage_id=row.get("idx", lines[0]))


def _read_triples(
    contents: Contents, passage: _Statement, triples: list[object], passage_id: object
) -> None:
    by_subject: dict[str, list[_Statement]] = defaultdict(list)
    for triple in map(strings, triples):
        if len(triple) == 3:
            subject, verb, target = triple
            by_subject[subject].append(passage._replace(text=f"{verb} {target}"))
        else:
            contents.skip(passage.lines[0], say("importing.broken_triple"))
    for subject, statements in by_subject.items():
        name = f"{passage_id} {subject}"
        contents.pieces += _gathered(f"{subject} ", statements, "; ", name)


def _gathered(opening: str, statements: list[_Statement], joint: str, name: str) -> list[Piece]:
    """Only statements of one status share an entry. It has the date of the first that has one."""
    by_status: dict[Status, list[_Statement]] = {"active": [], "proposed": [], "retired": []}
    for statement in statements:
        by_status[statement.status].append(statement)
    pieces = []
    for number, chunk in enumerate(chunk for some in by_status.values() for chunk in _chunks(some)):
        text = opening + joint.join(statement.text for statement in chunk)
        date = next((statement.date for statement in chunk if statement.date), None)
        lines = chunk[0].lines[0], chunk[-1].lines[1]
        piece = Piece(lines, {"text": text, "created_at": date}, opening)
        piece.name = f"{name} {number}"
        piece.status = chunk[0].status
        pieces.append(piece)
    return pieces


def _chunks(statements: list[_Statement]) -> list[list[_Statement]]:
    chunks: list[list[_Statement]] = []
    used = 0
    for statement in statements:
        size = display.size(statement.text)
        if not chunks or used + size > _ENTRY_BYTES:
            chunks.append([])
            used = 0
        chunks[-1].append(statement)
        used += size + len("; ")
    return chunks
