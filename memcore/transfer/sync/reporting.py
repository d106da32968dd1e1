"""Gathers what a sync tells the user."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from memcore.editing import lifting
from memcore.model.entry import Entry
from memcore.review import rivals

if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.storage.home import Scope
    from memcore.storage.merge import Outcome
    from memcore.storage.store import Store
    from memcore.transfer.sync.pairing import Pair, Pairing
    from memcore.transfer.types import AwaitingStore, ChosenRemote, NamedProject, SyncReport

Item = TypeVar("Item")


def _add_once(items: list[Item], item: Item) -> None:
    """A push that loses a race repeats the exchange, and so its findings."""
    if item not in items:
        items.append(item)


def _labelled(pair: Pair, entries: Iterable[Entry], **fields: str) -> list[Entry]:
    return [Entry(entry, project=pair.label, store=pair.scope.store, **fields) for entry in entries]


class Reporter:
    def __init__(self, choices: list[ChosenRemote], dry_run: bool) -> None:
        self.dry_run = dry_run
        self.report: SyncReport = {
            "dry_run": dry_run,
            "remote": choices[-1]["remote"],
            "remotes": choices,
            "added": 0,
            "updated": 0,
            "purged": 0,
            "sent": 0,
            "redlines": [],
            "purged_redlines": [],
            "kept": [],
            "rivals": [],
            "awaiting": [],
            "named": [],
            "notes": [],
            "arriving": [],
            "leaving": [],
            "problems": [],
            "apart": {},
            "not_synced": [],
        }

    def problem(self, text: str) -> None:
        _add_once(self.report["problems"], text)

    def paired(self, pairing: Pairing) -> None:
        self.report["apart"] |= pairing.apart
        self.report["not_synced"] = list(self.report["apart"])
        for note in pairing.notes:
            _add_once(self.report["notes"], note)
        for folder, name in pairing.named.items():
            project: NamedProject = {"folder": folder, "name": name}
            _add_once(self.report["named"], project)

    def received(self, pair: Pair, store: Store, outcome: Outcome) -> None:
        report = self.report
        report["added"] += len(outcome.added)
        report["updated"] += len(outcome.updated)
        changed = [lifting.marked(store, entry) for entry in outcome.changed]
        redlines = [entry for entry in changed if entry.is_redline or entry.held]
        report["redlines"] += _labelled(pair, redlines + outcome.former_redlines)
        self.purged(outcome.purged, pair.label)
        for entry in _labelled(pair, outcome.kept):
            _add_once(report["kept"], entry)
        if _may_bring_rivals(outcome):
            for group in rivals.among(store.entries()):
                _add_once(report["rivals"], _labelled(pair, group))
        if self.dry_run:
            report["arriving"] += _labelled(pair, changed)
            report["arriving"] += _labelled(pair, outcome.purged, status="purged")
        if store.damage:
            self.problem(store.damage_notice())

    def purged(self, entries: list[Entry], project: str) -> None:
        self.report["purged"] += len(entries)
        for entry in entries:
            if entry.is_redline:
                gone = self.report["purged_redlines"]
                gone.append({"id": entry.id, "project": project, "status": entry.status})

    def leaving(self, pair: Pair, news: list[Entry], purged: list[Entry]) -> None:
        self.report["leaving"] += _labelled(pair, news)
        self.report["leaving"] += _labelled(pair, purged, id="-", status="purged")

    def awaiting(self, pair: Pair) -> None:
        store: AwaitingStore = {"origin": pair.label, "folder": pair.scope.folder}
        _add_once(self.report["awaiting"], store)

    def no_longer_awaiting(self, scope: Scope | None) -> None:
        if scope:
            stores = self.report["awaiting"]
            self.report["awaiting"] = [store for store in stores if store["folder"] != scope.folder]


def _may_bring_rivals(outcome: Outcome) -> bool:
    if outcome.updated:
        return True
    return any(entry.supersedes or entry.edit_of or entry.key for entry in outcome.added)
