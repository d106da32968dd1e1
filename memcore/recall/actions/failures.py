"""The entries that match the error of a command that has failed."""

from __future__ import annotations

from memcore.recall import gate, query
from memcore.recall.actions.output import error_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.recall.index.reader import Shelf

_LEAST_PROBABILITY = 0.5
_MOST_WEIGHED = 2


def matching(shelf: Shelf, output: str, strictness: float) -> Iterator[tuple[Entry, float]]:
    words = query.parse("\n".join(error_lines(output)))
    for candidate in gate.candidates(shelf, words, False, _MOST_WEIGHED):
        probability = candidate.probability(strictness)
        if probability >= _LEAST_PROBABILITY and not candidate.verdict:
            yield candidate.entry, probability
