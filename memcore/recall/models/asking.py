"""Asks the models, within one time budget, and keeps count of what they did."""

from __future__ import annotations

import time
from collections.abc import Iterable
from copy import deepcopy
from functools import partial

from memcore.errors import MemcoreError, describe
from memcore.messages import say
from memcore.model.entry import Entry
from memcore.recall import gate
from memcore.recall.groundwork import is_disabled
from memcore.recall.models import failures, texts, vector_file, vectors
from memcore.recall.models.meaning import Meaning
from memcore.storage import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from memcore.projects.caller import Caller
    from memcore.recall.query import Word
    from memcore.storage.home import Scope
    from memcore.storage.types import Endpoint, Failure, Role

    T = TypeVar("T")

BUDGET = 1.2  # seconds for all the requests of one prompt, of the 1.8 that the hook has
_LEAST_TIME = 0.1  # With less left, a late answer would be no fault of the endpoint's.
_MOST_OFFERED = 12


class _OtherModelError(MemcoreError):
    """The embedder's vectors fit none of those that the project has."""


def endpoint_of(caller: Caller, role: Role) -> Endpoint | None:
    """Only the home's settings can name one."""
    return settings.read(caller.home.redlines).get(role)


class Models:
    """For one prompt, search or write. `report` hears of each failure."""

    def __init__(
        self, caller: Caller, report: Callable[[str], object], seconds: float | None = None
    ) -> None:
        self.caller = caller
        self.report = report
        self.notes: list[str] = []  # what the models did, for an explanation
        self.quotes_server = False  # Its complaint can quote a prompt, which no log may hold.
        # A hook has one budget, however often it writes and recalls.
        if caller.hurried:
            self.deadline = caller.started + BUDGET
        else:
            self.deadline = time.perf_counter() + (seconds or BUDGET)
        self._asked: list[bytes] = []  # the vectors of the probe and of the prompt

    def seconds_left(self) -> float:
        return self.deadline - time.perf_counter()

    def attempt(self, role: Role, question: Callable[[], T]) -> T | None:
        """The answer, or None. An endpoint that fails is skipped for a while."""
        home, is_remote = self.caller.home, role not in self.caller.models
        name = say(f"models.{role}")
        if is_remote and (is_disabled() or self.caller.settings().get("paused")):
            self.notes.append(say("models.paused", name=name))
            return None
        last = self._last_failure(role) if is_remote else None
        if last and failures.is_recent(last):
            self.notes.append(say("models.skipped", name=name, error=last["error"]))
            return None
        if is_remote and self.seconds_left() < _LEAST_TIME:
            self.notes.append(say("models.no_time", name=name))
            return None
        try:
            answer = question()
        except Exception as error:
            self._fail(name, error)
            if is_remote:
                # After a change of model, other projects may have their new vectors already.
                only_for = self.caller.project().tag if isinstance(error, _OtherModelError) else ""
                failures.record(home, role, describe(error), only_for)
            return None
        if last:
            failures.forget(home, role)
        return answer

    def _last_failure(self, role: Role) -> Failure | None:
        last = failures.last(self.caller.home, role)
        if last and last["only_for"] and last["only_for"] != self.caller.project().tag:
            return None
        return last

    def _fail(self, name: str, error: Exception) -> None:
        self.notes.append(say("models.failed", name=name, error=describe(error)))
        self.report(self.notes[-1])

    # The embedder

    def embed(self, some: list[str]) -> list[bytes]:
        """The vector of the probe, and then those of the texts. A failure raises."""
        some = [texts.PROBE, *some]
        embedder = self.caller.models.get("embedder") or self._remote("embedder")
        return vectors.checked(embedder(list(some)), len(some))

    def _remote(self, role: Role) -> Callable[..., object]:
        from memcore.client import optional

        endpoint = endpoint_of(self.caller, role)
        if not endpoint:
            raise MemcoreError("models.no_embedder", command=self.caller.home.command(role))
        ask = optional.embed if role == "embedder" else optional.judge
        return partial(ask, endpoint, self.seconds_left(), self.quotes_server)

    def read(self, prompt: str, words: list[Word], scopes: list[Scope]) -> None:
        """Have the prompt embedded, if it has a topic and there is something to compare it with."""
        if not self.caller.has_model("embedder"):
            return
        scopes = [scope for scope in scopes if vector_file.paths_of(scope)]
        if not scopes:
            self.notes.append(say("models.no_vectors", command=self.caller.home.command("embed")))
        elif all(word.generic for word in words) or not (some := texts.to_embed_for(prompt)):
            self.notes.append(say("models.no_topic"))
        else:
            self._asked = self.attempt("embedder", partial(self._read, some, scopes)) or []
            if self._asked:
                self.notes.append(say("models.compared"))

    def _read(self, some: list[str], scopes: list[Scope]) -> list[bytes]:
        asked = self.embed(some)
        for scope in scopes:
            with vector_file.opened(scope, asked[0]) as file:
                if file:
                    return asked
        command = self.caller.home.command("embed", "--global")
        raise _OtherModelError("models.other_model", command=command)

    def consult(self, scope: Scope, action: Callable[[Meaning | None], T]) -> T:
        """Run `action` with the prompt's closeness to a store's entries, or else without it."""
        if self._asked:
            probe, *asked = self._asked
            try:
                with vector_file.opened(scope, probe) as file:
                    if file:
                        return action(Meaning(file, scope.prefix, asked))
            except vector_file.DAMAGE as error:
                self._fail(say("models.embedder"), error)
        return action(None)

    # The judge

    def judge(self, prompt: str, candidates: list[gate.Candidate]) -> list[gate.Candidate]:
        """Returns those that it chooses. They go whole, and no other candidate goes at all."""
        if not self.caller.has_model("judge"):
            return []
        undecided = [one for one in candidates if not one.verdict and one.relevance > gate.HOPELESS]
        offered = sorted(undecided, key=lambda one: -one.relevance)[:_MOST_OFFERED]
        if not offered:
            self.notes.append(say("models.nothing_to_judge"))
            return []
        entries = [candidate.entry for candidate in offered]
        chosen = self.attempt("judge", partial(self.choice, prompt, entries))
        if chosen is None:
            return []
        for candidate in undecided:
            candidate.is_chosen = candidate.entry.id in chosen
            if not candidate.is_chosen:
                candidate.verdict = "declined" if candidate in offered else "outranked"
        self.notes.append(say("models.judged", count=len(chosen), offered=len(offered)))
        return [candidate for candidate in offered if candidate.is_chosen]

    def choice(self, prompt: str, entries: list[Entry]) -> set[str]:
        """The ids of the entries that the judge chooses. A failure raises."""
        shown = [Entry(deepcopy(dict(entry)), text=texts.of_entry(entry.text)) for entry in entries]
        prompt = texts.of_prompt(prompt)
        named = _ids_in((self.caller.models.get("judge") or self._remote("judge"))(prompt, shown))
        chosen = named & {entry.id for entry in entries}
        if named and not chosen:
            raise MemcoreError("models.bad_choice")
        return chosen


def _ids_in(answer: object) -> set[str]:
    if isinstance(answer, str):
        return {answer}
    ids = list(answer) if isinstance(answer, Iterable) else [None]
    if not all(isinstance(one, str) for one in ids):
        raise MemcoreError("models.bad_choice")
    return set(map(str, ids))
