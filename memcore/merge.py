"""Merges stores by uid. Migration, import, restore and sync all use it.

A `Snapshot` is a store without its local ids. Joining two is commutative, associative and idempotent, so homes that
exchange snapshots in any order end up the same.
"""

from __future__ import annotations

import json
from collections import Counter

from memcore import clock, repair
from memcore.bulk import without_cycle_collection
from memcore.entry import LINKS, Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from memcore.ledger import Record
    from memcore.store import Store

_EVIDENCE = ("feedback", "reviewed_at")  # gathered from both sides, whichever side's entry wins


class Snapshot:
    def __init__(self, entries: dict[str, Record], purged: Iterable[str] = ()) -> None:
        self.purged = set(purged)
        self.entries = {uid: entry for uid, entry in entries.items() if uid not in self.purged}

    @classmethod
    def of(cls, records: list[Record], purged: Iterable[str] = ()) -> Snapshot:
        """From whole entries with local ids."""
        uids = {record["id"]: record["uid"] for record in records}
        return cls({record["uid"]: _portable(record, uids) for record in records}, purged)

    @classmethod
    def read(cls, records: list[Record], purged: object, is_redline: bool) -> Snapshot:
        """From a file that anyone may have written."""
        now = clock.stamp()
        entries = [repair.fill(record, is_redline, now) for record in records]
        for entry in entries:
            entry.setdefault("uid", repair.uid_of(entry["text"]))
            entry.setdefault("id", entry["uid"])
        return cls.of(entries, [uid for uid in purged if isinstance(uid, str)] if isinstance(purged, list) else [])

    def joined(self, other: Snapshot) -> Snapshot:
        entries = dict(self.entries)
        for uid, entry in other.entries.items():
            entries[uid] = _join(entries[uid], entry) if uid in entries else entry
        return Snapshot(entries, self.purged | other.purged)


def snapshot(store: Store) -> Snapshot:
    return Snapshot.of(store.records(), store.purged)


def _portable(record: Record, uids: dict[str, str]) -> Record:
    entry = {field: value for field, value in record.items() if field != "id"}
    for link in LINKS:
        if link in entry and (uid := uids.get(entry.pop(link))):
            entry[link] = uid
    if entry.pop("held", None):
        entry["status"] = "active"
        entry.pop("reason", None)
    return entry


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _core(entry: Record) -> Record:
    return {field: value for field, value in entry.items() if field not in _EVIDENCE}


def _precedence(core: Record) -> tuple[object, ...]:
    """The later change wins. Links break a tie last, since a store drops a link whose other end was purged."""
    unlinked = {field: value for field, value in core.items() if field not in LINKS}
    return clock.parse(core["updated_at"]), _canonical(unlinked), len(core), _canonical(core)


def _join(first: Record, second: Record) -> Record:
    if first == second:
        return first
    entry = max(_core(first), _core(second), key=_precedence)
    feedback = {_canonical(item): item for side in (first, second) for item in side.get("feedback", ())}
    if feedback:
        entry["feedback"] = [feedback[key] for key in sorted(feedback)]
    reviews = [side["reviewed_at"] for side in (first, second) if "reviewed_at" in side]
    return entry | {"reviewed_at": max(reviews)} if reviews else entry


class Outcome:
    def __init__(self) -> None:
        self.counts = Counter(added=0, updated=0, unchanged=0, purged=0)
        self.changed: list[Entry] = []
        self.purged: list[Entry] = []


@without_cycle_collection()
def absorb(store: Store, incoming: Snapshot, accepted: Container[str] = ()) -> Outcome:
    """Merge into an open store. A redline that would come into force is held as a proposal, unless `accepted`."""
    outcome = Outcome()
    local = {record["uid"]: record for record in store.records()}
    before = Snapshot.of(list(local.values()), store.purged)
    after = before.joined(incoming)
    ids = {uid: record["id"] for uid, record in local.items() if uid in after.entries}
    ids |= {uid: store.take_id() for uid in after.entries if uid not in ids}
    waiting, staying = _redlines_to_hold(local, after, accepted) if store.scope.name == "global" else (set(), set())
    for uid in filter(after.entries.__contains__, incoming.entries):
        ours, merged = local.get(uid), after.entries[uid]
        if ours and (merged is before.entries[uid] or uid in staying or _core(merged) == _core(before.entries[uid])):
            entry = Entry({**ours, **{field: merged[field] for field in _EVIDENCE if field in merged}})
        else:
            entry = Entry(
                {"id": ids[uid], **merged, **({"status": "proposed", "held": True} if uid in waiting else {})}
            )
            for link in LINKS:
                if link in entry and (linked := ids.get(entry.pop(link))):
                    entry[link] = linked
        outcome.counts["unchanged" if entry == ours else "updated" if ours else "added"] += 1
        if entry != ours:
            outcome.changed.append(entry)
            (store.put if ours else store.append)(entry)
    if after.purged != before.purged:
        outcome.purged = store.purge(after.purged)
        outcome.counts["purged"] = len(outcome.purged)
    return outcome


def _redlines_to_hold(local: dict[str, Record], after: Snapshot, accepted: Container[str]) -> tuple[set[str], set[str]]:
    """Those that this user has not accepted, and those in force here that stay until such a rewording is accepted."""
    in_force = {uid: record["text"] for uid, record in local.items() if record["status"] == "active"}
    waiting = {
        uid
        for uid, entry in after.entries.items()
        if entry["status"] == "active" and uid not in accepted and in_force.get(uid) != entry["text"]
    }
    staying: set[str] = set()
    for uid in waiting:
        while (uid := after.entries.get(uid, {}).get("supersedes", "")) and uid not in staying:
            staying.add(uid)
    return waiting, staying & in_force.keys()
