"""Finds the entries whose lines are still in their file, but are worded otherwise by this import.

One entry can become several pieces, and several entries one piece.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from memcore.transfer.importing import labels

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.transfer.importing.contents import Piece
    from memcore.transfer.importing.drafts import Drafts

_MARKER = re.compile(r"^\s*(?:[-*+•·●>]\s|\d{1,3}[.)、])|\s")
_LEAD_IN_LINES = 3  # how far a piece may lie below the line that leads into it


def find(lines: list[str], arriving: Drafts, vanished: list[Entry]) -> dict[Piece, list[Entry]]:
    """`lines` are those of the file now. A piece's own former self is first in its list."""
    if not lines or not vanished:
        return {}
    by_text = {entry.text: entry for entry in vanished}
    by_line: dict[int, list[Entry]] = defaultdict(list)
    for entry in vanished:
        for number in _unchanged_lines(entry, lines):
            by_line[number].append(entry)
    found = {}
    for piece in arriving:
        first, last = piece.lines
        entries = [entry for number in range(first, last + 1) for entry in by_line.get(number, ())]
        entries += [by_text[text] for text in piece.former() if text in by_text]
        for number in range(first - _LEAD_IN_LINES, first):
            # A lead-in used to be an entry of its own. That it was retired says nothing of a piece.
            for entry in by_line.get(number, ()):
                if entry.status == "active" and _leads_into(lines[number - 1], piece):
                    entries += [entry] if entry["evidence"]["lines"][1] < first else []
        if entries:
            found[piece] = list({entry.id: entry for entry in entries}.values())
    return found


def _leads_into(line: str, piece: Piece) -> bool:
    words = _bare(line).strip("=<>-*:：")
    return bool(words) and words in _bare(piece.opening)


def _unchanged_lines(entry: Entry, lines: list[str]) -> range:
    """The lines that the entry came from, if they still say just what it does."""
    span = entry["evidence"].get("lines")
    if not isinstance(span, list) or [type(number) for number in span] != [int, int]:
        return range(0)
    first, last = span
    cells = [_bare(cell) for line in lines[first - 1 : last] for cell in line.split("|")]
    cells = list(filter(None, cells))
    text = _bare(labels.without_scope(entry.text)).replace("|", "")
    if first > 0 and cells and text.endswith(cells[-1]) and all(cell in text for cell in cells):
        return range(first, min(last, len(lines)) + 1)
    return range(0)


def _bare(text: str) -> str:
    return _MARKER.sub("", text)
