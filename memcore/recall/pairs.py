"""Finds the pairs of entries in a store that are alike, without comparing every two."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from typing import TYPE_CHECKING

from memcore.recall.index import bitmaps
from memcore.recall.text import likeness

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf

_MOST_VOTES = 400_000
_MOST_COMPARED = 3000


def alike(shelf: Shelf) -> list[tuple[Entry, Entry]]:
    """Likest first. Entries that are alike share rare terms, so terms vote for pairs, the rarest first."""
    votes: Counter[tuple[int, int]] = Counter()
    cast = 0
    for count, blob in shelf.shared_terms(bitmaps.LONGEST_LIST):
        cast += count * (count - 1) // 2
        if cast > _MOST_VOTES:
            break
        votes.update(combinations(memoryview(blob).cast("I"), 2))
    likely = [pair for pair, _ in votes.most_common(_MOST_COMPARED)]
    entries = shelf.entries({position for pair in likely for position in pair})
    scored = [
        (likeness.similarity(entries[first].text, entries[second].text), first, second)
        for first, second in likely
    ]
    return [
        (entries[first], entries[second])
        for score, first, second in sorted(scored, reverse=True)
        if score >= likeness.SIMILAR
    ]
