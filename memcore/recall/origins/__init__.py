"""Whether an imported entry's text still stands in the file that it came from.

Only the entries that are about to be shown are asked about, so the cost does not grow with what was
imported. `places` finds an entry's file in this checkout, `records` keeps what was last found in
it, `loaded` knows the files that a host loads by itself, and `news` tells the user.
"""

from __future__ import annotations

import time

from memcore.errors import MemcoreError, describe
from memcore.model.entry import Entry
from memcore.recall.origins import records
from memcore.recall.origins.places import Places
from memcore.recall.origins.records import LEFT, UNKNOWN, Record, Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from memcore.projects.caller import Caller
    from memcore.projects.project import Project

    # Reads the file and writes its record. That takes the importer, which lies in a higher layer.
    Check = Callable[[Task], Record]

# In a hurry:
_MOST_FILES = 64
_SECONDS_TO_CHECK = 0.5  # no further file is read after that


class Origins:
    """One look at the files. Without `check`, it knows only what is on record."""

    def __init__(
        self, caller: Caller, project: Project, check: Check | None, hurried: bool = False
    ) -> None:
        self.caller = caller
        self.project = project
        self.places = Places(project)
        self.check = check
        self.hurried = hurried
        self.records: dict[str, Record | None] = {}  # by the file's path
        self.errors: list[str] = []
        self._checked: set[tuple[str, str]] = set()
        self._seconds_spent = 0.0

    def marked(self, entry: Entry) -> Entry:
        """With `gone_from`, if its text has left its file and the user has not kept it."""
        if not entry.is_imported or entry["status"] != "active" or entry.is_kept:
            return entry
        path = self.places.of(entry)
        if not path or self._verdict(entry, path) != LEFT:
            return entry
        return Entry(entry, gone_from=self.places.name_of(path))

    def _verdict(self, entry: Entry, path: str) -> int:
        record, group = self._stored(path), records.group_of(entry)
        if record and (group not in record.groups or record.verdict(entry) is None):
            record = self._check(record, group)
        verdict = record.verdict(entry) if record else None
        return UNKNOWN if verdict is None else verdict

    def record_of(self, path: str) -> Record | None:
        """What a file holds now, whether or not any entry came from it."""
        record = self._stored(path)
        return self._check(record, "") if record and not record.is_read else record

    def _stored(self, path: str) -> Record | None:
        if path not in self.records:
            if self.hurried and len(self.records) >= _MOST_FILES:
                return None
            folder = records.folder_of(self.caller.home, self.project.id)
            self.records[path] = records.current(folder, path, whole=False)
        return self.records[path]

    def _task(self, path: str, group: str) -> Task:
        project = self.project
        return Task(self.caller.home, project.id, project.root or "", path, group, self.hurried)

    def _check(self, record: Record, group: str) -> Record:
        if not self.check or (record.path, group) in self._checked:
            return record
        if self.hurried and (record.is_awaited or self._seconds_spent > _SECONDS_TO_CHECK):
            return record
        self._checked.add((record.path, group))
        started = time.perf_counter()
        try:
            record = self.records[record.path] = self.check(self._task(record.path, group))
        except (MemcoreError, OSError) as error:  # the entry is then sent as it is
            self.errors.append(describe(error))
        self._seconds_spent += time.perf_counter() - started
        return record


def all_marked(caller: Caller, entries: Iterable[Entry], check: Check | None) -> list[Entry]:
    entries = list(entries)
    if not any(entry.is_imported for entry in entries):
        return entries
    return list(map(Origins(caller, caller.project(), check, caller.hurried).marked, entries))
