"""The shipped word data: sorted text files, searched in place and never loaded whole.

In the tables "glossary" and "language", a row is a term, a figure, and its related forms, each as
`form:tenths`. In the glossary the figure marks a generic or a steering word. In the language table
it is the Zipf frequency in tenths. In the table "foreign", a row is the spelling of a function
word, a mark if English shares it, and its languages. scripts/build_words.py writes them all.
"""

from __future__ import annotations

import mmap
import os
from functools import cache, lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Row = list[str]

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "data")
TERM, FIGURE, RELATED = range(3)  # the columns of a row
GENERIC = "g"  # the figures of the glossary
STEERING = "s"
SHARED = "e"  # the figure of a foreign word that is also an English or a programming word
PHRASE_JOINER = "+"  # between the terms of a related form that has several
_PLAIN_SEARCH_BYTES = 2048  # more than twice the longest row


@cache
def _table(name: str) -> mmap.mmap:
    with open(os.path.join(FOLDER, name + ".tsv"), "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def edition() -> int:
    """Changes with the glossary, from which entries get their topics."""
    return len(_table("glossary"))


def _first_row(table: mmap.mmap, wanted: bytes) -> int:
    """Where the first row that starts with `wanted` is, or 0 if there is none."""
    size = len(wanted)
    find = table.find  # This runs several times for each word of a prompt, so it stays tight.
    low, high = 0, len(table)
    # Narrow by halves while that is quicker than a plain search, which then finds the line.
    while high - low > _PLAIN_SEARCH_BYTES:
        middle = find(b"\n", (low + high) // 2)
        if table[middle + 1 : middle + 1 + size] < wanted:
            low = middle
        else:
            high = middle
    return find(b"\n" + wanted, low, high + size + 1) + 1


def has_start(name: str, prefix: str) -> bool:
    """Whether any row starts with `prefix`."""
    return _first_row(_table(name), prefix.encode("utf-8", "replace")) > 0


def rows(name: str, prefix: str) -> list[Row]:
    """The rows that start with `prefix`, as columns."""
    table = _table(name)
    wanted = prefix.encode("utf-8", "replace")
    start = _first_row(table, wanted)
    found = []
    while start and table[start : start + len(wanted)] == wanted:
        end = table.find(b"\n", start)
        found.append(table[start:end].decode().split("\t"))
        start = end + 1
    return found


def rows_with(name: str, mark: str) -> Iterator[Row]:
    """The rows that hold a mark anywhere. It reads the whole file, so it is for indexing only."""
    table = _table(name)
    end = table.find(b"\n")
    while (found := table.find(mark.encode(), end)) >= 0:
        start = table.rfind(b"\n", 0, found) + 1
        end = table.find(b"\n", found)
        yield table[start:end].decode().split("\t")


@lru_cache(maxsize=1 << 14)
def row(name: str, key: str) -> Row | None:
    found = rows(name, key + "\t")
    return found[0] if found else None


def zipf(language_row: Row) -> float:
    """The base-10 logarithm of a word's uses in a billion words."""
    return int(language_row[FIGURE]) / 10


def related_forms(lists: list[tuple[str, float]]) -> dict[str, float]:
    """Each form in some `RELATED` columns, with its strength times the trust in its column."""
    forms = {}
    for listed, trust in lists:
        for item in listed.split():
            # This loop is hot, and the tenths are always one digit, so it slices `form:tenths`.
            forms[item[:-2]] = trust * int(item[-1]) / 10
    return forms
