"""Moves one entry, with its versions, to another project. Only the user may do that.

To the project that it leaves, the move is a purge, so no sync, import or restore brings it back.
It arrives under new uids, which that purge cannot reach, wherever it is merged.
"""

from __future__ import annotations

from memcore.editing import budget, purge
from memcore.editing.transaction import changing
from memcore.editing.writing import require_active
from memcore.errors import MemcoreError
from memcore.model.entry import Entry
from memcore.projects.registry import checked_name
from memcore.storage import scrub, versions
from memcore.storage.repair import uid_of
from memcore.storage.snapshot import relink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.editing.types import Moved
    from memcore.model.types import Change
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.store import Store


def to_project(caller: Caller, entry_id: str, name: str) -> Moved:
    source, entry_id, target = route(caller, entry_id, name)
    return between(caller, source, entry_id, target)


def route(caller: Caller, entry_id: str, name: str) -> tuple[Scope, str, Scope]:
    """The store that the entry leaves, its id there, and the store that it goes to."""
    caller.require_user("move_memory")
    caller.require_owner()
    source, entry_id = caller.locate(entry_id)
    if source.name != "project":
        raise MemcoreError("move.not_the_projects", id=entry_id)
    name = checked_name(name)
    registry = caller.registry()
    row = registry.named(name)
    # No folder leads to a tenant, whose name may be the same by chance.
    if not (row and registry.places_with("project", row["id"])):
        raise MemcoreError("move.no_such_project", name=name)
    if row["id"] == source.id:
        raise MemcoreError("move.already_there", id=entry_id, name=name)
    return source, entry_id, caller.home.project(row["id"])


def between(caller: Caller, source: Scope, entry_id: str, target: Scope) -> Moved:
    # The target is saved first: a crash leaves it in both, and the same move then finishes.
    with changing(caller, source) as old:
        entry = require_active(old.get(entry_id))
        going = versions.all_of(old, entry)
        with changing(caller, target) as new:
            arrived = _Arrival(new, going).run(entry)
            budget.check(caller.home, new, arrived, leaving=[arrived])
        # A source that it cites holds other things too, so only its own words are taken out.
        without_evidence = [Entry(version, evidence=None) for version in going]
        scrub.beside(source, without_evidence)
        purge.drop(old, going)
    if old.damage:  # saving it has just set its bytes aside
        scrub.beside(source, without_evidence)
    return {"entry": arrived, "moved": [version.id for version in going], "store": target.store}


class _Arrival:
    def __init__(self, store: Store, going: list[Entry]) -> None:
        self.store = store
        self.going = going
        self.uids = {version.uid: self._new_uid(version.uid) for version in going}
        self.ids: dict[str, str] = {}

    def _new_uid(self, uid: str) -> str:
        """The same on a second try."""
        while True:
            uid = uid_of(f"{uid} moved to {self.store.scope.id}")
            if uid not in self.store.purged:
                return uid

    def run(self, entry: Entry) -> Entry:
        store = self.store
        for twin in store.where("text", entry.text):
            if twin.status == "active" and twin.uid not in self.uids.values():
                raise MemcoreError("move.has_a_twin", id=entry.id, twin=twin.id)
        for version in self.going:
            earlier_try = store.where("uid", self.uids[version.uid])
            self.ids[version.id] = earlier_try[0].id if earlier_try else store.take_id()
        for version in self.going:
            store.put(self._renamed(version))
        return store.get(self.ids[entry.id])

    def _renamed(self, version: Entry) -> Entry:
        entry = Entry(version, id=self.ids[version.id], uid=self.uids[version.uid])
        relink(entry, self.ids)
        entry.pop("copied", None)
        if entry.changes:
            entry["changes"] = list(map(self._relinked, entry.changes))
        if entry.replaces:
            entry["replaces"] = [self.ids[old] for old in entry.replaces if old in self.ids]
        # Here, these two could name something else.
        if entry.evidence and "source" in entry.evidence:
            entry["evidence"] = {k: v for k, v in entry.evidence.items() if k != "source"}
        holders = self.store.where("external_id", entry.external_id) if entry.external_id else []
        if any(holder.id != entry.id for holder in holders):
            del entry["external_id"]
        return entry

    def _relinked(self, change: Change) -> Change:
        value = Entry(change["to"])
        relink(value, self.uids)
        return {**change, "to": value}
