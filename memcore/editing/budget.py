"""Keeps the home's and a project's redlines, together, within what a prompt can carry."""

from __future__ import annotations

from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model.entry import Entry
from memcore.recall import block
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.storage.home import Home


def _size(redlines: Iterable[Entry]) -> int:
    return sum(block.cost(block.line(entry)) for entry in redlines)


def _sent_beside(home: Home, store: Store) -> list[Entry]:
    """The redlines that share a prompt with this store's: the home's, or the fullest project's."""
    scopes = [home.redlines]
    if store.scope.name == "global":
        scopes = [scope for scope in home.scopes() if scope.name == "project"]
    found: list[list[Entry]] = [[]]
    for scope in scopes:
        with suppress(MemcoreError):  # a store that cannot be read sends none
            found.append(Store(scope).redlines())
    return max(found, key=_size)


def check(home: Home, store: Store, entering: Entry, leaving: Iterable[Entry] = ()) -> None:
    """Refuse a redline that would not fit."""
    if not entering.is_redline:
        return
    leaving_ids = {entry.id for entry in leaving}
    staying = [entry for entry in store.redlines() if entry.id not in leaving_ids]
    entering = Entry({"id": f"{store.scope.prefix}{store.next_number}", **entering})
    beside = _sent_beside(home, store)
    over = _size([*beside, *staying, entering]) - block.REDLINE_BUDGET
    if over <= 0:
        return
    if beside and store.scope.name == "global":
        raise MemcoreError("editing.redlines_too_long_in_a_project", over=over)
    raise MemcoreError("editing.redlines_too_long", over=over)


def advice(home: Home, store: Store) -> list[str]:
    """A warning, if a prompt here now has more redlines than a model will heed."""
    count = len(store.redlines())
    if store.scope.name != "global":
        count += len(_sent_beside(home, store))
    if count <= block.ADVISED_REDLINES:
        return []
    return [say("editing.many_redlines", count=count, advised=block.ADVISED_REDLINES)]
