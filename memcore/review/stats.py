"""Figures on a project's memory and its use, and the recent injections."""

from __future__ import annotations

from collections import Counter
from datetime import date, timedelta
from itertools import islice
from typing import TYPE_CHECKING

from memcore.model.entry import KINDS, STATES, STATUSES, scope_of
from memcore.review import audit_dates
from memcore.storage import injection_log
from memcore.storage.store import Store
from memcore.util import clock
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from memcore.model.types import Kind, State, Status
    from memcore.projects.caller import Caller
    from memcore.review.types import Day, Injection, RecallCount, Spread, Stats
    from memcore.storage.types import Run

DAYS = 30
_MOST_RECALLED = 10


@without_cycle_collection()
def gather(caller: Caller) -> Stats:
    """Prompts are this project's, as far back as the log goes."""
    project = caller.project()
    stores = [Store(scope) for scope in caller.scopes()]
    runs = injection_log.runs_of(caller.home, project.marks)
    prompts = [run for run in runs if run.get("event", "prompt") == "prompt"]
    states = _state_counts(caller, stores)
    return {
        "project": project.label,
        "entries": {kind: _by_status(counts) for kind, counts in states.items()},
        "states": states,
        "prompts": len(prompts),
        "errors": sum(bool(run.get("error")) for run in prompts),
        "bytes": _spread([run["bytes"] for run in prompts]),
        "ms": _spread([run["ms"] for run in prompts]),
        "days": _days(prompts),
        "most_recalled": _most_recalled(caller, stores),
        "audited_at": audit_dates.last(caller),
        "next_due": audit_dates.next_due(caller),
    }


def injections(caller: Caller, limit: int, all_projects: bool) -> list[Injection]:
    """The newest first."""
    if all_projects:
        runs = injection_log.runs(caller.home)
    else:
        runs = injection_log.runs_of(caller.home, caller.project().marks)
    names = {row["id"]: row["name"] for row in caller.registry().projects_with("name")}
    found: list[Injection] = []
    for run in islice(runs, max(0, limit)):
        project_id = run.get("project") or ""
        label = names.get(project_id) or project_id.rpartition("-")[0] or None
        found.append({**run, "recalled": injection_log.recalled(run), "project_label": label})
    return found


def _state_counts(caller: Caller, stores: list[Store]) -> dict[Kind, dict[State, int]]:
    counted: Counter[tuple[str, str]] = Counter()
    for store in stores:
        seen = filter(caller.sees, store.entries())
        counted.update((entry["kind"], entry.state) for entry in seen)
    return {kind: {state: counted[kind, state] for state in STATES} for kind in KINDS}


def _by_status(counts: dict[State, int]) -> dict[Status, int]:
    """As they are stored, where an expired entry is still active."""
    stored = {status: counts[status] for status in STATUSES}
    stored["active"] += counts["expired"]
    return stored


def _spread(values: list[float]) -> Spread | None:
    if not values:
        return None
    values = sorted(values)
    return {
        "median": values[len(values) // 2],
        "p95": values[len(values) * 95 // 100],
        "max": values[-1],
    }


def _days(prompts: list[Run]) -> list[Day]:
    days: dict[str, Day] = {}
    for days_ago in reversed(range(DAYS)):
        name = str(date.today() - timedelta(days=days_ago))
        days[name] = {"date": name, "prompts": 0, "recalled": 0}
    for run in prompts:
        if day := days.get(clock.local(run["time"])):
            day["prompts"] += 1
            day["recalled"] += bool(injection_log.recalled(run))
    return list(days.values())


def _most_recalled(caller: Caller, stores: list[Store]) -> list[RecallCount]:
    counts = injection_log.recall_counts(caller.home, [store.scope.id for store in stores])
    found: list[RecallCount] = []
    for entry_id, count in Counter(counts).most_common(_MOST_RECALLED):
        for store in stores:
            if store.scope.name != scope_of(entry_id):
                continue
            for entry in store.where("id", entry_id):
                found.append(
                    {"id": entry_id, "count": count, "text": entry.text, "status": entry.status}
                )
    return found
