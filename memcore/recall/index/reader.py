"""Reads a store's search index."""

from __future__ import annotations

import os
import sqlite3

from memcore.recall.index import bitmaps
from memcore.recall.text import lexicon
from memcore.storage.record_file import encode
from memcore.storage.store import unpack
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any

    from memcore.model.entry import Entry
    from memcore.storage.home import Scope

VERSION = 5  # raise it when the tables or the terms change
INACTIVE = "~"  # the prefix of the terms of retired and proposed entries
JOINED = "@joined"  # the term of entries that were written together with the one before them
ASKS = "@asks"  # and of those that end in a question
PROPOSED = "@proposed"
CUE = "?"  # the prefix of a term in an entry's cues
CUED = "@cued"  # the term of entries that have cues
TRIGGER = "@on:"  # the prefix of a key of one of an entry's triggers
IMPORTED = "@file:"  # the prefix of the mark of the file that an entry came from
GLOBS = "@globs"  # the term of entries that may name files with a `*`
_MOST_PARAMETERS = 900
_AFTER_Z = "{"


def signature(status: os.stat_result | None) -> str:
    return f"{VERSION}.{lexicon.edition()}:{files.signature(status) if status else 'deleted'}"


def store_status(scope: Scope) -> os.stat_result | None:
    try:
        return os.stat(scope.store)
    except FileNotFoundError:
        return None


def connect(scope: Scope, hurried: bool) -> sqlite3.Connection:
    return sqlite3.connect(scope.index, timeout=0.3 if hurried else 60, isolation_level=None)


def select_in(
    connection: sqlite3.Connection, statement: str, values: Collection[object]
) -> Iterator[Any]:
    """Run a statement that ends in IN over any number of values."""
    values = list(values)
    for start in range(0, len(values), _MOST_PARAMETERS):
        some = values[start : start + _MOST_PARAMETERS]
        yield from connection.execute(f"{statement} ({','.join('?' * len(some))})", some)


class Shelf:
    """The active entries of an index, or all the others."""

    def __init__(self, connection: sqlite3.Connection, active: bool) -> None:
        self.connection = connection
        self.active = active
        self.prefix = "" if active else INACTIVE
        self.signature, self.damage, size, length = connection.execute(
            "SELECT signature, damage, size, length FROM shelves WHERE active = ?", (active,)
        ).fetchone()
        self.size: int = size
        self.mean_length: float = max(1, length / max(1, self.size))

    def postings(self, terms: Collection[str]) -> dict[str, tuple[int, int]]:
        """For each term that is held: by how many entries, and by which."""
        statement = "SELECT term, count, entries FROM postings WHERE term IN"
        keys = [self.prefix + term for term in terms]
        found = {}
        for key, count, blob in select_in(self.connection, statement, keys):
            found[key.removeprefix(self.prefix)] = count, bitmaps.unpack(count, blob)
        return found

    def counts(self, terms: Collection[str]) -> dict[str, int]:
        """For each term that is held: by how many entries."""
        statement = "SELECT term, count FROM postings WHERE term IN"
        rows = select_in(self.connection, statement, [self.prefix + term for term in terms])
        return {key.removeprefix(self.prefix): count for key, count in rows}

    def proposals(self) -> int:
        return sum(self.counts([INACTIVE + PROPOSED]).values())

    def newest_proposal(self) -> int:
        """The number in its id. There must be one."""
        statement = "SELECT count, entries FROM postings WHERE term = ?"
        count, blob = self.connection.execute(statement, (INACTIVE + PROPOSED,)).fetchone()
        position = bitmaps.unpack(count, blob).bit_length() - 1
        statement = "SELECT id FROM entries WHERE position = ?"
        return int(self.connection.execute(statement, (position,)).fetchone()[0][1:])

    def redlines(self) -> list[Entry]:
        statement = "SELECT line FROM entries WHERE is_redline AND active ORDER BY position"
        return [unpack(packed) for (packed,) in self.connection.execute(statement)]

    def newest(self, count: int) -> list[Entry]:
        statement = "SELECT line FROM entries WHERE active = ? ORDER BY position DESC LIMIT ?"
        rows = self.connection.execute(statement, (self.active, count))
        return [unpack(packed) for (packed,) in rows]

    def one_of_each_file(self, most: int) -> list[Entry]:
        """An entry of each imported file, or of `most` files that chance picks."""
        statement = (
            "SELECT count, entries FROM postings WHERE term >= ? AND term < ? ORDER BY term LIMIT ?"
        )
        cut = IMPORTED + os.urandom(4).hex()
        rows = self.connection.execute(statement, (cut, IMPORTED + _AFTER_Z, most)).fetchall()
        rows += self.connection.execute(statement, (IMPORTED, cut, most - len(rows)))
        newest = [bitmaps.unpack(count, blob).bit_length() - 1 for count, blob in rows]
        return list(self.entries(newest).values())

    def shared_terms(self, most: int) -> Iterator[tuple[int, bytes]]:
        """The packed holders of each word that 2 to `most` entries hold, the rarest first."""
        is_word = "term NOT GLOB '[~@#?]*' AND term NOT GLOB '*[*^]'"
        statement = (
            f"SELECT count, entries FROM postings WHERE count BETWEEN 2 AND ? AND {is_word} "
            "ORDER BY count"
        )
        return self.connection.execute(statement, (most,))

    def words(self) -> set[str]:
        """The terms of the active entries' texts and cues."""
        statement = (
            "SELECT term FROM postings WHERE term NOT GLOB '[~@#]*' AND term NOT GLOB '*[*^]'"
        )
        return {term.removeprefix(CUE) for (term,) in self.connection.execute(statement)}

    def terms_starting(self, openings: Collection[str], shortest: int, longest: int) -> list[str]:
        statement = (
            "SELECT term FROM postings WHERE term > ? AND term < ? "
            "AND length(term) BETWEEN ? AND ? LIMIT 2000"
        )
        skip = len(self.prefix)
        found = []
        for opening in sorted(openings):
            first = self.prefix + opening
            values = (first, first + _AFTER_Z, shortest + skip, longest + skip)
            found += [key[skip:] for (key,) in self.connection.execute(statement, values)]
        return found

    def lengths(self, positions: Collection[int]) -> dict[int, int]:
        return dict(self._rows("position, length", "position", positions))

    def entries(self, positions: Collection[int]) -> dict[int, Entry]:
        rows = self._rows("position, line", "position", positions)
        return {position: unpack(packed) for position, packed in rows}

    def entries_with(self, text: str, positions: Collection[int]) -> list[Entry]:
        """Those that may hold a text, in any case and any field."""
        needle = encode(text)[1:-1] if text.isascii() else b""
        rows = self._rows("line", "position", positions)
        return [unpack(packed) for (packed,) in rows if needle in packed.lower()]

    def cues(self, positions: Collection[int]) -> dict[int, list[list[str]]]:
        """The terms of each cue of each entry."""
        found = {}
        for position, cues in self._rows("position, cues", "position", positions):
            found[position] = [cue.split() for cue in cues.splitlines()]
        return found

    def by_id(self, ids: Collection[str]) -> list[Entry]:
        return [unpack(packed) for (packed,) in self._rows("line", "id", ids)]

    def position_of(self, entry_id: str) -> int | None:
        return next((position for (position,) in self._rows("position", "id", [entry_id])), None)

    def _rows(self, columns: str, key: str, values: Collection[object]) -> Iterator[Any]:
        statement = f"SELECT {columns} FROM entries WHERE active = {self.active:d} AND {key} IN"
        return select_in(self.connection, statement, values)


def current(connection: sqlite3.Connection, scope: Scope, active: bool = True) -> Shelf | None:
    """The shelf, if the index describes the store as it is now."""
    try:
        shelf = Shelf(connection, active)
    except sqlite3.OperationalError as error:
        if "no such" not in str(error):
            raise
        return None
    return shelf if shelf.signature == signature(store_status(scope)) else None
