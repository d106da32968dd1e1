"""Finds the entries that have left their files, and of which the user has not heard."""

from __future__ import annotations

import os

from memcore.recall import index
from memcore.recall.origins import records
from memcore.recall.origins.records import LEFT
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.recall.origins import Origins


def take(origins: Origins, path: str) -> list[Entry]:
    """Each is given once, however often a switch of branch takes it out of its file."""
    home, project_id = origins.caller.home, origins.project.id
    folder = records.folder_of(home, project_id)
    record = records.current(folder, path)
    if not record:
        return []
    untold, record.header["untold"] = record.header["untold"], []
    record.save()
    news = []
    for owner, entries in _by_store(origins, untold):
        gone = [one for one in entries if record.verdict(one) == LEFT and not one.is_kept]
        ledger = records.told_list(home, owner)
        told = set(files.content(ledger).decode("ascii", "replace").splitlines())
        fresh = [one for one in gone if one.in_force and records.digest_of(one) not in told]
        if fresh:
            with open(files.private(ledger, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "ab") as file:
                file.write("".join(records.digest_of(one) + "\n" for one in fresh).encode())
        news += sorted(fresh, key=lambda entry: entry.number)
    return news


def _by_store(origins: Origins, ids: list[str]) -> Iterator[tuple[str | None, list[Entry]]]:
    """The entries, each with its project's id. A global redline is told of once in all projects."""
    yield None, [one for one in Store(origins.caller.home.redlines).entries() if one.id in ids]
    if scope := origins.caller.project_scope(origins.project):
        yield scope.id, index.consult(scope, lambda shelf: shelf.by_id(ids), origins.hurried)
