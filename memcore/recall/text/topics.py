"""The topics of software work that a text touches, by the glossary. Entries are filed under them."""

from __future__ import annotations

from functools import cache

from memcore.recall.text import lexicon
from memcore.recall.text.terms import TOPIC


@cache
def _pointers() -> dict[str, list[tuple[str, str]]]:
    """For a term, its topics, each with what else the text must hold: a Chinese pair may start a longer word."""
    pointers: dict[str, list[tuple[str, str]]] = {}
    for word, _, related in lexicon.rows_with("glossary", TOPIC):
        term, whole = (word, "") if word.isascii() else (word[:2], word)
        pointers.setdefault(term, []).extend(
            (whole, item[:-2]) for item in related.split() if item[0] == TOPIC
        )
    return pointers


def of(text: str, terms: list[str]) -> set[str]:
    pointers = _pointers()
    return {
        topic
        for term in pointers.keys() & terms
        for whole, topic in pointers[term]
        if whole in text
    }
