"""Accounts for each line of a notes file: what no entry has taken is listed as skipped."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.elements import Element

_TAKEN = ""


class Ledger:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        # For each line, the name of the message that says why it is in no entry.
        self.reasons = ["markup"] * len(lines)
        # A long lead-in is taken with each item of its list, and its lines are marked only once.
        self._taken_spans: set[range] = set()

    def take(self, elements: Iterable[Element]) -> None:
        spans = {range(element.first - 1, element.last) for element in elements}
        for span in spans - self._taken_spans:
            for number in span:
                self.reasons[number] = _TAKEN
        self._taken_spans |= spans

    def explain(self, elements: Iterable[Element], reason: str) -> None:
        """Why these are left out, unless an entry takes them. A later reason replaces this one."""
        for element in elements:
            for number in range(element.first - 1, element.last):
                if self.reasons[number] != _TAKEN:
                    self.reasons[number] = reason

    def report(self, contents: Contents) -> None:
        numbers = (number for number, line in enumerate(self.lines) if line)
        for reason, run in groupby(numbers, self.reasons.__getitem__):
            if reason != _TAKEN:
                left_out = list(run)
                contents.skip(left_out[0] + 1, say(f"importing.{reason}"), last=left_out[-1] + 1)
