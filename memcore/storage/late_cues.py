"""Gives a correction the cues that another home was adding to the old wording meanwhile."""

from __future__ import annotations

from memcore.model import changes
from memcore.model.lists import CUES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.storage.snapshot import Snapshot


def pass_on(merged: Snapshot, ours: Snapshot, theirs: Snapshot) -> None:
    """`merged` is the join of the other two, and is changed in place."""
    for uid, old in merged.entries.items():
        if "superseded_by" not in old or "when" not in old:
            continue
        copies = [side.entries[uid] for side in (ours, theirs) if uid in side.entries]
        corrected = [copy for copy in copies if copy.superseded_by == old.superseded_by]
        if len(corrected) != 1:
            continue
        # The correction's writer saw these, and may have left them out on purpose.
        seen = corrected[0].when or []
        late = CUES.new_to(seen, old["when"])
        if late and (latest := _wording_in_force(merged, old)):
            merged.entries[latest.uid] = _with_cues(latest, late)


def _wording_in_force(snapshot: Snapshot, entry: Entry) -> Entry | None:
    passed = set()
    while entry.status != "active":
        passed.add(entry.uid)
        successor = snapshot.entries.get(entry.superseded_by or "")
        if not successor or successor.supersedes != entry.uid or successor.uid in passed:
            return None
        entry = successor
    return entry


def _with_cues(entry: Entry, late: list[str]) -> Entry:
    own = entry.when or []
    known = entry.changes or []
    new = CUES.fitting_in(own, late, changes.removed(known, "when"))
    if not new:
        return entry
    value = {"when": own + new}
    salt = changes.canonical([entry.uid, value])  # two homes that see the same make the same change
    known = changes.adding(known, "when", value, changes.IMPORT, entry.updated_at, salt)
    return changes.applied(entry, known)
