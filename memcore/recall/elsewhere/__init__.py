"""Tells which other project a prompt clearly bears on, so that the user can be offered it.

Nothing of that project's text goes anywhere until the user accepts.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from math import log

from memcore.errors import MemcoreError
from memcore.recall import gate, index, query
from memcore.recall.elsewhere.term_file import TermFile
from memcore.storage import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.gate import Candidate
    from memcore.recall.query import Word
    from memcore.storage.home import Home

# An entry's clarity is its log-odds, and these points for holding all of the prompt's own words.
_FOR_THE_WHOLE_PROMPT = 6.0
_LEAST_ASKED = 2.5  # words, since one word is in many projects
_LEAST_CLARITY = 0.9
_MORE_WITH_PROJECTS = 0.5  # times their logarithm: the best of many is often good by chance
_CONSULTED = 3  # projects
_BROUGHT = 5  # entries


def best_project(home: Home, project_ids: list[str], prompt: str) -> tuple[str, list[str]] | None:
    """The id of one of these projects, with the ids of its entries that bear on the prompt."""
    prompt = query.latest_turn(prompt)
    words = query.parse(prompt)
    if all(word.generic for word in words):
        return None
    likely = TermFile(home, project_ids).likeliest(words)[:_CONSULTED]
    is_question = query.is_direct_question(prompt)
    found = {one: _bearing(home, one, words, is_question) for one in likely}
    least = _LEAST_CLARITY + _MORE_WITH_PROJECTS * log(len(project_ids))
    clear = [one for one in likely if found[one] and _clarity(found[one][0], words) >= least]
    best = max(clear, key=lambda one: found[one][0].relevance, default=None)
    if not best:
        return None
    return best, [candidate.entry.id for candidate in found[best]]


def bearing_on(home: Home, project_id: str, prompt: str) -> list[str]:
    """The ids of the entries that a prompt would get in that project."""
    found = _bearing(home, project_id, query.parse(prompt), query.is_direct_question(prompt))
    return [candidate.entry.id for candidate in found]


def _clarity(candidate: Candidate, words: list[Word]) -> float:
    held = {match.word for match, _, term in candidate.hit.earned if term == match.term}
    worth = {word: word.weight * max(word.terms.values()) for word in words if not word.generic}
    asked = max(_LEAST_ASKED, sum(worth.values()))
    share = sum(worth[word] for word in worth if word in held) / asked
    return candidate.relevance + _FOR_THE_WHOLE_PROMPT * share


def _bearing(home: Home, project_id: str, words: list[Word], is_question: bool) -> list[Candidate]:
    """The probable entries, the likeliest first."""
    scope = home.project(project_id)
    look = partial(gate.candidates, words=words, is_question=is_question, top_k=1)
    candidates: list[Candidate] = []
    with suppress(MemcoreError):  # that project's trouble is not this conversation's
        if scope.has_store() and not settings.read(scope).get("paused"):
            candidates = index.consult(scope, look, hurried=True)
    probable = [one for one in candidates if not one.verdict and one.probability() >= gate.PROBABLE]
    return sorted(probable, key=lambda candidate: -candidate.relevance)[:_BROUGHT]
