"""What the page may ask. Each call is one call of the engine, which holds all the rules."""

from __future__ import annotations

import os
from itertools import islice
from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.memory import Memory
from memcore.projects.identity import resolve
from memcore.review import audit, project_list, stats
from memcore.storage import injection_log

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record


def _memories(memory: Memory, query: str = "", limit: int = 50, **filters: Any) -> Record:
    found = (
        memory.search(query, limit + 1, **filters)
        if query
        else memory.list(limit=limit + 1, newest_first=True, **filters)
    )
    return {"entries": found[:limit], "more": len(found) > limit}


def _audit(memory: Memory) -> Record:
    report = audit.report(memory.caller)
    return {"items": audit.items(report), "audited_at": report["audited_at"]}


def _injections(memory: Memory) -> list[Record]:
    runs = islice(injection_log.runs_of(memory.caller.home, memory.caller.project().marks), 100)
    return [run | {"recalled": injection_log.recalled(run)} for run in runs]


_CALLS: dict[str, Callable[..., object]] = {
    **{
        name: getattr(Memory, name)
        for name in (
            "where",
            "show",
            "capture",
            "supersede",
            "restore",
            "approve",
            "reject",
            "feedback",
        )
    },
    "memories": _memories,
    "stats": lambda memory: stats.gather(memory.caller),
    "audit": _audit,
    "decide": lambda memory, **answer: audit.decide(memory.caller, **answer),
    "finish": lambda memory: audit.finish(memory.caller),
    "injections": _injections,
    "preview": lambda memory, prompt: memory.preview(prompt).as_json(explain=True),
}


class Api:
    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.others: dict[
            str, Record
        ] = {}  # how to open each project that the page has been offered

    def call(self, name: str, request: Record) -> object:
        if name == "projects":
            return {
                "agent": self.caller.agent,
                "projects": [] if self.caller.agent else self._projects(),
            }
        if name not in _CALLS:
            raise MemcoreError("there is no such call")
        where = self.others.get(str(request.pop("project", None)), {"cwd": self.caller.cwd})
        actor = "agent" if self.caller.agent else "user"
        memory = Memory(**where, home=self.caller.home.path, actor=actor, on_warning=len)
        memory.caller.tenant = (
            False  # whoever runs the console owns the home, even where a project has only a name
        )
        return _CALLS[name](memory, **request)

    def _projects(self) -> list[Record]:
        own = self.caller.project().id
        registry, offered = self.caller.registry(), []
        for project in project_list.projects(self.caller.home):
            folder = next(filter(os.path.isdir, reversed(project["folders"])), None)
            if folder and resolve(registry, folder).id != project["id"]:
                folder = None
            if project["id"] != own and (folder or project["name"]):
                self.others[project["id"]] = (
                    {"cwd": folder} if folder else {"project": project["name"]}
                )
                offered.append({"id": project["id"], "label": project["name"] or folder})
        return offered
