"""Tells the line that makes an exception to a chat command's text, and so belongs to that text."""

from __future__ import annotations

from memcore.util.chinese import simplified

_OPENINGS = (
    *("unless ", "except ", "otherwise ", "however ", "however,"),
    *("除非", "除了", "但", "否则", "不过", "可是", "然而"),
)
_IN_SMALL_LETTERS = ("but ", "or ")  # with a capital they begin a request, as "But first" does


def opens_an_exception(line: str) -> bool:
    return line.startswith(_IN_SMALL_LETTERS) or simplified(line[:12]).lower().startswith(_OPENINGS)
