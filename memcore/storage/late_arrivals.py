"""Puts right what an import or an agent did in one home without knowing the user's word in another.

Each home that sees both makes the same change, so they agree without another exchange.
"""

from __future__ import annotations

from collections import defaultdict

from memcore.model import changes
from memcore.storage.repair import uid_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import Change
    from memcore.storage.snapshot import Snapshot

REPEAT = "it repeats another entry"


def as_repeat(entry: Entry, original_uid: str) -> list[Change]:
    """The change that retires an entry because another has its text."""
    return changes.retirement(REPEAT, original_uid, changes.IMPORT, entry.updated_at, original_uid)


def settle(snapshot: Snapshot) -> None:
    _retire_imported_repeats(snapshot.entries)
    for uid, entry in snapshot.entries.items():
        is_untouched_correction = "supersedes" in entry and not changes.has_a_decision(entry)
        if is_untouched_correction and entry.status == "active" and _overrules(snapshot, entry):
            value = {"status": "proposed"}
            known = changes.adding([], "status", value, changes.IMPORT, entry.updated_at, uid)
            snapshot.entries[uid] = changes.applied(entry, known)


def _overrules(snapshot: Snapshot, correction: Entry) -> bool:
    """Whether it replaces an entry on which the user had meanwhile decided otherwise."""
    old_uid = correction["supersedes"]
    if old_uid in snapshot.purged:
        return _is_imported(correction) and old_uid not in correction.get("replaced_purged", ())
    old = snapshot.entries.get(old_uid)
    rivals = changes.on(old.changes or (), "status") if old else []
    by_user = [change for change in rivals if change["by"] in (changes.USER, changes.DELETION)]
    for_it = [change for change in rivals if change["to"].get("superseded_by") == correction.uid]
    return bool(by_user and for_it) and not any(change in by_user for change in for_it)


def _is_imported(entry: Entry) -> bool:
    return "file" in entry.get("evidence", ())


def _retire_imported_repeats(entries: dict[str, Entry]) -> None:
    """An import adds no text that its store holds, in whatever status."""
    if len({entry["text"] for entry in entries.values()}) == len(entries):
        return
    by_text = defaultdict(list)
    for entry in entries.values():
        if "retires" not in entry:
            by_text[entry["text"]].append(entry)
    for text, twins in by_text.items():
        imported = entries.get(uid_of(text)) if len(twins) > 1 else None
        if not imported or not _is_imported(imported):
            continue
        if changes.has_a_decision(imported) or imported.status == "retired":
            continue
        originals = [twin for twin in twins if _can_stand_for(twin, imported)]
        if originals:
            original = min(originals, key=lambda entry: (entry.status != "active", entry.uid))
            entries[imported.uid] = changes.applied(imported, as_repeat(imported, original.uid))


def _can_stand_for(original: Entry, imported: Entry) -> bool:
    is_another = imported.uid not in (original.uid, original.superseded_by)
    return is_another and original.status != "proposed"
