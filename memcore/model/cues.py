"""Cues: the phrases in an entry's `when`, which a request that needs the entry would contain.

A list has its oldest cue first. Two cues that differ only in case or spacing are the same.
"""

from __future__ import annotations

import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

MOST = 16
MARK_DIGITS = 8


def plain(cue: str) -> str:
    return " ".join(cue.split()).casefold()


def mark(cue: str) -> str:
    """What stays of a cue that the user has removed, to know it by if it comes again."""
    return f"{zlib.crc32(plain(cue).encode('utf-8', 'replace')):08x}"


def distinct(cues: Iterable[str], removed: Collection[str] = ()) -> list[str]:
    """The first of each, less those whose marks are `removed`."""
    first: dict[str, str] = {}
    for cue in cues:
        first.setdefault(plain(cue), cue)
    return [cue for cue in first.values() if mark(cue) not in removed]


def united(rivals: list[list[str]], removed: Collection[str]) -> list[str]:
    """One list of several that grew apart. Past the limit, each keeps its newest."""
    shared = set.intersection(*(set(map(plain, cues)) for cues in rivals))
    by_age = sorted(
        (plain(cue) not in shared, position - len(cues), cue)
        for cues in rivals
        for position, cue in enumerate(cues)
    )
    return distinct((cue for *_, cue in by_age), removed)[-MOST:]
