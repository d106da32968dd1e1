"""The injection log: one JSON line for each run, in two capped files. It holds no text."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.model.entry import scope_of
from memcore.storage.record_file import RecordFile, encode
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from memcore.storage.home import Home
    from memcore.storage.types import Run, Usage

CAP = 1 << 20
USAGE_FILE = "usage.json"
_CURRENT, _EARLIER = "injections.jsonl", "injections.1.jsonl"
_SHAPE: dict[str, type | tuple[type, ...]] = {
    "time": str,
    "host": str,
    "ids": list,
    "bytes": int,
    "ms": (int, float),
}


def write(home: Home, run: Run) -> None:
    """Add a run. A log that cannot be written never fails a prompt."""
    with suppress(OSError, MemcoreError):
        with open(home.join(_CURRENT), "ab", buffering=0, opener=files.private) as file:
            file.write(encode(run) + b"\n")
            is_full = file.tell() > CAP
        if is_full:
            _rotate(home)


def _rotate(home: Home) -> None:
    """Drop the earlier file. How often each entry was recalled in it is kept, for the audit."""
    with RecordFile["Usage"].editing(home.join(USAGE_FILE), seconds=0.01) as usage:
        if os.path.getsize(home.join(_CURRENT)) > CAP:
            counts = _counted(usage, _runs(home, _EARLIER))
            os.replace(home.join(_CURRENT), home.join(_EARLIER))
            usage.rewrite([{"id": owner, "recalled": own} for owner, own in counts.items()])


def _runs(home: Home, name: str) -> Iterator[Run]:
    for line in reversed(files.content(home.join(name)).splitlines()):
        with suppress(ValueError):  # a line cut short by a crash
            run = json.loads(line.decode())
            if _is_run(run):
                yield run


def _is_run(run: object) -> bool:
    if not isinstance(run, dict):
        return False
    return all(isinstance(run.get(field), kind) for field, kind in _SHAPE.items())


def runs(home: Home) -> Iterator[Run]:
    """Newest first."""
    yield from _runs(home, _CURRENT)
    yield from _runs(home, _EARLIER)


def runs_of(home: Home, marks: Collection[str]) -> Iterator[Run]:
    """The runs of a project, which is known by its id, and before it had one by its tag."""
    for run in runs(home):
        if (run.get("project") or run.get("tag")) in marks:
            yield run


def recalled(run: Run) -> list[str]:
    """The ids in a run that are not of redlines."""
    others = run["ids"][run.get("redlines", 0) :]
    return [entry_id for entry_id in others if scope_of(entry_id) != "global"]


def refusals(home: Home, marks: Collection[str], since: str) -> dict[str, int]:
    """How many tool calls each redline of the home, or of this project, has refused."""
    counts: dict[str, int] = {}
    for run in runs(home):
        if run.get("event") != "refusal" or run["time"] < since:
            continue
        for entry_id in run["ids"]:
            if scope_of(entry_id) == "global" or run.get("project") in marks:
                counts[entry_id] = counts.get(entry_id, 0) + 1
    return counts


def forget(home: Home, marks: Collection[str]) -> None:
    """Drop all that is known of these projects, each given by its id or its tag."""
    paths = [home.join(name) for name in (_CURRENT, _EARLIER)]
    if not any(map(os.path.exists, [*paths, home.join(USAGE_FILE)])):
        return
    needles = list(map(encode, marks))
    with RecordFile["Usage"].editing(
        home.join(USAGE_FILE)
    ) as usage:  # its lock keeps a rotation out
        for path in paths:
            lines = files.content(path).splitlines(keepends=True)
            kept = [line for line in lines if not any(needle in line for needle in needles)]
            if kept != lines:
                files.replace(path, b"".join(kept))
        if usage.size:
            usage.rewrite([row for row in usage.records() if row["id"] not in marks])


def _counted(usage: RecordFile[Usage], runs: Iterator[Run]) -> dict[str, dict[str, int]]:
    """For each store's id, how often each of its entries was recalled."""
    counts = {row["id"]: row.get("recalled", {}) for row in usage.records()}
    for run in runs:
        owners = {
            "project": run.get("project"),
            "workspace": run.get("workspace"),
            "personal": "personal",
        }
        for entry_id in recalled(run):
            if owner := owners.get(scope_of(entry_id) or ""):
                own = counts.setdefault(owner, {})
                own[entry_id] = own.get(entry_id, 0) + 1
    return counts


def recall_counts(home: Home, store_ids: list[str]) -> dict[str, int]:
    """How often each entry of these stores has ever been recalled."""
    counts = _counted(RecordFile(home.join(USAGE_FILE)), runs(home))
    found: dict[str, int] = {}
    for store_id in store_ids:
        found |= counts.get(store_id, {})
    return found
