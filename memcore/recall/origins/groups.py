"""Finds the active entries that came from one file, without reading a large store."""

from __future__ import annotations

from memcore.model.entry import scope_of
from memcore.recall import index
from memcore.recall.index import bitmaps
from memcore.recall.index.reader import IMPORTED
from memcore.recall.origins.records import group_of
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.origins.records import Task


def size(task: Task) -> int:
    if scope_of(task.group) != "project" or not task.project_id:
        return len(entries(task))
    term = IMPORTED + task.group[1:]
    scope = task.home.project(task.project_id)
    return index.consult(scope, lambda shelf: shelf.counts([term]), task.hurried).get(term, 0)


def entries(task: Task) -> list[Entry]:
    """In the order of their ids."""
    if scope_of(task.group) == "global":  # which has no index
        imported = [entry for entry in Store(task.home.redlines).entries() if entry.is_imported]
        return [one for one in imported if one.status == "active" and group_of(one) == task.group]
    if scope_of(task.group) != "project" or not task.project_id:
        return []
    term = IMPORTED + task.group[1:]

    def look(shelf: index.Shelf) -> list[Entry]:
        _, holders = shelf.postings([term]).get(term, (0, 0))
        found = shelf.entries(list(bitmaps.members(holders)))
        return [found[position] for position in sorted(found)]

    return index.consult(task.home.project(task.project_id), look, task.hurried)
