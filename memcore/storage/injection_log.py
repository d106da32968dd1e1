"""The injection log: one JSON line for each run, in two capped files. It holds no prompt and no entry text."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.storage import record_file
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from memcore.projects.identity import Project
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

CAP = 1 << 20
_CURRENT, _EARLIER, _TOTALS = "injections.jsonl", "injections.1.jsonl", "usage.json"
_SHAPE = {"time": str, "host": str, "ids": list, "bytes": int, "ms": (int, float)}


def write(home: Home, run: Record) -> None:
    with suppress(OSError, MemcoreError):
        with open(home.join(_CURRENT), "ab", buffering=0, opener=files.private) as file:
            file.write(record_file.encode({"time": clock.stamp(), **run}) + b"\n")
            full = file.tell() > CAP
        if full:
            _rotate(home)


def _rotate(home: Home) -> None:
    """Drop the earlier file. How often each entry was recalled in it is kept, for the audit."""
    with record_file.editing(home.join(_TOTALS), seconds=0.01) as totals:
        if os.path.getsize(home.join(_CURRENT)) > CAP:
            counts = _counted(totals, _runs(home, _EARLIER))
            os.replace(home.join(_CURRENT), home.join(_EARLIER))
            totals.rewrite([{"id": owner, "recalled": recalled} for owner, recalled in counts.items()])


def _runs(home: Home, name: str) -> Iterator[Record]:
    found = files.read(home.join(name))
    for line in reversed(found[0].splitlines() if found else ()):
        with suppress(ValueError):  # a line cut short by a crash
            run = json.loads(line.decode())
            if isinstance(run, dict) and all(isinstance(run.get(field), kind) for field, kind in _SHAPE.items()):  # type: ignore[arg-type]
                yield run


def runs(home: Home) -> Iterator[Record]:
    """Newest first."""
    yield from _runs(home, _CURRENT)
    yield from _runs(home, _EARLIER)


def of_project(home: Home, project: Project) -> Iterator[Record]:
    """A project's runs, with those from before it had a store."""
    for run in runs(home):
        if (run.get("project") or run.get("tag") or "") in (project.id, project.tag):
            yield run


def recalled(run: Record) -> list[str]:
    """The ids in a run that are not of redlines, which come first."""
    return [entry_id for entry_id in run["ids"][run.get("redlines", 0) :] if entry_id[0] != "g"]


def forget(home: Home, projects: Collection[str]) -> None:
    """Drop all that is known of these projects, each given by its id or its tag."""
    needles = [record_file.encode(project) for project in projects]
    for path in map(home.join, (_CURRENT, _EARLIER)):
        lines = (files.read(path) or [b""])[0].splitlines(keepends=True)
        kept = [line for line in lines if not any(needle in line for needle in needles)]
        if kept != lines:
            with record_file.editing(home.join(_TOTALS)):  # which keeps a rotation out
                files.replace(path, b"".join(kept))
    if os.path.exists(home.join(_TOTALS)):
        with record_file.editing(home.join(_TOTALS)) as totals:
            totals.rewrite([record for record in totals.records() if record["id"] not in projects])


def _counted(totals: record_file.RecordFile, runs: Iterator[Record]) -> dict[str, dict[str, int]]:
    counts = {record["id"]: record.get("recalled", {}) for record in totals.records()}
    for run in runs:
        owners = {"p": run.get("project"), "w": run.get("workspace"), "u": "personal"}
        for entry_id in recalled(run):
            if owner := owners.get(entry_id[0]):
                own = counts.setdefault(owner, {})
                own[entry_id] = own.get(entry_id, 0) + 1
    return counts


def recall_counts(home: Home, owners: list[str]) -> dict[str, int]:
    """How often each entry has ever been recalled. An owner is the folder name of a store."""
    counts = _counted(record_file.RecordFile(home.join(_TOTALS)), runs(home))
    return {entry_id: count for owner in owners for entry_id, count in counts.get(owner, {}).items()}
