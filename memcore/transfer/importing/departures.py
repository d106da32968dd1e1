"""The entries whose text has left a file that is imported again."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.editing import decisions
from memcore.editing.transaction import changing
from memcore.model.entry import Entry
from memcore.recall.origins import records
from memcore.recall.origins.places import Places
from memcore.storage.store import Store
from memcore.transfer.importing import following, history, reasons
from memcore.transfer.importing.drafts import tops_in
from memcore.transfer.importing.standing import Reading

if TYPE_CHECKING:
    from memcore.model.types import JsonObject, ScopeName
    from memcore.projects.caller import Caller
    from memcore.recall.origins.records import Record
    from memcore.transfer.importing.destination import Destination
    from memcore.transfer.importing.prepared import PreparedFile


class Departures:
    def __init__(
        self,
        caller: Caller,
        destinations: dict[ScopeName, Destination],
        files: list[PreparedFile],
    ) -> None:
        """It is made before any of the files is stored."""
        self.caller = caller
        self.project = caller.project()
        self.places = Places(self.project)
        self.destinations = destinations
        self.stores = {name: place.store for name, place in destinations.items()}
        # A file that has lost all its entries of a scope does not open that store.
        for scope in (caller.home.redlines, caller.project_scope(self.project)):
            is_in_reach = scope and (scope.name != "global" or caller.reaches_home)
            if scope and is_in_reach and scope.name not in self.stores:
                self.stores[scope.name] = Store(scope)
        self.gone: list[Entry] = []
        self.retirable: list[Entry] = []  # the others are for the user to retire one by one
        self.ids_by_path: dict[str, set[str]] = {}  # of those that are gone
        self._earlier: dict[str | None, list[Entry]] = {}  # the active entries of each file
        for name, store in self.stores.items():
            opened = destinations.get(name)  # which has parsed them already
            for entry in opened.by_text.values() if opened else store.having("evidence"):
                if entry.is_imported and entry["status"] == "active":
                    self._earlier.setdefault(self.places.of(entry), []).append(entry)
        self._readings: dict[str, Reading] = {}
        self._moved: dict[str, JsonObject] = {}  # id -> its evidence in the file that has it now
        self._old_names: dict[str, set[str]] = {}
        self._records: list[Record] = []
        self._imported_paths = {file.path for file in files}
        self._named_ids: set[str] = set()
        self._included: dict[str, list[tuple[str, Entry]]] = {}  # by top, each with its own path
        for path, entries in self._earlier.items():
            for entry in entries:
                for top in _tops(entry, path) if path else ():
                    self._included.setdefault(top, []).append((path or "", entry))
        for file in files:
            self._find_moved(file)

    def accept_deleted(self, files: list[PreparedFile]) -> None:
        """A missing file is no error if it has entries to retire."""
        for file in files:
            is_known = file.path in self._earlier or file.path in self._included
            if is_known and _is_missing(file.path):
                file.error, file.is_deleted = None, True

    def _find_moved(self, file: PreparedFile) -> None:
        """Text that has gone to another file has not left, and nor has a renamed file's."""
        for name, drafts in file.drafts.items():
            for piece, draft in drafts.items():
                entry = self.destinations[name].by_text.get(draft["text"])
                if not (entry and entry.is_imported and entry.status == piece.status == "active"):
                    continue
                path = self.places.of(entry)
                if not path or path == file.path:
                    continue
                if not os.path.isfile(path):
                    self._old_names.setdefault(file.path, set()).add(path)
                elif self._reading_of(path).verdict(entry) != records.LEFT:
                    continue
                self._moved.setdefault(entry.id, draft["evidence"])

    def _reading_of(self, path: str) -> Reading:
        if path not in self._readings:
            root = self.project.root or ""
            self._readings[path] = Reading.of(path, root, self._earlier.get(path, []))
        return self._readings[path]

    def find(self, file: PreparedFile, arrivals: list[Entry]) -> int:
        """Once a file is stored: how many entries have left it with no edit to take their place."""
        if file.error:
            return 0
        left = self._left(file, arrivals) + self._no_longer_included(file)
        gone = [entry for entry in left if self._is_in_question(entry)]
        for entry in gone:
            self._named_ids.add(entry.id)
            self.gone.append(Entry(entry, gone_from=self.places.name_of(file.path)))
            is_decided = decisions.stands_by_the_user(self.stores[entry.scope], entry)
            if not (entry.is_redline or is_decided):
                self.retirable.append(self.gone[-1])
        self.ids_by_path[file.path] = {entry.id for entry in gone}
        return len(gone)

    def _no_longer_included(self, file: PreparedFile) -> list[Entry]:
        """The entries that came through this file, from one that nothing includes now."""
        return [
            entry
            for path, entry in self._included.get(file.path, ())
            if path not in file.referenced
            and path not in self._imported_paths
            and not following.is_loaded_by_itself(path, self.project.root)
        ]

    def _left(self, file: PreparedFile, arrivals: list[Entry]) -> list[Entry]:
        if not file.status:
            return self._earlier.get(file.path, []) if file.is_deleted else []
        paths = [file.path, *self._old_names.get(file.path, ())]
        earlier = [entry for path in paths for entry in self._earlier.get(path, ())]
        arrived = [entry for entry in arrivals if entry.is_imported and entry.status == "active"]
        if not (earlier or arrived):
            return []
        reading = Reading(file.path, file.contents, file.encoding)
        folder = records.folder_of(self.caller.home, self.project.id)
        record = records.Record(folder, file.path, file.status)
        reading.enter_in(record, earlier + arrived)
        self._records.append(record)
        return [entry for entry in earlier if record.verdict(entry) == records.LEFT]

    def _is_in_question(self, entry: Entry) -> bool:
        store = self.stores[entry.scope]
        if entry.id in self._named_ids:  # under another file of this import
            return False
        if entry.id in self._moved or entry.is_kept or store.get(entry.id).status != "active":
            return False
        return all(edit.status != "proposed" for edit in store.where("supersedes", entry.id))

    def follow_moved(self) -> None:
        """While the stores are open. An agent's import must not clear a mark."""
        for entry_id, evidence in self._moved.items() if not self.caller.agent else ():
            store = self.stores["global" if entry_id[0] == "g" else "project"]
            store.note(store.get(entry_id), evidence=evidence)

    def save_records(self) -> None:
        """So that no prompt has to read the files again."""
        for record in self._records:
            record.save()

    def retire(self, batch_id: str | None) -> tuple[str | None, list[Entry]]:
        """As part of the batch, which may be new. The user may have taken long to agree."""
        retired = []
        with changing(self.caller, self.stores["project"].scope) as store:
            for entry in self.retirable:
                for current in store.where("id", entry.id):
                    if current.uid == entry.uid and current.status == "active":
                        retired.append(store.retire(current, reasons.GONE))
            if retired:
                uids = [entry.uid for entry in retired]
                batch_id = history.record_retired(self.caller, batch_id, uids)
        return batch_id, retired


def _tops(entry: Entry, path: str) -> set[str]:
    """The files that included the entry's, in the checkout where that is at `path`."""
    tops = set()
    for top in tops_in(entry.evidence):
        with suppress(ValueError):  # evidence can have come from another machine
            way = os.path.relpath(top, str(entry["evidence"]["file"]))
            tops.add(os.path.normpath(os.path.join(path, way)))
    return tops


def _is_missing(path: str) -> bool:
    """A file that cannot be reached may still be there."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
