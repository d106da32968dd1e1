"""The topics of software work that a text touches. Entries are filed under them."""

from __future__ import annotations

from functools import cache

from memcore.recall.text import lexicon
from memcore.recall.text.terms import TOPIC
from memcore.util.chinese import simplified


@cache
def _topics_by_term() -> dict[str, list[tuple[str, str]]]:
    """For a term, its topics in the glossary, each after the word that the text must also hold."""
    topics: dict[str, list[tuple[str, str]]] = {}
    for word, _, related in lexicon.rows_with("glossary", TOPIC):
        if word.isascii():
            term, whole_word = word, ""
        else:
            # A Chinese word is found by its first pair, which may start other words too.
            term, whole_word = word[:2], word
        for item in related.split():
            if item[0] == TOPIC:
                topic = item.rpartition(":")[0]
                topics.setdefault(term, []).append((whole_word, topic))
    return topics


def of(text: str, terms: list[str]) -> set[str]:
    topics = _topics_by_term()
    if not text.isascii():
        text = simplified(text)
    found = set()
    for term in topics.keys() & terms:
        for whole_word, topic in topics[term]:
            if whole_word in text:
                found.add(topic)
    return found
