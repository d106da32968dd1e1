"""The shipped word data: sorted text files, searched in place and never loaded whole."""

from __future__ import annotations

import mmap
import os
from functools import cache, lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "data")


@cache
def _table(name: str) -> mmap.mmap:
    with open(os.path.join(FOLDER, name + ".tsv"), "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def edition() -> int:
    """Changes with the glossary, from which entries get their topics."""
    return len(_table("glossary"))


def rows(name: str, prefix: str) -> list[list[str]]:
    """The rows that start with `prefix`, as columns."""
    table, wanted = _table(name), prefix.encode("utf-8", "replace")
    find, size = table.find, len(wanted)
    low, high = 0, len(table)
    # Narrow by halves while that is quicker than a plain search, which then finds the line.
    while high - low > 4096:
        middle = find(b"\n", (low + high) >> 1)
        if table[middle + 1 : middle + 1 + size] < wanted:
            low = middle
        else:
            high = middle
    start = find(b"\n" + wanted, low, high + size + 1) + 1
    found = []
    while start and table[start : start + size] == wanted:
        end = find(b"\n", start)
        found.append(table[start:end].decode().split("\t"))
        start = end + 1
    return found


def rows_with(name: str, mark: str) -> Iterator[list[str]]:
    """The rows that hold a mark anywhere. It passes over the whole file, so it is for indexing only."""
    table = _table(name)
    end = table.find(b"\n")
    while (found := table.find(mark.encode(), end)) >= 0:
        start, end = table.rfind(b"\n", 0, found) + 1, table.find(b"\n", found)
        yield table[start:end].decode().split("\t")


@lru_cache(maxsize=1 << 14)
def row(name: str, key: str) -> list[str] | None:
    return next(iter(rows(name, key + "\t")), None)
