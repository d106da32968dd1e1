"""Merges a snapshot into a store. Migration, import, restore and sync all use it.

What the snapshots say is the same for everyone. Which redlines are in force is each user's own: one that arrives is
held as a proposal, and the wording that it replaces stays until then.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from memcore.model import changes
from memcore.model.entry import LINKS, Entry
from memcore.storage import repair
from memcore.storage.snapshot import GATHERED_FIELDS, Snapshot, keeps_uid
from memcore.util.gc_pause import without_cycle_collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.record_file import Record
    from memcore.storage.store import Store

REPEAT = "it repeats another entry"
_SHARED_FIELDS = {"changes", "updated_at", *GATHERED_FIELDS}.union(*changes.ASPECTS.values())
_WHAT_KEEPS_A_RULE_IN_FORCE = ("status", "kind", "expires_at")


class Outcome:
    def __init__(self) -> None:
        self.counts = Counter(added=0, updated=0, unchanged=0, purged=0)
        self.changed: list[Entry] = []
        self.purged: list[Entry] = []
        self.kept: list[Entry] = []  # in force here, although the other side has ended them


def as_repeat(entry: Record, original_uid: str) -> list[Record]:
    """The change that retires an entry because another has its text. Every home makes the same."""
    return changes.retirement(REPEAT, original_uid, changes.IMPORT, entry["updated_at"], original_uid)


@without_cycle_collection()
def absorb(store: Store, incoming: Snapshot, own_copy: Store | None = None, from_team: bool = False) -> Outcome:
    """Merge into an open store. If the snapshot is of this user's `own_copy`, what they accepted there counts here."""
    return _Merge(store, incoming, own_copy, from_team).run()


class _Merge:
    def __init__(self, store: Store, incoming: Snapshot, own_copy: Store | None, from_team: bool) -> None:
        self.store = store
        self.incoming = incoming
        self.from_team = from_team
        self.local = {record["uid"]: record for record in store.records()}
        contested = self._part_texts_that_share_a_uid()
        self.before = Snapshot.of_records(list(self.local.values()), store.header)
        self.after = _without_imported_repeats(self.before.joined(incoming))
        self.held_there = {record["uid"]: record for record in own_copy.having("held")} if own_copy else {}
        accepted = incoming.entries.keys() - self.held_there.keys() if own_copy else set()
        accepted -= {uid for uid in accepted if incoming.entries[uid]["status"] != "active"}
        self.waiting: dict[str, list[str]] = {}  # what is held, each with the ids that it would replace
        for uid, entry in self.after.entries.items():
            is_contested = uid in contested or (self.local.get(uid, {}).get("held") and not self._is_redline(entry))
            is_doubtful = is_contested or (self._is_redline(entry) and uid not in accepted)
            if is_doubtful and entry["status"] == "active" and not self._is_active_here(entry):
                self.waiting[uid] = contested.get(uid, [])

    def _is_redline(self, entry: Record) -> bool:
        return self.store.scope.name == "global" or entry["kind"] == "redline"

    def _is_active_here(self, entry: Record) -> bool:
        ours = self.local.get(entry["uid"])
        return bool(ours and ours["status"] == "active" and self._is_redline(ours) == self._is_redline(entry))

    def _part_texts_that_share_a_uid(self) -> dict[str, list[str]]:
        """Nothing says which text is the edit, so ours stays. Returns the uids of theirs, with the id of ours."""
        contested = {}
        for uid, theirs in self.incoming.entries.items():
            ours = self.local.get(uid)
            if not ours or ours["text"] == theirs["text"]:
                continue
            if keeps_uid(ours, theirs):
                uid = repair.as_new_version(dict(theirs))["uid"]
            elif (renamed := repair.as_new_version(dict(ours)))["uid"] not in self.local:
                self.local[renamed["uid"]] = renamed
                del self.local[uid]
                self.store.put(renamed)
            contested[uid] = [ours["id"]] if ours["status"] == "active" else []
        return contested

    def run(self) -> Outcome:
        outcome = Outcome()
        staying = {uid for uid, ours in self.local.items() if ours["status"] == "active" and self._stays(ours)}
        outcome.kept = [Entry(ours) for uid, ours in self.local.items() if uid in staying]
        ids = {uid: ours["id"] for uid, ours in self.local.items() if uid in self.after.entries}
        ids |= {uid: self.store.take_id() for uid in self.after.entries if uid not in ids}
        for uid, merged in self.after.entries.items():
            ours = self.local.get(uid)
            if ours and (uid in staying or (merged == self.before.entries.get(uid) and self._is_held_alike(ours))):
                entry = ours | {field: merged[field] for field in GATHERED_FIELDS if field in merged}
            else:
                entry = self._localized(merged, ours, ids)
            if entry != ours:
                outcome.counts["updated" if ours else "added"] += 1
                outcome.changed.append(Entry(entry))
                (self.store.put if ours else self.store.append)(entry)
            elif uid in self.incoming.entries:
                outcome.counts["unchanged"] += 1
        self._purge(self.after.purged - staying, outcome)
        self.store.set_absent(self.after.absent)
        # A hand edit that leaves this home has to be on record here too.
        self.store.dirty |= self.store.was_edited
        return outcome

    def _is_held_alike(self, ours: Record) -> bool:
        if not ours.get("held") or ours["status"] == "retired":
            return True
        replaces = self.waiting.get(ours["uid"])
        return replaces is not None and set(replaces) <= set(ours.get("replaces", ()))

    def _stays(self, ours: Record) -> bool:
        """Whether an active entry stays as it is, whatever has arrived."""
        uid = ours["uid"]
        merged = self.after.entries.get(uid)
        if merged and merged["status"] == "retired" and "superseded_by" in merged:
            last = self._last_version(uid)
            if last is None:  # each of two homes has retired its entry in favour of the other's
                return True
            if self._is_redline(ours) and last in self.waiting:
                self.waiting[last] = [*self.waiting[last], ours["id"]]
                return True
            is_undecided = self.after.entries.get(last, {}).get("status") == "proposed"
            if self._is_redline(ours) and (is_undecided or last in self.after.purged):
                return True
        if not (self.from_team and self._is_redline(ours)):
            return False
        return not merged or any(merged.get(field) != ours.get(field) for field in _WHAT_KEEPS_A_RULE_IN_FORCE)

    def _last_version(self, uid: str) -> str | None:
        """Where an entry's successors end, or None if they go round in a circle."""
        seen = {uid}
        while successor := self.after.successor(uid):
            if successor in seen:
                return None
            seen.add(successor)
            uid = successor
        return uid

    def _localized(self, merged: Record, ours: Record | None, ids: dict[str, str]) -> Record:
        uid = merged["uid"]
        entry = {"id": ids[uid], **merged}
        for link in LINKS:
            if link in entry and (linked := ids.get(entry.pop(link))):
                entry[link] = linked
        if ours:
            # A field that no change covers, such as the path of an imported file, is this home's own.
            entry |= {field: value for field, value in ours.items() if field not in _SHARED_FIELDS}
            entry.pop("held", None)
            entry.pop("replaces", None)
        if uid in self.waiting:
            entry |= {"status": "proposed", "held": True}
            known = ours or self.held_there.get(uid, {})
            if known.get("held") and known["status"] == "retired":  # this user has declined it
                entry |= changes.value_of(known, "status")
            if self.waiting[uid]:
                entry["replaces"] = self.waiting[uid]
        return entry

    def _purge(self, uids: set[str], outcome: Outcome) -> None:
        with_copies = self.after.purged_with_copies & uids
        if (uids, with_copies) == (self.before.purged, self.before.purged_with_copies):
            return
        outcome.purged = self.store.purge(uids, with_copies)
        outcome.counts["purged"] = len(outcome.purged)
        for gone in outcome.purged:
            if gone.status == "active" and self._is_redline(gone):
                outcome.changed += self._bring_back_earlier_wordings(gone)

    def _bring_back_earlier_wordings(self, gone: Entry) -> list[Entry]:
        """A purge elsewhere has taken a wording in force here. It must not take the rule along unasked."""
        replaced = [
            self.store.get(ours["id"])
            for uid, ours in self.local.items()
            if ours.get("superseded_by") == gone.id
            and self.after.successor(uid) == gone.uid
            and uid in self.after.entries
        ]
        with self.store.acting_as(changes.IMPORT):
            return [self.store.activate(entry) for entry in replaced if self._is_redline(entry)]


def _without_imported_repeats(snapshot: Snapshot) -> Snapshot:
    """An import adds no text that its store holds, in whatever status. That goes for another home's import too."""
    entries = snapshot.entries
    if len({entry["text"] for entry in entries.values()}) == len(entries):
        return snapshot
    by_text = defaultdict(list)
    for uid, entry in entries.items():
        if "retires" not in entry:
            by_text[entry["text"]].append(uid)
    for text, uids in by_text.items():
        imported = entries.get(repair.uid_of(text), {}) if len(uids) > 1 else {}
        if "file" not in imported.get("evidence", ()) or "changes" in imported or imported["status"] == "retired":
            continue
        originals = [entries[uid] for uid in uids if uid != imported["uid"] and _can_stand_for(entries[uid], imported)]
        if originals:
            original = min(originals, key=lambda entry: (entry["status"] != "active", entry["uid"]))
            entries[imported["uid"]] = changes.applied(imported, as_repeat(imported, original["uid"]))
    return snapshot


def _can_stand_for(original: Record, imported: Record) -> bool:
    return bool(original["status"] != "proposed" and original.get("superseded_by") != imported["uid"])
