"""Gives a correction what it would have inherited, had another home's changes come before it."""

from __future__ import annotations

from memcore.model import changes
from memcore.model.lists import CUES, TRIGGERS
from memcore.storage.hand_edits import EDITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.lists import GrowingList
    from memcore.model.types import Aspect, JsonObject
    from memcore.storage.snapshot import Snapshot

_AMENDABLE: tuple[Aspect, ...] = ("kind", "tags", "expires_at")


def pass_on(merged: Snapshot, ours: Snapshot, theirs: Snapshot) -> None:
    """`merged` is the join of the other two, and is changed in place."""
    for uid, old in merged.entries.items():
        if "superseded_by" not in old:
            continue
        knowing = [side for side in (ours, theirs) if side.successor(uid) == old.superseded_by]
        if len(knowing) != 1:
            continue
        # An edit by hand leaves no copy of the old wording, and the new one has all its details.
        seen = knowing[0].entries.get(uid) or knowing[0].entries.get(old["superseded_by"])
        if seen and seen != old and (latest := _wording_in_force(merged, old)):
            merged.entries[latest.uid] = _caught_up(latest, old, seen)


def _wording_in_force(snapshot: Snapshot, entry: Entry) -> Entry | None:
    passed = set()
    while entry.status != "active":
        passed.add(entry.uid)
        successor = snapshot.entries.get(entry.superseded_by or "")
        if not successor or successor.uid in passed:
            return None
        if successor.supersedes != entry.uid and entry.reason != EDITED:
            return None
        entry = successor
    return entry


def _caught_up(correction: Entry, old: Entry, seen: Entry) -> Entry:
    """`seen` is the old wording as the correction's writer had it."""
    correction = _with_late_items(correction, CUES, old, seen)
    if correction.is_redline:  # what it blocks, and how long it holds, is for the user to approve
        return correction
    correction = _with_late_items(correction, TRIGGERS, old, seen)
    for aspect in _AMENDABLE:
        if correction.get(aspect) == seen.get(aspect):
            correction = _with_late_value(correction, aspect, old, seen)
    return correction


def _with_late_items(correction: Entry, growing: GrowingList, old: Entry, seen: Entry) -> Entry:
    field = growing.field
    # The correction's writer may have left out on purpose those that were there already.
    late = growing.new_to(seen.get(field, []), old.get(field, []))
    own = correction.get(field, [])
    known = correction.changes or []
    new = growing.fitting_in(own, late, changes.removed(known, field))
    if not new:
        return correction
    value: JsonObject = {field: own + new}
    salt = changes.canonical([correction.uid, value])  # so that two homes make the same change
    known = changes.adding(known, field, value, changes.IMPORT, correction.updated_at, salt)
    return changes.applied(correction, known)


def _with_late_value(correction: Entry, aspect: Aspect, old: Entry, seen: Entry) -> Entry:
    known_then = seen.changes or []
    refs = {change["ref"] for change in known_then}
    late = [
        change
        for change in changes.on(changes.joined(known_then, old.changes or ()), aspect)
        if change["ref"] not in refs and change["by"] != changes.FORMAT_1
    ]
    if not late:
        return correction
    return changes.applied(correction, changes.joined(correction.changes or (), late))
