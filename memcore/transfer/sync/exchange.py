"""One exchange with a remote: merge what it has into the home, then work out what it lacks."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

from memcore.editing import anchor, purge, purge_project
from memcore.editing.transaction import changing
from memcore.errors import MemcoreError
from memcore.model.entry import Entry
from memcore.review import rivals
from memcore.storage import merge, scrub
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store
from memcore.transfer.sync.pairing import Pair, Pairing
from memcore.transfer.sync.remotes import PROJECT
from memcore.transfer.sync.shared_file import SharedFile, file_name
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record
    from memcore.transfer.sync.remotes import Choice


def new_report(dry_run: bool) -> Record:
    counts = {"added": 0, "updated": 0, "purged": 0, "sent": 0}
    lists = (
        "redlines",
        "purged_redlines",
        "kept",
        "rivals",
        "awaiting",
        "arriving",
        "leaving",
        "problems",
    )
    return {"dry_run": dry_run, **counts, **{name: [] for name in lists}, "apart": {}}


class Exchange:
    def __init__(self, caller: Caller, choice: Choice, report: Record) -> None:
        self.caller = caller
        self.choice = choice
        self.report = report
        self.dry_run: bool = report["dry_run"]
        self.unreadable: set[str] = set()
        self.awaiting: set[str] = set()  # the projects whose repository has not been seen here

    @without_cycle_collection()
    def run(self, fetched: dict[str, bytes]) -> dict[str, bytes]:
        """Returns the files to push."""
        pairs = [pair for pair in self._pairs(self._parse(fetched)) if self._is_readable(pair)]
        for pair in pairs:
            self._receive(pair)
        if self.choice.extent != PROJECT and not self.dry_run:
            for gone in purge.follow_copies(self.caller):
                self._note_purged(gone, "")
        written: dict[str, bytes] = {}
        for pair in pairs:
            self._send(pair)
            written |= {
                file_name(file.key): file.encode() for file in pair.files if file.has_changed
            }
        if not self.dry_run:
            purge_project.forget_names(
                self.caller, [pair.scope for pair in pairs if _is_all_purged(pair)]
            )
        return written

    def _parse(self, fetched: dict[str, bytes]) -> dict[str, SharedFile]:
        files = {}
        for name, data in fetched.items():
            try:
                file = SharedFile.parse(name, data)
                files[file.key] = file
            except MemcoreError as error:
                self.unreadable.add(name)
                self._add("problems", f"{name} on the remote was left alone: {error}")
        return files

    def _is_readable(self, pair: Pair) -> bool:
        return self.unreadable.isdisjoint(file_name(file.key) for file in pair.files)

    def _pairs(self, files: dict[str, SharedFile]) -> list[Pair]:
        home = self.caller.home
        opened = (
            nullcontext(self.caller.registry()) if self.dry_run else self.caller.editing_registry()
        )
        with opened as registry:
            pairing = Pairing(home, registry, self.choice.remote, files)
            if self.choice.extent == PROJECT:
                project = self.caller.project(registry)
                project.id = project.id or registry.add_project(project.label)  # only in a dry run
                pairing.one_project(project)
            else:
                pairing.everything()
            for source, target in () if self.dry_run else pairing.moves:
                anchor.move(self.caller, registry, source, target)
            self.awaiting = {record["id"] for record in registry.having("awaits")}
        self.report["apart"] |= pairing.apart
        return list(pairing.pairs.values())

    def _add(self, name: str, item: object) -> None:
        if item not in self.report[name]:  # a push that loses a race repeats the exchange
            self.report[name].append(item)

    def _receive(self, pair: Pair) -> None:
        incoming = Snapshot({})
        for file in pair.files:
            incoming = incoming.joined(file.as_seen_here())
        opened = (
            nullcontext(Store(pair.scope)) if self.dry_run else changing(self.caller, pair.scope)
        )
        if not (incoming.entries or incoming.purged or pair.scope.has_store()):
            return
        with opened as store:
            outcome = merge.absorb(
                store, incoming, from_team=any(file.is_teams for file in pair.files)
            )
        if not self.dry_run:
            scrub.beside(pair.scope, outcome.purged)
        self._note(pair, store, outcome)

    def _note(self, pair: Pair, store: Store, outcome: merge.Outcome) -> None:
        def labelled(entries: list[Entry]) -> list[Entry]:
            return [Entry(entry, project=pair.label, store=pair.scope.store) for entry in entries]

        report = self.report
        report["added"] += len(outcome.added)
        report["updated"] += len(outcome.updated)
        report["redlines"] += labelled(
            [entry for entry in outcome.changed if entry.is_redline or entry.held]
        )
        for gone in outcome.purged:
            self._note_purged(gone, pair.label)
        for entry in labelled(outcome.kept):
            self._add("kept", entry)
        if outcome.updated or any(
            entry.supersedes or entry.edit_of or entry.key for entry in outcome.changed
        ):
            for group in rivals.among(store.entries()):
                self._add("rivals", labelled(list(group)))
        if outcome.added and pair.scope.id in self.awaiting:
            self._add("awaiting", {"origin": pair.label, "folder": pair.scope.folder})
        if self.dry_run:
            report["arriving"] += labelled(
                outcome.changed + [Entry(entry, status="purged") for entry in outcome.purged]
            )
        if store.damage:
            self._add("problems", store.damage_notice())

    def _note_purged(self, entry: Entry, label: str) -> None:
        self.report["purged"] += 1
        if entry.is_redline:
            self.report["purged_redlines"].append(
                {"id": entry.id, "project": label, "status": entry.status}
            )

    def _send(self, pair: Pair) -> None:
        store = Store(pair.scope)
        theirs = Snapshot({})
        for file in pair.files:
            theirs = theirs.joined(file.snapshot)
        merged = theirs.joined(Snapshot.of(store))
        for file in pair.files:
            file.snapshot = Snapshot({}) if file.named else merged
        if self.dry_run:
            news = [
                entry
                for entry in store.entries()
                if merged.entries.get(entry.uid) != theirs.entries.get(entry.uid)
            ]
            gone = [
                Entry(entry, id="-", status="purged")
                for uid, entry in theirs.entries.items()
                if uid in merged.purged
            ]
            self.report["leaving"] += [Entry(entry, project=pair.label) for entry in news + gone]


def _is_all_purged(pair: Pair) -> bool:
    snapshot = pair.files[0].snapshot
    return pair.scope.name == "project" and bool(snapshot.purged) and not snapshot.entries
