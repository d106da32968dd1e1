"""Works out which block a proposal would lift, so that the user hears of it before approving."""

from __future__ import annotations

from memcore.model import blocking
from memcore.model.entry import Entry
from memcore.storage import versions
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.projects.caller import Caller


def _may_lift(entry: Entry) -> bool:
    return entry["status"] == "proposed" and entry.is_redline


def marked(store: Store, entry: Entry) -> Entry:
    """A proposal with its `lifts`. That is not stored, since a block can change while it waits."""
    if not _may_lift(entry):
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
        if _may_lift(entry) and entry.scope not in stores:
            stores[entry.scope] = Store(caller.locate(entry.id)[0])
        yield marked(stores[entry.scope], entry) if _may_lift(entry) else entry
