"""Scores every entry of one index against a prompt's words.

It is BM25 cut down for short texts: a term earns its idf, a little more if it is repeated, and
length matters only slightly. An entry that lacks a term can earn part of it through a stand-in
(a related term or a respelling), or through a neighbour. Sets of entries are bitmaps.
"""

from __future__ import annotations

from itertools import islice
from math import log

from memcore.recall import query
from memcore.recall.index import bitmaps
from memcore.recall.index.reader import ASKS, CUE, CUED, JOINED
from memcore.recall.text import lexicon, typos
from memcore.recall.text.terms import AGAIN, DATE, LABEL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.recall.index.reader import Shelf
    from memcore.recall.query import Word

    # These are plain tuples because a prompt makes hundreds of them.
    # An award is points, the entries that get them, and the term that they hold ("" if borrowed).
    Award = tuple[float, int, str]
    # A stand-in is how far it is trusted, how many entries hold it, which ones, and its terms.
    StandIn = tuple[float, int, int, str]

# A small store says little about which terms are rare, so it counts as this much larger.
PRIOR = 20
_PRIOR_OF_THE_MEAN = 60  # Without it, no entry could stand out in a store of two or three.
_COUNT_PADDING = 1.5  # added to the number of entries that hold a term
_MAX_WIDENED = 24  # Stand-ins are looked up for this many words, the most telling first.
_POINTS_PER_IDF = 8  # The tally holds whole numbers.
# The work grows with words times entries, so a large store is ranked by the most telling words.
_MOST_WORK = 4_000_000
_FEWEST_WORDS = 40
_NOT_HELD = (0, 0)  # the count and the bitmap of a term that no entry holds

# Hits are corrected for length in batches, each larger than the last.
FIRST_BATCH = 24
_BATCH_GROWTH = 4
_MAX_BATCH = 900
_LENGTH_PENALTY = 0.12  # for each mean length by which an entry is longer than the mean
_MAX_EXCESS_LENGTH = 4

_LABEL_BONUS = 1.5  # idf added for a term in an opening label, which says what the entry is about
# What an entry earns, as a share of the term's worth.
_REPEATED = 1.18  # It holds the term more than once.
_SECOND_CHOICE = 0.75  # It holds a stand-in, while other entries hold the word itself.
_ANSWER = 1.0  # It follows a holder that ends in a question.
_NEIGHBOURS = (
    (0.5, 0.45),  # It follows, or precedes, a holder by one place.
    (0.4, 0.3),  # It does so by two places.
)
_LEAST_TRUST_IN_CUES = 0.6  # Cues are already other words for an entry, so few stand-ins count.
_TOO_COMMON_TO_LEND = 0.3  # Neighbours earn nothing for a term in this share of the entries.

# In a small store every character looks rare, so one that an entry holds outside the prompt's word
# earns only a share. That share grows with the logarithm of the store's size.
_LEAST_STRAY_SHARE = 0.35
_STRAY_SHARE_GROWTH = 0.25
_SMALL_STORE = 60  # entries
_LONE_CHARACTER_FLOOR = 0.25  # A word of one character is spared this much of the loss.


class Match:
    """One term of a word: what it is worth, and which entries earn how much of that.

    An entry gets only the best of its offers, so no entry is in two awards.
    """

    __slots__ = ("awards", "in_cues", "term", "word", "worth")

    def __init__(
        self, word: Word, term: str, worth: float, offers: list[Award], in_cues: bool = False
    ) -> None:
        self.in_cues = in_cues  # it is matched against the entries' cues, and not their texts
        self.word = word
        self.term = term
        self.worth = worth
        self.awards: list[Award] = []
        taken = 0
        for points, offered, held in sorted(offers, key=lambda offer: -offer[0]):
            # This is `offered & ~taken`, which would be slower on large bitmaps.
            fresh = offered
            if taken and offered:
                fresh ^= offered & taken
            if fresh:
                self.awards.append((points, fresh, held))
                taken |= fresh


class Hit:
    """One entry's score. `Ranking.itemize` fills in `earned`: match, points and term held."""

    __slots__ = ("earned", "length", "position", "score")

    def __init__(self, position: int, score: float, length: int) -> None:
        self.position = position
        self.score = score
        self.length = length
        self.earned: list[tuple[Match, float, str]] = []


class Ranking:
    def __init__(self, shelf: Shelf, words: list[Word]) -> None:
        self.shelf = shelf
        is_long = len(words) > query.LONG_PROMPT
        words = self._affordable(words)
        self.postings = shelf.postings(_terms_to_fetch(words))
        words = query.with_held_pairs(words, self.postings)
        # These entries were written together with the one before, and may borrow its terms.
        # A long prompt brings its own context, and borrowing is most of the work, so it has none.
        self.joined = 0 if is_long else self._holders(JOINED)
        growth = _STRAY_SHARE_GROWTH * log((shelf.size + 1) / _SMALL_STORE)
        self.stray_share = min(1.0, _LEAST_STRAY_SHARE + max(0.0, growth))
        self.direct = 0  # the entries that earn something by their own text
        self._points_in_all = 0.0
        self.forms = self._stand_in_forms(words)
        stand_ins = self._stand_ins()
        self.matches: list[Match] = []
        self.tally = bitmaps.Tally()
        for word in words:
            for term in word.terms:
                match = self._match(word, term, stand_ins.get(word, []))
                self.matches.append(match)
                self._add_to_tally(match)
        self.has_cues = CUED in self.postings
        self.cue_matches = self._cue_matches(words) if self.has_cues else []
        for match in self.cue_matches:
            self._add_to_tally(match)

    def _affordable(self, words: list[Word]) -> list[Word]:
        """The prompt's words, less the commonest if there are too many for a store of this size."""
        most = max(_FEWEST_WORDS, _MOST_WORK // (self.shelf.size + 1))
        if len(words) <= most:
            return words
        counts = self.shelf.counts({term for word in words for term in word.terms})

        def worth(word: Word) -> float:
            rarest = min(counts.get(term, 0) for term in word.terms)
            return word.weight * self.idf(rarest)

        held = [word for word in words if not counts.keys().isdisjoint(word.terms)]
        dropped = set(sorted(held, key=worth, reverse=True)[most:])
        return [word for word in words if word not in dropped]

    def _cue_matches(self, words: list[Word]) -> list[Match]:
        """Cues are a field of their own, in which a term can be rarer or commoner."""
        forms = {word: self._trusted_forms(word) for word in words}
        wanted = {CUE + term for word in words for term in (*word.terms, *forms[word])}
        postings = self.shelf.postings(wanted)
        matches = []
        for word in words:
            for term, share in word.terms.items():
                count, entries = postings.get(CUE + term, _NOT_HELD)
                weight = word.weight * share
                worth = weight * self.idf(count)
                offers = [(worth, entries, term)]
                self._points_in_all += worth * count
                for form, trust in forms[word].items():
                    held_by, holders = postings.get(CUE + form, _NOT_HELD)
                    points = weight * trust * _SECOND_CHOICE * self.idf(max(count, held_by))
                    offers.append((points / max(1, sum(word.terms.values())), holders, form))
                match = Match(word, term, worth, offers, in_cues=True)
                for _, holders, _ in match.awards:
                    self.direct |= holders
                if match.awards:
                    matches.append(match)
        return matches

    def _trusted_forms(self, word: Word) -> dict[str, float]:
        forms = self.forms.get(word, {})
        return {form: trust for form, trust in forms.items() if trust >= _LEAST_TRUST_IN_CUES}

    @property
    def mean_score(self) -> float:
        """About what an entry that is picked at random would earn."""
        return self._points_in_all / (self.shelf.size + _PRIOR_OF_THE_MEAN)

    def idf(self, count: int) -> float:
        return log((self.shelf.size + PRIOR + 1) / (max(1, count) + _COUNT_PADDING))

    def _holders(self, term: str) -> int:
        return self.postings.get(term, _NOT_HELD)[1]

    def _add_to_tally(self, match: Match) -> None:
        rounded = []
        for points, entries, _ in match.awards:
            rounded.append((max(1, round(points * _POINTS_PER_IDF)), entries))
        self.tally.add(rounded)

    def _stand_ins(self) -> dict[Word, list[StandIn]]:
        """For each word, the stand-ins that some entry holds."""
        wanted = self.forms
        needed: set[str] = set()
        for forms in wanted.values():
            for form in forms:
                needed.update(form.split(lexicon.PHRASE_JOINER))
        self.postings |= self.shelf.postings(needed - self.postings.keys())
        found: dict[Word, list[StandIn]] = {}
        for word, forms in wanted.items():
            for form, trust in forms.items():
                count, entries = self._holders_of_form(form)
                if entries:
                    self.direct |= entries
                    found.setdefault(word, []).append((trust, count, entries, form))
        return found

    def _stand_in_forms(self, words: list[Word]) -> dict[Word, dict[str, float]]:
        """For the most telling words, what could stand for each, and how far it is trusted."""
        by_weight = sorted(words, key=lambda word: -word.weight)
        with_related = [word for word in by_weight if word.related]
        forms = {word: lexicon.related_forms(word.related) for word in with_related[:_MAX_WIDENED]}
        unknown = []
        for word in by_weight:
            if not word.known and self.postings.keys().isdisjoint(word.terms):
                unknown.append(word)
        for word in unknown[: typos.MAX_WORDS]:
            for respelling in typos.respellings(word.text, self.shelf):
                forms.setdefault(word, {})[respelling] = typos.TRUST
        return forms

    def _holders_of_form(self, form: str) -> tuple[int, int]:
        """How many entries hold a form's rarest term, and which entries hold all its terms."""
        if lexicon.PHRASE_JOINER not in form:
            return self.postings.get(form, _NOT_HELD)
        first, *others = form.split(lexicon.PHRASE_JOINER)
        count, entries = self.postings.get(first, _NOT_HELD)
        for term in others:
            term_count, holders = self.postings.get(term, _NOT_HELD)
            count = min(count, term_count)
            entries &= holders
        return count, entries

    def _match(self, word: Word, term: str, stand_ins: list[StandIn]) -> Match:
        count, entries = self.postings.get(term, _NOT_HELD)
        weight = word.weight * word.terms[term]
        worth = weight * self.idf(count)
        offers: list[Award] = []
        if entries:
            self.direct |= entries
            offers = self._own_offers(word, term, worth, entries)
        if len(word.terms) > 1:  # A stand-in is one word, however many terms this one has.
            weight /= sum(word.terms.values())
        elif entries:
            weight *= _SECOND_CHOICE
        stand_in_offers = [
            (weight * trust * self.idf(max(count, held_by)), holders, form)
            for trust, held_by, holders, form in stand_ins
        ]
        self._points_in_all += worth * count
        for (points, _, _), (_, held_by, _, _) in zip(stand_in_offers, stand_ins):
            self._points_in_all += points * held_by
        if self.joined and term[0] != DATE:
            if entries and count < _TOO_COMMON_TO_LEND * self.shelf.size:
                offers += self._borrowed(worth, entries, _NEIGHBOURS)
                questions = entries & self._holders(ASKS)
                offers.append((worth * _ANSWER, (questions << 1) & self.joined, ""))
            if stand_in_offers:
                points, holders, _ = max(stand_in_offers)
                offers += self._borrowed(points, holders, _NEIGHBOURS[:1])
        return Match(word, term, worth, offers + stand_in_offers)

    def _own_offers(self, word: Word, term: str, worth: float, entries: int) -> list[Award]:
        """The offers to the entries that hold the term itself."""
        if len(term) == 1 and self.stray_share < 1 and not term.isascii():
            offers = self._character_offers(word, term, worth, entries)
        else:
            offers = [(worth, entries, term)]
        if repeated := self._holders(term + AGAIN):
            for points, holders, _ in offers.copy():
                offers.append((points * _REPEATED, holders & repeated, term))
        if labelled := self._holders(term + LABEL):
            bonus = word.weight * word.terms[term] * _LABEL_BONUS
            for points, holders, _ in offers.copy():
                offers.append((points + bonus, holders & labelled, term))
        return offers

    def _character_offers(
        self, word: Word, character: str, worth: float, entries: int
    ) -> list[Award]:
        """The full worth for a character inside the prompt's word, and a share for a stray one."""
        in_word = 0
        for pair in word.terms:
            if len(pair) == 2 and character in pair:
                in_word |= self._holders(pair)
        share = self.stray_share
        if len(word.terms) == 1:
            share = _LONE_CHARACTER_FLOOR + (1 - _LONE_CHARACTER_FLOOR) * share
        return [(worth, entries & in_word, character), (worth * share, entries, character)]

    def _borrowed(
        self, worth: float, entries: int, shares: tuple[tuple[float, float], ...]
    ) -> list[Award]:
        """Offers to the neighbours of `entries`: an answer leaves out the words of its question."""
        offers: list[Award] = []
        after = before = entries
        for following, preceding in shares:
            after = (after << 1) & self.joined
            before = (before & self.joined) >> 1
            offers += [(worth * following, after, ""), (worth * preceding, before, "")]
        return offers

    def hits(self, among: int | None = None) -> Iterator[Hit]:
        """Best first. Length is taken into account within each batch of the highest sums."""
        ordered = self.tally.best_first(self.direct if among is None else among)
        size = FIRST_BATCH
        while batch := dict(islice(ordered, size)):
            hits = []
            for position, length in self.shelf.lengths(batch).items():
                excess = min(_MAX_EXCESS_LENGTH, length / self.shelf.mean_length - 1)
                score = batch[position] / _POINTS_PER_IDF / (1 + _LENGTH_PENALTY * excess)
                hits.append(Hit(position, score, length))
            yield from sorted(hits, key=lambda hit: (-hit.score, -hit.position))
            size = min(size * _BATCH_GROWTH, _MAX_BATCH)

    def itemize(self, hits: list[Hit]) -> None:
        """Fill in what each hit earned, term by term."""
        by_position = {hit.position: hit for hit in hits}
        chosen = bitmaps.of(by_position)
        for match in self.matches + self.cue_matches:
            for points, entries, held in match.awards:
                entries &= chosen
                # This loop is hot, so it takes the bits off in place.
                while entries:
                    position = entries.bit_length() - 1
                    entries ^= 1 << position
                    by_position[position].earned.append((match, points, held))


def _terms_to_fetch(words: list[Word]) -> list[str]:
    asked: set[str] = set()
    for word in words:
        asked.update(word.terms)
    wanted = [JOINED, ASKS, CUED, *asked]
    for term in asked:
        wanted += [term + AGAIN, term + LABEL]
    return wanted
