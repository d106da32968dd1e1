"""How close in meaning a prompt is to the entries of one store: a signal for ranker and gate.

Models differ in the range of their cosines, and all the entries of a project have much in common.
So angles are measured from the centre of other texts: the store's entries, and fixed notes that
steady the figures in a small store. An entry's **closeness** is the number of standard deviations
by which its cosine with the prompt exceeds theirs. To add a signal, give it a name in `weigh`, and
run scripts/fit_gate.py with `--embedder`.
"""

from __future__ import annotations

from itertools import islice
from math import log, sqrt
from operator import sub

from memcore.recall import gate
from memcore.recall.index import bitmaps
from memcore.recall.models import vectors, weights
from memcore.recall.models.vector_file import digest_of
from memcore.recall.rank import FIRST_BATCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf
    from memcore.recall.models.vector_file import Rows, VectorFile
    from memcore.recall.models.vectors import Point
    from memcore.recall.rank import Hit, Ranking

CLOSE = 1.0  # From here on, an entry need not share a word with the prompt.
CLEARLY_CLOSE = 2.0  # A search has no gate to drop the entries that are close by chance.
_SAMPLED = 160  # A store with more vectors is searched through its sketch,
_SHORTLISTED = 160  # and this many of those that it finds get an exact cosine.
_NEAREST = 24
_LEADERS = 3  # the best entries by words, with which the others are compared
_SHARE_OF_THE_BEST = 0.2  # what one step of closeness adds to a score, of the best score by words
_LEAST_SPREAD = 0.01
_MOST_CLOSENESS = 8.0
_PADDING = 0.1


class Meaning:
    def __init__(self, file: VectorFile, prefix: str, asked: list[bytes]) -> None:
        """`prefix` is that of the store's ids. The prompt is the mean of the `asked` vectors."""
        self._file = file
        self._prefix = prefix
        self._rows: Rows = file.sample(_SAMPLED)
        others = [vector for _, vector in self._rows.values()] + file.references
        self._centre = vectors.mean(others)
        self._asked = vectors.mean(asked)
        cosines = self._cosines_with(self._asked, others)
        self._mean = sum(cosines) / len(cosines)
        variance = sum((cosine - self._mean) ** 2 for cosine in cosines) / len(cosines)
        self._spread = max(_LEAST_SPREAD, sqrt(variance))
        self._cosines = dict(zip(self._rows, cosines))  # by number
        if len(self._rows) == _SAMPLED:
            direction = list(map(sub, self._asked, self._centre))
            self._fetch(set(file.probably_nearest(direction, _SHORTLISTED)))
        # These are by position, and only for entries that have a vector of their present text.
        self._closeness: dict[int, float] = {}
        self._vectors: dict[int, bytes] = {}
        self._leaders: list[Hit] = []
        self._best_score = 0.0
        self._unit = 1.0
        self._store_size = 0.0

    def _cosines_with(self, point: Point, others: list[bytes]) -> list[float]:
        return vectors.cosines(point, others, self._centre)

    def _fetch(self, numbers: set[int]) -> None:
        rows = self._file.rows(numbers - self._rows.keys())
        self._rows |= rows
        cosines = self._cosines_with(self._asked, [vector for _, vector in rows.values()])
        self._cosines.update(zip(rows, cosines))

    def _measure(self, entries: dict[int, Entry]) -> None:
        self._fetch({entry.number for entry in entries.values()})
        for position, entry in entries.items():
            digest, vector = self._rows.get(entry.number, (b"", b""))
            if digest == digest_of(entry.text):
                closeness = (self._cosines[entry.number] - self._mean) / self._spread
                self._closeness[position] = min(_MOST_CLOSENESS, closeness)
                self._vectors[position] = vector

    def _nearest(self, shelf: Shelf) -> set[int]:
        numbers = sorted(self._cosines, key=lambda number: -self._cosines[number])
        positions = (shelf.position_of(f"{self._prefix}{number}") for number in numbers)
        return set(islice((one for one in positions if one is not None), _NEAREST))

    # For the ranker

    def hits(self, ranking: Ranking, least: float = CLOSE) -> Iterator[Hit]:
        """The best by words together with the closest, by `score`. The other matches follow."""
        shelf = ranking.shelf
        by_words = ranking.hits()
        best = list(islice(by_words, FIRST_BATCH))
        taken = {hit.position for hit in best}
        nearest = self._nearest(shelf)
        self._measure(shelf.entries(taken | nearest))
        self._leaders = [hit for hit in best[:_LEADERS] if hit.position in self._vectors]
        self._best_score = best[0].score if best else 0.0
        self._unit = ranking.idf(1)
        self._store_size = log(shelf.size + len(self._file.references))
        close = {one for one in nearest - taken if self._closeness.get(one, 0) >= least}
        best += ranking.hits(among=bitmaps.of(close))
        yield from sorted(best, key=self.score, reverse=True)
        yield from (hit for hit in by_words if hit.position not in close)

    def found_by_search(self, ranking: Ranking) -> Iterator[Hit]:
        return self.hits(ranking, CLEARLY_CLOSE)

    def score(self, hit: Hit) -> float:
        """An entry without a vector counts as an average one."""
        step = _SHARE_OF_THE_BEST * max(self._unit, self._best_score)
        return hit.score + step * max(0.0, self._closeness.get(hit.position, 0))

    # For the gate

    def weigh(self, candidate: gate.Candidate) -> None:
        """One that has no vector keeps the odds that its words gave it."""
        closeness = candidate.closeness = self._closeness.get(candidate.hit.position)
        shares_no_word = candidate.relevance == gate.HOPELESS
        if closeness is None or (shares_no_word and closeness < CLOSE):
            return
        features = candidate.features
        features |= {
            "closeness": closeness,
            "like_the_leaders": self._likeness_to_leaders(candidate.hit),
            "share_of_the_best_score": self._share(candidate.hit.score, self._best_score),
            "shares_no_word": float(shares_no_word),
            "store_size": self._store_size,  # among more entries, one is close by chance
        }
        weighed = (weight * features[name] for name, weight in weights.WEIGHTS.items())
        candidate.relevance = weights.BASE + sum(weighed)

    def _likeness_to_leaders(self, hit: Hit) -> float:
        """A prompt that needs one entry often needs others on its subject."""
        others = [leader for leader in self._leaders if leader is not hit]
        own = vectors.components(self._vectors[hit.position])
        cosines = self._cosines_with(own, [self._vectors[other.position] for other in others])
        likeness = sum(cosine * other.score for cosine, other in zip(cosines, others))
        return self._share(likeness, sum(leader.score for leader in self._leaders))

    def _share(self, score: float, whole: float) -> float:
        return score / (whole + _PADDING * self._unit)
