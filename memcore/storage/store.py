"""A store: the ledger of one scope's entries."""

from __future__ import annotations

import json
import os
from contextlib import contextmanager, suppress

from memcore.errors import MemcoreError
from memcore.model.entry import LINKS, Entry
from memcore.storage.record_file import FORMAT, RecordFile, encode
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

_FINGERPRINTS = b', "fingerprints": '


def new_uid() -> str:
    return os.urandom(12).hex()


class Store(RecordFile):
    required = "text"
    format = FORMAT

    def __init__(self, scope: Scope, author: str = "user") -> None:
        self.scope = scope
        self.author = author  # of the changes that are made through this object
        self.was_edited = False
        super().__init__(scope.store)
        if not self.status and scope.has_traces():
            self._load_deleted()

    def _load_deleted(self) -> None:
        from memcore.storage import salvage

        has_had_entries = any(salvage.from_traces(self.scope))
        found = files.read(self.path)
        if found:  # its first write has just ended
            self.status = found[1]
            self._load(found[0])
        elif has_had_entries:
            self.damage = "it has been deleted"
            self.lines = [encode(record) for record in self.complete([], "")]
            self.salvaged = len(self.lines)

    def complete(self, records: list[Record], checksum: str) -> list[Record]:
        from memcore.storage import repair, salvage

        self.was_edited = not self.damage
        is_whole = True
        if self.damage:
            data = self._damaged_bytes or b""
            records, is_whole = salvage.with_indexed(self.scope, data, self.header, records)
        saved = self.status.st_mtime if self.status else 0
        return repair.complete(records, self.header, self.scope, saved, checksum, is_whole)

    def save(self) -> None:
        self.ending = _FINGERPRINTS + encode(self._fingerprints())
        super().save()
        # Should the store be deleted, this tells that there was one, and which ids it had given out.
        with suppress(OSError), open(files.private(self.scope.next_id, os.O_WRONLY | os.O_CREAT), "wb") as file:
            file.write(b"%-12d" % self.header.get("next_id", 1))

    def _fingerprints(self) -> list[str]:
        from memcore.storage.hand_edits import fingerprint

        if self.reshuffled or not self.ending.startswith(_FINGERPRINTS):
            return [fingerprint(record) for record in self.records()]
        marks: list[str] = json.loads(self.ending[len(_FINGERPRINTS) :])
        marks += [""] * (len(self.lines) - len(marks))
        for position in self.replaced:
            marks[position] = fingerprint(json.loads(self.lines[position]))
        return marks

    @property
    def purged(self) -> list[str]:
        return list(self.header.get("purged", ()))

    @property
    def absent(self) -> dict[str, list[Record]]:
        """The changes of versions whose text is not here: edited or deleted by hand, or left out as repeats."""
        return dict(self.header.get("absent", {}))

    def set_absent(self, absent: dict[str, list[Record]]) -> None:
        if absent != self.header.get("absent", {}):
            self.header["absent"] = absent
            self.dirty = True

    def entries(self) -> list[Entry]:
        return [Entry(record) for record in self.records()]

    def count(self, status: str) -> int:
        needle = b'"status": "%s"' % status.encode()
        likely = [line for line in self.lines if line.find(needle) > 0]
        # An entry's evidence and its changes can have a status of their own.
        return sum(line.count(b'"status": ') == 1 or json.loads(line)["status"] == status for line in likely)

    def where(self, field: str, value: str) -> list[Entry]:
        return [Entry(json.loads(self.lines[position])) for position in self.positions(field, value)]

    def get(self, entry_id: str) -> Entry:
        for entry in self.where("id", entry_id):
            return entry
        raise no_such_entry(entry_id, self.scope)

    def redlines(self) -> list[Entry]:
        """Those in force."""
        return [entry for entry in self.where("kind", "redline") if entry.in_force]

    def take_id(self) -> str:
        number = self.header.get("next_id", 1)
        self.header["next_id"] = number + 1
        return f"{self.scope.prefix}{number}"

    def add(self, fields: Record) -> Entry:
        entry = Entry({"id": self.take_id(), **fields})
        self.append(entry)
        return entry

    def purge(self, uids: set[str], with_copies: Iterable[str] = ()) -> list[Entry]:
        """Drop entries, leaving only their uids. Returns those that were here."""
        entries = self.entries()
        gone = [entry for entry in entries if entry["uid"] in uids]
        self.header["purged"] = sorted(uids.union(self.purged))
        if with_copies:
            self.header["purged_with_copies"] = sorted({*with_copies, *self.header.get("purged_with_copies", ())})
        self.set_absent({uid: known for uid, known in self.absent.items() if uid not in uids})
        self.dirty = True
        if gone:
            gone_ids = {entry.id for entry in gone}
            for entry in entries:
                if entry.get("superseded_by") in gone_ids:  # from now on only its changes can say what replaced it
                    entry["changes"] = self._changes(entry)
            self.rewrite([entry for entry in entries if entry["uid"] not in uids])
        return gone

    @contextmanager
    def acting_as(self, author: str) -> Iterator[None]:
        before, self.author = self.author, author
        try:
            yield
        finally:
            self.author = before

    def note(self, entry: Entry, **fields: object) -> Entry:
        """Set fields that are no news for a merge, dropping those given as None."""
        noted = Entry({**entry, **fields})
        for name, value in fields.items():
            if value is None:
                del noted[name]
        self.put(noted)
        return noted

    def change(self, entry: Entry, **fields: object) -> Entry:
        """Set fields, dropping those given as None, as a change that overrides all that are known here."""
        from memcore.model import changes

        at = clock.later_than(entry.updated_at)
        changed = {name: value for name, value in {**entry, **fields}.items() if value is not None}
        # To approve one proposal in two homes is one decision, which a later retirement in either overrides.
        is_approval = entry.status == "proposed" and fields.get("status") == "active"
        salt = "approval" if is_approval else new_uid()
        known = self._changes(entry)
        for aspect, names in changes.ASPECTS.items():
            if fields.keys() & names:
                value = self._linked_by_uid(changes.value_of(changed, aspect))
                known = changes.adding(known, aspect, value, self.author, at, salt)
        return self.note(entry, **fields, updated_at=at, changes=known or None)

    def _changes(self, entry: Entry) -> list[Record]:
        from memcore.model import changes

        if "changes" in entry or entry.held:
            return list(entry.get("changes", ()))
        return changes.of(self._linked_by_uid(entry))

    def _linked_by_uid(self, fields: Record) -> Record:
        linked = dict(fields)
        for successor in self.where("id", linked.pop("superseded_by")) if "superseded_by" in linked else ():
            linked["superseded_by"] = successor.uid
        return linked

    def retire(self, entry: Entry, reason: str | None = None, successor: Entry | None = None) -> Entry:
        return self.change(
            entry,
            status="retired",
            retired_at=clock.stamp(),
            reason=reason,
            superseded_by=successor.id if successor else None,
            held=None,
            replaces=None,
        )

    def activate(self, entry: Entry) -> Entry:
        if entry.held:  # it was active all along where it came from
            return self.note(entry, status="active", reason=None, held=None, replaces=None)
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


def no_such_entry(entry_id: str, scope: Scope) -> MemcoreError:
    return MemcoreError(f"there is no entry {entry_id} in the {scope.name} store; `list --all` shows the ids")


def families(entries: list[Entry]) -> dict[str, str]:
    """For each entry's id, the uid of the first version of that entry, which all its corrections share."""
    by_id = {entry["id"]: entry for entry in entries}
    found: dict[str, str] = {}
    for entry in entries:
        path = {entry["id"]}
        while entry["id"] not in found and entry.get("supersedes") in by_id and entry["supersedes"] not in path:
            entry = by_id[entry["supersedes"]]
            path.add(entry["id"])
        first = found.get(entry["id"]) or entry.get("edit_of") or entry["uid"]
        found.update(dict.fromkeys(path, first))
    return found
