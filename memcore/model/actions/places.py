"""The paths that an action touches, and where they lie.

A path's *name* is normalised, has "/" on every system, and is absolute if the project has a folder.
"""

from __future__ import annotations

import os
import posixpath
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

IGNORES_CASE = sys.platform in ("win32", "darwin")
LONGEST = 4096  # No system has longer paths.
_MOST_RESOLVED = 256  # Each costs several system calls.
_HOME = ("~", "$HOME", "${HOME}", "$env:USERPROFILE", "%USERPROFILE%")
_HERE = ("$PWD", "${PWD}")


def folded(text: str) -> str:
    return text.casefold() if IGNORES_CASE else text


def segments(name: str) -> list[str]:
    return [segment for segment in name.split("/") if segment not in ("", ".")]


def has_drive(path: str) -> bool:
    return path[1:3] in (":", ":/") and path[0].isalpha()


def is_absolute(path: str) -> bool:
    return path.startswith("/") or has_drive(path)


def is_local(name: str) -> bool:
    """Whether the disk may be asked about it. A network share could keep the hook waiting."""
    return is_absolute(name) and has_drive(name) == (os.name == "nt") and name[:2] != "//"


def joined(folder: str, path: str) -> str:
    """The name of `path`, as seen from the folder of that name."""
    path = path.replace("\\", "/")
    first, slash, rest = path.partition("/")
    if first in _HOME:
        path = os.path.expanduser("~").replace("\\", "/").rstrip("/") + "/" + rest
    elif first in _HERE:
        path = "." + slash + rest
    elif os.name == "nt" and not first and rest[:1].isalpha() and rest[1:2] in ("", "/"):
        path = f"{rest[0].upper()}:/{rest[2:]}"  # as Git Bash writes a drive
    if not is_absolute(path):
        path = posixpath.join(folder, path)
    drive = path[:2] if has_drive(path) else ""
    return (drive + posixpath.normpath(path[len(drive) :] or "/"))[:LONGEST]


def below(name: str, base: str) -> list[str] | None:
    """The segments that lead from `base` down to `name`, if any do."""
    parts, start = segments(name), segments(folded(base))
    if is_absolute(name) != is_absolute(base) or parts[:1] == [".."]:
        return None
    if [folded(part) for part in parts[: len(start)]] != start:
        return None
    return parts[len(start) :]


class Places:
    def __init__(self, folder: str | None, root: str | None) -> None:
        self._real: dict[str, str] = {}
        self._root = joined(".", root or folder or ".")
        self.folder = joined(".", folder or root or ".")  # A shell's `cd` moves this.
        self.edited: list[str] = []
        self.named: list[str] = []
        self.removed: list[str] = []  # the edited names that take what is below them along

    def name(self, path: str) -> str:
        return joined(self.folder, path)

    def read(self, path: str) -> None:
        self.named += self._names(path)

    def edit(self, path: str) -> None:
        self.edited += self._names(path)

    def remove(self, path: str, *, deep: bool) -> None:
        if not path:
            return
        name = self.name(path)
        if path.endswith("/"):
            names = self._names(path)
        else:  # To remove a link leaves its target alone.
            parent, last = posixpath.split(name)
            names = [name, posixpath.join(self._resolved(parent), last)]
        self.edited += names
        if deep and not (is_local(name) and os.path.isfile(name)):
            self.removed += names

    def is_folder(self, path: str) -> bool:
        if path.replace("\\", "/").rpartition("/")[2] in ("", ".", "..", *_HOME):
            return True
        name = self.name(path)
        return is_local(name) and os.path.isdir(name)

    def roots(self) -> list[str]:
        return self._with_real(self._root)

    def homes(self) -> list[str]:
        return self._with_real(self.name("~"))

    def shown(self, names: Iterable[str]) -> list[str]:
        """Each name once: from the root, or whole if it lies outside."""
        return list(dict.fromkeys(map(self._from_root, dict.fromkeys(names))))

    def _from_root(self, name: str) -> str:
        for root in self.roots():
            if (parts := below(name, root)) is not None:
                return "/".join(parts) or "."
        return name

    def _names(self, path: str) -> list[str]:
        return self._with_real(self.name(path)) if path else []

    def _with_real(self, name: str) -> list[str]:
        real = self._resolved(name)
        return [name] if real == name else [name, real]

    def _resolved(self, name: str) -> str:
        has_room = len(self._real) < _MOST_RESOLVED or name == self._root
        if name not in self._real and has_room and is_local(name):
            try:
                self._real[name] = os.path.realpath(name).replace("\\", "/")
            except (OSError, ValueError, RecursionError):
                self._real[name] = name
        return self._real.get(name, name)
