"""Tables whose columns line up with Chinese text."""

from __future__ import annotations

import sys
import unicodedata

from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

_GAP = 2
_NARROWEST_WRAPPED = 21


def width(text: str) -> int:
    """The columns that text takes in a terminal."""
    return len(text) if text.isascii() else sum(map(_letter_width, text))


def _letter_width(letter: str) -> int:
    if unicodedata.combining(letter):
        return 0
    return 2 if unicodedata.east_asian_width(letter) in "WF" else 1


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def folded(text: str, columns: int) -> Iterator[str]:
    """Lines broken at a space or between wide characters, which textwrap counts as narrow."""
    line = ""
    used = 0
    for letter in text:
        if used + width(letter) > columns:
            is_within_word = width(letter) < 2 and letter != " " and " " in line
            cut = line.rindex(" ") if is_within_word else len(line)
            yield line[:cut]
            line = line[cut + 1 :]
            used = width(line)
        if line or letter != " ":
            line += letter
            used += width(letter)
    yield line


def terminal_width() -> int:
    """0 if the output does not go to a terminal."""
    if not sys.stdout.isatty():
        return 0
    import shutil

    return shutil.get_terminal_size().columns


def table(rows: Iterable[Sequence[object]], indent: str = "") -> Iterator[str]:
    """Aligned columns. On a terminal, the last one wraps within its own space."""
    cells = [[display.visible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in list(zip(*cells))[:-1]]
    room = terminal_width() - sum(widths) - _GAP * len(widths) - len(indent) - 1
    for row in cells:
        lead = indent
        for cell, size in zip(row, widths):
            if size:
                lead += padded(cell, size + _GAP)
        parts = folded(row[-1], room) if room >= _NARROWEST_WRAPPED else [row[-1]]
        for part in parts:
            yield (lead + part).rstrip()
            lead = " " * width(lead)
