"""One exchange with a remote: merge what it has into the home, then work out what it lacks."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

from memcore.editing import anchor, purge, purge_project
from memcore.editing.transaction import changing
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.storage import merge
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store
from memcore.transfer.sync import dissents
from memcore.transfer.sync.own_machines import OwnMachines
from memcore.transfer.sync.shared_file import SharedFile, file_name
from memcore.transfer.sync.team import Team
from memcore.util import progress
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from memcore.projects.caller import Caller
    from memcore.projects.registry import Registry
    from memcore.storage.home import Scope
    from memcore.transfer.sync.pairing import Pair, Pairing
    from memcore.transfer.sync.reporting import Reporter
    from memcore.transfer.types import ChosenRemote


class Exchange:
    def __init__(self, caller: Caller, choice: ChosenRemote, reporter: Reporter) -> None:
        self.caller = caller
        self.choice = choice
        self.reporter = reporter
        self.dry_run = reporter.dry_run
        self._unreadable: set[str] = set()  # names of files on the remote
        self._awaiting: set[str] = set()  # the projects whose repository has not been seen here

    @without_cycle_collection()
    def run(self, fetched: dict[str, bytes]) -> dict[str, bytes]:
        """Returns the files to push."""
        pairing = self._pair_up(self._parse(fetched))
        self.reporter.paired(pairing)
        pairs = list(filter(self._is_readable, pairing.pairs.values()))
        for pair in progress.counted(pairs):
            self._receive(pair)
        if self.choice["extent"] == "everything" and not self.dry_run:
            self.reporter.purged(purge.follow_copies(self.caller), project="")
        to_push = {}
        for pair in progress.counted(pairs):
            self._send(pair)
            for file in pair.files:
                if file.has_changed:
                    to_push[file_name(file.key)] = file.encode()
        if not self.dry_run:
            emptied = [pair.scope for pair in pairs if _is_all_purged(pair)]
            purge_project.forget_names(self.caller, emptied)
        return to_push

    def _parse(self, fetched: dict[str, bytes]) -> dict[str, SharedFile]:
        files = {}
        for name, data in fetched.items():
            try:
                file = SharedFile.parse(name, data)
                files[file.key] = file
            except MemcoreError as error:
                self._unreadable.add(name)
                self.reporter.problem(say("sync.file_left_alone", name=name, cause=error))
        return files

    def _is_readable(self, pair: Pair) -> bool:
        return self._unreadable.isdisjoint(file_name(file.key) for file in pair.files)

    def _pair_up(self, files: dict[str, SharedFile]) -> Pairing:
        if self.dry_run:
            return self._pairing(self.caller.registry(), files)
        with self.caller.editing_registry() as registry:
            pairing = self._pairing(registry, files)
            for project_id, target_id in pairing.moves:
                anchor.move(self.caller, registry, project_id, target_id)
            return pairing

    def _pairing(self, registry: Registry, files: dict[str, SharedFile]) -> Pairing:
        if self.choice["extent"] == "project":
            team = Team(self.caller.home, registry, self.choice["remote"], files)
            team.pair(self.caller.project(registry))
            return team
        machines = OwnMachines(self.caller.home, registry, self.choice["remote"], files)
        machines.pair()
        self._awaiting = {row["id"] for row in registry.projects_with("awaits")}
        return machines

    def _receive(self, pair: Pair) -> None:
        incoming = Snapshot({})
        for file in pair.files:
            incoming = incoming.joined(file.as_seen_here())
        if not (incoming.entries or incoming.purged or pair.scope.has_store()):
            return
        from_team = any(file.is_teams for file in pair.files)
        with self._opened(pair.scope) as store:
            outcome = merge.absorb(store, incoming, from_team=from_team)
            purge.within_sync(store, outcome.purged)
            dissents.record(store, outcome, from_team)
        if not self.dry_run:
            purge.after_merge(self.caller, pair.scope, outcome.purged)
        self.reporter.received(pair, store, outcome)
        if outcome.added and pair.scope.id in self._awaiting:
            self.reporter.awaiting(pair)

    def _opened(self, scope: Scope) -> AbstractContextManager[Store]:
        """A dry run locks and saves nothing."""
        return nullcontext(Store(scope)) if self.dry_run else changing(self.caller, scope)

    def _send(self, pair: Pair) -> None:
        store = Store(pair.scope)
        theirs = Snapshot({})
        for file in pair.files:
            theirs = theirs.joined(file.snapshot)
        merged = theirs.joined(Snapshot.of(store))
        for file in pair.files:
            file.snapshot = Snapshot({}) if file.is_signpost else merged
        if self.dry_run:
            news = []
            for entry in store.entries():
                if merged.entries.get(entry.uid) != theirs.entries.get(entry.uid):
                    news.append(entry)
            purged = [entry for uid, entry in theirs.entries.items() if uid in merged.purged]
            self.reporter.leaving(pair, news, purged)


def _is_all_purged(pair: Pair) -> bool:
    snapshot = pair.files[0].snapshot
    return pair.scope.name == "project" and bool(snapshot.purged) and not snapshot.entries
