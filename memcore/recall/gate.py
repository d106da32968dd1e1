"""Decides which of the best-ranked entries are relevant enough to inject.

docs/recall.md gives the reasoning. To add a signal, compute it in `_Weigher.features` and give it
a weight in `WEIGHTS`.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import islice
from math import log

from memcore.recall.rank import PRIOR, Ranking
from memcore.recall.text import likeness
from memcore.recall.text.terms import DATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf
    from memcore.recall.query import Word
    from memcore.recall.rank import Hit

    # The verdict is empty until the candidate has been judged.
    Verdict = Literal[
        "", "selected", "weak", "outranked", "near copy", "over budget", "just sent", "expired"
    ]

    class Explanation(TypedDict):
        id: str
        text: str
        score: float
        relevance: float
        matched: list[str]
        verdict: Verdict


# Relevance is the base, plus each feature times its weight.
BASE_RELEVANCE = 11.0
WEIGHTS = {
    "thin_evidence": -3.0,  # The entry earned little in all.
    "unanswered": -2.55,  # Part of the clause that it answers best is not matched.
    "log_share_of_entry": 2.2,  # Much of the entry is matched.
    "generic_share": -5.7,  # The match rests on words of asking and steering.
    "unknown_names": -0.75,  # The clause has names that the store has never seen.
    "terse_prompt": -6.0,  # One everyday word is all there is to go by, in a large store.
    "jargon": 2.0,  # The match rests on words that the word data lacks.
}
IRRELEVANT = -20.0  # the relevance of an entry that matches no telling word
_LEAST_TELLING_EVIDENCE = 0.1

# These are added to the terms of a ratio, so that small amounts do not make it extreme.
_THIN_EVIDENCE_PADDING = 0.4
_CLAUSE_CHOICE_PADDING = 0.3
_SHARE_PADDING = 0.1
_MATCHED_TERMS_PADDING = 0.5
_ENTRY_LENGTH_PADDING = 3

# These bound the features.
_LEAST_UNANSWERED = -0.1
_MAX_ENTRY_LENGTH = 90
_MAX_UNKNOWN_NAMES = 2
_MAX_JARGON = 1.0
_LEAST_CHANCE = 1.2
_LARGE_STORE_CHANCE = 1.5
_ENOUGH_FOR_TERSE_PROMPT = 1.1  # evidence

# A store with no Chinese can answer only the part of a Chinese prompt that the glossary translates.
_FOREIGN_SHARE = 0.3

_LEADERS = 3  # One of this many entries at the top must be relevant in its own right.
_BENEFIT_OF_DOUBT = 5.5  # Then the others may fall this far short.
_LEAST_SHARE = 0.33  # of the best score
_SPARE_CANDIDATES = 3
_MAX_CANDIDATES = 200

# Two entries are compared word by word only if their scores and lengths are this close.
_CLOSE_SCORE = 0.8
_COPY_LENGTH_SHARE = 0.18
_CONFLICT_LENGTH_GAP = 4
_TERMS_PER_EXTRA_GAP = 10


class Candidate:
    def __init__(self, entry: Entry, score: float, relevance: float, hit: Hit) -> None:
        self.entry = entry
        # The unit is one term that only this entry holds, so that stores can be compared.
        self.score = score
        self.relevance = relevance  # Above 0, it is more likely relevant than not.
        self.hit = hit
        self.verdict: Verdict = ""

    def as_json(self) -> Explanation:
        return {
            "id": self.entry.id,
            "text": self.entry.text,
            "score": round(self.score, 2),
            "relevance": round(self.relevance, 2),
            "matched": self._matched_words(),
            "verdict": self.verdict,
        }

    def _matched_words(self) -> list[str]:
        """The prompt's words that it earned points for, the most first, and how each matched."""
        matched: dict[str, str] = {}
        for match, _, held in sorted(self.hit.earned, key=lambda earned: -earned[1]):
            word = match.word.text
            if held == match.term:
                matched.setdefault(word, word)
            elif held:
                matched.setdefault(word, f"{word}~{held}")
            else:
                matched.setdefault(word, f"{word} (neighbour)")
        return list(matched.values())


class _Evidence:
    """The points that one hit earned, summed by the sort of word and by clause."""

    def __init__(self, hit: Hit, unit: float) -> None:
        self.total = 0.0
        self.generic = 0.0
        self.telling = 0.0
        self.jargon = 0.0
        self.by_clause: dict[int, float] = defaultdict(float)
        self.terms_held = 0  # by the entry itself, and not by a neighbour
        self.entry_length = hit.length
        for match, points, held in hit.earned:
            points /= unit
            self.total += points
            if held:
                self.terms_held += 1
            if match.word.generic:
                self.generic += points
            elif held and match.term[0] != DATE:
                self.telling += points
                if not match.word.known:
                    self.jargon += points
            for clause in match.word.clauses:
                self.by_clause[clause] += points


class _Weigher:
    """Weighs hits against the clauses of one prompt."""

    def __init__(self, ranking: Ranking) -> None:
        self.unit = ranking.idf(1)
        # In a large store part of almost any clause is matched by chance, so what is not matched
        # counts for more.
        self.chance = max(_LEAST_CHANCE, log(ranking.shelf.size / PRIOR + 1))
        self.is_terse = _is_terse(ranking)
        self.asked: dict[int, float] = defaultdict(float)  # what each clause is worth
        self.unknown_names: dict[int, int] = defaultdict(int)
        is_foreign = _holds_only_ascii_terms(ranking)
        for match in ranking.matches:
            worth = match.worth / self.unit
            if is_foreign and not match.term.isascii():
                worth *= _FOREIGN_SHARE
            for clause in match.word.clauses:
                self.asked[clause] += worth
                if match.word.is_name and not match.awards:
                    self.unknown_names[clause] += 1

    def relevance(self, hit: Hit) -> float:
        """Roughly the log-odds that the entry bears on the prompt."""
        evidence = _Evidence(hit, self.unit)
        if evidence.telling < _LEAST_TELLING_EVIDENCE:
            return IRRELEVANT
        relevance = BASE_RELEVANCE
        for name, value in self.features(evidence).items():
            relevance += WEIGHTS[name] * value
        return relevance

    def features(self, evidence: _Evidence) -> dict[str, float]:
        """A value for each name in `WEIGHTS`."""
        clause = self._best_clause(evidence.by_clause)
        answered = evidence.by_clause[clause] / (self.asked[clause] + _SHARE_PADDING)
        length = min(evidence.entry_length, _MAX_ENTRY_LENGTH) + _ENTRY_LENGTH_PADDING
        return {
            "thin_evidence": 1 / (evidence.total + _THIN_EVIDENCE_PADDING),
            "unanswered": max(_LEAST_UNANSWERED, 1 - answered) * self.chance,
            "log_share_of_entry": log((evidence.terms_held + _MATCHED_TERMS_PADDING) / length),
            "generic_share": evidence.generic / (evidence.total + _SHARE_PADDING),
            "unknown_names": min(_MAX_UNKNOWN_NAMES, self.unknown_names[clause]),
            "terse_prompt": self._terseness(evidence),
            "jargon": min(_MAX_JARGON, evidence.jargon),
        }

    def _best_clause(self, answered: dict[int, float]) -> int:
        """An entry is judged by one clause, so that filler and pasted text cost it nothing."""

        def fit(clause: int) -> float:
            return answered[clause] ** 2 / (self.asked[clause] + _CLAUSE_CHOICE_PADDING)

        return max(answered, key=fit)

    def _terseness(self, evidence: _Evidence) -> float:
        if not self.is_terse:
            return 0.0
        shortfall = max(0, _ENOUGH_FOR_TERSE_PROMPT - evidence.total)
        return shortfall * max(0, self.chance - _LARGE_STORE_CHANCE)


def _is_terse(ranking: Ranking) -> bool:
    """Whether the prompt has just one everyday word to go by, as "commit this" has."""
    telling = {match.word for match in ranking.matches if not match.word.generic}
    if len(telling) != 1:
        return False
    word = telling.pop()
    return word.known and word.text.isascii()


def _holds_only_ascii_terms(ranking: Ranking) -> bool:
    """Whether the store has none of the prompt's terms in other scripts."""
    for match in ranking.matches:
        if not match.term.isascii() and match.term in ranking.postings:
            return False
    return True


def candidates(shelf: Shelf, words: list[Word], top_k: int) -> list[Candidate]:
    """The best entries of one store, and a few spare, since some may be expired or near copies."""
    ranking = Ranking(shelf, words)
    weigher = _Weigher(ranking)
    ranked = ranking.hits()
    found: list[Candidate] = []
    live: list[Candidate] = []
    while len(live) < top_k and len(found) < _MAX_CANDIDATES:
        hits = list(islice(ranked, top_k + _SPARE_CANDIDATES))
        if not hits:
            break
        ranking.itemize(hits)
        entries = shelf.entries([hit.position for hit in hits])
        for hit in hits:
            entry = entries[hit.position]
            if entry.is_redline:  # It is sent anyway.
                continue
            candidate = Candidate(entry, hit.score / weigher.unit, weigher.relevance(hit), hit)
            found.append(candidate)
            if entry.expired:
                candidate.verdict = "expired"
            elif len(live) <= top_k and any(_is_copy(candidate, other) for other in live):
                candidate.verdict = "near copy"
            else:
                live.append(candidate)
    return found


def _is_copy(candidate: Candidate, other: Candidate) -> bool:
    # Copies have nearly the same length and score, which is far cheaper to see than their likeness.
    if abs(candidate.hit.length - other.hit.length) > _COPY_LENGTH_SHARE * other.hit.length:
        return False
    if candidate.score < _CLOSE_SCORE * other.score:
        return False
    return likeness.is_near_copy(other.entry.text, candidate.entry.text)


def judge(ranked: list[Candidate], strictness: float) -> None:
    """Give a verdict to each candidate, from whichever store, that must not be sent."""
    live = [candidate for candidate in ranked if not candidate.verdict]
    if not live:
        return
    is_on_topic = any(candidate.relevance >= strictness for candidate in live[:_LEADERS])
    least_relevance = strictness - _BENEFIT_OF_DOUBT
    least_score = _LEAST_SHARE * live[0].score
    texts = set()
    for candidate in live:
        is_weak = candidate.relevance < least_relevance or candidate.score < least_score
        if is_weak or not is_on_topic:
            candidate.verdict = "weak"
        elif candidate.entry.text in texts:
            candidate.verdict = "near copy"
        texts.add(candidate.entry.text)


def conflicts(ranked: list[Candidate], top_k: int) -> list[list[Candidate]]:
    """The groups of relevant entries that may contradict each other.

    It also reorders `ranked`, so that each group has its newest entry first.
    """
    relevant = [candidate for candidate in ranked if not candidate.verdict]
    groups: list[list[Candidate]] = []
    for rank, candidate in enumerate(relevant):
        group = _group_in_conflict(groups, candidate)
        if group:
            group.append(candidate)
        elif rank < top_k:
            groups.append([candidate])
    groups = [group for group in groups if len(group) > 1]
    for group in groups:
        places = [ranked.index(candidate) for candidate in group]
        group.sort(key=_order_written, reverse=True)
        for place, candidate in zip(places, group):
            ranked[place] = candidate
    return groups


def _group_in_conflict(
    groups: list[list[Candidate]], candidate: Candidate
) -> list[Candidate] | None:
    for group in groups:
        if _may_conflict(group[0], candidate):
            return group
    return None


def _may_conflict(first: Candidate, second: Candidate) -> bool:
    # If one answers the prompt clearly better, they differ in what was asked about, and so they
    # are about different things.
    if second.score < _CLOSE_SCORE * first.score:
        return False
    widest_gap = _CONFLICT_LENGTH_GAP + first.hit.length // _TERMS_PER_EXTRA_GAP
    if abs(first.hit.length - second.hit.length) > widest_gap:
        return False
    return likeness.may_conflict(first.entry.text, second.entry.text)


def _order_written(candidate: Candidate) -> tuple[str, int]:
    """The number in the id orders entries that were written in the same second."""
    return candidate.entry.created_at, int(candidate.entry.id[1:])
