"""Owner-only files, replaced whole."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from memcore.errors import MemcoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

TEMP_SUFFIX = ".memcore-tmp"


def private(path: str, flags: int) -> int:
    """An `opener` that makes the file, and any missing folders, for the owner alone."""
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        make_folder(os.path.dirname(path))
        return os.open(path, flags, 0o600)


def make_folder(path: str) -> None:
    parent = os.path.dirname(path)
    if parent != path and not os.path.exists(parent):
        make_folder(parent)
    with suppress(FileExistsError):
        os.mkdir(path, 0o700)


def patiently(action: Callable[[], T], seconds: float = 5.0) -> T:
    """Windows refuses to replace a file that is open, and to open one that is being replaced."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except PermissionError:
            if os.name != "nt" or time.monotonic() > deadline:
                raise
            time.sleep(0.005)


def signature(status: os.stat_result) -> str:
    """Changes whenever the file does."""
    # On POSIX, the ctime also gives away an edit that kept the mtime.
    changed = 0 if os.name == "nt" else status.st_ctime_ns
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}:{changed}"


def read(path: str, limit: int = 1 << 30) -> tuple[bytes, os.stat_result] | None:
    """A file's bytes and its status just before, or None if there is no such file."""
    try:
        with patiently(lambda: open(path, "rb"), 0.5) as file:
            status = os.fstat(file.fileno())
            if status.st_size > limit:
                raise MemcoreError("storage.too_large", path=path, megabytes=limit >> 20)
            return file.read(), status
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MemcoreError("storage.cannot_read", path=path, cause=error.strerror) from None


def content(path: str) -> bytes:
    """A file's bytes, or none if there is no such file."""
    found = read(path)
    return found[0] if found else b""


def create(path: str, data: bytes) -> None:
    """Write a file that the user has named, and never over one that is there."""
    if os.path.lexists(path):
        raise MemcoreError("storage.file_exists", path=path)
    replace(path, data)


def replace(path: str, data: bytes, mode: int = 0o600, is_copy: bool = False) -> None:
    """Write beside, sync, rename: the file is the old or the new one.

    The caller keeps other writers out. A copy, whose original outlasts a loss of power, need not
    wait for the disk.
    """
    path = os.path.realpath(path)
    temp = path + TEMP_SUFFIX
    try:
        remove(temp)
        with open(temp, "xb", opener=private) as file:
            file.write(data)
            if not is_copy:
                file.flush()
                os.fsync(file.fileno())
        os.chmod(temp, mode)
        patiently(lambda: os.replace(temp, path))
    except OSError as error:
        with suppress(OSError):
            os.remove(temp)
        raise MemcoreError("storage.cannot_write", path=path, cause=error.strerror) from None
    if not is_copy:
        _sync_folder(os.path.dirname(path))


def _sync_folder(path: str) -> None:
    with suppress(OSError):  # Windows and some network disks cannot sync a folder
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        patiently(lambda: os.remove(path))
