"""Follows a repository that has moved, and parts it from another that was taken for it meanwhile."""

from __future__ import annotations

from contextlib import suppress

from memcore.editing.transaction import changing, holding
from memcore.errors import MemcoreError
from memcore.model.entry import LINKS
from memcore.projects import identity
from memcore.projects import registry as registries
from memcore.storage import record_file, scrub

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record, RecordFile
    from memcore.storage.store import Store


def follow(caller: Caller) -> None:
    """Record where the context's repository is now. Once that is on record, no other can pass for it."""
    with suppress(MemcoreError):  # a busy or read-only home: the next look tries again
        registries.register(caller)
        with record_file.editing(caller.home.registry, caller.lock_seconds) as registry:
            project = caller.project(registry)
            if project.place and project.repository:
                own = registry.find("token", project.place.get("token", ""))
                heirs = identity.heirs(registry, project.place, project.repository)
                # The newest first: it holds the last of the entries.
                for heir in reversed(heirs):
                    for place in own:
                        if place.get("within") == heir.get("within"):
                            _part(caller, registry, place, heir)


def _with_its_heirs(registry: RecordFile, place: Record) -> list[Record]:
    line = [place]
    for known in line:
        line += [heir for heir in registry.find("heir_of", known["token"]) if heir.get("within") == place.get("within")]
    return line


def _part(caller: Caller, registry: RecordFile, original: Record, heir: Record) -> None:
    """One of the two leaves for a new project, with what it wrote."""
    inherited = heir.pop("inherited")
    del heir["heir_of"]
    registry.put(heir)
    shared = caller.home.project(heir["project"])
    if original["project"] != shared.id:
        return
    line = _with_its_heirs(registry, heir)
    is_named = bool(identity.Project(None).adopt(registry, shared.id).name)
    heir_leaves = inherited["named"] or not is_named  # a name stays with whichever gave it
    leaving, staying = (line, original) if heir_leaves else ([original], heir)
    target = caller.home.project(registries.add_project(registry, identity.Project(leaving[-1]["root"]).label))
    # Where other folders have written too, or the ids have changed, nothing says whose an entry is.
    has_others = is_named and len(registry.find("project", shared.id)) > 1 + len(line)
    can_tell = shared.id == inherited["project"] and not has_others
    for place in leaving:
        place.pop("anchor", None)
        if not can_tell:
            place["relative"] = [shared.id, registries.folder_of(staying)]
        if "inherited" in place:
            place["inherited"] |= {"project": target.id, "named": False}
        registry.put(place | {"project": target.id})
    if can_tell:
        _hand_over_sources(caller, registry, shared, target, inherited["sources"], heir_leaves)
        _hand_over_entries(caller, registry, shared, target, inherited["next_id"], heir_leaves)


def _hand_over_entries(
    caller: Caller, registry: RecordFile, shared: Scope, target: Scope, first: int, later: bool
) -> None:
    """Move the entries from number `first` on, or else those before it. They keep their ids."""
    owner = caller.as_owner()
    with changing(owner, shared, registry) as store:
        earlier = [entry for entry in store.entries() if int(entry.id[1:]) < first]
        since = [entry for entry in store.entries() if int(entry.id[1:]) >= first]
        going, kept = (since, earlier) if later else (earlier, since)
        with changing(owner, target, registry) as new:
            new.header = dict(store.header)
            new.rewrite(list(going))
            _mend_links(new, going, kept)
        registry.save()  # first, so that a crash now leaves entries in both projects and not in neither
        store.rewrite(list(kept))
        _mend_links(store, kept, going)


def _mend_links(store: Store, entries: list[Entry], elsewhere: list[Entry]) -> None:
    """A correction that was made in the other repository does not hold in this one."""
    foreign = {entry.id for entry in elsewhere}
    for entry in entries:
        if entry.superseded_by in foreign:
            entry = store.activate(entry)
        if links := [link for link in LINKS if entry.get(link) in foreign]:
            store.note(entry, **dict.fromkeys(links))


def _hand_over_sources(
    caller: Caller, registry: RecordFile, shared: Scope, target: Scope, count: int, later: bool
) -> None:
    with holding(caller, shared, registry), record_file.editing(shared.sources) as log:
        sources = log.records()
        if not sources:
            return
        going = range(count, len(sources)) if later else range(count)
        with record_file.editing(target.sources) as new:
            new.header = dict(log.header)
            new.rewrite([source if at in going else scrub.withdrawn(at) for at, source in enumerate(sources)])
        log.rewrite([scrub.withdrawn(at) if at in going else source for at, source in enumerate(sources)])
