"""Scores every entry of one index against a prompt's words.

It is BM25 cut down for short texts: a term earns its idf, a little more if it is repeated, and length matters only
slightly. An entry that lacks a term can earn part of it through a related term, a respelling, or a neighbour.
"""

from __future__ import annotations

from itertools import islice
from math import log

from memcore.recall.index import bitmaps
from memcore.recall.index.reader import ASKS, JOINED
from memcore.recall.query import LONG_PROMPT
from memcore.recall.text import typos
from memcore.recall.text.terms import AGAIN, LABEL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.recall.index.reader import Shelf
    from memcore.recall.query import Word

    Award = tuple[
        float, int, str
    ]  # points, the entries that get them, and the term they hold ("" if borrowed)
    StandIn = tuple[
        float, int, int, str
    ]  # trust, how many entries hold it, which ones, and its terms

PRIOR = 20  # a small store says little about which terms are rare, so it counts as this much larger
_MAX_WIDENED = 24  # stand-ins are looked up for this many words, the most telling first
_POINTS = 8  # whole points in one unit of idf
FIRST_BATCH = 24
_LENGTH = 0.12
_LABELLED = (
    1.5  # idf added for a term in an entry's opening label, which says what or whom it is about
)
# What an entry earns, as a share of the term's worth.
_REPEATED = 1.18
_SECOND_CHOICE = 0.75  # it holds a stand-in, while other entries hold the word itself
_ANSWER = 1.0  # it follows a holder that ends in a question
_NEIGHBOURS = ((0.5, 0.45), (0.4, 0.3))  # it follows, or precedes, a holder by one place; by two


class Match:
    """One term of a word: what it is worth, and who earns how much of that. No entry is in two awards."""

    __slots__ = ("awards", "term", "word", "worth")

    def __init__(self, word: Word, term: str, worth: float, offers: list[Award]) -> None:
        self.word = word
        self.term = term
        self.worth = worth
        self.awards: list[Award] = []
        taken = 0
        for points, offered, held in sorted(offers, key=lambda offer: -offer[0]):
            fresh = offered ^ (offered & taken) if taken and offered else offered
            if fresh:
                self.awards.append((points, fresh, held))
                taken |= fresh


class Hit:
    __slots__ = ("earned", "length", "position", "score")

    def __init__(self, position: int, score: float, length: int) -> None:
        self.position = position
        self.score = score
        self.length = length
        self.earned: list[tuple[Match, float, str]] = []


class Ranking:
    def __init__(self, shelf: Shelf, words: list[Word]) -> None:
        self.shelf = shelf
        asked = {term for word in words for term in word.terms}
        self.postings = shelf.postings(
            [JOINED, ASKS, *asked, *(term + mark for term in asked for mark in (AGAIN, LABEL))]
        )
        # A long prompt brings its own context, and borrowing is most of the work.
        self.joined = self._holders(JOINED) if len(words) <= LONG_PROMPT else 0
        # In a small store every character looks rare, so one that is not part of the prompt's word counts for less.
        self.loose = min(1.0, max(0.35, 0.35 + 0.25 * log((shelf.size + 1) / 60)))
        self.direct = 0  # the entries that earn something by their own text
        stand_ins = self._stand_ins(words)
        self.matches = [
            self._match(word, term, stand_ins.get(word, []))
            for word in words
            for term in word.terms
        ]
        self.tally = bitmaps.Tally()
        for match in self.matches:
            self.tally.add(
                [(max(1, round(points * _POINTS)), entries) for points, entries, _ in match.awards]
            )

    def idf(self, count: int) -> float:
        return log((self.shelf.size + PRIOR + 1) / (max(1, count) + 1.5))

    def _holders(self, term: str) -> int:
        return self.postings[term][1] if term in self.postings else 0

    def _stand_ins(self, words: list[Word]) -> dict[Word, list[StandIn]]:
        telling = sorted(
            (word for word in words if word.related or not word.known),
            key=lambda word: -word.weight,
        )
        unknown = [
            word
            for word in telling
            if not word.known and self.postings.keys().isdisjoint(word.terms)
        ]
        wanted = {
            word: {
                item[:-2]: trust * int(item[-1]) / 10
                for listed, trust in word.related
                for item in listed.split()
            }
            for word in [word for word in telling if word.related][:_MAX_WIDENED]
        }
        for word in unknown[: typos.MAX_WORDS]:
            wanted.setdefault(word, {}).update(
                dict.fromkeys(typos.respellings(word.text, self.shelf), typos.TRUST)
            )
        needed = {term for forms in wanted.values() for form in forms for term in form.split("+")}
        self.postings |= self.shelf.postings(needed - self.postings.keys())
        found: dict[Word, list[StandIn]] = {}
        for word, forms in wanted.items():
            for form, trust in forms.items():
                first, *others = form.split("+")
                count, entries = self.postings.get(first, (0, 0))
                for term in others if entries else ():
                    entries &= self._holders(term)
                    count = min(count, self.postings[term][0]) if entries else 0
                if entries:
                    self.direct |= entries
                    found.setdefault(word, []).append((trust, count, entries, form))
        return found

    def _match(self, word: Word, term: str, stand_ins: list[StandIn]) -> Match:
        count, entries = self.postings.get(term, (0, 0))
        weight = word.weight * word.terms[term]
        worth = weight * self.idf(count)
        offers: list[Award] = []
        if entries:
            self.direct |= entries
            offers = self._own_offers(word, term, worth, entries)
        if len(word.terms) > 1:  # a stand-in is one word, however many terms this one has
            weight /= sum(word.terms.values())
        weight *= _SECOND_CHOICE if entries and len(word.terms) == 1 else 1
        stand_in_offers = [
            (weight * trust * self.idf(max(count, held_by)), holders, form)
            for trust, held_by, holders, form in stand_ins
        ]
        if self.joined and term[0] != "@":
            if entries and count < 0.3 * self.shelf.size:
                offers += self._borrowed(worth, entries, _NEIGHBOURS)
                offers.append(
                    (worth * _ANSWER, (entries & self._holders(ASKS)) << 1 & self.joined, "")
                )
            if stand_in_offers:
                points, holders, _ = max(stand_in_offers)
                offers += self._borrowed(points, holders, _NEIGHBOURS[:1])
        return Match(word, term, worth, offers + stand_in_offers)

    def _own_offers(self, word: Word, term: str, worth: float, entries: int) -> list[Award]:
        offers = [(worth, entries, term)]
        if len(term) == 1 and self.loose < 1 and not term.isascii():
            in_word = 0
            for pair in word.terms:
                if len(pair) == 2 and term in pair:
                    in_word |= self._holders(pair)
            share = self.loose if len(word.terms) > 1 else (1 + 3 * self.loose) / 4
            offers = [(worth, entries & in_word, term), (worth * share, entries, term)]
        if repeated := self._holders(term + AGAIN):
            offers += [
                (points * _REPEATED, holders & repeated, term) for points, holders, _ in offers
            ]
        if labelled := self._holders(term + LABEL):
            bonus = word.weight * word.terms[term] * _LABELLED
            offers += [(points + bonus, holders & labelled, term) for points, holders, _ in offers]
        return offers

    def _borrowed(
        self, worth: float, entries: int, shares: tuple[tuple[float, float], ...]
    ) -> list[Award]:
        """Entries written together lean on one another: an answer leaves out the words of its question."""
        offers: list[Award] = []
        after = before = entries
        for following, preceding in shares:
            after, before = after << 1 & self.joined, (before & self.joined) >> 1
            offers += [(worth * following, after, ""), (worth * preceding, before, "")]
        return offers

    def hits(self) -> Iterator[Hit]:
        """Best first. Length is taken into account within each batch of the highest sums."""
        ordered = self.tally.best_first(self.direct)
        size = FIRST_BATCH
        while batch := dict(islice(ordered, size)):
            hits = [
                Hit(
                    position,
                    batch[position]
                    / _POINTS
                    / (1 + _LENGTH * min(4, length / self.shelf.mean_length - 1)),
                    length,
                )
                for position, length in self.shelf.lengths(batch).items()
            ]
            yield from sorted(hits, key=lambda hit: (-hit.score, -hit.position))
            size = min(size * 4, 900)

    def itemize(self, hits: list[Hit]) -> None:
        """Fill in what each hit earned, term by term."""
        by_position = {hit.position: hit for hit in hits}
        chosen = bitmaps.of(by_position)
        for match in self.matches:
            for points, entries, held in match.awards:
                entries &= chosen
                while entries:
                    position = entries.bit_length() - 1
                    entries ^= 1 << position
                    by_position[position].earned.append((match, points, held))
