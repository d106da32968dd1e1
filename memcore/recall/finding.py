"""What a person expects of a search box: the id, then the very text, and then related entries."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.model.entry import Entry, plain_id
from memcore.recall import search

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.projects.caller import Caller
    from memcore.recall.filters import Filter


def find(
    caller: Caller, text: str, limit: int, wanted: Filter, named: Filter, warn: search.Warn
) -> list[Entry]:
    """`named` is the filter for an entry that is asked for by its id."""
    if not isinstance(text, str) or not isinstance(limit, int) or limit < 1:
        raise MemcoreError("recall.bad_search")
    text = text.strip()

    def in_order() -> Iterator[Entry]:
        if plain_id(text)[1:].isdigit():
            with suppress(MemcoreError):  # it only looks like an id
                if named.admits(entry := search.entry(caller, text)):
                    yield Entry(entry, found_by="id")
        # A tag is shown after a `#`, and stored without one.
        for entry in search.listing(caller, wanted, warn, True, holding=text.lstrip("#")):
            if _shows(entry, text.casefold()):
                yield Entry(entry, found_by="text")
        # The listing has warned of any damage.
        for entry in search.search(caller, text, limit, wanted, lambda _: None):
            yield Entry(entry, found_by="related")

    found: dict[str, Entry] = {}
    for entry in in_order():
        found.setdefault(entry.id, entry)
        if len(found) == limit:
            break
    return list(found.values())


def _shows(entry: Entry, folded: str) -> bool:
    shown = [entry.text, *(f"#{tag}" for tag in entry.tags or ())]
    return any(folded in part.casefold() for part in shown)
