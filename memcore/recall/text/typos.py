"""The terms in a store that an unknown word may have been meant as."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.index.reader import Shelf

MAX_WORDS = 4
TRUST = 0.8


def may_be_one(word: str) -> bool:
    return 4 < len(word) < 20 and word.isascii() and word.isalpha()


def respellings(word: str, shelf: Shelf) -> list[str]:
    """Terms that are one slip from the word, or from all but its ending, and terms that the word abbreviates."""
    if not may_be_one(word):
        return []
    nearby = shelf.terms_starting(
        {word[:2], word[0] + word[2], word[1] + word[0]}, max(4, len(word) - 5), len(word) + 4
    )
    letters = set(word)
    return [
        term
        for term in nearby
        if term.isalpha()
        and (term.startswith(word) or (len(set(term) - letters) < 2 and is_slip(word, term)))
    ][:4]


def is_slip(word: str, term: str) -> bool:
    same = 0
    while same < len(term) and word[same : same + 1] == term[same]:
        same += 1
    typed, meant = word[same:], term[same:]
    # What is left of the word after a swapped, wrong, extra or missing letter, beside what is left of the term.
    rests = [
        (typed[1:2] + typed[:1] + typed[2:], meant),
        (typed[1:], meant[1:]),
        (typed[1:], meant),
        (typed, meant[1:]),
    ]
    longest_ending = 5 if len(term) > 5 else 3 if len(term) > 4 else 1
    return any(
        rest.startswith(other) and len(rest) - len(other) <= longest_ending for rest, other in rests
    )
