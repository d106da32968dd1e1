"""Merges a snapshot into a store. Migration, import, restore and sync all use it.

What the snapshots say is the same for everyone. Which redlines are in force is each user's own: one
that arrives is held as a proposal, and the wording that it replaces stays until then.
"""

from __future__ import annotations

from memcore.model import changes
from memcore.model.entry import Entry
from memcore.storage import guarded, late_arrivals, late_changes, repair
from memcore.storage.snapshot import GATHERED_FIELDS, Snapshot, keeps_uid, relink
from memcore.util import progress
from memcore.util.gc_pause import without_cycle_collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.store import Store

_SHARED_FIELDS = {"changes", "updated_at", "replaced_purged", *GATHERED_FIELDS}.union(
    *changes.ASPECTS.values()
)
_WHAT_KEEPS_A_RULE_IN_FORCE = ("status", "kind", "expires_at")


class Outcome:
    def __init__(self) -> None:
        self.added: list[Entry] = []
        self.former_redlines: list[Entry] = []  # updated, and now of another kind
        self.updated: list[Entry] = []
        self.unchanged = 0
        self.purged: list[Entry] = []
        self.kept: list[Entry] = []  # in force here as they were, whatever the other side did
        # By uid: what each active redline would be if all had a say in it, or None if purged.
        self.redlines_as_merged: dict[str, Entry | None] = {}
        self.last_versions: dict[str, str | None] = {}  # of those that are kept, by uid

    @property
    def changed(self) -> list[Entry]:
        return self.updated + self.added


@without_cycle_collection()
@progress.step("progress.merging")
def absorb(
    store: Store, incoming: Snapshot, own_copy: Store | None = None, from_team: bool = False
) -> Outcome:
    """Merge into an open store.

    If the snapshot is of the user's `own_copy`, what they accepted or declined there counts here.
    """
    return _Merge(store, incoming, own_copy, from_team).run()


class _Merge:
    def __init__(
        self, store: Store, incoming: Snapshot, own_copy: Store | None, from_team: bool
    ) -> None:
        self.store = store
        self.incoming = incoming
        self.from_team = from_team
        self.local = {entry["uid"]: entry for entry in store.entries()}
        self.held_there: dict[str, Entry] = {}
        self.accepted: set[str] = set()
        if own_copy:
            self.held_there = {entry.uid: entry for entry in own_copy.having("held")}
            active = {uid for uid, entry in incoming.entries.items() if entry["status"] == "active"}
            self.accepted = active - self.held_there.keys()
        contested = self._part_texts_that_share_a_uid()
        self.before = Snapshot.of_entries(list(self.local.values()), store.header)
        self.after = self.before.joined(incoming)
        late_arrivals.settle(self.after)
        late_changes.pass_on(self.after, self.before, incoming)
        self.redlines_as_merged: dict[str, Entry | None] = {}
        self.overruled = self._keep_the_users_triggers()
        # What is held as a proposal, each with the ids that it would replace.
        self.waiting: dict[str, list[str]] = {}
        self.successors_of_purged: dict[str, str] = {}
        for uid, entry in self.after.entries.items():
            if entry["status"] == "active" and (uid in contested or self._needs_approval(entry)):
                self.waiting[uid] = contested.get(uid, [])
            for purged_uid in entry.get("replaced_purged", ()):
                self.successors_of_purged[purged_uid] = uid

    def _is_redline(self, entry: Entry) -> bool:
        return self.store.scope.name == "global" or entry["kind"] == "redline"

    def _needs_approval(self, entry: Entry) -> bool:
        ours = self.local.get(entry["uid"])
        if not self._is_redline(entry):
            return bool(ours and ours.get("held"))
        is_in_force_here = bool(ours and ours.status == "active" and self._is_redline(ours))
        return not is_in_force_here and not self._was_accepted(entry)

    def _was_accepted(self, redline: Entry) -> bool:
        """Whether the user has it in force in their own copy, and it refuses the same there."""
        if redline.uid not in self.accepted:
            return False
        theirs = self.incoming.entries[redline.uid]
        return not (redline.blocks or theirs.blocks) or guarded.agree(redline, theirs)

    def _keep_the_users_triggers(self) -> set[str]:
        """Returns the uids of the redlines whose triggers or block someone else would change."""
        overruled = set()
        for uid, ours in self.before.entries.items():
            local = self.local[uid]
            if local["status"] != "active" or not self._is_redline(local):
                continue
            merged, theirs = self.after.entries.get(uid), self.incoming.entries.get(uid)
            self.redlines_as_merged[uid] = merged
            if merged and theirs and merged != ours and merged.text == ours.text:
                kept = self.after.entries[uid] = guarded.as_the_user_left_it(merged, ours, theirs)
                if kept.status == "active" and not guarded.agree(kept, merged):
                    overruled.add(uid)
        return overruled

    def _part_texts_that_share_a_uid(self) -> dict[str, list[str]]:
        """Nothing says which text is the edit, so ours stays and theirs is held.

        Returns the uids of theirs, each with the id of ours.
        """
        contested = {}
        for uid, theirs in self.incoming.entries.items():
            ours = self.local.get(uid)
            if not ours or ours["text"] == theirs["text"]:
                continue
            if keeps_uid(ours, theirs):
                uid = repair.as_new_version(Entry(theirs)).uid
            else:
                self._rename(ours)
            if uid not in self.local and ours.status == "active":
                contested[uid] = [ours.id]
        return contested

    def _rename(self, ours: Entry) -> None:
        renamed = repair.as_new_version(Entry(ours))
        if renamed.uid not in self.local:
            del self.local[ours.uid]
            self.local[renamed.uid] = renamed
            self.store.put(renamed)

    def run(self) -> Outcome:
        outcome = Outcome()
        active = [ours for ours in self.local.values() if ours["status"] == "active"]
        outcome.kept = [ours for ours in active if self._stays(ours)]
        staying = {ours.uid for ours in outcome.kept}
        ids = {}
        for uid in self.after.entries:
            ids[uid] = self.local[uid]["id"] if uid in self.local else self.store.take_id()
        for uid, merged in progress.counted(self.after.entries.items()):
            ours = self.local.get(uid)
            if not ours:
                outcome.added.append(self._localized(merged, None, ids))
                self.store.append(outcome.added[-1])
                continue
            if uid in staying or self._is_no_news(ours, merged):
                entry = _with_gathered_fields(ours, merged)
            else:
                entry = self._localized(merged, ours, ids)
            if entry != ours:
                outcome.updated.append(entry)
                if ours.is_redline and not entry.is_redline:
                    outcome.former_redlines.append(entry)
                self.store.put(entry)
            elif uid in self.incoming.entries:
                outcome.unchanged += 1
        outcome.kept += [
            self.store.get(self.local[uid].id) for uid in sorted(self.overruled - staying)
        ]
        outcome.redlines_as_merged = self.redlines_as_merged
        outcome.last_versions = {uid: self._last_version(uid) for uid in staying}
        self._purge(self.after.purged - staying, outcome)
        self.store.set_absent(self.after.absent)
        # A hand edit that leaves this home has to be on record here too.
        self.store.dirty |= self.store.was_edited
        return outcome

    def _is_no_news(self, ours: Entry, merged: Entry) -> bool:
        if merged != self.before.entries.get(ours["uid"]):
            return False
        if not ours.get("held") or ours.status == "retired":
            return True
        replaces = self.waiting.get(ours.uid)
        return replaces is not None and set(replaces) <= set(ours.replaces or ())

    def _stays(self, ours: Entry) -> bool:
        """Whether an active entry stays as it is, whatever has arrived."""
        uid = ours["uid"]
        if self._successor(uid):
            last = self._last_version(uid)
            if last is None:  # each of two homes has retired its entry in favour of the other's
                return True
            if self._is_redline(ours) and self._awaits(ours, last):
                return True
        if ours.blocks and self.store.author == changes.IMPORT:  # no file lifts a block
            merged = self.after.entries.get(uid, ours)
            return any(merged.get(name) != ours.get(name) for name in _WHAT_KEEPS_A_RULE_IN_FORCE)
        return self._is_redline(ours) and self._is_ended_by_a_colleague(ours)

    def _successor(self, uid: str) -> str | None:
        return self.after.successor(uid) or self.successors_of_purged.get(uid)

    def _last_version(self, uid: str) -> str | None:
        """Where an entry's successors end, or None if they go round in a circle."""
        seen = {uid}
        while successor := self._successor(uid):
            if successor in seen:
                return None
            seen.add(successor)
            uid = successor
        return uid

    def _awaits(self, redline: Entry, last_uid: str) -> bool:
        """Whether no newer wording of a redline would be in force here."""
        if last_uid in self.waiting:
            self.waiting[last_uid] = [*self.waiting[last_uid], redline.id]
            return True
        last = self.after.entries.get(last_uid)
        if last:
            return last.status == "proposed"
        return last_uid in self.after.purged and redline.uid not in self.after.purged

    def _is_ended_by_a_colleague(self, redline: Entry) -> bool:
        """Also where their word has come by way of the user's other machine."""
        merged = self.after.entries.get(redline.uid)
        if not merged:
            return redline.uid in self.after.purged_by_team
        for aspect in _WHAT_KEEPS_A_RULE_IN_FORCE:
            if merged.get(aspect) == redline.get(aspect):
                continue
            known = [change for change in merged.changes or () if change["of"] == aspect]
            agreeing = [
                change for change in known if change["to"].get(aspect) == merged.get(aspect)
            ]
            if all("team" in change for change in agreeing) and (agreeing or self.from_team):
                return True
        return False

    def _localized(self, merged: Entry, ours: Entry | None, ids: dict[str, str]) -> Entry:
        uid = merged["uid"]
        entry = Entry({"id": ids[uid], **merged})
        relink(entry, ids)
        if ours:
            # A field that no change covers, such as an imported file's path, is this home's own.
            for field in ours.keys() - _SHARED_FIELDS - {"held", "replaces"}:
                entry[field] = ours[field]
        if uid in self.waiting:
            entry.update(status="proposed", held=True)
            known = ours or self.held_there.get(uid)
            if known and known.held and known.status == "retired":  # this user has declined it
                entry.update(changes.value_of(known, "status"))
            if self.waiting[uid]:
                entry["replaces"] = self.waiting[uid]
        return entry

    def _purge(self, uids: set[str], outcome: Outcome) -> None:
        with_copies = self.after.purged_with_copies & uids
        by_team = self.after.purged_by_team & uids
        before = self.before
        if (uids, with_copies, by_team) == (
            before.purged,
            before.purged_with_copies,
            before.purged_by_team,
        ):
            return
        outcome.purged = self.store.purge(uids, with_copies, by_team)
        for gone in outcome.purged:
            if gone.status == "active" and self._is_redline(gone):
                outcome.updated += self._bring_back_earlier_wordings(gone)

    def _bring_back_earlier_wordings(self, gone: Entry) -> list[Entry]:
        """A purge elsewhere has taken a wording in force here. It must not take the rule along."""
        if self._successor(gone.uid):
            return []
        brought_back = []
        for uid, ours in self.local.items():
            is_replaced_by_it = ours.superseded_by == gone.id and self._successor(uid) == gone.uid
            if is_replaced_by_it and uid in self.after.entries and self._is_redline(ours):
                with self.store.acting_as(changes.IMPORT):
                    brought_back.append(self.store.activate(self.store.get(ours.id)))
        return brought_back


def _with_gathered_fields(ours: Entry, merged: Entry) -> Entry:
    entry = Entry(ours)
    for field in GATHERED_FIELDS:
        if field in merged:
            entry[field] = merged[field]
    return entry
