"""One run of learning: what goes to which model, the user's consent, and the reading."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

from memcore.client import host as hosts
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.recall.groundwork import is_disabled
from memcore.storage import conversations
from memcore.storage.home import adapter_names
from memcore.transfer.learning import conversation, cursors
from memcore.transfer.learning.cues import Uncued
from memcore.transfer.sources import extractor, reading
from memcore.transfer.sources.proposing import Proposer

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.client import Model
    from memcore.projects.caller import Caller
    from memcore.storage.conversations import Pointer
    from memcore.transfer.sources.reading import Material
    from memcore.transfer.types import Learned, Progress, Sending

AUTOMATIC_REQUESTS = 4  # in one run, not counting second tries


class Learning:
    def __init__(
        self, caller: Caller, host: str | None, progress: Progress, is_automatic: bool = False
    ) -> None:
        caller.require_user("learn")
        caller.require_owner()  # it spends the owner's login
        self.caller = caller
        self.progress = progress
        self.is_automatic = is_automatic
        self.chosen = _named(host) if host else extractor.chosen_model(caller.home, progress)
        self.result: Learned = {
            "plan": [],
            "sent": False,
            "proposals": [],
            "cued": [],
            "skipped": [],
            "warnings": {},
            "errors": [],
        }

    def run(
        self,
        cues: bool = False,
        dry_run: bool = False,
        confirm: Callable[[list[Sending]], bool] | None = None,
        again: bool = False,
    ) -> Learned:
        self._require_not_paused()
        # One lock for the home, since a project gets its id only with its first proposal.
        with nullcontext() if dry_run else reading.alone(self.caller.home.join("learning")):
            work = self._assigned(self._uncued() if cues else self._conversations(again))
            self.result["plan"] = _plan(work)
            if work and not dry_run and (not confirm or confirm(self.result["plan"])):
                self.result["sent"] = True
                self._read(work)
        return self.result

    def _require_not_paused(self) -> None:
        if is_disabled() or self.caller.settings().get("paused"):
            raise MemcoreError("learn.paused")

    def _pointers(self) -> list[Pointer]:
        """The last to begin first."""
        known = adapter_names()
        pointers = conversations.of(self.caller.home, self.caller.project().marks)
        return [pointer for pointer in pointers if pointer.host in known]

    def _conversations(self, again: bool) -> Iterator[tuple[str | None, Material]]:
        """Each with its host. The oldest comes first, so that proposals are in the order said."""
        result = self.result
        proposer = Proposer(self.caller, result["proposals"], result["skipped"], result["warnings"])
        pointers = self._pointers()[::-1]
        offsets = dict(zip(pointers, cursors.of(self.caller.home, pointers)))
        by_transcript: dict[str, list[Pointer]] = {}
        for pointer in pointers:
            by_transcript.setdefault(pointer.transcript, []).append(pointer)
        for stretches in by_transcript.values():
            starts = [0 if again else offsets[pointer] for pointer in stretches]
            if passages := conversation.unread(stretches, starts):
                yield stretches[0].host, conversation.Conversation(proposer, stretches, passages)

    def _uncued(self) -> Iterator[tuple[str | None, Material]]:
        last_host = next((pointer.host for pointer in self._pointers()), None)
        for scope in self.caller.recall_scopes(self.caller.project()):
            material = Uncued(self.caller, scope, self.result)
            if material.requests:
                yield last_host, material

    def _assigned(
        self, materials: Iterator[tuple[str | None, Material]]
    ) -> list[tuple[Model, Material]]:
        models: dict[str | None, Model | None] = {}
        work = []
        for host, material in materials:
            if host not in models:
                models[host] = self._model_for(host)
            if model := models[host]:
                work.append((model, material))
        return work

    def _model_for(self, host: str | None) -> Model | None:
        if model := self.chosen or (hosts.named(host) if host else None):
            return model
        if self.is_automatic:  # nobody is there to agree to another vendor
            self.result["errors"].append(say("learn.no_program", host=host))
            return None
        if model := hosts.any_installed():
            return model
        raise MemcoreError("learn.no_model")

    def _read(self, work: list[tuple[Model, Material]]) -> None:
        """A model that fails is asked no more, and does not hold up the others."""
        readers = {
            model.title: reading.Reader(model, self.result["skipped"], self.progress)
            for model, _ in work
        }
        allowed = AUTOMATIC_REQUESTS
        for model, material in work:
            if model.title not in readers:
                continue
            self._require_not_paused()
            if self.is_automatic:
                del material.requests[allowed:]
            try:
                readers[model.title].read(material)
                allowed -= len(material.requests)
            except MemcoreError as error:
                del readers[model.title]
                self.result["errors"].append(say("learn.failed", model=model.title, cause=error))


def _named(host: str) -> Model:
    if model := hosts.named(host):
        return model
    raise MemcoreError("learn.no_program", host=host)


def _plan(work: list[tuple[Model, Material]]) -> list[Sending]:
    plan: dict[str, Sending] = {}
    for model, material in work:
        empty: Sending = {"to": model.title, "what": [], "bytes": 0, "requests": 0}
        sending = plan.setdefault(model.title, empty)
        sending["what"].append(material.where)
        sending["bytes"] += sum(map(reading.size_of, material.requests))
        sending["requests"] += len(material.requests)
    return list(plan.values())
