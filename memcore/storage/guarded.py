"""Keeps a merge from changing the triggers or the block of a redline in force.

Only the changes that this user made, on whichever machine, reach such a redline.
"""

from __future__ import annotations

from memcore.model import changes
from memcore.model.entry import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.types import Change

ASPECTS = ("on", "block")


def agree(first: Entry, second: Entry) -> bool:
    return set(first.on or ()) == set(second.on or ()) and first.block == second.block


def as_the_user_left_it(merged: Entry, ours: Entry, theirs: Entry) -> Entry:
    """The join of two portable copies, less what anyone else did to those aspects of theirs."""
    known = [change for change in merged.changes or () if change["of"] not in ASPECTS]
    known += [change for change in ours.changes or () if change["of"] in ASPECTS]
    arriving = [change for change in theirs.changes or () if _is_the_users(change)]
    entry = Entry(merged, updated_at=ours.updated_at)
    for field in (*ASPECTS, "changes"):
        entry.pop(field, None)
    entry.update((field, ours[field]) for field in ASPECTS if field in ours)
    return changes.applied(entry, changes.joined(known, arriving))


def _is_the_users(change: Change) -> bool:
    return change["of"] in ASPECTS and change["by"] == changes.USER and "team" not in change


def as_from_a_file(entry: Entry) -> Entry:
    """Anyone can write a file, so its changes to those aspects count as a colleague's."""
    if not (entry.is_redline and entry.changes):
        return entry
    known = [
        {**change, "team": True} if change["of"] in ASPECTS else change for change in entry.changes
    ]
    return Entry(entry, changes=known)
