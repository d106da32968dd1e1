"""Listing, searching and showing the entries in reach."""

from __future__ import annotations

import heapq
from functools import partial
from itertools import chain, islice

from memcore.errors import MemcoreError
from memcore.model.entry import Entry
from memcore.recall import index, query
from memcore.recall.filters import Filter, second_of
from memcore.recall.rank import Ranking
from memcore.recall.text import likeness
from memcore.storage import versions
from memcore.storage.store import Store, no_such_entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from memcore.model.types import ScopeName
    from memcore.projects.caller import Caller
    from memcore.recall.models.asking import Models
    from memcore.recall.models.meaning import Meaning
    from memcore.storage.home import Scope

    Scored = tuple[float, Entry]
    Warn = Callable[[str], object]

_COMPARED_FOR_LIKENESS = 12
_MOST_SIMILAR = 5
_MOST_LINKED = 40


def listing(
    caller: Caller, wanted: Filter, warn: Warn, newest_first: bool = False, holding: str = ""
) -> Iterator[Entry]:
    """The home's redlines and then the other entries in reach, or else all of them by date."""

    def admitted(store: Store) -> Iterator[Entry]:
        for entry in store.select(wanted.fields, newest_first, holding):
            if wanted.admits(entry) and caller.sees(entry):
                yield entry

    stores = [Store(scope) for scope in caller.scopes()]
    for store in stores:
        if store.damage:
            warn(store.damage_notice())
    if not newest_first:
        return chain.from_iterable(map(admitted, stores))
    # Within one second, a project's entry counts as newer than a redline.
    return heapq.merge(*map(admitted, reversed(stores)), key=second_of, reverse=True)


def _ranked(
    shelf: index.Shelf,
    words: list[query.Word],
    wanted: Filter,
    limit: int,
    meaning: Meaning | None = None,
) -> list[Scored]:
    ranking = Ranking(shelf, words)
    hits = meaning.found_by_search(ranking) if meaning else ranking.hits()
    found: list[Scored] = []
    size = limit
    while len(found) < limit and (batch := list(islice(hits, size))):
        entries = shelf.entries([hit.position for hit in batch])
        for hit in batch:
            if wanted.admits(entries[hit.position]):
                found.append((meaning.score(hit) if meaning else hit.score, entries[hit.position]))
        size *= 4
    return found[:limit]


def _best(scored: list[Scored], limit: int) -> list[Entry]:
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [entry for _, entry in scored[:limit]]


def _models_for(caller: Caller, text: str, words: list[query.Word], warn: Warn) -> Models | None:
    if not caller.has_model("embedder"):
        return None
    from memcore.recall.models.asking import Models

    models = Models(caller, warn)
    models.read(text, words, caller.scopes())
    return models


def search(
    caller: Caller, text: str, limit: int, wanted: Filter, warn: Warn, by_meaning: bool = True
) -> list[Entry]:
    if not isinstance(text, str) or not isinstance(limit, int) or limit < 1:
        raise MemcoreError("recall.bad_search")
    words = query.parse(text)
    may_ask = by_meaning and True in wanted.shelves()  # only active entries have vectors
    models = _models_for(caller, text, words, warn) if may_ask else None

    def look(scope: Scope, shelf: index.Shelf) -> list[Scored]:
        if shelf.damage and shelf.active:
            warn(shelf.damage)
        rank = partial(_ranked, shelf, words, wanted, min(limit, shelf.size))
        return models.consult(scope, rank) if models and shelf.active else rank()

    found = []
    for scope in caller.scopes():
        for active in wanted.shelves():
            is_in_sight = active or scope.name != "global" or caller.reaches_home
            if is_in_sight and scope.has_store():
                found += index.consult(scope, partial(look, scope), caller.hurried, active)
    return _best([(score, Entry(entry, score=round(score, 3))) for score, entry in found], limit)


def nearest(scope: Scope, text: str, hurried: bool) -> list[Entry]:
    """The active entries of a store with which a text that was just saved is to be compared."""

    def look(shelf: index.Shelf) -> list[Scored]:
        return _ranked(shelf, query.parse(text), Filter(), _COMPARED_FOR_LIKENESS)

    try:
        return [entry for _, entry in index.consult(scope, look, hurried)]
    except (MemcoreError, OSError):  # the entry is saved by now, and must be acknowledged
        return []


def similar(scope: Scope, entry: Entry, hurried: bool) -> list[Entry]:
    """The active entries of its store that an entry may repeat or contradict, likest first."""
    alike = []
    for other in nearest(scope, entry.text, hurried):
        similarity = likeness.similarity(entry.text, other.text)
        if other.id != entry.id and similarity >= likeness.SIMILAR:
            alike.append((similarity, other))
    return _best(alike, _MOST_SIMILAR)


def entry(caller: Caller, entry_id: str) -> Entry:
    return by_id(caller, [entry_id])[0]


def by_id(caller: Caller, entry_ids: Iterable[str]) -> list[Entry]:
    """Each store is read once, however many of the entries it holds."""
    stores: dict[str, Store] = {}
    found = []
    for scope, entry_id in map(caller.locate, entry_ids):
        if scope.name not in stores:
            stores[scope.name] = Store(scope)
        found.append(_seen(caller, stores[scope.name], entry_id))
    return found


def _seen(caller: Caller, store: Store, entry_id: str) -> Entry:
    found = store.get(entry_id)
    if not caller.sees(found):
        raise no_such_entry(entry_id)
    return found


def show(caller: Caller, entry_id: str) -> Entry:
    """An entry, with its versions under `history`."""
    scope, entry_id = caller.locate(entry_id)
    store = Store(scope)
    found = _seen(caller, store, entry_id)
    return Entry(found, history=list(filter(caller.sees, versions.history(store, found))))


def with_linked(caller: Caller, entries: list[Entry]) -> list[Entry]:
    """The entries, with the versions before and after each."""
    found = {entry.id: entry for entry in entries}
    stores: dict[ScopeName, Store] = {}
    waiting = list(entries)
    while waiting and len(found) < _MOST_LINKED:
        entry = waiting.pop(0)
        for linked_id in (entry.supersedes, entry.superseded_by):
            if not linked_id or linked_id in found:
                continue
            if entry.scope not in stores:
                scope, _ = caller.locate(entry.id)
                stores[entry.scope] = Store(scope)
            for linked in filter(caller.sees, stores[entry.scope].where("id", linked_id)):
                found[linked.id] = linked
                waiting.append(linked)
    return list(found.values())
