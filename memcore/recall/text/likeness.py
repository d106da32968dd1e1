"""How alike two entries are: whether one may repeat or contradict the other."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from memcore.recall.text import terms

SIMILAR = 0.6
_NEGATIONS = frozenset("不别勿没禁止要")
_MERE_PUNCTUATION = '，。；：！、“”"`'
_IDLE_WORDS = ("", "a", "an", "the", "now", "currently", "also", "please")
_MOST_TERMS_IN_A_WORD = 2  # A changed word that brings more new terms is more than a small change.
# Entries in conflict differ in at most this many pieces, and in one more for each so many shared.
_MOST_DIFFERING_WORDS = 2
_MOST_DIFFERING_CHARACTERS = 3
_SHARED_PER_EXTRA_DIFFERENCE = 20
_LEAST_SHARED_PER_DIFFERENCE = 2


@lru_cache(maxsize=512)
def _features(text: str) -> set[str]:
    # A contradiction differs in its figures and negations, so they do not count against likeness.
    features = set()
    for term in terms.text_terms(text):
        if _NEGATIONS.isdisjoint(term):
            features.add("#" if term[0].isdigit() else term)
    return features


def similarity(first: str, second: str) -> float:
    """The Dice coefficient of their terms, from 0 to 1."""
    ours, theirs = _features(first), _features(second)
    shared = len(ours & theirs)
    if not shared:
        return 0.0
    dice = 2 * shared / (len(ours) + len(theirs))
    # "Use npm" and "use pnpm" are too short for the ratio, but differ in only one word.
    if len(ours - theirs) <= _MOST_TERMS_IN_A_WORD and _is_one_word_apart(first, second):
        return max(dice, SIMILAR)
    return dice


def _is_one_word_apart(first: str, second: str) -> bool:
    ours = terms.chunks(first.lower())
    theirs = terms.chunks(second.lower())
    if len(ours) != len(theirs) or len(ours) <= 1:
        return False
    changed = [word for word, other in zip(ours, theirs) if word != other]
    return len(changed) == 1


@lru_cache(maxsize=64)
def wording(text: str) -> tuple[str, ...]:
    """Its words, signs and Chinese characters in order, less what never changes a meaning."""
    for mark in _MERE_PUNCTUATION:
        text = text.replace(mark, " ")
    pieces: list[str] = []
    for word in text.lower().split():
        word = word.rstrip(".,:;!")
        if word in _IDLE_WORDS:
            continue
        if word.isascii():
            pieces.append(word)
        else:
            pieces.extend(word)  # one piece for each character
    return tuple(pieces)


def is_near_copy(first: str, second: str) -> bool:
    """Whether they say the same. Any small word, sign or change of order can reverse a meaning."""
    return wording(first) == wording(second)


def may_conflict(first: str, second: str) -> bool:
    """Whether they are one sentence but for a word or two, or for the order."""
    ours, theirs = Counter(wording(first)), Counter(wording(second))
    shared = sum((ours & theirs).values())
    differing = max(sum(ours.values()), sum(theirs.values())) - shared
    allowed = _MOST_DIFFERING_WORDS if first.isascii() else _MOST_DIFFERING_CHARACTERS
    allowed += shared // _SHARED_PER_EXTRA_DIFFERENCE
    if differing > allowed or shared < _LEAST_SHARED_PER_DIFFERENCE * differing:
        return False
    return not is_near_copy(first, second)
