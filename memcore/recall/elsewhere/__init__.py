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
    from collections.abc import Collection

    from memcore.recall.gate import Candidate
    from memcore.recall.query import Word
    from memcore.storage.home import Home

# A project's clarity is the log-odds of its best entry, and these points:
_FOR_THE_WHOLE_PROMPT = 6.0  # that entry holds all of the prompt's own words
_FOR_ITS_NAME = 6.0  # the prompt has the project's name
_FOR_A_SEARCH = 3.0  # someone is looking for it, so a wrong offer is less of a nuisance
_LEAST_ASKED = 2.5  # words, since one word is in many projects
_LEAST_CLARITY = 0.9
_MORE_WITH_PROJECTS = 0.5  # times their logarithm: the best of many is often good by chance
_AS_CLEAR = 2.5  # Within this, the project with the newer entry wins: it may be a correction.
_CONSULTED = 3  # projects
_BROUGHT = 4  # entries


class _Match:
    """How one project fits a prompt."""

    def __init__(self, home: Home, project_id: str, prompt: str, words: list[Word]) -> None:
        self.project_id = project_id
        self._words = words
        scope = home.project(project_id)
        is_question = query.is_direct_question(prompt)
        look = partial(gate.candidates, words=words, is_question=is_question, top_k=1)
        candidates: list[Candidate] = []
        self.is_open = False
        with suppress(MemcoreError):  # that project's trouble is not this conversation's
            self.is_open = scope.has_store() and not settings.read(scope).get("paused")
            candidates = index.consult(scope, look, hurried=True) if self.is_open else []
        candidates.sort(key=lambda candidate: -candidate.relevance)
        self.candidates = [candidate for candidate in candidates if not candidate.verdict]

    def clarity(self) -> float:
        if not self.candidates or self.candidates[0].relevance == gate.HOPELESS:
            return gate.HOPELESS
        best = self.candidates[0]
        held = {match.word for match, _, term in best.hit.earned if term == match.term}
        telling = (word for word in self._words if not word.generic)
        worth = {word: word.weight * max(word.terms.values()) for word in telling}
        asked = max(_LEAST_ASKED, sum(worth.values()))
        share = sum(worth[word] for word in worth if word in held) / asked
        return best.relevance + _FOR_THE_WHOLE_PROMPT * share

    @property
    def date(self) -> str:
        return self.candidates[0].entry.created_at if self.candidates else ""

    @property
    def entry_ids(self) -> list[str]:
        """The user will have asked for this memory, so what is only possible comes whole too."""
        possible = [one for one in self.candidates if one.probability() >= gate.POSSIBLE]
        return [candidate.entry.id for candidate in possible[:_BROUGHT]]


def best_project(
    home: Home,
    project_ids: list[str],
    prompt: str,
    named: Collection[str] = (),
    is_search: bool = False,
) -> tuple[str, list[str]] | None:
    """The id of one of these projects, with the ids of its entries that bear on the prompt.

    `named` are those whose names the prompt has.
    """
    words = query.parse(prompt)
    if all(word.generic for word in words):
        return None
    likely = TermFile(home, project_ids).likeliest(words)
    consulted = list(dict.fromkeys([*named, *likely]))[:_CONSULTED]
    least = _LEAST_CLARITY + _MORE_WITH_PROJECTS * log(len(project_ids))
    least -= _FOR_A_SEARCH * is_search
    clear = {}
    for project_id in consulted:
        match = _Match(home, project_id, prompt, words)
        if project_id in named and match.is_open:
            clear[match] = max(least, match.clarity() + _FOR_ITS_NAME)
        elif match.clarity() >= least:
            clear[match] = match.clarity()
    if not clear:
        return None
    rivals = [match for match in clear if clear[match] >= max(clear.values()) - _AS_CLEAR]
    best = max(rivals, key=lambda match: (match.date, clear[match]))
    return best.project_id, best.entry_ids


def bearing_on(home: Home, project_id: str, prompt: str) -> list[str]:
    """The ids of that project's entries for a prompt."""
    return _Match(home, project_id, prompt, query.parse(prompt)).entry_ids
