"""Decides which of the best-ranked entries are relevant enough to inject. docs/recall.md gives the reasoning."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice
from math import log

from memcore.recall.rank import PRIOR, Ranking
from memcore.recall.text import likeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf
    from memcore.recall.query import Word
    from memcore.recall.rank import Hit
    from memcore.storage.record_file import Record

IRRELEVANT = -20.0
_LEADERS = 3  # one of this many entries at the top must be relevant in its own right
_BENEFIT_OF_DOUBT = 5.5  # then the others may fall this far short
_LEAST_SHARE = 0.33  # of the best score
_FOREIGN = 0.3  # a store with no Chinese can answer only the part of a Chinese prompt that the glossary translates


class Candidate:
    def __init__(self, entry: Entry, score: float, relevance: float, hit: Hit) -> None:
        self.entry = entry
        self.score = (
            score  # in units of one term that only this entry holds, so that stores can be compared
        )
        self.relevance = relevance  # above 0, more likely relevant than not
        self.hit = hit
        self.verdict = ""

    def as_json(self) -> Record:
        matched: dict[str, str] = {}
        for match, _, held in sorted(self.hit.earned, key=lambda earned: -earned[1]):
            how = "" if held == match.term else f"~{held}" if held else " (neighbour)"
            matched.setdefault(match.word.text, match.word.text + how)
        return {
            "id": self.entry.id,
            "text": self.entry.text,
            "score": round(self.score, 2),
            "relevance": round(self.relevance, 2),
            "matched": list(matched.values()),
            "verdict": self.verdict,
        }


class _Weigher:
    """Weighs hits against the clauses of one prompt."""

    def __init__(self, ranking: Ranking) -> None:
        self.unit = ranking.idf(1)
        # In a large store part of almost any clause is matched by chance, so what is not matched counts for more.
        self.chance = max(1.2, log(ranking.shelf.size / PRIOR + 1))
        self.asked: dict[int, float] = defaultdict(float)
        self.strangers: dict[int, int] = defaultdict(int)  # names that the store has never heard of
        # "Commit this" has one everyday word to go by, which singles out nothing in a large store.
        telling = {match.word for match in ranking.matches if not match.word.generic}
        self.is_terse = len(telling) == 1 and all(
            word.known and word.text.isascii() for word in telling
        )
        is_foreign = all(
            match.term.isascii() or match.term not in ranking.postings for match in ranking.matches
        )
        for match in ranking.matches:
            for clause in match.word.clauses:
                self.asked[clause] += (
                    match.worth
                    / self.unit
                    * (_FOREIGN if is_foreign and not match.term.isascii() else 1)
                )
                self.strangers[clause] += match.word.is_name and not match.awards

    def relevance(self, hit: Hit) -> float:
        """Roughly the log-odds that the entry bears on the prompt."""
        evidence = generic = telling = jargon = 0.0
        answered: dict[int, float] = defaultdict(float)
        for match, points, held in hit.earned:
            points /= self.unit
            evidence += points
            if match.word.generic:
                generic += points
            elif held and match.term[0] != "@":
                telling += points
                jargon += 0 if match.word.known else points
            for clause in match.word.clauses:
                answered[clause] += points
        if telling < 0.1:
            return IRRELEVANT
        # Judged by the one clause that it answers best, so that filler and pasted text around it cost nothing.
        clause = max(
            answered, key=lambda clause: answered[clause] ** 2 / (self.asked[clause] + 0.3)
        )
        unanswered = max(-0.1, 1 - answered[clause] / (self.asked[clause] + 0.1))
        share_of_entry = (sum(bool(held) for _, _, held in hit.earned) + 0.5) / (
            min(hit.length, 90) + 3
        )
        return (
            11.0
            - 3.0 / (evidence + 0.4)
            - 2.55 * unanswered * self.chance
            + 2.2 * log(share_of_entry)
            - 5.7 * generic / (evidence + 0.1)
            - 0.75 * min(2, self.strangers[clause])
            - 6.0 * self.is_terse * max(0, 1.1 - evidence) * max(0, self.chance - 1.5)
            + 2.0 * min(1.0, jargon)
        )


def candidates(shelf: Shelf, words: list[Word], top_k: int) -> list[Candidate]:
    """The best entries of one store. A few more than will be sent, since some may be expired or near copies."""
    ranking = Ranking(shelf, words)
    weigher, ranked = _Weigher(ranking), ranking.hits()
    found: list[Candidate] = []
    live: list[Candidate] = []
    while len(live) < top_k and len(found) < 200 and (hits := list(islice(ranked, top_k + 3))):
        ranking.itemize(hits)
        entries = shelf.entries([hit.position for hit in hits])
        for hit in hits:
            candidate = Candidate(
                entries[hit.position], hit.score / weigher.unit, weigher.relevance(hit), hit
            )
            found.append(candidate)
            if candidate.entry.is_redline:  # it is sent anyway
                found.pop()
            elif candidate.entry.expired:
                candidate.verdict = "expired"
            elif len(live) <= top_k and any(_is_copy(candidate, other) for other in live):
                candidate.verdict = "near copy"
            else:
                live.append(candidate)
    return found


def judge(ranked: list[Candidate], strictness: float) -> None:
    """Give a verdict to each candidate, from whichever store, that must not be sent."""
    live = [candidate for candidate in ranked if not candidate.verdict]
    is_on_topic = any(candidate.relevance >= strictness for candidate in live[:_LEADERS])
    texts = set()
    for candidate in live:
        is_weak = (
            candidate.relevance < strictness - _BENEFIT_OF_DOUBT
            or candidate.score < _LEAST_SHARE * live[0].score
        )
        if is_weak or not is_on_topic:
            candidate.verdict = "weak"
        elif candidate.entry.text in texts:
            candidate.verdict = "near copy"
        texts.add(candidate.entry.text)


def _is_copy(candidate: Candidate, other: Candidate) -> bool:
    # Copies have nearly the same length and score, which is far cheaper to see than their likeness.
    if (
        abs(candidate.hit.length - other.hit.length) > 0.18 * other.hit.length
        or candidate.score < 0.8 * other.score
    ):
        return False
    return likeness.is_near_copy(other.entry.text, candidate.entry.text)


def conflicts(ranked: list[Candidate], top_k: int) -> list[list[Candidate]]:
    """The groups of relevant entries that may contradict each other. In `ranked`, each is put newest first."""
    relevant = [candidate for candidate in ranked if not candidate.verdict]
    groups: list[list[Candidate]] = []
    for rank, candidate in enumerate(relevant):
        group = next((group for group in groups if _may_conflict(group[0], candidate)), None)
        if group:
            group.append(candidate)
        elif rank < top_k:
            groups.append([candidate])
    groups = [group for group in groups if len(group) > 1]
    for group in groups:
        places = [ranked.index(candidate) for candidate in group]
        group.sort(key=lambda candidate: _age(candidate.entry), reverse=True)
        for place, candidate in zip(places, group):
            ranked[place] = candidate
    return groups


def _may_conflict(first: Candidate, second: Candidate) -> bool:
    # One that answers the prompt clearly better differs in what was asked about, and is about something else.
    if (
        second.score < 0.8 * first.score
        or abs(first.hit.length - second.hit.length) > 4 + first.hit.length // 10
    ):
        return False
    return likeness.may_conflict(first.entry.text, second.entry.text)


def _age(entry: Entry) -> tuple[str, int]:
    return entry.created_at, int(entry.id[1:])
