"""Writes a store's search index: in step with each write, or afresh."""

from __future__ import annotations

import json
import os
import sqlite3
import sys
from collections import defaultdict
from contextlib import ExitStack, closing, suppress
from functools import lru_cache

from memcore.errors import BusyError
from memcore.recall.index import bitmaps
from memcore.recall.index import reader as index_reader
from memcore.recall.text import terms, topics
from memcore.storage.home import PACKAGE, Scope
from memcore.storage.record_file import encode
from memcore.storage.store import Store
from memcore.util import clock, files
from memcore.util.gc_pause import without_cycle_collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.storage.record_file import Record

QUICK_TO_REBUILD = 1 << 20  # bytes of store that can be indexed well inside the hook's deadline
_TOGETHER = 120  # seconds between entries that count as written together
_TABLES = {
    "shelves": "active INTEGER PRIMARY KEY, signature TEXT, damage TEXT, size INTEGER, length INTEGER",
    "entries": "position INTEGER PRIMARY KEY, id TEXT UNIQUE, active INTEGER, length INTEGER, marks TEXT, line BLOB, "
    "is_redline INTEGER",
    "headers": "header BLOB",  # with the lines, all that is needed to make the store again
    "postings": "term TEXT UNIQUE, count INTEGER, entries BLOB",
}


def _begin(scope: Scope, hurried: bool) -> sqlite3.Connection:
    if not os.path.exists(scope.index):
        # Closing any descriptor of a file drops the process's SQLite locks on it, so only a new file is opened.
        with suppress(FileExistsError):
            os.close(files.private(scope.index, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    connection = index_reader.connect(scope, hurried)
    try:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -200000")
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def discard(scope: Scope) -> None:
    for suffix in ("-journal", ""):
        files.remove(scope.index + suffix)


def healed(scope: Scope, hurried: bool, broken: bool = False) -> sqlite3.Connection:
    """A connection to a current index. In a hurry, a large store is left to a process of its own."""
    too_slow = (
        hurried and os.path.exists(scope.store) and os.path.getsize(scope.store) > QUICK_TO_REBUILD
    )
    with ExitStack() as on_failure:
        try:
            if broken:
                discard(scope)
            connection = on_failure.enter_context(closing(_begin(scope, hurried)))
            if not index_reader.current(connection, scope):
                if too_slow:
                    on_failure.close()
                    _rebuild_detached(scope)
                    raise _unavailable(scope)
                store = Store(scope)
                _rebuild(connection, store)
                _sign(connection, store, store.damage_notice())
            connection.execute("COMMIT")
            connection.execute("BEGIN")
            on_failure.pop_all()
            return connection
        except (sqlite3.Error, OSError):
            if too_slow:
                raise _unavailable(scope) from None
    # The home is read-only or full, or the index is busy: answer from one in memory.
    connection, store = sqlite3.connect(":memory:"), Store(scope)
    _rebuild(connection, store)
    _sign(connection, store, store.damage_notice())
    return connection


def _unavailable(scope: Scope) -> BusyError:
    return BusyError("recall.index_is_being_rebuilt", scope=scope.name)


def _rebuild_detached(scope: Scope) -> None:
    import subprocess

    program = "import sys; sys.path.append(sys.argv[1]); from memcore.recall.index.writer import heal; heal(*sys.argv[2:])"
    subprocess.Popen(
        [
            sys.executable,
            "-I",
            "-S",
            "-c",
            program,
            os.path.dirname(PACKAGE),
            scope.name,
            scope.folder,
        ],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.path.dirname(scope.folder),
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def heal(name: str, folder: str) -> None:
    healed(Scope(name, folder), hurried=False).close()


def save_with_index(store: Store, hurried: bool) -> None:
    """Save a store, and its changes to its index. Trouble with the index never fails the write: it heals later."""
    with ExitStack() as stack:
        connection = None
        with suppress(sqlite3.Error, OSError, *bitmaps.DAMAGE):
            opened = stack.enter_context(closing(_begin(store.scope, hurried)))
            if store.status and not store.reshuffled and _describes(opened, store):
                _update(opened, store, store.changed_positions)
                connection = opened
            elif store.reshuffled or not store.status or store.status.st_size <= QUICK_TO_REBUILD:
                _rebuild(opened, store)
                connection = opened
        store.save()
        if connection:
            with suppress(sqlite3.Error):
                _sign(connection, store, "")
                connection.execute("COMMIT")


def _describes(connection: sqlite3.Connection, store: Store) -> bool:
    shelf = index_reader.current(connection, store.scope)
    return bool(shelf and shelf.signature == index_reader.signature(store.status))


def _sign(connection: sqlite3.Connection, store: Store, damage: str) -> None:
    connection.execute(
        "UPDATE shelves SET signature = ?, damage = ?",
        (index_reader.signature(store.status), damage),
    )
    connection.execute(
        "INSERT OR REPLACE INTO headers (rowid, header) VALUES (1, ?)", (encode(store.header),)
    )


@without_cycle_collection()
def _rebuild(connection: sqlite3.Connection, store: Store) -> None:
    for table, columns in _TABLES.items():
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"CREATE TABLE {table} ({columns})")
    connection.execute("CREATE INDEX redlines ON entries (position) WHERE is_redline")
    connection.execute("INSERT INTO shelves VALUES (0, '', '', 0, 0), (1, '', '', 0, 0)")
    _update(connection, store, range(store.size), afresh=True)


@lru_cache(maxsize=64)
def _date_marks(created_at: str) -> tuple[list[str], bool]:
    """The terms of a date, and whether it has a time of day: a bare date does not say what was written together."""
    day, time = clock.local(created_at, "%Y-%m-%d %H%M%S").split()
    return [f"@{day[:4]}", f"@{day[4:7]}", f"@{day[4:]}"], time != "000000"


def _are_together(first: str, second: str) -> bool:
    return (
        first == second
        or abs(clock.parse(second) - clock.parse(first)).total_seconds() <= _TOGETHER
    )


def _marks(entry: Record, previous: Record | None) -> list[str]:
    """Terms for what is known of an entry beside its text: its date, and whether it continues the one before."""
    marks, is_timed = _date_marks(entry["created_at"])
    marks = marks.copy()
    if is_timed and previous and _are_together(previous["created_at"], entry["created_at"]):
        marks.append(index_reader.JOINED)
    if entry["text"].endswith(("?", "？")):
        marks.append(index_reader.ASKS)
    if entry["status"] == "proposed":
        marks.append(index_reader.PROPOSED)
    return marks


def _update(
    connection: sqlite3.Connection, store: Store, positions: Iterable[int], afresh: bool = False
) -> None:
    positions = sorted(positions)
    # Each is indexed by whether the entry is active.
    added: list[dict[str, list[int]]] = [defaultdict(list), defaultdict(list)]
    removed: list[dict[str, list[int]]] = [defaultdict(list), defaultdict(list)]
    sizes, lengths = [0, 0], [0, 0]
    statement = "SELECT position, active, length, marks, line FROM entries WHERE position IN"
    for position, active, length, marks, line in index_reader.select_in(
        connection, statement, () if afresh else positions
    ):
        for term in terms.index_terms(json.loads(line)["text"])[0] + marks.split():
            removed[active][term].append(position)
        sizes[active] -= 1
        lengths[active] -= length
    rows = []
    last, entry = -1, None
    for position in positions:
        previous = entry if last == position - 1 else store.at(position - 1)
        last, entry = position, store.at(position)
        active = int(entry["status"] == "active")
        (held, length), postings = terms.index_terms(entry["text"]), added[active]
        marks = [*_marks(entry, previous), *topics.of(entry["text"], held)]
        for term in held + marks:
            postings[term].append(position)
        sizes[active] += 1
        lengths[active] += length
        rows.append(
            (
                position,
                entry["id"],
                active,
                length,
                " ".join(marks),
                store.packed(position),
                entry["kind"] == "redline",
            )
        )
    connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    for active, prefix in enumerate((index_reader.INACTIVE, "")):
        _update_postings(connection, prefix, added[active], removed[active], afresh)
        connection.execute(
            "UPDATE shelves SET size = size + ?, length = length + ? WHERE active = ?",
            (sizes[active], lengths[active], active),
        )


def _update_postings(
    connection: sqlite3.Connection,
    prefix: str,
    added: dict[str, list[int]],
    removed: dict[str, list[int]],
    afresh: bool,
) -> None:
    changed = {prefix + term: term for term in sorted(added.keys() | removed.keys())}
    statement = "SELECT term, count, entries FROM postings WHERE term IN"
    stored = {
        key: (count, blob)
        for key, count, blob in index_reader.select_in(
            connection, statement, () if afresh else changed
        )
    }
    rows = [
        (key, *bitmaps.amend(*stored[key], added[term], removed[term]))
        if key in stored
        else (key, len(added[term]), bitmaps.pack(added[term]))
        for key, term in changed.items()
    ]
    connection.executemany(
        "INSERT OR REPLACE INTO postings VALUES (?, ?, ?)", (row for row in rows if row[1])
    )
    connection.executemany(
        "DELETE FROM postings WHERE term = ?", (row[:1] for row in rows if not row[1])
    )
