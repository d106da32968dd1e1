"""Copies one project's entries into another, which only the user may do."""

from __future__ import annotations

import os

from memcore.editing import additions
from memcore.editing.transaction import changing, scope_to_write
from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.model.entry import Entry
from memcore.projects import folders, identity
from memcore.projects.registry import folder_of
from memcore.storage import late_arrivals, merge
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.editing.types import Migrated
    from memcore.projects.caller import Caller
    from memcore.projects.registry import Registry
    from memcore.storage.home import Scope

# A repeat with no more than these fields is not worth a second entry.
_PLAIN = {
    "uid",
    "kind",
    "text",
    "source",
    "status",
    "created_at",
    "updated_at",
    "evidence",
    "copied",
    "when",
    "on",
}


def source_of(caller: Caller, origin: str) -> Scope | None:
    """The other project that a folder has or had, that has this name, or whose store is there."""
    registry = caller.registry()
    folder = folders.real(origin)
    found = []
    if os.path.isdir(folder):
        found.append(identity.resolve(registry, folder).id)
    for place in reversed(registry.places()):
        if folders.is_same(folder_of(place), folder):
            found.append(place["project"])
    found.append(identity.named(registry, origin).id)
    if folders.is_same(os.path.dirname(folder), caller.home.join("projects")):
        found.append(os.path.basename(folder))
    own = caller.project(registry).id
    for project_id in found:
        if project_id and project_id != own:
            return caller.home.project(project_id)
    if own and own in found:
        raise MemcoreError("project.already_shared", origin=origin)
    return None


def migrate(caller: Caller, source: Scope) -> Migrated:
    target = scope_to_write(caller, "project")
    with caller.editing_registry() as registry:
        registry.record_migration(source.id, target.id)
    return bring(caller, Store(source), target, as_copies=True)


def bring(
    caller: Caller, source: Store, target: Scope, as_copies: bool, registry: Registry | None = None
) -> Migrated:
    """Merge a store into another project's, less the entries that only repeat one there."""
    with changing(caller, target, registry) as store:
        theirs = Snapshot.of(source)
        held = store.uids()
        incoming = _without_repeats(theirs, store, held)
        for uid in incoming.entries.keys() - held if as_copies else ():
            incoming.entries[uid] = Entry(incoming.entries[uid], copied=True)
        outcome = merge.absorb(store, incoming, own_copy=source)
        repeats = [entry for uid, entry in theirs.entries.items() if uid not in incoming.entries]
        grown = sum(_hand_over_lists(store, repeat) for repeat in repeats)
    return {
        "copied": len(outcome.added),
        "updated": len(outcome.updated) + grown,
        "unchanged": outcome.unchanged + len(repeats) - grown,
        "store": target.store,
    }


def _hand_over_lists(store: Store, repeat: Entry) -> bool:
    """Returns whether the entry that stands for a repeat has gained cues or triggers."""
    for entry in store.where("text", repeat.text) if repeat.when or repeat.on else ():
        if entry.status != "active" or entry.is_redline != repeat.is_redline:
            continue
        with store.acting_as(changes.IMPORT):
            if news := additions.brought(store, entry, repeat):
                store.change(entry, **news)
                return True
    return False


def _is_plain(entry: Entry) -> bool:
    if entry.is_redline and "on" in entry:  # another redline cannot be handed its triggers
        return False
    return entry.keys() - {"changes"} <= _PLAIN and not changes.has_a_decision(entry)


def _without_repeats(theirs: Snapshot, store: Store, held: set[str]) -> Snapshot:
    lasting = {}
    for entry in store.entries():
        if entry["status"] == "active" and "expires_at" not in entry:
            lasting[entry["text"], entry.is_redline] = entry["uid"]
    successors = {entry.get("superseded_by") for entry in theirs.entries.values()}
    left_out_before = store.absent
    new, absent = {}, dict(theirs.absent)
    for uid, entry in theirs.entries.items():
        is_plain = _is_plain(entry) and entry["status"] == "active" and uid not in successors
        original_uid = lasting.get((entry["text"], entry.is_redline))
        if is_plain and original_uid and uid not in held:
            absent[uid] = late_arrivals.as_repeat(entry, original_uid)
        elif not (is_plain and uid in left_out_before):
            new[uid] = entry
    # What the source has purged is not the target's to lose.
    return Snapshot(new, theirs.purged - held, theirs.purged_with_copies, absent)
