"""Reads a store's search index. The index is derived: one that is stale is healed first, and never served."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import closing

from memcore.model.entry import Entry
from memcore.recall.index import bitmaps
from memcore.recall.text import lexicon
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator
    from typing import Any, TypeVar

    from memcore.storage.home import Scope

    T = TypeVar("T")

VERSION = 2  # raise it when the tables or the terms change
INACTIVE = "~"  # the prefix of the terms of retired and proposed entries
JOINED = "@joined"  # the term of entries that were written together with the one before them
ASKS = "@asks"  # and of those that end in a question
PROPOSED = "@proposed"
_MOST_PARAMETERS = 900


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
    connection: sqlite3.Connection, statement: str, values: Collection[Any]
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
        self.signature, self.damage, self.size, length = connection.execute(
            "SELECT signature, damage, size, length FROM shelves WHERE active = ?", (active,)
        ).fetchone()
        self.mean_length: float = max(1, length / max(1, self.size))

    def postings(self, terms: Collection[str]) -> dict[str, tuple[int, int]]:
        """For each term that is held: by how many entries, and by which."""
        wanted = [self.prefix + term for term in terms]
        rows = select_in(
            self.connection, "SELECT term, count, entries FROM postings WHERE term IN", wanted
        )
        return {
            term[len(self.prefix) :]: (count, bitmaps.unpack(count, blob))
            for term, count, blob in rows
        }

    def proposals(self) -> int:
        row = self.connection.execute(
            "SELECT count FROM postings WHERE term = ?", (INACTIVE + PROPOSED,)
        ).fetchone()
        return int(row[0]) if row else 0

    def redlines(self) -> list[Entry]:
        rows = self.connection.execute(
            "SELECT line FROM entries WHERE is_redline AND active ORDER BY position"
        )
        return [Entry(json.loads(line)) for (line,) in rows]

    def shared_terms(self, most: int) -> Iterator[tuple[int, bytes]]:
        """The packed holders of each word that 2 to `most` active entries hold, the rarest first."""
        is_word = "term NOT GLOB '[~@#]*' AND term NOT GLOB '*[*^]'"
        statement = f"SELECT count, entries FROM postings WHERE count BETWEEN 2 AND ? AND {is_word} ORDER BY count"
        return self.connection.execute(statement, (most,))

    def terms_starting(self, openings: Collection[str], shortest: int, longest: int) -> list[str]:
        skip = len(self.prefix)
        statement = "SELECT term FROM postings WHERE term > ? AND term < ? AND length(term) BETWEEN ? AND ? LIMIT 2000"
        return [
            term[skip:]
            for opening in sorted(self.prefix + opening for opening in openings)
            for (term,) in self.connection.execute(
                statement, (opening, opening + "{", shortest + skip, longest + skip)
            )
        ]

    def lengths(self, positions: Collection[int]) -> dict[int, int]:
        return dict(self._rows("position, length", "position", positions))

    def entries(self, positions: Collection[int]) -> dict[int, Entry]:
        return {
            position: Entry(json.loads(line))
            for position, line in self._rows("position, line", "position", positions)
        }

    def holds(self, ids: Collection[str]) -> set[str]:
        return {entry_id for (entry_id,) in self._rows("id", "id", ids)}

    def _rows(self, columns: str, key: str, values: Collection[Any]) -> Iterator[Any]:
        return select_in(
            self.connection,
            f"SELECT {columns} FROM entries WHERE active = {self.active:d} AND {key} IN",
            values,
        )


def current(connection: sqlite3.Connection, scope: Scope, active: bool = True) -> Shelf | None:
    """The shelf, if the index describes the store as it is now."""
    try:
        shelf = Shelf(connection, active)
    except sqlite3.OperationalError as error:
        if "no such" not in str(error):
            raise
        return None
    return shelf if shelf.signature == signature(store_status(scope)) else None


def consult(
    scope: Scope, action: Callable[[Shelf], T], hurried: bool = False, active: bool = True
) -> T:
    """Run `action` on one consistent and current view of the index."""
    broken = False
    try:
        # A writer commits the index just after it replaces the store, so a mismatch may pass in a moment.
        for pause in (0.002, 0.01, 0) if os.path.exists(scope.index) else ():
            with closing(connect(scope, hurried)) as connection:
                connection.execute("BEGIN")
                shelf = current(connection, scope, active)
                if shelf:
                    return action(shelf)
            time.sleep(pause)
    except sqlite3.OperationalError:
        pass
    except (sqlite3.DatabaseError, *bitmaps.DAMAGE):
        broken = True
    from memcore.recall.index import writer as index_writer

    with closing(index_writer.healed(scope, hurried, broken)) as connection:
        return action(Shelf(connection, active))
