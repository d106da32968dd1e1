"""A store without its local ids, which is what homes exchange.

Joining two snapshots is commutative, associative and idempotent, so homes that exchange them in any order end up
the same.
"""

from __future__ import annotations

from memcore.model import changes
from memcore.model.entry import LINKS
from memcore.storage import repair
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.storage.record_file import Record
    from memcore.storage.store import Store

LOCAL_FIELDS = ("id", "held", "replaces")
GATHERED_FIELDS = ("feedback", "reviewed_at")
_STATUS_STRENGTH = {"proposed": 0, "active": 1}  # any other is out of force, and stronger than both


class Snapshot:
    def __init__(
        self,
        entries: dict[str, Record],
        purged: Iterable[str] = (),
        purged_with_copies: Iterable[str] = (),
        absent: dict[str, list[Record]] | None = None,
    ) -> None:
        self.purged = set(purged)
        self.purged_with_copies = self.purged.intersection(purged_with_copies)  # not only from this one project
        self.entries = {uid: entry for uid, entry in entries.items() if uid not in self.purged}
        self.absent: dict[str, list[Record]] = {}  # the changes of versions whose text is not here
        for uid, known in (absent or {}).items():
            if uid in self.entries:
                entry = self.entries[uid]
                self.entries[uid] = changes.applied(entry, changes.joined(entry.get("changes", ()), known))
            elif uid not in self.purged:
                self.absent[uid] = known

    @classmethod
    def of(cls, store: Store) -> Snapshot:
        return cls.of_records(store.records(), store.header)

    @classmethod
    def of_records(cls, records: list[Record], header: Record) -> Snapshot:
        """From whole entries with local ids."""
        uids = {record["id"]: record["uid"] for record in records}
        entries = {record["uid"]: _portable(record, uids) for record in records}
        return cls(entries, header.get("purged", ()), header.get("purged_with_copies", ()), header.get("absent"))

    @classmethod
    def read(cls, records: list[Record], header: Record, is_global: bool) -> Snapshot:
        """From a file that anyone may have written."""
        now = clock.stamp()
        entries = [repair.fill(record, is_global, now) for record in records]
        for entry in entries:
            if "uid" not in entry:
                entry["uid"] = repair.uid_of(entry["text"])
            entry.setdefault("id", entry["uid"])
        return cls.of_records(entries, repair.mended_header(header))

    def header(self) -> Record:
        """All but the entries, as a store's header has it."""
        return {
            "purged": sorted(self.purged),
            "purged_with_copies": sorted(self.purged_with_copies),
            "absent": self.absent,
        }

    def joined(self, other: Snapshot) -> Snapshot:
        entries = dict(self.entries)
        for entry in other.entries.values():
            _enter(entries, entry)
        absent = dict(self.absent)
        for uid, known in other.absent.items():
            absent[uid] = changes.joined(absent[uid], known) if uid in absent else known
        with_copies = self.purged_with_copies | other.purged_with_copies
        return Snapshot(entries, self.purged | other.purged, with_copies, absent)

    def successor(self, uid: str) -> str | None:
        """The uid of the version that took this one's place."""
        version = self.entries.get(uid) or changes.outcome(self.absent.get(uid, []), "status") or {}
        return version.get("superseded_by")


def _portable(record: Record, uids: dict[str, str]) -> Record:
    entry = dict(record)
    for field in LOCAL_FIELDS:
        entry.pop(field, None)
    for link in LINKS:
        if link in entry and (uid := uids.get(entry.pop(link))):
            entry[link] = uid
    if record.get("held"):
        entry["status"] = "active"
        entry.pop("reason", None)
    return changes.applied(entry, changes.of(entry))


def keeps_uid(ours: Record, theirs: Record) -> bool:
    """Of two texts that claim one uid, as an edit outside memcore's sight leaves them: whether ours has it."""

    def claim(entry: Record) -> tuple[bool, str]:
        return repair.uid_of(entry["text"]) == entry["uid"], entry["text"]

    return claim(ours) > claim(theirs)


def _enter(entries: dict[str, Record], entry: Record) -> None:
    held = entries.get(entry["uid"])
    if held is None or held["text"] == entry["text"]:
        entries[entry["uid"]] = _join(held, entry) if held else entry
        return
    winner, loser = (held, entry) if keeps_uid(held, entry) else (entry, held)
    entries[winner["uid"]] = winner
    _enter(entries, repair.as_new_version(dict(loser)))


def _join(first: Record, second: Record) -> Record:
    if first == second:
        return first
    entry = {**first, **second}
    for field in first.keys() & second.keys():
        if first[field] != second[field]:
            entry[field] = max(first[field], second[field], key=changes.canonical)
    # Two homes can write one entry, by importing the same words. Until it is changed, neither is the later word.
    for field in ("created_at", "updated_at"):
        entry[field] = min(first[field], second[field])
    for field in changes.ASPECTS["status"]:
        entry.pop(field, None)
    entry.update(max((changes.value_of(side, "status") for side in (first, second)), key=_status_strength))
    if "tags" in entry:
        entry["tags"] = sorted({*first.get("tags", ()), *second.get("tags", ())})
    if "feedback" in entry:
        feedback = {changes.canonical(item): item for side in (first, second) for item in side.get("feedback", ())}
        entry["feedback"] = [feedback[key] for key in sorted(feedback)]
    return changes.applied(entry, changes.joined(first.get("changes", ()), second.get("changes", ())))


def _status_strength(value: Record) -> tuple[int, str]:
    return _STATUS_STRENGTH.get(value["status"], 2), changes.canonical(value)
