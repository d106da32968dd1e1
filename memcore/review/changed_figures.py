"""Finds the pairs that a save warns of: the later entry gives another figure for one subject."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from memcore.recall.text import revisions

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry

# These keep a large store quick. The newest entries come first.
_MOST_STATEMENTS = 2000
_MOST_COMPARED = 20
_MOST_FOR_A_CLAIM = 3


def pairs(entries: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Each has the earlier entry first."""
    statements: dict[int, revisions.Statement] = {}
    for place in reversed(range(len(entries))):
        if len(statements) == _MOST_STATEMENTS:
            break
        if entries[place].in_force and revisions.may_have_a_figure(entries[place]["text"]):
            statements[place] = revisions.Statement(entries[place]["text"])
    return [
        (entries[old], entries[new])
        for old, new in sorted(set(_on_one_subject(statements)), reverse=True)
        if revisions.change(statements[old], statements[new])
    ]


def _on_one_subject(statements: dict[int, revisions.Statement]) -> Iterator[tuple[int, int]]:
    """One of two such claims has all the other's words, and so it has the rarest of them."""
    claims = [
        (place, claim.figure.sort, claim.before | claim.after)
        for place, statement in statements.items()
        for claim in statement.claims
        if claim.subject
    ]
    holders = defaultdict(list)
    for place, sort, words in claims:
        for word in words:
            holders[sort, word].append((place, words))
    for place, sort, words in claims:
        rarest = min((holders[sort, word] for word in sorted(words)), key=len)
        others = [
            other for other, theirs in rarest[:_MOST_COMPARED] if other != place and words <= theirs
        ]
        for other in others[:_MOST_FOR_A_CLAIM]:
            yield min(place, other), max(place, other)
