"""A store: the ledger of one scope's entries."""

from __future__ import annotations

import json
import os

from memcore import clock
from memcore.entry import LINKS, Entry
from memcore.errors import MemcoreError
from memcore.ledger import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.home import Scope
    from memcore.ledger import Record


def new_uid() -> str:
    return os.urandom(12).hex()


class Store(Ledger):
    required = "text"

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        super().__init__(scope.store)

    def complete(self, records: list[Record]) -> list[Record]:
        from memcore import repair

        return repair.complete(records, self.header, self.scope, self.status.st_mtime if self.status else 0)

    @property
    def purged(self) -> list[str]:
        return list(self.header.get("purged", ()))

    def entries(self) -> list[Entry]:
        return [Entry(record) for record in self.records()]

    def count(self, status: str) -> int:
        needle = b'"status": "%s"' % status.encode()
        return sum(line.find(needle) > 0 for line in self.lines)

    def where(self, field: str, value: str) -> list[Entry]:
        return [Entry(json.loads(self.lines[position])) for position in self.positions(field, value)]

    def get(self, entry_id: str) -> Entry:
        for entry in self.where("id", entry_id):
            return entry
        raise MemcoreError(f"there is no entry {entry_id} in the {self.scope.name} store; `list --all` shows the ids")

    def take_id(self) -> str:
        number = self.header.get("next_id", 1)
        self.header["next_id"] = number + 1
        return f"{self.scope.prefix}{number}"

    def add(self, fields: Record) -> Entry:
        entry = Entry({"id": self.take_id(), **fields})
        self.append(entry)
        return entry

    def purge(self, uids: set[str]) -> list[Entry]:
        """Drop entries, leaving only their uids. Returns those that were here."""
        entries = self.entries()
        gone = [entry for entry in entries if entry["uid"] in uids]
        self.header["purged"] = sorted(uids.union(self.purged))
        self.dirty = True
        if gone:
            self.rewrite([entry for entry in entries if entry["uid"] not in uids])
        return gone

    def change(self, entry: Entry, **fields: object) -> Entry:
        """Set fields, dropping those given as None, and date the change."""
        changed = {**entry, "updated_at": clock.later_than(entry.updated_at), **fields}
        entry = Entry((name, value) for name, value in changed.items() if value is not None or name not in fields)
        self.put(entry)
        return entry

    def retire(self, entry: Entry, reason: str | None = None, successor: Entry | None = None) -> Entry:
        return self.change(
            entry,
            status="retired",
            retired_at=clock.stamp(),
            reason=reason,
            superseded_by=successor.id if successor else None,
            held=None,
        )

    def activate(self, entry: Entry) -> Entry:
        if entry.held:  # it was active all along where it came from, so this is no news for a merge to carry back
            return self.change(entry, status="active", reason=None, held=None, updated_at=entry.updated_at)
        return self.change(entry, status="active", retired_at=None, reason=None, superseded_by=None)

    def _chain(self, entry: Entry, link: str) -> list[Entry]:
        chain = {entry.id: entry}
        while link in entry and entry[link] not in chain and (linked := self.where("id", entry[link])):
            entry = linked[0]
            chain[entry.id] = entry
        return list(chain.values())

    def latest(self, entry: Entry) -> Entry:
        """The newest version of an entry."""
        return self._chain(entry, "superseded_by")[-1]

    def ancestors(self, entry: Entry) -> list[Entry]:
        """The entry, the one that it was written to replace, and so on back."""
        return self._chain(entry, "supersedes")

    def history(self, entry: Entry) -> list[Entry]:
        """Every version of an entry, and every proposal about one, oldest first."""
        found = {entry.id: entry}
        waiting = [entry]
        while waiting:
            version = waiting.pop()
            for link in LINKS:
                linked = self.where(link, version.id) + (self.where("id", version[link]) if link in version else [])
                waiting += [other for other in linked if found.setdefault(other.id, other) is other]
        return sorted(found.values(), key=lambda version: (len(version.id), version.id))
