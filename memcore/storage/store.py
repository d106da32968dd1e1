"""A store: the file of one scope's entries."""

from __future__ import annotations

import json
import os
import re
from contextlib import contextmanager, suppress

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model.entry import Entry
from memcore.storage.record_file import FORMAT, RecordFile, encode
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from memcore.model.types import Author, Change, JsonObject, Status
    from memcore.storage.home import Scope

_FINGERPRINTS = b', "fingerprints": '
_PARSED_AT_ONCE = 500


def new_uid() -> str:
    return os.urandom(12).hex()


def unpack(packed: bytes) -> Entry:
    """The entry that `Store.packed` gave these bytes for."""
    return Entry(json.loads(packed))


def no_such_entry(entry_id: str) -> MemcoreError:
    return MemcoreError("entry.not_found", id=entry_id[:40])


class Store(RecordFile[Entry]):
    required = "text"
    format = FORMAT

    def __init__(self, scope: Scope, author: Author = "user") -> None:
        self.scope = scope
        self.author = author  # of the changes that are made through this object
        self.was_edited = False  # by hand, since memcore last wrote it
        super().__init__(scope.store)
        if not self.status and scope.has_traces():
            self._load_deleted()

    # The file

    def _load_deleted(self) -> None:
        from memcore.storage import salvage

        has_had_entries = any(salvage.from_traces(self.scope))
        self._read()  # its first write may have just ended
        if has_had_entries and not self.status:
            self.damage = say("storage.is_deleted")
            self._take_records([], "")

    def _take_records(self, records: list[JsonObject], checksum: str) -> None:
        from memcore.storage import hand_edits, repair, salvage

        self.was_edited = not self.damage
        is_whole = True
        if self.damage:
            data = self._damaged_bytes or b""
            records, is_whole = salvage.with_indexed(self.scope, data, self.header, records)
        saved = clock.from_seconds(self.status.st_mtime if self.status else 0)
        self.header = repair.mended_header(self.header)
        entries = repair.complete(records, self.header, self.scope, clock.stamp(saved))
        edits = hand_edits.Edits(self.header.pop("fingerprints", []), checksum, saved)
        if absent := edits.record(entries, is_whole):
            self.header["absent"] = self.absent | absent
        super()._take_records(list(entries), checksum)

    def _decode(self, lines: list[bytes]) -> list[Entry]:
        return list(map(Entry, super()._decode(lines)))

    def save(self) -> None:
        self._ending = _FINGERPRINTS + encode(self._fingerprints())
        super().save()
        # Should the store be deleted, this tells that there was one, and which ids it gave out.
        flags = os.O_WRONLY | os.O_CREAT
        with suppress(OSError), open(files.private(self.scope.next_id, flags), "wb") as file:
            file.write(b"%-12d" % self.next_number)
        with suppress(OSError):  # the next prompt tries again
            blocking = (entry for entry in self.having("block") if entry.blocks)
            self.scope.mark_guarded(any(entry.in_force for entry in blocking))

    def _fingerprints(self) -> list[str]:
        from memcore.storage.hand_edits import fingerprint

        if self.reshuffled or not self._ending.startswith(_FINGERPRINTS):
            return list(map(fingerprint, self.entries()))
        marks: list[str] = json.loads(self._ending[len(_FINGERPRINTS) :])
        marks += [""] * (self.size - len(marks))
        positions = self.changed_positions
        changed = self._decode([self._lines[position] for position in positions])
        for position, entry in zip(positions, changed):
            marks[position] = fingerprint(entry)
        return marks

    def packed(self, position: int) -> bytes:
        """An entry as bytes, for an index to keep."""
        return self._lines[position]

    @property
    def changed_positions(self) -> list[int]:
        return list(self._replaced)

    @property
    def has_new_entries(self) -> bool:
        return None in self._replaced.values()

    def changed_entries(self) -> Iterator[tuple[Entry | None, Entry]]:
        """Each entry that has been added or changed since the file was read: as it was, and is."""
        for position, line in self._replaced.items():
            yield unpack(line) if line else None, self.at(position)

    # The header

    @property
    def next_number(self) -> int:
        return int(self.header.get("next_id", 1))

    @property
    def purged(self) -> list[str]:
        """The uids of the entries that were deleted for good."""
        uids: list[str] = self.header.get("purged", [])
        return uids

    @property
    def purged_with_copies(self) -> list[str]:
        """Those that were purged singly, and so from any other project that has a copy."""
        uids: list[str] = self.header.get("purged_with_copies", [])
        return uids

    @property
    def absent(self) -> dict[str, list[Change]]:
        """The changes of versions whose text is not here: removed by hand, or mere repeats."""
        return dict(self.header.get("absent", {}))

    def set_absent(self, absent: dict[str, list[Change]]) -> None:
        if absent != self.header.get("absent", {}):
            self.header["absent"] = absent
            self.dirty = True

    # Reading entries

    def entries(self) -> list[Entry]:
        return self.records()

    def _search(self, field: str, value: str) -> list[int]:
        """Ids are unique, and they rise unless lines were moved by hand, so halving comes first."""
        low, high = 0, self.size
        while field == "id" and low < high:
            middle = (low + high) // 2
            found = self.at(middle).id
            if found == value:
                return [middle]
            if (len(found), found) < (len(value), value):
                low = middle + 1
            else:
                high = middle
        return super()._search(field, value)

    def where(self, field: str, value: str) -> list[Entry]:
        return self.find(field, value)

    def get(self, entry_id: str) -> Entry:
        for entry in self.where("id", entry_id):
            return entry
        raise no_such_entry(entry_id)

    def redlines(self) -> list[Entry]:
        """Those in force."""
        return [entry for entry in self.where("kind", "redline") if entry.in_force]

    def count(self, status: Status) -> int:
        needle = b'"status": "%s"' % status.encode()
        total = 0
        for line in self._lines:
            if line.find(needle) > 0:
                # An entry's evidence and its changes can have a status of their own.
                is_its_own = line.count(b'"status": ') == 1
                total += is_its_own or unpack(line).status == status
        return total

    def select(
        self, fields: Mapping[str, str], newest_first: bool = False, holding: str = ""
    ) -> Iterator[Entry]:
        """The entries that have these values. They are parsed only as they are asked for.

        `holding` is a text that they must have somewhere, in any field and any case.
        """
        needles = [encode({field: value})[1:-1] for field, value in fields.items()]
        lines = self._lines
        if holding:
            folded = encode(holding)[1:-1].decode().casefold()
            lines = [line for line in lines if folded in line.decode(errors="replace").casefold()]
        if newest_first:
            lines = sorted(lines, key=_creation_time)[::-1]
        for start in range(0, len(lines), _PARSED_AT_ONCE):
            likely = lines[start : start + _PARSED_AT_ONCE]
            for needle in needles:
                likely = [line for line in likely if line.find(needle) > 0]
            for entry in self._decode(likely):
                if fields.items() <= entry.items():
                    yield entry

    def quoting(self, text: str) -> list[Entry]:
        """The entries that have a text anywhere in any of their fields."""
        return self._decode(self._lines_with(encode(text)[1:-1]))

    def uids(self) -> set[str]:
        found = re.findall(rb'"uid": "([^"]+)"', b"".join(self._lines))
        return {uid.decode() for uid in found}

    # Changing entries

    def take_id(self) -> str:
        number = self.next_number
        self.header["next_id"] = number + 1
        return f"{self.scope.prefix}{number}"

    def add(self, fields: Mapping[str, object]) -> Entry:
        entry = Entry({"id": self.take_id(), **fields})
        self.append(entry)
        return entry

    def purge(
        self, uids: set[str], with_copies: Iterable[str] = (), by_team: Iterable[str] = ()
    ) -> list[Entry]:
        """Drop entries, leaving only their uids. Returns those that were here."""
        self.header["purged"] = sorted(uids.union(self.purged))
        if with_copies:
            self.header["purged_with_copies"] = sorted({*with_copies, *self.purged_with_copies})
        if by_team or "purged_by_team" in self.header:
            still_theirs = set(self.header.get("purged_by_team", ())) - uids
            self.header["purged_by_team"] = sorted(still_theirs.union(by_team))
        self.set_absent({uid: known for uid, known in self.absent.items() if uid not in uids})
        self.dirty = True
        entries = self.entries()
        gone = [entry for entry in entries if entry["uid"] in uids]
        if not gone:
            return []
        kept = [entry for entry in entries if entry["uid"] not in uids]
        self._keep_links(gone, kept)
        self.rewrite(kept)
        return gone

    def _keep_links(self, gone: list[Entry], kept: list[Entry]) -> None:
        """Another home must still be able to tell what replaced an entry, or what it replaced."""
        gone_ids = {entry.id for entry in gone}
        replaced: dict[str | None, set[str]] = {}
        for entry in gone:
            replaced.setdefault(entry.superseded_by, set()).add(entry.uid)
        for entry in kept:
            if entry.get("superseded_by") in gone_ids:
                entry["changes"] = self._changes(entry)
            if uids := replaced.get(entry["id"]):
                entry["replaced_purged"] = sorted(uids.union(entry.replaced_purged or ()))

    @contextmanager
    def acting_as(self, author: Author) -> Iterator[None]:
        before, self.author = self.author, author
        try:
            yield
        finally:
            self.author = before

    def note(self, entry: Entry, **fields: object) -> Entry:
        """Set fields that are no news for a merge, dropping those given as None."""
        noted = _with_fields(entry, fields)
        self.put(noted)
        return noted

    def change(self, entry: Entry, **fields: object) -> Entry:
        """Set fields, or drop them with None, as a change that overrides all those known here."""
        from memcore.model import changes
        from memcore.model.lists import TRIGGERS

        at = clock.later_than(entry.updated_at)
        changed = self._linked_by_uid(_with_fields(entry, fields))
        # To approve one proposal in two homes is one decision, which a retirement in either ends.
        is_approval = entry.status == "proposed" and fields.get("status") == "active"
        salt = "approval" if is_approval else new_uid()
        known = self._changes(entry)
        for aspect, names in changes.ASPECTS.items():
            if fields.keys() & names:
                value = changes.value_of(changed, aspect)
                # A cue that is missing now has only made room, but a trigger has been removed.
                had = map(TRIGGERS.mark, entry.on or ()) if aspect == "on" else ()
                known = changes.adding(known, aspect, value, self.author, at, salt, had)
        return self.note(entry, **fields, updated_at=at, changes=known or None)

    def _changes(self, entry: Entry) -> list[Change]:
        from memcore.model import changes

        if entry.changes or entry.held:
            return entry.changes or []
        return changes.of(self._linked_by_uid(entry))

    def _linked_by_uid(self, entry: Entry) -> Entry:
        if not entry.superseded_by:
            return entry
        successors = self.where("id", entry.superseded_by)
        return _with_fields(entry, {"superseded_by": successors[0].uid if successors else None})

    def retire(
        self, entry: Entry, reason: str | None = None, successor: Entry | None = None
    ) -> Entry:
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


def _with_fields(entry: Entry, fields: Mapping[str, object]) -> Entry:
    result = Entry({**entry, **fields})
    for name, value in fields.items():
        if value is None:
            del result[name]
    return result


def _creation_time(line: bytes) -> bytes:
    return line.partition(b'"created_at": "')[2][: len("2027-01-31T12:00:00")].partition(b'"')[0]
