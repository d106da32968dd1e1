"""A store without its local ids, which is what homes exchange.

Joining two snapshots is commutative, associative and idempotent, so homes that exchange them in any
order end up the same.
"""

from __future__ import annotations

from memcore.model import changes
from memcore.model.entry import LINKS, TEAM, Entry
from memcore.model.lists import GROWING
from memcore.storage import repair
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.types import Change, JsonObject
    from memcore.storage.store import Store

LOCAL_FIELDS = (
    "id",
    "held",
    "replaces",
    "lifts",
    "contested",
    "on_unread",
    "block_unread",
    "gone_from",
)
GATHERED_FIELDS = ("feedback", "reviewed_at")
_STATUS_STRENGTH = {"proposed": 0, "active": 1}  # any other is out of force, and stronger than both


class Snapshot:
    """Entries by uid, with the uids of those that are purged and of those whose text is absent."""

    def __init__(
        self,
        entries: dict[str, Entry],
        purged: Iterable[str] = (),
        purged_with_copies: Iterable[str] = (),
        absent: dict[str, list[Change]] | None = None,
        purged_by_team: Iterable[str] = (),
    ) -> None:
        self.purged = set(purged)
        self.purged_with_copies = self.purged.intersection(purged_with_copies)
        self.purged_by_team = self.purged.intersection(purged_by_team)  # and not by this user
        self.entries = dict(entries)
        for uid in self.purged & entries.keys():
            del self.entries[uid]
        self.absent: dict[str, list[Change]] = {}
        for uid, known in (absent or {}).items():
            if entry := self.entries.get(uid):
                known = changes.joined(entry.changes or (), known)
                self.entries[uid] = changes.applied(entry, known)
            elif uid not in self.purged:
                self.absent[uid] = known

    @classmethod
    def of(cls, store: Store) -> Snapshot:
        return cls.of_entries(store.entries(), store.header)

    @classmethod
    def of_entries(cls, entries: list[Entry], header: JsonObject) -> Snapshot:
        """From whole entries with local ids."""
        uids = {entry["id"]: entry["uid"] for entry in entries}
        return cls(
            {entry["uid"]: _portable(entry, uids) for entry in entries},
            header.get("purged", ()),
            header.get("purged_with_copies", ()),
            header.get("absent"),
            header.get("purged_by_team", ()),
        )

    @classmethod
    def read(cls, records: Iterable[JsonObject], header: JsonObject, is_global: bool) -> Snapshot:
        """From a file that anyone may have written."""
        now = clock.stamp()
        entries = [repair.fill(record, is_global, now) for record in records]
        for entry in entries:
            if "uid" not in entry:
                entry["uid"] = repair.uid_of(entry["text"])
            entry.setdefault("id", entry["uid"])
        return cls.of_entries(entries, repair.mended_header(header))

    def header(self) -> JsonObject:
        """All but the entries, as a store's header has it."""
        return {
            "purged": sorted(self.purged),
            "purged_with_copies": sorted(self.purged_with_copies),
            "purged_by_team": sorted(self.purged_by_team),
            "absent": self.absent,
        }

    def joined(self, other: Snapshot) -> Snapshot:
        entries = dict(self.entries)
        for entry in other.entries.values():
            _enter(entries, entry)
        absent = dict(self.absent)
        for uid, known in other.absent.items():
            absent[uid] = changes.joined(absent[uid], known) if uid in absent else known
        purged = self.purged | other.purged
        own = (self.purged - self.purged_by_team) | (other.purged - other.purged_by_team)
        with_copies = self.purged_with_copies | other.purged_with_copies
        return Snapshot(entries, purged, with_copies, absent, purged - own)

    def as_from_team(self) -> Snapshot:
        """With all that it says marked as a colleague's. A join with the user's own undoes that."""
        entries = {}
        for uid, entry in self.entries.items():
            entries[uid] = Entry(_not_the_users(entry))
            if "changes" in entry:
                entries[uid]["changes"] = _by_team(entry["changes"])
        absent = {uid: _by_team(known) for uid, known in self.absent.items()}
        # A colleague's purge does not reach the copies in this user's other projects.
        return Snapshot(entries, self.purged, (), absent, self.purged)

    def successor(self, uid: str) -> str | None:
        """The uid of the version that took this one's place."""
        if uid in self.entries:
            entry = self.entries[uid]
            return None if entry.status == "active" else entry.superseded_by
        return changes.successor(self.absent.get(uid, []))


def _not_the_users(fields: JsonObject) -> JsonObject:
    if fields.get("source") == "user":
        return fields | {"source": TEAM}
    return fields


def _by_team(known: list[Change]) -> list[Change]:
    return [{**change, "to": _not_the_users(change["to"]), "team": True} for change in known]


def _portable(entry: Entry, uids: dict[str, str]) -> Entry:
    portable = Entry(entry)
    for field in LOCAL_FIELDS:
        portable.pop(field, None)
    relink(portable, uids)
    if "held" in entry and entry.held:
        portable["status"] = "active"
        portable.pop("reason", None)
    return changes.applied(portable, changes.of(portable))


def relink(entry: Entry, names: dict[str, str]) -> None:
    """Turn an entry's links from ids into uids, or back. A link that leads nowhere is dropped."""
    for link in LINKS:
        if link in entry:
            target = names.get(entry.pop(link))
            if target:
                entry[link] = target


def keeps_uid(ours: Entry, theirs: Entry) -> bool:
    """Of two texts that claim one uid, as an unseen edit leaves them: whether ours has it."""

    def claim(entry: Entry) -> tuple[bool, str]:
        return repair.uid_of(entry.text) == entry.uid, entry.text

    return claim(ours) > claim(theirs)


def _enter(entries: dict[str, Entry], entry: Entry) -> None:
    uid = entry["uid"]
    held = entries.get(uid)
    if held is None:
        entries[uid] = entry
    elif held["text"] == entry["text"]:
        entries[uid] = _join(held, entry)
    elif keeps_uid(held, entry):
        _enter(entries, repair.as_new_version(Entry(entry)))
    else:
        entries[uid] = entry
        _enter(entries, repair.as_new_version(Entry(held)))


def _join(first: Entry, second: Entry) -> Entry:
    """Two copies of one entry. What no change speaks of is settled by rules that ignore order."""
    if first == second:
        return first
    entry = Entry({**first, **second})
    for field in first.keys() & second.keys():
        if first[field] != second[field]:
            entry[field] = max(first[field], second[field], key=changes.canonical)
    # Two homes can write one entry, by importing the same words. Neither is then the later word.
    for field in ("created_at", "updated_at"):
        entry[field] = min(first[field], second[field])
    for field in changes.ASPECTS["status"]:
        entry.pop(field, None)
    statuses = changes.value_of(first, "status"), changes.value_of(second, "status")
    entry.update(max(statuses, key=_status_strength))
    for field in entry.keys() & {"tags", "replaced_purged", "feedback"}:
        both = [*first.get(field, ()), *second.get(field, ())]
        distinct = {changes.canonical(item): item for item in both}
        entry[field] = [distinct[key] for key in sorted(distinct)]
    for field, growing in GROWING.items():
        if first.get(field) and second.get(field) and first[field] != second[field]:
            entry[field] = growing.pooled(first[field], second[field])
    return changes.applied(entry, changes.joined(first.changes or (), second.changes or ()))


def _status_strength(value: JsonObject) -> tuple[int, str]:
    return _STATUS_STRENGTH.get(value["status"], 2), changes.canonical(value)
