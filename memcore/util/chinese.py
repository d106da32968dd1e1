"""Traditional Chinese is read as Simplified, so memcore's own word lists are in Simplified only.

Look up `simplified(text)` in such a list, or match the text with a pattern from `either_script`.
"""

from __future__ import annotations

import mmap
import os
import re
from functools import cache

# The table is the Simplified form of each of these characters, in the order of Unicode.
# scripts/build_words.py computes it, and recall/text/data/NOTICE names its source.
FIRST, LAST = "\u4e00", "\u9fff"
CHARACTER_BYTES = 3  # in UTF-8
TABLE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "simplified.txt")

_PATTERN_PIECE = r"\\.|\[(?:\\.|[^\]\\])+\]|[^ -~]"  # an escape, a class, or a wide character


@cache
def _table() -> mmap.mmap:
    with open(TABLE, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


@cache
def _simplified_character(character: str) -> str:
    if not FIRST <= character <= LAST:
        return character
    start = (ord(character) - ord(FIRST)) * CHARACTER_BYTES
    return _table()[start : start + CHARACTER_BYTES].decode()


def simplified(text: str) -> str:
    """Every character keeps its position, so a match in the result is one in the text."""
    return text if text.isascii() else "".join(map(_simplified_character, text))


@cache
def _forms(character: str) -> str:
    """The character, and the others that are read as it."""
    forms = character
    start = -1
    while FIRST <= character <= LAST:
        start = _table().find(character.encode(), start + 1)
        if start < 0:
            break
        form = chr(ord(FIRST) + start // CHARACTER_BYTES)
        if form != character:
            forms += form
    return forms


@cache
def either_script(pattern: str) -> re.Pattern[str]:
    """A pattern that is written in Simplified Chinese, compiled to match Traditional too."""
    return re.compile(re.sub(_PATTERN_PIECE, _widened, pattern))


def _widened(piece: re.Match[str]) -> str:
    forms = "".join(map(_forms, piece[0]))
    is_class_now = len(piece[0]) == 1 and len(forms) > 1
    return f"[{forms}]" if is_class_now else forms
