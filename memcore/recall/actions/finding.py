"""Finds the entries of one store that a tool call brings up, and says why."""

from __future__ import annotations

from itertools import islice

from memcore.messages import say
from memcore.model.actions import triggers
from memcore.recall.actions import names
from memcore.recall.index import bitmaps
from memcore.recall.index.reader import CUE, TRIGGER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    from memcore.model.actions import Action
    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf

    Ground = Literal["trigger", "error", "name"]

_REASONS: dict[Ground, str] = {
    "trigger": "recall.by_trigger",
    "error": "recall.by_error",
    "name": "recall.by_name",
}
# The doubt of each ground, beside those in `names`. What is about this very call goes first.
_ERROR = -2.0
_EXACT_TRIGGER = -1.0
_WIDE_TRIGGER = 0.75  # for a folder or a sort of file
_MOST_READ = 300  # of the entries that the index offers for one name, the newest


class Found:
    def __init__(self, entry: Entry, ground: Ground, what: str, doubt: float) -> None:
        self.entry = entry
        self.ground = ground
        self.what = what  # the trigger or the name
        self.rank = doubt, entry.number  # the rules of one file keep their order

    def reason(self) -> str:
        return say(_REASONS[self.ground], what=self.what)


def called_for(shelf: Shelf, action: Action, errors: list[str]) -> list[Found]:
    found = [*_by_trigger(shelf, action), *_by_name(shelf, action)]
    if errors:
        from memcore.recall.actions import failures

        for entry, points in failures.matching(shelf, errors):
            if _may_be_sent(entry):
                found.append(Found(entry, "error", "", _ERROR - points))
    return found


def _newest(holders: int) -> list[int]:
    return list(islice(bitmaps.members(holders), _MOST_READ))


def _may_be_sent(entry: Entry) -> bool:
    return not (entry.is_redline or entry.expired)


def _by_trigger(shelf: Shelf, action: Action) -> Iterator[Found]:
    postings = shelf.postings([TRIGGER + key for key in triggers.keys_for(action)])
    positions = {position for _, holders in postings.values() for position in _newest(holders)}
    fires: dict[str, bool] = {}  # the entries of one rule file share their triggers
    for entry in filter(_may_be_sent, shelf.entries(positions).values()):
        for trigger in entry.on or ():
            if trigger not in fires:
                fires[trigger] = triggers.fires(trigger, action)
            if fires[trigger]:
                yield Found(entry, "trigger", trigger, _doubt_of(trigger))


def _doubt_of(trigger: str) -> float:
    is_wide = trigger.startswith("path:") and ("*" in trigger or trigger.endswith("/"))
    spelt_out = len(trigger.replace("*", ""))
    return (_WIDE_TRIGGER if is_wide else _EXACT_TRIGGER) - spelt_out / 10_000


def _by_name(shelf: Shelf, action: Action) -> Iterator[Found]:
    wanted = names.of(action)
    terms = {field + term for name in wanted for term in name.terms for field in ("", CUE)}
    postings = shelf.postings(terms)
    for name in wanted:
        holders = _holding_all(postings, name.terms)
        if name.counts_in_cues:
            holders |= _holding_all(postings, [CUE + term for term in name.terms])
        if not holders:
            continue
        likely = shelf.entries_with(name.needle, _newest(holders))
        for entry in name.among(filter(_may_be_sent, likely)):
            yield Found(entry, "name", name.text, name.doubt)


def _holding_all(postings: dict[str, tuple[int, int]], terms: list[str]) -> int:
    if not terms or not all(term in postings for term in terms):
        return 0
    holders = postings[terms[0]][1]
    for term in terms[1:]:
        holders &= postings[term][1]
    return holders
