"""Tells folders apart."""

from __future__ import annotations

import os
import sys

from memcore.errors import MemcoreError

_FS_IOC_GETVERSION = 0x80087601


def real(path: str | os.PathLike[str]) -> str:
    path = os.fspath(path)
    if os.name == "nt" and path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/"):
        path = f"{path[1]}:/{path[3:]}"  # as Git Bash writes it
    if not path or "\0" in path:
        raise MemcoreError("project.not_a_folder", path=repr(path))
    return os.path.realpath(os.path.expanduser(path))


def require(folder: str) -> None:
    if not os.path.isdir(folder):
        raise MemcoreError("project.not_a_folder", path=folder)


def folded(folder: str) -> str:
    """The look-up key of a path. Two spellings are one folder only if the disk says so too."""
    if folder.isascii():
        return folder.lower()
    import unicodedata

    return unicodedata.normalize("NFC", folder).casefold()


def is_same(first: str, second: str) -> bool:
    try:
        return first == second or os.path.samefile(first, second)
    except OSError:
        return False


def is_inside(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def is_top_level(folder: str) -> bool:
    """Whether this is the user's home or a disk's root. Neither takes in what lies below it."""
    return os.path.dirname(folder) == folder or is_same(folder, os.path.expanduser("~"))


def upward(folder: str) -> list[str]:
    """The folder and those above it that could take it in, the nearest first."""
    found = [folder]
    if is_top_level(folder):
        return found
    while not is_top_level(parent := os.path.dirname(found[-1])):
        found.append(parent)
    return found


def mark(folder: str) -> str:
    """Tells a folder from a later one at the same path."""
    try:
        inode = str(os.stat(folder).st_ino)
    except OSError:
        return ""
    return inode + _generation(folder)


def _generation(folder: str) -> str:
    """Linux reuses inode numbers at once, but counts their generations."""
    if sys.platform != "linux":
        return ""
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            return ":" + fcntl.ioctl(descriptor, _FS_IOC_GETVERSION, bytes(8))[:4].hex()
        finally:
            os.close(descriptor)
    except OSError:
        return ""


def is_unique(mark: str) -> bool:
    """Whether no other folder can have this mark, not even a later one."""
    if sys.platform == "linux":
        return ":" in mark
    return mark not in ("", "0")
