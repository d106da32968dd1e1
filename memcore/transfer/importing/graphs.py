"""Reads knowledge graphs. Their statements are too thin to stand alone, so they are gathered."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from memcore.messages import say
from memcore.transfer.importing.contents import Piece
from memcore.transfer.importing.fields import first, strings
from memcore.util import display

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.types import Lines, Rows

_ENTRY_BYTES = 800  # of one subject's statements


class _Statement(NamedTuple):
    lines: Lines
    text: str


def read_mcp_graph(contents: Contents, rows: Rows) -> None:
    """The MCP memory server's entities and relations."""
    relations: dict[str, list[_Statement]] = defaultdict(list)
    for lines, row in rows:
        if first(row, "name"):
            _read_entity(contents, lines, row)
        elif all(first(row, part) for part in ("from", "relationtype", "to")):
            verb = str(row["relationtype"]).replace("_", " ")
            relations[f"{row['from']} {verb} "].append(_Statement(lines, str(row["to"])))
        else:
            contents.skip(lines[0], say("importing.neither_entity_nor_relation"), is_fault=True)
    for opening, objects in relations.items():
        contents.pieces += _gathered(opening, objects, ", ", name=opening)


def _read_entity(contents: Contents, lines: Lines, row: JsonObject) -> None:
    observations = [_Statement(lines, text) for text in strings(row.get("observations"))]
    if not observations:
        contents.skip(lines[0], say("importing.no_observations"))
        return
    opening = f"{row['name']}: "
    if row.get("entitytype"):
        opening = f"{row['name']} ({row['entitytype']}): "
    contents.pieces += _gathered(opening, observations, "; ", name=opening)


def read_openie(contents: Contents, rows: Rows) -> None:
    """Passages, each with the triples that were extracted from it."""
    for lines, row in rows:
        passage = row.get("passage")
        if isinstance(passage, str) and passage.strip():
            contents.pieces.append(Piece(lines, {"text": passage}))
        triples = row.get("extracted_triples")
        if isinstance(triples, list):
            _read_triples(contents, lines, triples, passage_id=row.get("idx", lines[0]))


def _read_triples(
    contents: Contents, lines: Lines, triples: list[object], passage_id: object
) -> None:
    by_subject: dict[str, list[_Statement]] = defaultdict(list)
    for triple in map(strings, triples):
        if len(triple) == 3:
            subject, verb, target = triple
            by_subject[subject].append(_Statement(lines, f"{verb} {target}"))
        else:
            contents.skip(lines[0], say("importing.broken_triple"))
    for subject, statements in by_subject.items():
        name = f"{passage_id} {subject}"
        contents.pieces += _gathered(f"{subject} ", statements, "; ", name)


def _gathered(opening: str, statements: list[_Statement], joint: str, name: str) -> list[Piece]:
    pieces = []
    for number, chunk in enumerate(_chunks(statements)):
        text = opening + joint.join(statement.text for statement in chunk)
        piece = Piece((chunk[0].lines[0], chunk[-1].lines[1]), {"text": text}, opening)
        piece.name = f"{name} {number}"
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
