"""Follows a repository that has moved, and parts it from another that was taken for it meanwhile."""

from __future__ import annotations

from contextlib import suppress

from memcore import ledger, scrub
from memcore import project as projects
from memcore import registry as registries
from memcore.entry import LINKS
from memcore.errors import MemcoreError
from memcore.transaction import changing, holding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.entry import Entry
    from memcore.home import Scope
    from memcore.ledger import Ledger, Record
    from memcore.store import Store


def follow(context: Context) -> None:
    """Record where the context's repository is now. Once that is on record, no other can pass for it."""
    with suppress(MemcoreError):  # a busy or read-only home: the next look tries again
        registries.register(context)
        with ledger.editing(context.home.registry, context.lock_seconds) as registry:
            project = context.project(registry)
            if project.place and project.repository:
                own = registry.find("token", project.place.get("token", ""))
                heirs = projects.heirs(registry, project.place, project.repository)
                # The newest first: it holds the last of the entries.
                for heir in reversed(heirs):
                    for place in own:
                        if place.get("within") == heir.get("within"):
                            _part(context, registry, place, heir)


def _with_its_heirs(registry: Ledger, place: Record) -> list[Record]:
    line = [place]
    for known in line:
        line += [heir for heir in registry.find("heir_of", known["token"]) if heir.get("within") == place.get("within")]
    return line


def _part(context: Context, registry: Ledger, original: Record, heir: Record) -> None:
    """One of the two leaves for a new project, with what it wrote."""
    inherited = heir.pop("inherited")
    del heir["heir_of"]
    registry.put(heir)
    shared = context.home.project(heir["project"])
    if original["project"] != shared.id:
        return
    line = _with_its_heirs(registry, heir)
    is_named = bool(projects.Project(None).adopt(registry, shared.id).name)
    heir_leaves = inherited["named"] or not is_named  # a name stays with whichever gave it
    leaving, staying = (line, original) if heir_leaves else ([original], heir)
    target = context.home.project(registries.add_project(registry, projects.Project(leaving[-1]["root"]).label))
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
        _hand_over_sources(context, registry, shared, target, inherited["sources"], heir_leaves)
        _hand_over_entries(context, registry, shared, target, inherited["next_id"], heir_leaves)


def _hand_over_entries(
    context: Context, registry: Ledger, shared: Scope, target: Scope, first: int, later: bool
) -> None:
    """Move the entries from number `first` on, or else those before it. They keep their ids."""
    owner = context.as_owner()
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
    context: Context, registry: Ledger, shared: Scope, target: Scope, count: int, later: bool
) -> None:
    with holding(context, shared, registry), ledger.editing(shared.sources) as log:
        sources = log.records()
        if not sources:
            return
        going = range(count, len(sources)) if later else range(count)
        with ledger.editing(target.sources) as new:
            new.header = dict(log.header)
            new.rewrite([source if at in going else scrub.withdrawn(at) for at, source in enumerate(sources)])
        log.rewrite([scrub.withdrawn(at) if at in going else source for at, source in enumerate(sources)])
