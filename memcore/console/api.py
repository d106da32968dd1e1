"""What the page may ask. Every call goes through Memory, and the engine holds all the rules."""

from __future__ import annotations

import os
import secrets
import threading
from functools import partial
from typing import TYPE_CHECKING, Any

from memcore import messages
from memcore.console import reading, shown
from memcore.errors import MemcoreError
from memcore.hosts import guard
from memcore.memory import Memory
from memcore.model import blocking
from memcore.model.entry import Receipt

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.types import JsonObject

_UNDOS_KEPT = 100


def _decide_many(memory: Memory, ids: list[str], approve: bool) -> dict[str, object]:
    """A proposal that is refused does not stop the others."""
    receipts, refusals = [], []
    for entry_id in ids:
        try:
            receipt = memory.approve(entry_id) if approve else memory.reject(entry_id)
            receipts.append(guard.warn_if_missing(memory.caller.home, receipt))
        except MemcoreError as error:
            refusals.append({"id": entry_id, "error": str(error)})
    return {"receipts": receipts, "refusals": refusals}


def _purge(memory: Memory, id: str, alone: bool = False) -> object:
    result = memory.purge(id, versions=True, alone=alone)
    return {**result, "blocking": blocking.ended(result.get("lifted"))}


def _resume(memory: Memory, everywhere: bool = False) -> dict[str, object]:
    memory.resume(everywhere=everywhere)
    return {"paused": memory.where()["paused"]}


_READS: dict[str, Callable[..., object]] = {
    "where": reading.situation,
    "show": Memory.show,
    "wordings": Memory.wordings,
    "stats": Memory.stats,
    "audit": reading.audit,
    "memories": reading.memories,
    "injections": reading.injections,
    "preview": reading.preview,
}
_CHANGES: dict[str, Callable[..., Any]] = {
    "capture": Memory.capture,
    "correct": Memory.revise,
    "supersede": Memory.supersede,
    "restore": Memory.restore,
    "approve": Memory.approve,
    "reject": Memory.reject,
    "many": _decide_many,
    "feedback": Memory.feedback,
    "purge": _purge,
    "decide": Memory.answer_audit,
    "finish": Memory.finish_audit,
    "case": Memory.add_case,
    "resume": _resume,
}


def words() -> dict[str, messages.Wordings]:
    """All that the page says, in both languages."""
    return (
        messages.messages_of("verdict")
        | messages.messages_of("audit")
        | messages.messages_of("console")
    )


def _has_changed(memory: Memory, entry_id: str, version: str) -> bool:
    try:
        return shown.version(memory.get(entry_id)) != version
    except MemcoreError as error:
        if error.code != "entry.not_found":
            raise
        return True


def _is_final(name: str, request: JsonObject) -> bool:
    """An answer to another machine's decision is recorded where no undo reaches."""
    section = request.get("section")
    declines_a_change = section == "contested" and request.get("action") == "keep"
    return name == "purge" or section == "disputed" or declines_a_change


class Api:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._others: dict[str, Memory] = {}
        self._undos: dict[str, Callable[[], object]] = {}
        self._changing = threading.Lock()  # of two tabs that saw one version, only one acts

    def call(self, name: str, request: JsonObject) -> object:
        project = request.pop("project", None)
        if name == "projects":
            return self._projects()
        memory = self._memory_of(project)
        if name in _READS:
            return shown.worded(_READS[name](memory, **request))
        with self._changing:
            if name == "undo":
                return self._undo(**request)
            if name in _CHANGES:
                return shown.worded(self._change(memory, name, request))
        raise MemcoreError("server.no_such_call")

    def _memory_of(self, project: object) -> Memory:
        """Never another project than the one that the page names."""
        if not project:
            return self.memory
        if project not in self._others:
            if project == self.memory.where()["id"]:
                return self.memory
            self._others = self.memory.other_projects()
        if project not in self._others:
            raise MemcoreError("console.noSuchProject")
        return self._others[str(project)]

    def _change(self, memory: Memory, name: str, request: JsonObject) -> object:
        """`seen` has the version that the user saw of each entry that the change concerns."""
        seen = request.pop("seen", {})
        if stale := [id for id, version in seen.items() if _has_changed(memory, id, version)]:
            return {"stale": stale}
        try:
            answer, steps = memory.undoable(partial(_CHANGES[name], **request))
        except MemcoreError as error:
            if error.code == "review.end_has_passed":  # its remedies cannot be typed in a picker
                raise MemcoreError("console.endHasPassed") from None
            if error.code != "review.item_changed":
                raise
            return {"stale": request["ids"]}
        if isinstance(answer, Receipt):
            guard.warn_if_missing(memory.caller.home, answer)
        if name == "case":
            answer["token"] = self._offer(partial(memory.remove_case, answer["id"]))
        elif steps and memory.actor == "user" and not _is_final(name, request):
            answer["token"] = self._offer(partial(memory.take_back, steps))
        return answer

    def _offer(self, undo: Callable[[], object]) -> str:
        token = secrets.token_hex(8)
        self._undos[token] = undo
        if len(self._undos) > _UNDOS_KEPT:
            del self._undos[next(iter(self._undos))]
        return token

    def _undo(self, token: str) -> dict[str, object]:
        if token not in self._undos:
            raise MemcoreError("console.nothingToUndo")
        self._undos[token]()
        del self._undos[token]
        return {}

    def _projects(self) -> dict[str, object]:
        """The project that the console was started in comes first, and has no id here."""
        here = self.memory.where()
        offered: list[JsonObject] = [{"id": "", "label": here["project"], "folder": here["folder"]}]
        if self.memory.actor == "agent":
            return {"projects": offered}
        self._others = self.memory.other_projects()
        for project in self.memory.projects():
            if other := self._others.get(project["id"]):
                folder = other.cwd or next(reversed(project["folders"]), "")
                label = project["name"] or os.path.basename(folder) or folder
                gone = project["gone"]
                offered.append(
                    {"id": project["id"], "label": label, "folder": folder, "gone": gone}
                )
        return {"projects": offered}
