"""Says of each of the best-ranked entries how likely it is to bear on the prompt.

It is a logistic regression: the log-odds are a base, plus each feature times its weight. Each entry
is judged alone, so a good one brings no weak ones along.
"""

from __future__ import annotations

from itertools import islice
from math import exp

from memcore.recall.features import Features
from memcore.recall.rank import Ranking
from memcore.recall.text.terms import DATE
from memcore.recall.weights import BASE, WEIGHTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container

    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf
    from memcore.recall.models.meaning import Meaning
    from memcore.recall.query import Word
    from memcore.recall.rank import Hit
    from memcore.recall.types import Verdict, Weighing

PROBABLE = 0.39  # An entry at least this likely is sent whole,
POSSIBLE = 0.03  # and one at least this likely is sent as a lead.
HOPELESS = -20.0  # the log-odds of an entry that shares no telling word with the prompt
_SPARE_CANDIDATES = 7  # for leads, and because the likeliest are not always the best ranked
_SPARE_PLACES = 4  # of those, the ones that no lead needs
_SPARE_BY_MEANING = 8  # With vectors, the gate is further from the ranking.
_MOST_LOOKED_AT = 200


class Candidate:
    closeness: float | None = None  # in meaning, if an embedder has measured it
    is_chosen = False  # by a judge

    def __init__(self, entry: Entry, hit: Hit, score: float, features: dict[str, float]) -> None:
        self.entry = entry
        self.hit = hit
        self.score = score  # in units of one term that only this entry holds
        self.text_score = sum(points for match, points, _ in hit.earned if not match.in_cues)
        self.features = features
        self.relevance = log_odds(features) if _is_telling(hit) else HOPELESS
        self.verdict: Verdict = "expired" if entry.expired else ""
        self.file: str | None = None  # in which the host has its text

    def probability(self, strictness: float = 0) -> float:
        if self.is_chosen:
            return 1
        return 1 / (1 + exp(min(50, strictness - self.relevance)))

    def as_json(self) -> Weighing:
        weighing: Weighing = {
            "id": self.entry.id,
            "text": self.entry.text,
            "score": round(self.score, 2),
            "relevance": round(self.relevance, 2),
            "probability": round(self.probability(), 3),
            "matched": self._matched_words(),
            "verdict": self.verdict,
            "file": self.file,
        }
        if self.closeness is not None:
            weighing["closeness"] = round(self.closeness, 2)
        return weighing

    def _matched_words(self) -> list[str]:
        """The prompt's words that it earned points for, the most first, and how each matched."""
        matched: dict[str, str] = {}
        for match, _, held in sorted(self.hit.earned, key=lambda earned: -earned[1]):
            how = match.word.text
            if not held:
                how += " (neighbour)"
            elif held != match.term:
                how += f"~{held}"
            if match.in_cues:
                how += " (cue)"
            matched.setdefault(match.word.text, how)
        return list(matched.values())


def log_odds(features: dict[str, float]) -> float:
    """A feature that has no weight yet counts for nothing."""
    return BASE + sum(weight * features[name] for name, weight in WEIGHTS.items())


def _is_telling(hit: Hit) -> bool:
    """Whether the entry itself holds something other than a date or a word of small talk."""
    for match, _, held in hit.earned:
        if held and not match.word.generic and match.term[0] != DATE:
            return True
    return False


def candidates(
    shelf: Shelf,
    words: list[Word],
    is_question: bool,
    top_k: int,
    standing: Container[str] = (),
    sift: Callable[[Candidate], bool] | None = None,
    meaning: Meaning | None = None,
) -> list[Candidate]:
    """The best-ranked entries of one store, less the redlines and the ids that are sent anyway.

    `sift` sees each candidate. One that it turns down takes no rank and no place from the others.
    """
    ranking = Ranking(shelf, words)
    features = Features(ranking, is_question)
    ranked = meaning.hits(ranking) if meaning else ranking.hits()
    wanted = top_k + _SPARE_CANDIDATES + (_SPARE_BY_MEANING if meaning else 0)
    found: list[Candidate] = []
    passed_over: list[Candidate] = []
    for _ in range(0, _MOST_LOOKED_AT, wanted):
        hits = list(islice(ranked, wanted))
        if not hits:
            break
        ranking.itemize(hits)
        positions = [hit.position for hit in hits]
        entries = shelf.entries(positions)
        cues = shelf.cues(positions) if ranking.has_cues else {}
        were_passed_over = len(passed_over)
        for hit in hits:
            entry = entries[hit.position]
            if not (entry.is_redline or entry.id in standing):
                values = features.of(hit, entry.text, cues.get(hit.position, []), len(found))
                candidate = Candidate(entry, hit, hit.score / features.unit, values)
                if meaning:
                    meaning.weigh(candidate)
                (passed_over if sift and not sift(candidate) else found).append(candidate)
        is_short = len(found) < wanted and len(passed_over) - were_passed_over > _SPARE_PLACES
        if sum(not candidate.verdict for candidate in found) >= top_k and not is_short:
            break
    return found + passed_over
