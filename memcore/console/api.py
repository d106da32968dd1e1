"""What the page may ask. Each call is one call of the engine, which holds all the rules."""

from __future__ import annotations

import os
from itertools import islice
from typing import TYPE_CHECKING, Any

from memcore import audit, catalog, log, stats
from memcore.errors import MemcoreError
from memcore.ledger import Ledger
from memcore.memory import Memory
from memcore.project import resolve

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.context import Context
    from memcore.ledger import Record


def _memories(memory: Memory, query: str = "", limit: int = 50, **filters: Any) -> Record:
    found = (
        memory.search(query, limit + 1, **filters)
        if query
        else memory.list(limit=limit + 1, newest_first=True, **filters)
    )
    return {"entries": found[:limit], "more": len(found) > limit}


def _audit(memory: Memory) -> Record:
    report = audit.report(memory.context)
    return {"items": audit.items(report), "audited_at": report["audited_at"]}


def _injections(memory: Memory) -> list[Record]:
    runs = islice(log.of_project(memory.context.home, memory.context.project()), 100)
    return [run | {"recalled": log.recalled(run)} for run in runs]


_CALLS: dict[str, Callable[..., object]] = {
    **{
        name: getattr(Memory, name)
        for name in ("where", "show", "capture", "supersede", "restore", "approve", "reject", "feedback")
    },
    "memories": _memories,
    "stats": lambda memory: stats.gather(memory.context),
    "audit": _audit,
    "decide": lambda memory, **answer: audit.decide(memory.context, **answer),
    "finish": lambda memory: audit.finish(memory.context),
    "injections": _injections,
    "preview": lambda memory, prompt: memory.preview(prompt).as_json(explain=True),
}


class Api:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.others: dict[str, Record] = {}  # how to open each project that the page has been offered

    def call(self, name: str, request: Record) -> object:
        if name == "projects":
            return {"agent": self.context.agent, "projects": [] if self.context.agent else self._projects()}
        if name not in _CALLS:
            raise MemcoreError("there is no such call")
        where = self.others.get(str(request.pop("project", None)), {"cwd": self.context.cwd})
        actor = "agent" if self.context.agent else "user"
        memory = Memory(**where, home=self.context.home.path, actor=actor, on_warning=len)
        memory.context.tenant = False  # whoever runs the console owns the home, even where a project has only a name
        return _CALLS[name](memory, **request)

    def _projects(self) -> list[Record]:
        own = self.context.project().id
        registry, offered = Ledger(self.context.home.registry), []
        for project in catalog.projects(self.context.home):
            folder = next(filter(os.path.isdir, reversed(project["folders"])), None)
            if folder and resolve(self.context.home, folder, registry).id != project["id"]:
                folder = None
            if project["id"] != own and (folder or project["name"]):
                self.others[project["id"]] = {"cwd": folder} if folder else {"project": project["name"]}
                offered.append({"id": project["id"], "label": project["name"] or folder})
        return offered
