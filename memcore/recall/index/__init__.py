"""A store's search index. It is derived: a stale one is healed first, and never served."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import closing

from memcore.recall.index import bitmaps
from memcore.recall.index.reader import Shelf, connect, current

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from memcore.storage.home import Scope

    T = TypeVar("T")

__all__ = ["Shelf", "consult"]

_PAUSES = (0.002, 0.01, 0)  # seconds


def consult(
    scope: Scope, action: Callable[[Shelf], T], hurried: bool = False, active: bool = True
) -> T:
    """Run `action` on one consistent and current view of the index."""
    broken = False
    try:
        # A writer commits the index just after it replaces the store, so a mismatch may soon pass.
        for pause in _PAUSES if os.path.exists(scope.index) else ():
            with closing(connect(scope, hurried)) as connection:
                connection.execute("BEGIN")
                if shelf := current(connection, scope, active):
                    return action(shelf)
            time.sleep(pause)
    except sqlite3.OperationalError:
        pass
    except (sqlite3.DatabaseError, *bitmaps.DAMAGE):
        broken = True
    from memcore.recall.index import writer

    with closing(writer.healed(scope, hurried, broken)) as connection:
        return action(Shelf(connection, active))
