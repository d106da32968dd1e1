"""What the page may ask. Each call is one call of Memory, and the engine holds all the rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from memcore import messages
from memcore.errors import MemcoreError
from memcore.hosts import guard
from memcore.memory import Memory
from memcore.model import blocking, contested, seed
from memcore.model.entry import Entry, Receipt

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.types import JsonObject
    from memcore.recall.types import ReplayJson

_INJECTIONS_SHOWN = 100


def _memories(
    memory: Memory, query: str = "", limit: int = 50, **filters: Any
) -> dict[str, object]:
    if query:
        entries = memory.search(query, limit + 1, **filters)
    else:
        entries = memory.list(limit=limit + 1, newest_first=True, **filters)
    return {"entries": entries[:limit], "more": len(entries) > limit}


def _injections(memory: Memory) -> object:
    return memory.log(_INJECTIONS_SHOWN)


def _preview(memory: Memory, prompt: str) -> ReplayJson:
    return memory.preview(prompt).as_json(explain=True)


def _triggers(memory: Memory, id: str, on: list[str], block: bool) -> Receipt:
    return memory.supersede(id, memory.get(id).text, on=on, block=block)


def _worded(answer: object) -> object:
    """The answer, with the sentence on what each of its redlines blocks under `blocking`."""
    if isinstance(answer, (list, tuple)):
        return [_worded(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    worded = {name: _worded(value) for name, value in answer.items()}
    if isinstance(answer, Receipt):
        worded["blocking"] = blocking.sentence(answer.entry, answer.lifted)
    elif isinstance(answer, Entry):
        worded["text"] = seed.translated(answer.text)
        worded["blocking"] = blocking.sentence(answer)
        worded["elsewhere"] = contested.sentence(answer)
    return worded


_CALLS: dict[str, Callable[..., object]] = {
    "where": Memory.where,
    "show": Memory.show,
    "capture": Memory.capture,
    "supersede": Memory.supersede,
    "triggers": _triggers,
    "restore": Memory.restore,
    "approve": Memory.approve,
    "reject": Memory.reject,
    "feedback": Memory.feedback,
    "stats": Memory.stats,
    "audit": Memory.audit_agenda,
    "decide": Memory.answer_audit,
    "finish": Memory.finish_audit,
    "memories": _memories,
    "injections": _injections,
    "preview": _preview,
}


def words() -> dict[str, messages.Wordings]:
    """All that the page says, in both languages."""
    return (
        messages.messages_of("verdict")
        | messages.messages_of("audit")
        | messages.messages_of("console")
    )


class Api:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.others: dict[str, Memory] = {}  # the projects that the page has been offered

    def call(self, name: str, request: JsonObject) -> object:
        memory = self.others.get(str(request.pop("project", None)), self.memory)
        if name == "projects":
            return self._projects()
        if name not in _CALLS:
            raise MemcoreError("server.no_such_call")
        answer = _CALLS[name](memory, **request)
        if isinstance(answer, Receipt):
            guard.warn_if_missing(memory.caller.home, answer)
        return _worded(answer)

    def _projects(self) -> dict[str, object]:
        if self.memory.actor == "agent":
            return {"agent": True, "projects": []}
        self.others = self.memory.other_projects()
        offered = []
        for project in self.memory.projects():
            if other := self.others.get(project["id"]):
                offered.append({"id": project["id"], "label": project["name"] or other.cwd})
        return {"agent": False, "projects": offered}
