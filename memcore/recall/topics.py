"""The topics of software work that a text touches, by the glossary. Entries are filed under them."""

from __future__ import annotations

from functools import lru_cache

from memcore.recall import lexicon
from memcore.recall.terms import TOPIC


@lru_cache(maxsize=1 << 17)
def _pointers(term: str) -> list[tuple[str, str]]:
    """The topics that a term points to, each with what else the text must hold: a Chinese pair may start a word."""
    if not term[-1].isalnum() or len(term) < 2:
        return []
    rows = lexicon.rows("glossary", term + "\t" if term.isascii() else term)
    return [
        ("" if row[0] == term else row[0], item[:-2]) for row in rows for item in row[2].split() if item[0] == TOPIC
    ]


def of(text: str, terms: list[str]) -> set[str]:
    return {topic for term in terms for word, topic in _pointers(term) if word in text}
