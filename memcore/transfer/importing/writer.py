"""Holds the stores and the source log open for one import, so that each is written once."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from memcore.editing import lifting, purge
from memcore.editing.transaction import changing, scope_to_write
from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.transfer.importing import exports, history
from memcore.transfer.importing.departures import Departures
from memcore.transfer.importing.destination import Destination
from memcore.transfer.importing.reconcile import reconcile
from memcore.transfer.sources import log as sources

if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import ExitStack

    from memcore.model.entry import Entry
    from memcore.model.types import ScopeName
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.types import RawSource
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.prepared import PreparedFile
    from memcore.transfer.importing.types import FileReport, StoreChanges, Tally


class Writer:
    """The files are saved when `stack` closes. A dry run locks and saves nothing."""

    departures: Departures  # once the stores are open

    def __init__(
        self, caller: Caller, stack: ExitStack, dry_run: bool, revive_purged: bool
    ) -> None:
        self.caller = caller
        self.stack = stack
        self.dry_run = dry_run
        self.revive_purged = revive_purged
        self.destinations: dict[ScopeName, Destination] = {}
        self.gone_retired: list[str] = []  # ids
        self._source_log: RecordFile[RawSource] | None = None
        self._source_ids: list[str] = []
        self._purged: list[tuple[Scope, list[Entry]]] = []

    def open_stores(self, files: list[PreparedFile]) -> None:
        names: set[ScopeName] = set()
        for file in files:
            names |= file.scope_names()
        # Always in this order, so that two imports cannot each hold a lock that the other wants.
        for name in sorted(names, reverse=True):
            store = self._open_store(self._scope(name))
            store.author = changes.IMPORT
            self.destinations[name] = Destination(self.caller, store, self.revive_purged)
        self.departures = Departures(self.caller, self.destinations, files)

    def _scope(self, name: ScopeName) -> Scope:
        if name == "project" and self.dry_run:  # which must not put a new project on record
            return self.caller.project_scope() or self.caller.home.project("none yet")
        return scope_to_write(self.caller, name)

    def _open_store(self, scope: Scope) -> Store:
        if self.dry_run:
            return Store(scope)
        return self.stack.enter_context(changing(self.caller, scope))

    def _open_source_log(self) -> RecordFile[RawSource]:
        path = self._scope("project").sources
        if self.dry_run:
            return RecordFile(path)
        return self.stack.enter_context(RecordFile["RawSource"].editing(path))

    def add(self, file: PreparedFile) -> Tally:
        tally = self._add_messages(file.contents)
        arrivals = []
        for name, drafts in file.drafts.items():
            destination = self.destinations[name]
            count = len(destination.arrivals)
            tally += reconcile(destination, file.contents, drafts)
            arrivals += destination.arrivals[count:]
        tally["gone_from_file"] = self.departures.find(file, arrivals)
        for name, snapshot in file.snapshots.items():
            destination = self.destinations[name]
            merged, purged = exports.merge_into(destination, snapshot, file.contents)
            tally += merged
            self._purged.append((destination.store.scope, purged))
        return tally

    def _add_messages(self, contents: Contents) -> Tally:
        tally: Tally = Counter()
        for lines, text, said_at in contents.messages:
            if self._source_log is None:
                self._source_log = self._open_source_log()
            try:
                source = sources.checked_message(text, said_at)
                added = sources.append(self._source_log, source)
            except MemcoreError as error:
                contents.skip_refused(lines[0], error)
                continue
            if added["decision"] == "created":
                tally["sources"] += 1
                self._source_ids.append(added["id"])
            else:
                tally["unchanged"] += 1
        return tally

    def record_batch(self) -> str | None:
        """Returns the id to undo the import by, unless there is nothing to undo."""
        self.departures.follow_moved()
        changed: dict[ScopeName, StoreChanges] = {}
        for name, destination in self.destinations.items():
            if destination.added_uids or destination.retired_uids:
                changed[name] = {
                    "added": destination.added_uids,
                    "retired": destination.retired_uids,
                    "to_replace": history.to_replace(destination.store, destination.arrivals),
                }
        if self.dry_run or not (changed or self._source_ids):
            return None
        return history.record(self.caller, changed, self._source_ids)

    def finish_purges(self) -> None:
        """Once the stores are saved."""
        if self.dry_run:
            return
        for scope, purged in self._purged:
            purge.after_merge(self.caller, scope, purged)

    def settle_gone(
        self,
        retires: bool | Callable[[list[Entry]], bool],
        batch_id: str | None,
        reports: list[FileReport],
    ) -> str | None:
        """Once no store is locked, since the user may be asked. Returns the id of the batch."""
        departures = self.departures
        if not self.dry_run:
            departures.save_records()
        retired = departures.retirable
        if not (retired and (retires(list(retired)) if callable(retires) else retires)):
            return batch_id
        if not self.dry_run:
            batch_id, retired = departures.retire(batch_id)
        self.gone_retired = [entry.id for entry in retired]
        for report in reports:
            ids = departures.ids_by_path.get(report["path"], set())
            report["gone_from_file"] -= len(ids.intersection(self.gone_retired))
        return batch_id

    def count_without_cues(self) -> int:
        arrivals = (entry for place in self.destinations.values() for entry in place.arrivals)
        return sum(entry.in_force and not (entry.when or entry.is_redline) for entry in arrivals)

    def entries_to_show(self) -> list[Entry]:
        entries = []
        for destination in self.destinations.values():
            entries += [lifting.marked(destination.store, entry) for entry in destination.arrivals]
        if self.dry_run:
            return entries
        return [entry for entry in entries if entry["status"] == "proposed"]
