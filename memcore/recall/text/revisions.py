"""Whether one statement gives another figure, date or weekday for the subject of another.

A figure's subject is all the telling words before it, and the words after it in its clause narrow
that down. One word more makes another subject, as "the staging replica" is not "staging".
"""

from __future__ import annotations

import re

from memcore.recall.text import figures, terms
from memcore.recall.text.grammar import STOP
from memcore.util.chinese import simplified

_MOST_READ = 600  # characters; a longer text is seldom about one subject
_CLAUSE_END = r"[,;，；。！？\n]|[.!?](?:\s|$)"

# Words that announce a change,
_CHANGE = """
now change move raise increase lower reduce cut drop bump extend shorten push postpone delay slip
reschedule shift switch update upgrade downgrade revise adjust grow rise fall go instead new
"""
_CHANGE_ZH = (
    "[改调挪换移涨降][到成为至在整]?|变[成为更]|提[高前升]|[推延][迟后长期到]|增加|减少|缩短|升级|"
    "[上下]调|现在|以后"
)
# those that only tie a figure to its subject,
_TIES = """
listen run hold take place happen start begin set cost use due schedule currently port date time
size amount number total usd eur dollar euro
"""
_TIES_ZH = (
    "日期|时间|端口|金额|数量|开始|举行|进行|[上下中]午|[早晚]上|目前|[到为至定有开每从由个元块于]"
)
# and those after which a number is a name.
_LABELS = """
step phase stage room floor ticket issue invoice order sprint chapter section item task rule option
level tier note pr no
"""
_LABELS_ZH = ("号", "楼", "期", "季度", "层", "组", "班")  # these follow the number
_TELLING_STOP_WORDS = frozenset(["before", "after", "most", "not", "above", "below", "under"])

_CHANGE_TERMS = frozenset(map(terms.term, _CHANGE.split()))
_IDLE_TERMS = _CHANGE_TERMS.union(map(terms.term, _TIES.split()))


class Claim:
    """One figure, and the words around it."""

    def __init__(self, figure: figures.Figure, before: set[str], after: str) -> None:
        self.figure = figure
        self.before = before
        clause, *others = re.split(_CLAUSE_END, after, maxsplit=1)
        self.after = _telling(clause)
        self.ends_clause = bool(others)
        next_word = " ".join(terms.chunks(clause)[:1])
        self.is_a_count = figure.sort == "number" and bool(_telling(next_word))  # "12 endpoints"

    @property
    def subject(self) -> set[str]:
        return self.before or self.after


class Statement:
    def __init__(self, text: str) -> None:
        text = _as_read(text)
        found = [figure for figure in figures.find(text) if not _is_a_name(figure, text)]
        starts = [0, *(figure.end for figure in found)]
        ends = [*(figure.start for figure in found), len(text)]
        gaps = [text[start:end] for start, end in zip(starts, ends)]
        self.without_figures = " ".join(gaps)
        self.claims = []
        before: set[str] = set()
        for figure, gap, after in zip(found, gaps, gaps[1:]):
            before = before | _telling(gap)
            self.claims.append(Claim(figure, before, after))

    def announces_change(self) -> bool:
        text = self.without_figures
        words = (terms.term(chunk.lower()) for chunk in terms.chunks(text) if chunk.isascii())
        if not _CHANGE_TERMS.isdisjoint(words):
            return True
        return not text.isascii() and bool(re.search(_CHANGE_ZH, text))

    def gives(self, figure: figures.Figure) -> bool:
        return any(claim.figure.agrees_with(figure) for claim in self.claims)


def may_have_a_figure(text: str) -> bool:
    """Quicker than making a Statement of it."""
    return figures.may_be_in(_as_read(text))


def _as_read(text: str) -> str:
    text = text[:_MOST_READ]
    if text.isascii():
        return text
    import unicodedata

    return simplified(unicodedata.normalize("NFKC", text))


def change(old: Statement, new: Statement) -> tuple[str, str] | None:
    """The old figure and the new one, as they are written."""
    is_announced = new.announces_change()
    news = [claim for claim in new.claims if not old.gives(claim.figure)]
    if not is_announced and _is_one_of_a_series(news):
        return None
    for claim in news:
        # "From 80k to 95k" repeats the old figure, so one that it repeats is only the last choice.
        for earlier in sorted(old.claims, key=lambda earlier: new.gives(earlier.figure)):
            if earlier.figure.sort != claim.figure.sort:
                continue
            if new.gives(earlier.figure) and not is_announced:
                continue
            if _share_a_subject(earlier, claim, is_announced):
                return earlier.figure.written, claim.figure.written
    return None


def _is_one_of_a_series(news: list[Claim]) -> bool:
    """In "the 2027 budget is 95k", the first of two new figures says which budget it is."""
    return len(news) > 1 and bool(news[0].after) and not news[0].ends_clause


def _share_a_subject(old: Claim, new: Claim, is_announced: bool) -> bool:
    if not (old.subject and new.subject):
        return False
    ours, theirs = new.before | new.after, old.before | old.after
    if is_announced:  # whoever announces a change names the subject more briefly
        return ours <= theirs or (new.before == old.before and old.after <= new.after)
    if new.subject != old.subject or new.is_a_count != old.is_a_count:
        return ours == theirs
    return ours <= theirs or theirs <= ours


def _is_a_name(figure: figures.Figure, text: str) -> bool:
    if figure.sort != "number":
        return False
    previous = text[: figure.start].lower().split()[-1:]
    is_labelled = bool(previous) and previous[0].rstrip(".") in _LABELS.split()
    is_a_title = previous == ["the"] and figure.written[0] in "vV"  # "the v1 API"
    return is_labelled or is_a_title or text.startswith(_LABELS_ZH, figure.end)


def _telling(text: str) -> set[str]:
    """Its words and Chinese characters, less those that say nothing of the subject."""
    if not text.isascii():
        text = re.sub(f"{_CHANGE_ZH}|{_TIES_ZH}", " ", text)
    found: set[str] = set()
    for number, chunk in enumerate(terms.chunks(text)):
        if terms.is_unspaced(chunk[0]):
            found.update(set(chunk) - STOP)
        elif chunk.lower() in _TELLING_STOP_WORDS or (chunk == "A" and number):  # as in "plan A"
            found.add(chunk.lower())
        else:
            found.update(terms.word_terms(chunk))
    return found - _IDLE_TERMS
