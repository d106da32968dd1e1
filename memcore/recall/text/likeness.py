"""How alike two entries are: whether one may repeat or contradict the other."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from memcore.recall.text import terms

SIMILAR = 0.6
_NEGATIONS = frozenset("不别勿没禁止要")
_MERE_PUNCTUATION = '，。；：！、“”"`'
_IDLE_WORDS = ("", "a", "an", "the", "now", "currently", "also", "please")


@lru_cache(maxsize=512)
def _features(text: str) -> set[str]:
    # Figures and negations are where a contradiction differs, so they do not count against likeness.
    found = terms.text_terms(text)
    return {
        "#" if term[0].isdigit() else term for term in found if not _NEGATIONS.intersection(term)
    }


def similarity(first: str, second: str) -> float:
    """The Dice coefficient of their terms, from 0 to 1."""
    ours, theirs = _features(first), _features(second)
    shared = len(ours & theirs)
    if not shared:
        return 0.0
    dice = 2 * shared / (len(ours) + len(theirs))
    # "Use npm" and "use pnpm": too short for the ratio, but the same sentence with one word changed.
    words = terms.chunks(first.lower()), terms.chunks(second.lower())
    one_apart = len(words[0]) == len(words[1]) > 1 and sum(a != b for a, b in zip(*words)) == 1
    return max(dice, SIMILAR) if one_apart and len(ours - theirs) < 3 else dice


@lru_cache(maxsize=64)
def wording(text: str) -> tuple[str, ...]:
    """Its words, signs and Chinese characters in order, less what never changes a meaning."""
    for mark in _MERE_PUNCTUATION:
        text = text.replace(mark, " ")
    pieces: list[str] = []
    for word in text.lower().split():
        word = word.rstrip(".,:;!")
        if word not in _IDLE_WORDS:
            pieces += [word] if word.isascii() else word
    return tuple(pieces)


def is_near_copy(first: str, second: str) -> bool:
    """Whether they say the same. Any small word, sign or change of order can turn a sentence into its opposite."""
    return wording(first) == wording(second)


def may_conflict(first: str, second: str) -> bool:
    """Whether they are one sentence but for a word or two, or for the order."""
    ours, theirs = Counter(wording(first)), Counter(wording(second))
    shared = sum((ours & theirs).values())
    differing = max(sum(ours.values()), sum(theirs.values())) - shared
    most = (2 if first.isascii() else 3) + shared // 20
    return differing <= most and shared >= 2 * differing and not is_near_copy(first, second)
