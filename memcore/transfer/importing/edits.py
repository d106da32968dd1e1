"""Tells which entry a new piece is an edit of: by its record's own id, or else by likeness."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from memcore.recall.text.likeness import similarity
from memcore.transfer.importing.telling_words import ENVIRONMENT, found

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.transfer.importing.contents import Piece
    from memcore.transfer.importing.drafts import Drafts

_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+")
_ARTICLES = ("a", "an", "the", "our")
_SUBJECT_WORDS = 2  # a subject starts within so many
_MOST_WORDS = 60
_LEAST_SCORE = 0.5
_SAME_LINES_BONUS = 0.25
_MOST_ON_THE_SAME_LINES = 3
_MOST_COMPARISONS = 100_000  # past this, only entries on the same lines are compared


class _Match(NamedTuple):
    score: float
    piece: Piece
    entry: Entry


def predecessors(arriving: Drafts, vanished: list[Entry]) -> dict[Piece, Entry]:
    """`vanished` are the entries that came from the file and are no longer in it."""
    if not vanished:
        return {}
    matched = _by_record_id(arriving, vanished)
    unmatched = {piece: draft for piece, draft in arriving.items() if piece not in matched}
    nameless = [entry for entry in vanished if "record" not in entry["evidence"]]
    taken_ids = set()
    matches = sorted(_likely_matches(unmatched, nameless), key=lambda match: -match.score)
    for _, piece, entry in matches:
        if piece not in matched and entry.id not in taken_ids:
            matched[piece] = entry
            taken_ids.add(entry.id)
    return matched


def _by_record_id(arriving: Drafts, vanished: list[Entry]) -> dict[Piece, Entry]:
    by_name = {}
    for entry in vanished:
        name = entry["evidence"].get("record")
        if isinstance(name, str):
            by_name[name] = entry
    matched = {}
    for piece in arriving:
        if piece.name in by_name:
            matched[piece] = by_name.pop(piece.name)
    return matched


def _likely_matches(arriving: Drafts, vanished: list[Entry]) -> Iterator[_Match]:
    by_lines: dict[str, list[Entry]] = {}
    for entry in vanished:
        by_lines.setdefault(str(entry["evidence"].get("lines")), []).append(entry)
    compares_all = len(vanished) * len(arriving) <= _MOST_COMPARISONS
    for piece, draft in arriving.items():
        on_same_lines = by_lines.get(str(list(piece.lines)), [])[:_MOST_ON_THE_SAME_LINES]
        candidates = vanished if compares_all else on_same_lines
        for entry in candidates:
            score = _likeness(entry.text, draft["text"], piece.opening)
            if any(entry is other for other in on_same_lines):
                score += _SAME_LINES_BONUS
            if score >= _LEAST_SCORE and not _differ_in_subject(entry.text, draft["text"], piece):
                yield _Match(score, piece, entry)


def _differ_in_subject(old: str, new: str, piece: Piece) -> bool:
    """Whether the new text is about something else, however alike the two are worded."""
    if old.startswith(piece.opening):
        old, new = old.removeprefix(piece.opening), new.removeprefix(piece.opening)
    before, after = found(old, ENVIRONMENT), found(new, ENVIRONMENT)
    if before and after and before.isdisjoint(after):
        return True
    # Another name with the same value is a rename, but with another value it is another fact.
    ours, theirs = _words(old), _words(new)
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    starts = [start for step, start, *_ in steps if step == "replace"]
    return len(starts) > 1 and starts[0] < _SUBJECT_WORDS and not ours[starts[0]].isdigit()


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in _ARTICLES][:_MOST_WORDS]


def _likeness(old: str, new: str, opening: str) -> float:
    # A shared heading says nothing about whether one is an edit of the other.
    if old.startswith(opening):
        return similarity(old[len(opening) :], new[len(opening) :])
    return similarity(old, new)
