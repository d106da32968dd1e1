"""An entry's lists that grow: its cues and its triggers.

A repeat adds to such a list, a merge unites its copies, and only the user takes an item out. A list
has its oldest item first.
"""

from __future__ import annotations

import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Literal

MARK_DIGITS = 8
BETWEEN_CUES = "[,;|，；、\n]"  # a pattern, for cues that are given as one string


class GrowingList:
    def __init__(
        self, field: Literal["when", "on"], most: int, ignores_case: bool, makes_room: bool
    ) -> None:
        self.field = field
        self.most = most
        self.ignores_case = ignores_case
        self.makes_room = makes_room  # past the limit, its oldest items leave

    def plain(self, item: str) -> str:
        """What two items that count as one have in common."""
        spaced = " ".join(item.split())
        return spaced.casefold() if self.ignores_case else spaced

    def mark(self, item: str) -> str:
        """What stays of an item that the user has removed, to know it by if it comes again."""
        return f"{zlib.crc32(self.plain(item).encode('utf-8', 'replace')):08x}"

    def distinct(self, items: Iterable[str], removed: Collection[str] = ()) -> list[str]:
        """The first of each, less those whose marks are `removed`."""
        first: dict[str, str] = {}
        for item in items:
            first.setdefault(self.plain(item), item)
        return [item for item in first.values() if self.mark(item) not in removed]

    def new_to(self, own: list[str], given: list[str], removed: Collection[str] = ()) -> list[str]:
        """Those given that the list `own` lacks, less those whose marks are `removed`."""
        return self.distinct(given, {*removed, *map(self.mark, own)})

    def fitting_in(self, own: list[str], given: list[str], removed: Collection[str]) -> list[str]:
        """As many of the new ones as there is room for, with no item pushed out."""
        room = max(0, self.most - len(own))
        return self.new_to(own, given, removed)[:room]

    def united(self, rivals: list[list[str]], removed: Collection[str]) -> list[str]:
        """One list of several that grew apart. To make room, each keeps its newest."""
        shared = set.intersection(*(set(map(self.plain, items)) for items in rivals))
        by_age = sorted(
            (self.plain(item) not in shared, position - len(items), item)
            for items in rivals
            for position, item in enumerate(items)
        )
        return self._fitted(self.distinct((item for *_, item in by_age), removed))

    def pooled(self, first: list[str], second: list[str]) -> list[str]:
        """One list of two whose history is not known, whichever comes first."""
        both = sorted([*first, *second], key=lambda item: (self.plain(item), item))
        return self._fitted(self.distinct(both))

    def _fitted(self, items: list[str]) -> list[str]:
        return items[-self.most :] if self.makes_room else items


CUES = GrowingList("when", 16, ignores_case=True, makes_room=True)
# `git branch -D` is not `git branch -d`, and a trigger that left would no longer be refused.
TRIGGERS = GrowingList("on", 32, ignores_case=False, makes_room=False)
GROWING: dict[str, GrowingList] = {"when": CUES, "on": TRIGGERS}
