"""Follows a repository that has moved, and parts it from one that was taken for it meanwhile."""

from __future__ import annotations

from contextlib import suppress

from memcore.editing.transaction import changing, holding
from memcore.errors import MemcoreError
from memcore.model.entry import LINKS
from memcore.projects import identity, registration
from memcore.projects.project import Project
from memcore.projects.registry import folder_of
from memcore.storage import conversations, scrub
from memcore.storage.record_file import RecordFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.projects.registry import Registry
    from memcore.projects.types import PlaceRow
    from memcore.storage.store import Store
    from memcore.storage.types import RawSource


def settle(caller: Caller) -> None:
    """Record where the caller's repository is now. After that, no other can pass for it."""
    caller = caller.as_owner()
    with suppress(MemcoreError):  # the home is busy or read-only, and the next look tries again
        registration.register(caller)
        with caller.editing_registry() as registry:
            for original, heir in _taken_for_each_other(registry, caller.project(registry)):
                _Parting(caller, registry, original, heir).run()


def _taken_for_each_other(registry: Registry, project: Project) -> list[tuple[PlaceRow, PlaceRow]]:
    """The newest heir comes first, since it holds the last of the entries."""
    if not (project.place and project.repository):
        return []
    own = registry.places_with("token", project.place.get("token", ""))
    pairs = []
    for heir in reversed(identity.heirs(registry, project.place, project.repository)):
        pairs += [(place, heir) for place in own if place.get("within") == heir.get("within")]
    return pairs


class _Parting:
    """One of two repositories leaves for a new project, with what it wrote."""

    def __init__(self, caller: Caller, registry: Registry, original: PlaceRow, heir: PlaceRow):
        self.caller = caller
        self.registry = registry
        self.original = original
        self.heir = heir
        self.inherited = heir.pop("inherited")
        self.shared = caller.home.project(heir["project"])
        self.is_named = "name" in registry.project(self.shared.id)
        # A name stays with whichever gave it.
        self.heir_leaves = self.inherited["named"] or not self.is_named

    def run(self) -> None:
        del self.heir["heir_of"]
        self.registry.put(self.heir)
        if self.original["project"] != self.shared.id:
            return
        conversations.forget(self.caller.home, [self.shared.id])  # nothing says whose each was
        heirs = self._line_of_heirs()
        leaving = heirs if self.heir_leaves else [self.original]
        target_id = self.registry.add_project(Project(leaving[-1]["root"]).label)
        self.target = self.caller.home.project(target_id)
        # If other folders have written too, or the ids have changed, nothing says who wrote what.
        sharing = len(self.registry.places_with("project", self.shared.id))
        has_others = self.is_named and sharing > 1 + len(heirs)
        can_tell = self.shared.id == self.inherited["project"] and not has_others
        for place in leaving:
            self._untie(place, can_tell)
        if can_tell:
            self._hand_over_sources()
            self._hand_over_entries()

    def _line_of_heirs(self) -> list[PlaceRow]:
        line = [self.heir]
        for known in line:
            for heir in self.registry.places_with("heir_of", known["token"]):
                if heir.get("within") == self.heir.get("within"):
                    line.append(heir)
        return line

    def _untie(self, place: PlaceRow, takes_entries: bool) -> None:
        place["project"] = self.target.id
        place.pop("anchor", None)
        if not takes_entries:
            staying = self.original if self.heir_leaves else self.heir
            place["relative"] = [self.shared.id, folder_of(staying)]
        if "inherited" in place:
            place["inherited"].update({"project": self.target.id, "named": False})
        self.registry.put(place)

    def _hand_over_entries(self) -> None:
        """They keep their ids."""
        with changing(self.caller, self.shared, self.registry) as store:
            going, kept = [], []
            for entry in store.entries():
                is_the_heirs = entry.number >= self.inherited["next_id"]
                if is_the_heirs == self.heir_leaves:
                    going.append(entry)
                else:
                    kept.append(entry)
            with changing(self.caller, self.target, self.registry) as new:
                new.header = dict(store.header)
                _keep_only(new, going, kept)
            # First, so that a crash now leaves the entries in both projects and not in neither.
            self.registry.save()
            _keep_only(store, kept, going)

    def _hand_over_sources(self) -> None:
        """Each log keeps the place of what the other has, so that no position moves."""
        with (
            holding(self.caller, self.shared, self.registry),
            RecordFile["RawSource"].editing(self.shared.sources) as log,
        ):
            going, kept = log.records(), log.records()
            if not going:
                return
            for position in range(log.size):
                is_the_heirs = position >= self.inherited["sources"]
                losing = kept if is_the_heirs == self.heir_leaves else going
                losing[position] = scrub.withdrawn(position)
            with RecordFile["RawSource"].editing(self.target.sources) as new:
                new.header = dict(log.header)
                new.rewrite(going)
            log.rewrite(kept)


def _keep_only(store: Store, entries: list[Entry], elsewhere: list[Entry]) -> None:
    """A correction that was made in the other repository does not hold in this one."""
    store.rewrite(entries)
    foreign = {entry.id for entry in elsewhere}
    for entry in entries:
        if entry.superseded_by in foreign:
            entry = store.activate(entry)
        if links := [link for link in LINKS if entry.get(link) in foreign]:
            store.note(entry, **dict.fromkeys(links))
