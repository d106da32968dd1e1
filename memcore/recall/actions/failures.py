"""The entries that match the error of a command that has failed.

Errors share their vocabulary with half of a project's notes, so words in common are not enough. An
entry must quote an error's code, or a phrase from it, or have much of one line close together.
"""

from __future__ import annotations

from itertools import islice

from memcore.recall import query
from memcore.recall.rank import Ranking
from memcore.recall.text import lexicon, terms
from memcore.recall.text.grammar import STOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf

_COMPARED = 16  # of the best-ranked entries
_REACH = 10  # words of an entry, within which a quotation lies
# In points:
_ENOUGH = 18
_FOR_A_CODE = 22  # such as ECONNREFUSED or TS2305
_FOR_AN_EVERYDAY_CODE = 10
_FOR_A_RARE_WORD = 7
_FOR_A_WORD = 4
_FOR_A_CHARACTER = 1
_FOR_TWO_IN_A_ROW = 10
_FOR_A_LESSER_PAIR = 4  # of characters, or with a word that earns nothing

_SHORTEST_CODE = 5
_SHORTEST_FIGURE = 3
_EVERYDAY_ERRORS = """
assertionerror attributeerror exception filenotfounderror importerror indexerror keyerror nameerror
modulenotfounderror oserror referenceerror runtimeerror syntaxerror typeerror valueerror
"""


class _Words:
    """A text's words in order, each as one term. In Chinese, each character is one."""

    def __init__(self, text: str) -> None:
        self.spellings: list[str] = []
        for chunk in terms.chunks(text):
            self.spellings += chunk if terms.is_unspaced(chunk[0]) else [chunk]
        self.terms = [_whole_term(spelling) for spelling in self.spellings]
        self.figures = {
            one for one in self.terms if one.isdecimal() and len(one) >= _SHORTEST_FIGURE
        }


def _whole_term(spelling: str) -> str:
    found = terms.word_terms(spelling) if spelling.isascii() else ()
    return found[-1] if found else spelling.lower()


def matching(shelf: Shelf, lines: list[str]) -> Iterator[tuple[Entry, float]]:
    """Each entry, with how much of the error it has."""
    words = query.parse("\n".join(lines))
    for word in words:
        word.related = []
    hits = islice(Ranking(shelf, words).hits(), _COMPARED)
    errors = [_Error(text) for line in lines for text in (line, *_spelt_out(line))]
    for entry in shelf.entries([hit.position for hit in hits]).values():
        own = _Words("\n".join([entry.text, *(entry.when or ())]))
        points = max(error.quoted_in(own) for error in errors)
        if points >= _ENOUGH:
            yield entry, points


def _spelt_out(line: str) -> Iterator[str]:
    """People write `SignatureVerificationError` as "signature verification"."""
    for chunk in terms.chunks(line):
        if chunk.endswith(("Error", "Exception")) and chunk.lower() not in _EVERYDAY_ERRORS.split():
            yield " ".join(terms.parts(chunk))


class _Error(_Words):
    """One line of an error."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.worth = dict(zip(self.terms, map(_worth, self.spellings, self.terms)))
        self.pairs = set(zip(self.terms, self.terms[1:]))

    def quoted_in(self, own: _Words) -> int:
        """The points of the passage that has most of it."""
        starts = [start for start, term in enumerate(own.terms) if self.worth.get(term)]
        points = max((self._points(own.terms[start:][:_REACH]) for start in starts), default=0)
        # The same words with another port or status are another error.
        if self.figures and own.figures and not self.figures & own.figures:
            points -= _FOR_A_WORD
        return points

    def _points(self, passage: list[str]) -> int:
        points = sum(self.worth.get(term, 0) for term in set(passage))
        for pair in self.pairs.intersection(zip(passage, passage[1:])):
            are_words = min(self.worth[term] for term in pair) >= _FOR_A_WORD
            points += _FOR_TWO_IN_A_ROW if are_words else _FOR_A_LESSER_PAIR
        return points


def _worth(spelling: str, term: str) -> int:
    lowered = spelling.lower()
    if lowered in STOP or lowered.startswith(("error", "fail")):
        return 0
    if terms.is_unspaced(spelling[0]):
        return _FOR_A_CHARACTER
    if lowered in _EVERYDAY_ERRORS.split():
        return _FOR_AN_EVERYDAY_CODE
    glossary = lexicon.row("glossary", term)
    if len(spelling) < _SHORTEST_FIGURE or (
        glossary and glossary[lexicon.FIGURE] == lexicon.GENERIC
    ):
        return 0
    if lexicon.row("language", term):
        return _FOR_A_WORD
    is_plain = spelling.isdecimal() or (spelling.isalpha() and spelling[1:].islower())
    if not is_plain and len(spelling) >= _SHORTEST_CODE:
        return _FOR_A_CODE
    return _FOR_A_WORD if glossary else _FOR_A_RARE_WORD
