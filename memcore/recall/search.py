"""Listing and searching the stores in reach."""

from __future__ import annotations

import heapq
import json
import re
from contextlib import suppress
from itertools import chain, islice

from memcore.errors import MemcoreError
from memcore.model.entry import KINDS, STATUSES, TEAM, Entry, source_named
from memcore.recall import query
from memcore.recall.index import reader as index_reader
from memcore.recall.rank import Ranking
from memcore.recall.text import likeness
from memcore.storage.store import Store, no_such_entry
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope

_CREATED = re.compile(rb'"created_at": "([^"]{19})')


class Filter:
    """Which entries are wanted. Dates are local, and both ends count."""

    def __init__(
        self,
        all: bool = False,
        kind: str | None = None,
        source: str | None = None,
        status: str | None = None,
        tag: str | list[str] | None = None,
        since: str | None = None,
        until: str | None = None,
        **unknown: object,
    ) -> None:
        for name in unknown:
            raise MemcoreError(f"{name!r} is not a filter; use all, kind, source, status, tag, since or until")
        if kind and kind not in KINDS:
            raise MemcoreError(f"the kind must be one of {', '.join(KINDS)}")
        if source and source != TEAM and not source_named(source):
            raise MemcoreError("the source must be user, ai, doc or team")
        if status and status not in STATUSES:
            raise MemcoreError(f"the status must be one of {', '.join(STATUSES)}")
        wanted = {
            "kind": kind,
            "source": source and (source_named(source) or TEAM),
            "status": status or (None if all else "active"),
        }
        self.fields = {field: value for field, value in wanted.items() if value}
        self.tags = {tag} if tag and isinstance(tag, str) else set(tag or ())
        self.since = clock.stamp(clock.parse(since))[:19] if since else ""
        self.until = clock.stamp(clock.parse_end(until))[:19] if until else "9"

    def admits(self, entry: Entry) -> bool:
        return (
            self.fields.items() <= entry.items()
            and self.since <= entry["created_at"][:19] <= self.until
            and self.tags.issubset(entry.get("tags", ()))
        )

    def shelves(self) -> list[bool]:
        return [self.fields["status"] == "active"] if "status" in self.fields else [True, False]


def listing(
    caller: Caller, wanted: Filter, warn: Callable[[str], object], newest_first: bool = False
) -> Iterator[Entry]:
    """The home's redlines and then the other entries in reach, or else all of them by date."""
    stores = [Store(scope) for scope in caller.scopes()]
    for store in stores:
        if store.damage:
            warn(store.damage_notice())
    if not newest_first:
        return chain.from_iterable(_admitted(caller, store, store.lines, wanted) for store in stores)
    # Within one second, the later line of a store is the newer, and a project's entry is newer than a redline.
    by_date = [
        _admitted(caller, store, sorted(store.lines, key=_created_at)[::-1], wanted) for store in reversed(stores)
    ]
    return heapq.merge(*by_date, key=lambda entry: entry.created_at[:19], reverse=True)


def _created_at(line: bytes) -> bytes:
    found = _CREATED.search(line)
    return found[1] if found else b""


def _admitted(caller: Caller, store: Store, lines: list[bytes], wanted: Filter) -> Iterator[Entry]:
    """Lines are parsed only as they are asked for."""
    needles = [f'"{field}": "{value}"'.encode() for field, value in wanted.fields.items()]
    for start in range(0, len(lines), 500):
        some = lines[start : start + 500]
        for needle in needles:
            some = [line for line in some if line.find(needle) > 0]
        for entry in map(Entry, json.loads(b"[%s]" % b",".join(some))):
            if wanted.admits(entry) and caller.sees(store.scope, entry):
                yield entry


def _ranked(
    shelf: index_reader.Shelf, words: list[query.Word], wanted: Filter, limit: int
) -> list[tuple[float, Entry]]:
    hits = Ranking(shelf, words).hits()
    found: list[tuple[float, Entry]] = []
    size = limit
    while len(found) < limit and (batch := list(islice(hits, size))):
        entries = shelf.entries([hit.position for hit in batch])
        found += [(hit.score, entries[hit.position]) for hit in batch if wanted.admits(entries[hit.position])]
        size *= 4
    return found[:limit]


def search(caller: Caller, text: str, limit: int, wanted: Filter, warn: Callable[[str], object]) -> list[Entry]:
    if not isinstance(text, str) or not isinstance(limit, int) or limit < 1:
        raise MemcoreError("a search needs a query, and a limit of 1 or more")
    words = query.parse(text)

    def look(shelf: index_reader.Shelf) -> list[tuple[float, Entry]]:
        if shelf.damage and shelf.active:
            warn(shelf.damage)
        return _ranked(shelf, words, wanted, min(limit, shelf.size))

    found = [
        scored
        for scope in caller.scopes()
        if scope.has_store()
        for active in wanted.shelves()
        if active or scope.name != "global" or caller.reaches_home
        for scored in index_reader.consult(scope, look, caller.hurried, active)
    ]
    return [entry for _, entry in sorted(found, key=lambda scored: -scored[0])[:limit]]


def similar(scope: Scope, entry: Entry, hurried: bool) -> list[Entry]:
    """The active entries of its store that an entry may repeat or contradict, likest first."""
    found = []
    with suppress(MemcoreError, OSError):  # the entry is saved by now, and must be acknowledged
        found = index_reader.consult(
            scope, lambda shelf: _ranked(shelf, query.parse(entry.text), Filter(), 12), hurried
        )
    scored = [(likeness.similarity(entry.text, other.text), other) for _, other in found if other.id != entry.id]
    return [other for score, other in sorted(scored, key=lambda pair: -pair[0]) if score >= likeness.SIMILAR][:5]


def entry(caller: Caller, entry_id: str) -> Entry:
    scope, entry_id = caller.locate(entry_id)
    return Store(scope).get(entry_id)


def show(caller: Caller, entry_id: str) -> Entry:
    """An entry, with its versions under `history`."""
    scope, entry_id = caller.locate(entry_id)
    store = Store(scope)
    entry = store.get(entry_id)
    if not caller.sees(scope, entry):
        raise no_such_entry(entry_id, scope)
    return Entry(entry, history=[version for version in store.history(entry) if caller.sees(scope, version)])


def with_linked(caller: Caller, entries: list[Entry]) -> list[Entry]:
    """The entries, with the versions before and after each."""
    found = {entry.id: entry for entry in entries}
    stores: dict[str, Store] = {}
    waiting = list(entries)
    while waiting and len(found) < 40:
        entry = waiting.pop(0)
        for linked in filter(None, (entry.supersedes, entry.superseded_by)):
            if linked not in found:
                store = stores.get(entry.id[0]) or stores.setdefault(entry.id[0], Store(caller.locate(entry.id)[0]))
                waiting += [found.setdefault(other.id, other) for other in store.where("id", linked)]
    return list(found.values())
