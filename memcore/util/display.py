"""Stored text made safe to show: it cannot move a cursor, hide, start a line or close a wrapper."""

from __future__ import annotations

import re

# memcore's own markers, and the tags in which hosts wrap a hook's text or the user's words.
_MARKERS = (
    r"(?i)[<\[](?=\s{0,9}/?\s{0,9}(?:memcore\s{0,9}[>\]]|system|user_query|hook_context|qwen:))"
)
_JOINERS = "\u200c\u200d"  # invisible, but emoji and some scripts need them


def visible(text: str) -> str:
    """The text on one line, with control and invisible characters dropped."""
    if text.isprintable():
        return text
    import unicodedata

    shown = []
    for letter in " ↵ ".join(text.splitlines()):
        if letter.isspace():
            shown.append(" ")
        elif letter in _JOINERS or unicodedata.category(letter) not in ("Cc", "Cf", "Cs"):
            shown.append(letter)
    return "".join(shown)


def inert(text: str) -> str:
    """The text as one line of a prompt block."""
    text = visible(text)
    if "<" in text or "memcore" in text.lower():
        text = re.sub(_MARKERS, "‹", text)
    return text


def size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def opening(text: str, limit: int) -> str:
    """As much of the text as fits in `limit` bytes, cut between characters."""
    return text.encode("utf-8", "replace")[: max(0, limit)].decode("utf-8", "ignore")
