"""Finds the entries that have left their files, and of which the user has not heard."""

from __future__ import annotations

import os

from memcore.model.entry import scope_of
from memcore.recall.origins import groups, records
from memcore.recall.origins.records import LEFT
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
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
    record.save()  # first, so that work which outlasts the hook is not tried at every prompt
    news = []
    for group in untold:
        entries = groups.entries(origins.task(path, group))
        gone = [one for one in entries if record.verdict(one) == LEFT and not one.is_kept]
        # A global redline is the same in every project.
        ledger = records.told_list(home, project_id if scope_of(group) == "project" else None)
        told = set(files.content(ledger).decode("ascii", "replace").splitlines())
        fresh = [one for one in gone if one.in_force and records.digest_of(one) not in told]
        with open(files.private(ledger, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "ab") as file:
            file.write("".join(records.digest_of(one) + "\n" for one in fresh).encode())
        news += fresh
    return news
