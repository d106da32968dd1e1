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
    """The pairs of entries that are alike, the most alike first."""
    likely = _likely_pairs(shelf)
    positions: set[int] = set()
    for pair in likely:
        positions.update(pair)
    entries = shelf.entries(positions)
    scored = []
    for first, second in likely:
        score = likeness.similarity(entries[first].text, entries[second].text)
        if score >= likeness.SIMILAR:
            scored.append((score, first, second))
    scored.sort(reverse=True)
    return [(entries[first], entries[second]) for _, first, second in scored]


def _likely_pairs(shelf: Shelf) -> list[tuple[int, int]]:
    """Entries that are alike share rare terms, so terms vote for pairs, the rarest term first."""
    votes: Counter[tuple[int, int]] = Counter()
    votes_cast = 0
    for count, blob in shelf.shared_terms(bitmaps.LONGEST_LIST):
        votes_cast += count * (count - 1) // 2
        if votes_cast > _MOST_VOTES:
            break
        holders = memoryview(blob).cast("I")
        votes.update(combinations(holders, 2))
    return [pair for pair, _ in votes.most_common(_MOST_COMPARED)]
