"""The terms in a store that an unknown word may have been meant as."""

from __future__ import annotations

from memcore.recall.text.stem import stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.index.reader import Shelf

MAX_WORDS = 4  # of one prompt are respelt
TRUST = 0.8
SHORTEST_WORD = 5
_LONGEST_WORD = 19
_MAX_RESPELLINGS = 4  # for one word
_SHORTEST_TERM = 4
_LONGEST_ENDING = 5  # letters that a word may have beyond its stem
_LONGEST_FREE_ENDING = 2  # After a slip, a longer ending must be one that English has.
_LONGEST_COMPLETION = 4  # letters that a term may have beyond its abbreviation


def may_be_one(word: str) -> bool:
    return SHORTEST_WORD <= len(word) <= _LONGEST_WORD and word.isascii() and word.isalpha()


def respellings(word: str, shelf: Shelf) -> list[str]:
    """Terms that the word abbreviates, or that are one slip from it or from all but its ending."""
    if not may_be_one(word):
        return []
    # The start is as typed, or has an extra second letter, or has two letters swapped.
    starts = {word[:2], word[0] + word[2], word[1] + word[0]}
    shortest = max(_SHORTEST_TERM, len(word) - _LONGEST_ENDING)
    letters = set(word)
    found = []
    for term in shelf.terms_starting(starts, shortest, len(word) + _LONGEST_COMPLETION):
        if not term.isalpha():
            continue
        # One slip brings in at most one new letter, which is far cheaper to check.
        if term.startswith(word) or (len(set(term) - letters) <= 1 and is_slip(word, term)):
            found.append(term)
    return found[:_MAX_RESPELLINGS]


def is_slip(word: str, term: str) -> bool:
    """Whether the word is the term with one typing mistake, and perhaps an ending."""
    same = 0
    while same < len(term) and word[same : same + 1] == term[same]:
        same += 1
    typed, meant = word[same:], term[same:]
    # For each sort of slip, this is what is left of the word and of the term once it is undone.
    rests = [
        (typed[1:2] + typed[:1] + typed[2:], meant),  # swapped letters
        (typed[1:], meant[1:]),  # a wrong letter
        (typed[1:], meant),  # an extra letter
        (typed, meant[1:]),  # a missing letter
    ]
    longest_ending = _longest_ending(term)
    for word_rest, term_rest in rests:
        if word_rest.startswith(term_rest) and len(word_rest) - len(term_rest) <= longest_ending:
            ending = word_rest[len(term_rest) :]
            if len(ending) <= _LONGEST_FREE_ENDING or word.startswith(term):
                return True
            # `instagram` is not `instal` with a wrong letter, because `ram` is no ending.
            if stem(term + ending) == term:
                return True
    return False


def _longest_ending(term: str) -> int:
    """A short term is the start of many unrelated words, so less may follow it."""
    if len(term) > SHORTEST_WORD:
        return _LONGEST_ENDING
    if len(term) == SHORTEST_WORD:
        return 3
    return 1
