"""Takes back changes to entries, from a record of them that holds no text."""

from __future__ import annotations

import zlib
from contextlib import ExitStack

from memcore.editing import budget
from memcore.editing.transaction import changing
from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.model.entry import REJECTED
from memcore.storage import versions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.entry import Entry
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller
    from memcore.recall.types import Step
    from memcore.storage.store import Store

_STATUS = ("status", "superseded_by", "retired_at", "held", "replaces")
# Cues are left out: an assistant that repeats the user's entry adds some.
_DETAILS = ("kind", "key", "tags", "on", "block")
_UNDONE = "undone"


def _standing(entry: Entry) -> JsonObject:
    standing = {field: entry.get(field) for field in (*_STATUS, "expires_at", "reviewed_at")}
    details = changes.canonical([entry.get(field) for field in _DETAILS])
    standing["details"] = zlib.crc32(details.encode("utf-8", "replace"))
    return standing | {"feedback": len(entry.feedback or ()), "rejected": entry.was_rejected}


def steps(journal: Iterable[tuple[Entry | None, Entry]]) -> list[Step]:
    """One step for each entry in a caller's journal, however often it was changed."""
    found: dict[str, Step] = {}
    for before, after in journal:
        was = _standing(before) if before else None
        first: Step = {"id": after.id, "uid": after.uid, "was": was, "became": {}}
        found.setdefault(after.id, first)["became"] = _standing(after)
    return list(found.values())


def take_back(caller: Caller, taken: list[Step]) -> list[tuple[Entry, Entry]]:
    """Undo all of the steps or none. Returns each entry as it was found, and as it is now."""
    caller.require_user("restore")
    results = []
    with ExitStack() as stack:
        stores: dict[str, Store] = {}
        for step in sorted(taken, key=lambda step: step["id"]):  # one order for the locks
            scope, _ = caller.locate(step["id"])
            if scope.name not in stores:
                stores[scope.name] = stack.enter_context(changing(caller, scope))
            store = stores[scope.name]
            entry = _as_it_was_left(store, step)
            results.append((entry, _revert(store, entry, step)))
        for before, entry in results:
            if entry.in_force and not before.in_force:
                _require_room(caller, stores[entry.scope], entry, taken)
    return results


def _as_it_was_left(store: Store, step: Step) -> Entry:
    for entry in store.where("id", step["id"]):
        now = _standing(entry)
        compared = (*_STATUS, "expires_at", "details")
        is_same = all(now[field] == step["became"].get(field) for field in compared)
        if entry.uid == step["uid"] and is_same:
            return entry
    raise MemcoreError("undo.changed_since", id=step["id"])


def _revert(store: Store, entry: Entry, step: Step) -> Entry:
    was, became = step["was"], step["became"]
    if was is None:
        return store.retire(entry, _UNDONE)
    status = {field: was[field] for field in _STATUS}
    if any(became[field] != value for field, value in status.items()):
        # What this user made of a held entry is no news for a merge.
        write = store.note if was["held"] else store.change
        entry = write(entry, **status, reason=REJECTED if was["rejected"] else None)
    if was["expires_at"] != became["expires_at"]:
        entry = store.change(entry, expires_at=was["expires_at"])
    if was["reviewed_at"] != became["reviewed_at"]:
        entry = store.note(entry, reviewed_at=was["reviewed_at"])
    if was["feedback"] != became["feedback"]:
        given = entry.feedback or []
        if len(given) != became["feedback"]:  # a merge reorders them
            raise MemcoreError("undo.changed_since", id=entry.id)
        entry = store.note(entry, feedback=given[: was["feedback"]] or None)
    return entry


def _require_room(caller: Caller, store: Store, entry: Entry, taken: list[Step]) -> None:
    """Something else may have taken its key, its text, or its place among the redlines."""
    own = {step["id"] for step in taken}
    rivals = versions.key_holders(store, entry.key, entry.is_redline) + versions.twins(store, entry)
    if any(rival.id not in own for rival in rivals):
        raise MemcoreError("undo.changed_since", id=entry.id)
    budget.check(caller.home, store, entry, leaving=[entry])
