"""How alike two entries are: whether one may repeat or contradict the other."""

from __future__ import annotations

from functools import lru_cache

from memcore.recall import terms

SIMILAR = 0.6
_NEGATIONS = frozenset("不别勿没禁止要")


@lru_cache(maxsize=512)
def _features(text: str) -> set[str]:
    # Figures and negations are where a contradiction differs, so they do not count against likeness.
    found = terms.text_terms(text)
    return {"#" if term[0].isdigit() else term for term in found if not _NEGATIONS.intersection(term)}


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


def is_near_copy(first: str, second: str) -> bool:
    """Whether the second adds nothing to the first. Two that differ in a figure or a negation are both worth seeing."""
    ours, theirs = (set(terms.text_terms(text)) for text in (first, second))
    if len(ours & theirs) < 0.85 * len(ours | theirs) or any(term[0].isdigit() for term in ours ^ theirs):
        return False
    return _polarity(first) == _polarity(second)


def _polarity(text: str) -> list[int]:
    spaced = f" {text.lower()} "
    return [spaced.count(word) for word in (" not ", "n't ", " no ", " never ", *_NEGATIONS)]
