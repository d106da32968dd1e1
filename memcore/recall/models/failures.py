"""The last failure of each endpoint, after which every process skips it for a while."""

from __future__ import annotations

import json
import time
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Home
    from memcore.storage.types import Failure, Role

_FIRST_PAUSE = 60  # seconds. It doubles with each failure in a row.
_LONGEST_PAUSE = 900


def _path(home: Home, role: Role) -> str:
    return home.join(f"{role}-failure.json")


def last(home: Home, role: Role) -> Failure | None:
    """None once the endpoint has answered again."""
    try:
        found = json.loads(files.content(_path(home, role)))
        at, pause = int(found["at"]), int(found["pause"])
        error, only_for = str(found["error"]), str(found["only_for"])
        return {"at": at, "pause": pause, "error": error, "only_for": only_for}
    except (MemcoreError, ValueError, LookupError, TypeError, OverflowError):
        return None


def is_recent(failure: Failure) -> bool:
    return 0 <= time.time() - failure["at"] < failure["pause"]


def record(home: Home, role: Role, error: str, only_for: str) -> None:
    before = last(home, role)
    pause = min(_LONGEST_PAUSE, 2 * before["pause"]) if before else _FIRST_PAUSE
    now = int(time.time())
    failure: Failure = {"at": now, "pause": pause, "error": error, "only_for": only_for}
    with suppress(MemcoreError):
        files.replace(_path(home, role), json.dumps(failure).encode(), is_copy=True)


def forget(home: Home, role: Role) -> None:
    with suppress(OSError):
        files.remove(_path(home, role))
