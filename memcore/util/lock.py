"""A lock between processes, and between threads, that dies with its holder."""

from __future__ import annotations

import _thread
import os
import sys
import time
from contextlib import contextmanager, suppress

from memcore.errors import BusyError, MemcoreError
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

PATIENCE = 30.0
_put_off: dict[int, list[Callable[[], object]]] = {}  # for each thread that holds a lock

if sys.platform == "win32":
    import msvcrt

    _TAKEN = OSError  # which errno a held lock gives depends on the C runtime

    def _set_lock(descriptor: int, held: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    _TAKEN = BlockingIOError

    def _set_lock(descriptor: int, held: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)


@contextmanager
def locked(path: str, seconds: float | None = None) -> Iterator[None]:
    """Hold the lock that guards `path`."""
    thread = _thread.get_ident()
    is_outermost = thread not in _put_off
    work = _put_off.setdefault(thread, [])
    try:
        with _holding(path, seconds):
            yield
    finally:
        if is_outermost:
            del _put_off[thread]
    for action in work if is_outermost else ():
        action()


def afterwards(action: Callable[[], object]) -> None:
    """Put slow work off until this thread, which holds a lock, has let go of them all."""
    _put_off[_thread.get_ident()].append(action)


@contextmanager
def _holding(path: str, seconds: float | None) -> Iterator[None]:
    """The lock file stays: were it deleted, two holders could lock two files."""
    try:
        descriptor = files.private(path + ".lock", os.O_RDWR | os.O_CREAT)
    except OSError as error:
        folder = os.path.dirname(path)
        raise MemcoreError("storage.cannot_lock", folder=folder, cause=error.strerror) from None
    try:
        _acquire(descriptor, path, seconds or PATIENCE)
        try:
            yield
        finally:
            with suppress(OSError):
                _set_lock(descriptor, False)
    finally:
        os.close(descriptor)


def _acquire(descriptor: int, path: str, seconds: float) -> None:
    start = time.monotonic()
    while True:
        try:
            return _set_lock(descriptor, True)
        except _TAKEN:
            waited = time.monotonic() - start
            if waited >= seconds:
                raise BusyError("storage.busy", path=path) from None
            time.sleep(_pause(waited))


def _pause(waited: float) -> float:
    if waited <= 0.01:  # most writes are over by now
        return 0.002
    # The longer a writer has waited the more often it tries, so that newcomers cannot starve it.
    return max(0.001, 0.02 / (1 + 10 * waited * waited))
