"""Figures on a project's memory and its use."""

from __future__ import annotations

import os
from collections import Counter
from datetime import date, timedelta
from typing import TYPE_CHECKING

from memcore.model.entry import KINDS
from memcore.storage import injection_log
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record

DAYS = 30


def _spread(values: list[float]) -> Record | None:
    values = sorted(values)
    return (
        {
            "median": values[len(values) // 2],
            "p95": values[len(values) * 95 // 100],
            "max": values[-1],
        }
        if values
        else None
    )


def gather(caller: Caller) -> Record:
    """Prompts are this project's, as far back as the log goes."""
    project = caller.project()
    stores = {scope.prefix: Store(scope) for scope in caller.scopes()}
    counted = Counter(
        (record["kind"], record["status"])
        for store in stores.values()
        for record in store.records()
    )
    entries = {
        kind: {status: counted[kind, status] for status in ("active", "proposed", "retired")}
        for kind in KINDS
    }
    runs = [
        run
        for run in injection_log.runs_of(caller.home, project.marks)
        if run.get("event", "prompt") == "prompt"
    ]
    days = {
        str(date.today() - timedelta(days=back)): Counter(prompts=0, recalled=0)
        for back in range(DAYS - 1, -1, -1)
    }
    for run in runs:
        days.get(clock.local(run["time"]), Counter()).update(
            prompts=1, recalled=int(bool(injection_log.recalled(run)))
        )
    counts = injection_log.recall_counts(
        caller.home, [os.path.basename(store.scope.folder) for store in stores.values()]
    )
    most = [
        {"id": entry.id, "count": count, "text": entry.text, "status": entry.status}
        for entry_id, count in Counter(counts).most_common(10)
        if entry_id[0] in stores
        for entry in stores[entry_id[0]].where("id", entry_id)
    ]
    return {
        "project": project.label,
        "entries": entries,
        "prompts": len(runs),
        "errors": sum(bool(run.get("error")) for run in runs),
        "bytes": _spread([run["bytes"] for run in runs]),
        "ms": _spread([run["ms"] for run in runs]),
        "days": [{"date": day, **figures} for day, figures in days.items()],
        "most_recalled": most,
    }
