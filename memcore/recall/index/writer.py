"""Writes a store's search index: in step with each write, or afresh."""

from __future__ import annotations

import os
import sqlite3
from contextlib import ExitStack, closing, suppress

from memcore.errors import BusyError
from memcore.messages import name_of
from memcore.recall.index import bitmaps, reader, tables
from memcore.storage.home import Scope
from memcore.storage.record_file import encode
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.types import ScopeName

QUICK_TO_REBUILD = 1 << 20  # bytes of store that can be indexed well inside the hook's deadline


def _begin(scope: Scope, hurried: bool) -> sqlite3.Connection:
    if not os.path.exists(scope.index):
        # Only a new file is opened: to close a file drops the process's SQLite locks on it.
        with suppress(FileExistsError):
            os.close(files.private(scope.index, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    connection = reader.connect(scope, hurried)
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
    """A connection to a current index. In a hurry, a large store is left to another process."""
    too_slow = (
        hurried and os.path.exists(scope.store) and os.path.getsize(scope.store) > QUICK_TO_REBUILD
    )
    with ExitStack() as on_failure:
        try:
            if broken:
                discard(scope)
            connection = on_failure.enter_context(closing(_begin(scope, hurried)))
            if not reader.current(connection, scope):
                if too_slow:
                    on_failure.close()
                    _rebuild_detached(scope)
                    raise _unavailable(scope)
                store = Store(scope)
                tables.rebuild(connection, store)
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
    tables.rebuild(connection, store)
    _sign(connection, store, store.damage_notice())
    return connection


def _unavailable(scope: Scope) -> BusyError:
    return BusyError("recall.index_is_being_rebuilt", scope=name_of(f"term.{scope.name}"))


def _rebuild_detached(scope: Scope) -> None:
    from memcore.util import detached

    detached.call(__name__, "heal", [scope.name, scope.folder], os.path.dirname(scope.folder))


def heal(name: ScopeName, folder: str) -> None:
    healed(Scope(name, folder), hurried=False).close()


def save_with_index(store: Store, hurried: bool) -> None:
    """Save a store and update its index. Trouble with the index never fails the write."""
    with ExitStack() as stack:
        connection = None
        with suppress(sqlite3.Error, OSError, *bitmaps.DAMAGE):
            opened = stack.enter_context(closing(_begin(store.scope, hurried)))
            if store.status and not store.reshuffled and _describes(opened, store):
                tables.update(opened, store)
                connection = opened
            elif store.reshuffled or not store.status or store.status.st_size <= QUICK_TO_REBUILD:
                tables.rebuild(opened, store)
                connection = opened
        store.save()
        if connection:
            with suppress(sqlite3.Error):
                _sign(connection, store, "")
                connection.execute("COMMIT")


def _describes(connection: sqlite3.Connection, store: Store) -> bool:
    shelf = reader.current(connection, store.scope)
    return bool(shelf and shelf.signature == reader.signature(store.status))


def _sign(connection: sqlite3.Connection, store: Store, damage: str) -> None:
    signature = reader.signature(store.status)
    connection.execute("UPDATE shelves SET signature = ?, damage = ?", (signature, damage))
    header = encode(store.header)
    connection.execute("INSERT OR REPLACE INTO headers (rowid, header) VALUES (1, ?)", (header,))
