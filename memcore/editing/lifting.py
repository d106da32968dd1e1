"""Works out what to tell of a proposal: which block it would lift, or that it comes too late."""

from __future__ import annotations

from memcore.model import blocking
from memcore.model.entry import Entry
from memcore.storage import versions
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.projects.caller import Caller


def _may_be_marked(entry: Entry) -> bool:
    if entry["status"] != "proposed":
        return False
    return bool(entry.is_redline or entry.retires or entry.would_replace)


def marked(store: Store, entry: Entry) -> Entry:
    """A proposal with its `lifts`. That is not stored, since a block can change while it waits."""
    if not _may_be_marked(entry):
        return entry
    if replaced := versions.replaced_since(store, entry):
        return Entry(entry, outdated=replaced.id)
    if not entry.is_redline:
        return entry
    leaving = [old for old in versions.named_by(store, entry) if old.status == "active"]
    if leaving:
        leaving += versions.key_holders(store, entry.key, is_redline=True)
    lifts = blocking.lifted(leaving, None if entry.retires else entry)
    return Entry(entry, lifts=lifts) if lifts else entry


def all_marked(caller: Caller, entries: Iterable[Entry]) -> Iterator[Entry]:
    """The same for entries of any of the caller's stores."""
    stores: dict[str, Store] = {}
    for entry in entries:
        if _may_be_marked(entry) and entry.scope not in stores:
            stores[entry.scope] = Store(caller.locate(entry.id)[0])
        yield marked(stores[entry.scope], entry) if _may_be_marked(entry) else entry
