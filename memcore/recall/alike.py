"""Candidates that say nearly the same thing: near copies, and entries that may conflict."""

from __future__ import annotations

from memcore.recall.text import likeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.gate import Candidate

# Two entries are compared word by word only if their scores and lengths are this close.
_CLOSE_SCORE = 0.8
_COPY_LENGTH_SHARE = 0.18
_CONFLICT_LENGTH_GAP = 4
_TERMS_PER_EXTRA_GAP = 10


def _score_alike(first: Candidate, second: Candidate) -> bool:
    # Cues are left out, or an older entry that has them would hide the one that corrects it.
    scores = first.text_score, second.text_score
    return min(scores) >= _CLOSE_SCORE * max(scores)


def is_copy(candidate: Candidate, other: Candidate) -> bool:
    if candidate.entry.text == other.entry.text:  # as in two stores
        return True
    gap = abs(candidate.hit.length - other.hit.length)
    if gap > _COPY_LENGTH_SHARE * other.hit.length or not _score_alike(candidate, other):
        return False
    return likeness.is_near_copy(other.entry.text, candidate.entry.text)


def may_conflict(first: Candidate, second: Candidate) -> bool:
    # If one answers the prompt clearly better, they differ in what was asked about, and so they
    # are about different things.
    widest_gap = _CONFLICT_LENGTH_GAP + first.hit.length // _TERMS_PER_EXTRA_GAP
    if abs(first.hit.length - second.hit.length) > widest_gap or not _score_alike(first, second):
        return False
    return likeness.may_conflict(first.entry.text, second.entry.text)


def order_written(candidate: Candidate) -> tuple[str, int]:
    return candidate.entry.created_at, candidate.entry.number
