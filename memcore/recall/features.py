"""What the gate knows about how well one entry fits one prompt.

Amounts of evidence are in units of one term that only a single entry holds. To add a signal, give
it a name in `Features.of`, and run scripts/fit_gate.py, which gives it a weight.
"""

from __future__ import annotations

from collections import defaultdict
from math import log

from memcore.recall.rank import PRIOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.query import Word
    from memcore.recall.rank import Hit, Match, Ranking

_PADDING = 0.1  # added to the terms of a ratio or a logarithm, so that a zero does no harm
_LONG_PADDING = 0.3
_OPENING = 70  # characters, which usually say what an entry is about
_STEM = 5  # letters of a word that are looked for there
_LONGEST_ENTRY = 90  # terms
_MOST_UNKNOWN_NAMES = 2
_LEAST_SHARE_OF_A_WORD = 0.5  # A pair of characters that lies across two words weighs less.
# A store with no Chinese can answer only the part of a Chinese prompt that can be translated.
_FOREIGN_SHARE = 0.3


class _Evidence:
    """The points that one entry earned. A term counts once, in the text or in a cue."""

    def __init__(self, hit: Hit, unit: float, text: str) -> None:
        best: dict[tuple[Word, str], tuple[Match, float, str]] = {}
        for earned in sorted(hit.earned, key=lambda earned: earned[1]):
            best[earned[0].word, earned[0].term] = earned
        opening = text[:_OPENING].lower()
        self.total = 0.0
        self.generic = 0.0
        self.in_opening = 0.0
        self.unspaced = 0.0
        self.terms_held = 0  # by the entry itself, and not by a neighbour
        self.words: set[Word] = set()
        self.by_clause: dict[int, float] = defaultdict(float)
        for match, points, held in best.values():
            self._add(match, points / unit, held, opening)

    def _add(self, match: Match, points: float, held: str, opening: str) -> None:
        word = match.word
        self.total += points
        if held:
            self.terms_held += 1
            self.words.add(word)
        if word.generic:
            self.generic += points
        elif held == match.term and word.text[:_STEM].lower() in opening:
            self.in_opening += points
        if not match.term.isascii():
            self.unspaced += points
        for clause in word.clauses:
            self.by_clause[clause] += points


class Features:
    """Compares the entries of one ranking with its prompt."""

    def __init__(self, ranking: Ranking, is_question: bool) -> None:
        self._is_question = is_question
        self.unit = ranking.idf(1)
        self._mean_score = ranking.mean_score / self.unit
        self._store_size = log(ranking.shelf.size + PRIOR)
        # In a large store part of almost any clause is matched by chance.
        self._crowding = max(1.2, log(ranking.shelf.size / PRIOR + 1))
        self._terms = {match.term for match in ranking.matches}
        self._asked = sum(match.worth for match in ranking.matches) / self.unit
        self._asked_by_clause: dict[int, float] = defaultdict(float)
        self._telling_words: dict[int, set[Word]] = defaultdict(set)  # all but the generic ones
        self._unknown_names: dict[int, int] = defaultdict(int)
        is_foreign = _holds_only_ascii_terms(ranking)
        for match in ranking.matches:
            share = _FOREIGN_SHARE if is_foreign and not match.term.isascii() else 1
            self._add_asked(match, share * match.worth / self.unit)
        self._is_terse = not is_question and _is_one_everyday_word(ranking)

    def _add_asked(self, match: Match, worth: float) -> None:
        word = match.word
        for clause in word.clauses:
            self._asked_by_clause[clause] += worth
            if word.is_name and not match.awards:
                self._unknown_names[clause] += 1
            if not word.generic and max(word.terms.values()) >= _LEAST_SHARE_OF_A_WORD:
                self._telling_words[clause].add(word)

    def of(self, hit: Hit, text: str, cues: list[list[str]], rank: int) -> dict[str, float]:
        """`cues` are the terms of each of the entry's cues, and the best `rank` is 0."""
        evidence = _Evidence(hit, self.unit, text)
        total = evidence.total + _PADDING
        clause = self._best_clause(evidence.by_clause)
        answered = min(1.1, evidence.by_clause[clause] / (self._asked_by_clause[clause] + _PADDING))
        share_of_prompt = min(1.0, evidence.total / (self._asked + _LONG_PADDING))
        share_of_entry = (evidence.terms_held + 0.5) / (min(hit.length, _LONGEST_ENTRY) + 3)
        telling = self._telling_words[clause]
        is_complete = bool(telling) and telling <= evidence.words
        return {
            # How much of the prompt it matches
            "unanswered_in_clause": (1 - answered) * self._crowding,
            "answered_in_clause_squared": answered**2,
            "share_of_prompt": share_of_prompt * self._store_size,
            "best_and_complete": float(rank == 0 and is_complete and len(telling) > 1),
            "answers_the_question": self._is_question * is_complete / (rank + 1),
            "best_for_the_question": float(self._is_question and rank == 0),
            # How much that means
            "lift_over_the_store": log(
                (hit.score / self.unit + _PADDING) / (self._mean_score + _PADDING)
            ),
            "share_of_entry": log(share_of_entry),
            "matched_in_opening": log(evidence.in_opening + _LONG_PADDING),
            "generic_share": evidence.generic / total,
            "unspaced_share": evidence.unspaced / total,
            # What sort of prompt it is
            "prompt_size": log(self._asked + _LONG_PADDING),
            "clause_count": log(len(self._asked_by_clause) + 1),
            "unknown_names": min(_MOST_UNKNOWN_NAMES, self._unknown_names[clause]),
            "terse_in_a_large_store": self._terseness(evidence),
            # Cues
            "has_cues": float(bool(cues)),
            "best_cue_matched": max(map(self._share_in_prompt, cues), default=0.0),
        }

    def _best_clause(self, answered: dict[int, float]) -> int:
        """An entry is judged by one clause, so that filler and pasted text cost it little."""

        def fit(clause: int) -> float:
            return answered[clause] ** 2 / (self._asked_by_clause[clause] + _LONG_PADDING)

        # One that is only close in meaning answers no clause.
        return max(answered or self._asked_by_clause, key=fit)

    def _terseness(self, evidence: _Evidence) -> float:
        if not self._is_terse:
            return 0.0
        return max(0, 1.1 - evidence.total) * max(0, self._crowding - 1.5)

    def _share_in_prompt(self, cue: list[str]) -> float:
        return sum(term in self._terms for term in cue) / max(1, len(cue))


def _is_one_everyday_word(ranking: Ranking) -> bool:
    """Whether that is all there is to go by, as in "commit this"."""
    telling = {match.word for match in ranking.matches if not match.word.generic}
    if len(telling) != 1:
        return False
    word = telling.pop()
    return word.known and word.text.isascii()


def _holds_only_ascii_terms(ranking: Ranking) -> bool:
    """Whether the store has none of the prompt's terms in other scripts."""
    return all(
        match.term.isascii() or match.term not in ranking.postings for match in ranking.matches
    )
