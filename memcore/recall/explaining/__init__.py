"""Says why each entry is, or is not, sent with a prompt. The hook never loads this."""

from __future__ import annotations

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from memcore.recall import gate, index, query, search
from memcore.recall.explaining.sentences import Sentences
from memcore.recall.features import Features
from memcore.recall.pipeline import Pipeline
from memcore.recall.rank import Hit, Ranking
from memcore.storage import settings

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memcore.model.entry import Entry
    from memcore.recall.gate import Candidate
    from memcore.recall.types import Explanation, Verdict, Weighing

_LOOKED_AT = 24  # of each shelf, for entries that are out of force
_MOST_OUT_OF_FORCE = 5
_SENT = ("redline", "preference", "selected", "lead")


class Explainer:
    """For a pipeline that has been run with this prompt and policy."""

    def __init__(self, ran: Pipeline, prompt: str, policy: Mapping[str, object]) -> None:
        self.caller = ran.caller
        self.is_paused = ran.paused
        if ran.paused:  # it weighed nothing, so see what the pause holds back
            host = ran.host
            ran = Pipeline(self.caller, patient=True, even_if_paused=True, check=ran.check)
            ran.host = host
            ran.run(prompt, policy)
        self.replay = ran.result()
        self.policy = settings.policy({**ran.settings, **policy})
        prompt = query.latest_turn(prompt)
        self.words = query.parse(prompt)
        self.is_question = query.is_direct_question(prompt)
        self.sentences = Sentences(self.caller, prompt, self.policy, self.replay.candidates)

    def all(self) -> list[Explanation]:
        """The preferences, the candidates, and then the other matches that are out of force."""
        return self._judged() + [
            self._explained(match.entry, _out_of_force(match.entry), match)
            for match in self._matches_out_of_force()
        ]

    def one(self, entry_id: str) -> Explanation:
        entry = search.entry(self.caller, entry_id)
        for explanation in self._judged():
            if explanation["id"] == entry.id:
                return explanation
        if entry.in_force and entry.is_redline:
            return self._explained(entry, "redline" if entry.id in self.replay.ids else "no room")
        scope, _ = self.caller.locate(entry.id)
        look = partial(self._weigh_one, entry)
        match = index.consult(scope, look, active=entry.status == "active")
        if not entry.in_force:
            return self._explained(entry, _out_of_force(entry), match)
        if not match:
            return self._explained(entry, "unmatched")
        return self._explained(entry, "outranked" if self._is_possible(match) else "weak", match)

    def _judged(self) -> list[Explanation]:
        found = [self._explained(*judged) for judged in self.replay.preference_verdicts()]
        return found + [
            self._explained(one.entry, one.verdict, one) for one in self.replay.candidates
        ]

    def _explained(
        self, entry: Entry, verdict: Verdict, match: Candidate | None = None
    ) -> Explanation:
        weighing = match.as_json() if match else _unweighed(entry, verdict)
        if self.is_paused and verdict in _SENT:
            verdict = "paused"
        weighing["verdict"] = verdict
        return {**weighing, **self.sentences.about(entry, verdict, match)}

    def _is_possible(self, match: Candidate) -> bool:
        return match.probability(self.policy["strictness"]) >= gate.POSSIBLE

    def _matches_out_of_force(self) -> list[Candidate]:
        matches: list[Candidate] = []
        for scope in self.caller.scopes():
            for active in (True, False) if scope.has_store() else ():
                matches += index.consult(scope, self._weigh_best, active=active)
        listed = {candidate.entry.id for candidate in self.replay.candidates}
        found = []
        for match in sorted(matches, key=lambda match: -match.relevance):
            entry = match.entry
            # A proposal to retire an entry only repeats that entry's text.
            is_news = not (entry.in_force or entry.retires or entry.id in listed)
            if is_news and self.caller.sees(entry) and self._is_possible(match):
                found.append(match)
        return found[:_MOST_OUT_OF_FORCE]

    def _weigh_best(self, shelf: index.Shelf) -> list[Candidate]:
        ranking = Ranking(shelf, self.words)
        return self._weigh(ranking, dict(enumerate(islice(ranking.hits(), _LOOKED_AT))))

    def _weigh_one(self, entry: Entry, shelf: index.Shelf) -> Candidate | None:
        ranking = Ranking(shelf, self.words)
        position = shelf.position_of(entry.id)
        for rank, hit in enumerate(ranking.hits()):
            if hit.position == position:
                return self._weigh(ranking, {rank: hit})[0]
        return None

    def _weigh(self, ranking: Ranking, by_rank: dict[int, Hit]) -> list[Candidate]:
        if not by_rank:
            return []
        features = Features(ranking, self.is_question)
        ranking.itemize(list(by_rank.values()))
        positions = [hit.position for hit in by_rank.values()]
        entries, cues = ranking.shelf.entries(positions), ranking.shelf.cues(positions)
        found = []
        for rank, hit in by_rank.items():
            entry = entries[hit.position]
            values = features.of(hit, entry.text, cues.get(hit.position, []), rank)
            found.append(gate.Candidate(entry, hit, hit.score / features.unit, values))
        return found


def _out_of_force(entry: Entry) -> Verdict:
    return "expired" if entry.status == "active" else entry.status


def _unweighed(entry: Entry, verdict: Verdict) -> Weighing:
    """It has no score, and there is no doubt: it goes out whatever the prompt, or not at all."""
    is_standing = entry.in_force and verdict != "unmatched"
    return {
        "id": entry.id,
        "text": entry.text,
        "score": 0,
        "relevance": 0 if is_standing else gate.HOPELESS,
        "probability": int(is_standing),
        "matched": [],
        "verdict": verdict,
        "file": None,
    }
