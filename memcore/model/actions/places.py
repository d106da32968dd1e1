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
_HERE = ("$PWD", "${PWD}", "$pwd", "%CD%")
TOP_LEVEL = "$(git rev-parse --show-toplevel)"
UNKNOWN = ""  # the name of a place that the text does not tell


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


def _starts_unknown(first: str) -> bool:
    """Whether a path's first segment is left to the shell, which may put any folder there."""
    if first in _HOME or first in _HERE:
        return False
    if first.startswith("$()"):  # `$(date)_a.sql` is only a file's name.
        return first == "$()"
    return first.startswith("$") or (first.startswith("%") and "%" in first[1:])


class Places:
    def __init__(self, folder: str | None, root: str | None) -> None:
        self._real: dict[str, str] = {}
        self.root = joined(".", root or folder or ".")
        self.folder = joined(".", folder or root or ".")  # A shell's `cd` moves this.
        self._start = self.folder
        self.in_shell = False  # Elsewhere, `$id.tsx` is a name like any other.
        self.has_edits = False  # even if only of unknown places
        self.edited: list[str] = []
        self.named: list[str] = []
        self.removed: list[str] = []  # the edited names that take what is below them along

    def name(self, path: str) -> str:
        return self.name_from(self.folder, path)

    def name_from(self, folder: str, path: str) -> str:
        first, _, rest = path.replace("\\", "/").partition("/")
        if first == TOP_LEVEL:
            return joined(self.root, "./" + rest) if self._is_in_project(folder) else UNKNOWN
        if self.in_shell and _starts_unknown(first):
            return UNKNOWN
        if folder == UNKNOWN and not is_absolute(joined(".", path)):
            return UNKNOWN
        return joined(folder, path)

    def _is_in_project(self, folder: str) -> bool:
        bases = [self._start, *self.roots()]
        return folder != UNKNOWN and any(below(folder, base) is not None for base in bases)

    def read(self, path: str) -> None:
        self.named += self._names(path)

    def edit(self, path: str) -> None:
        self.has_edits |= bool(path)
        self.edited += self._names(path)

    def remove(self, path: str, *, deep: bool) -> None:
        self.has_edits |= bool(path)
        name = self.name(path)
        if not path or name == UNKNOWN:
            return
        if path.endswith("/"):
            names = self._names(path)
        else:  # To remove a link leaves its target alone.
            parent, last = posixpath.split(name)
            names = [name, posixpath.join(self._resolved(parent), last)]
        self.edited += names
        if deep and not (is_local(name) and os.path.isfile(name)):
            self.removed += names

    def is_folder(self, path: str) -> bool:
        if path.replace("\\", "/").rpartition("/")[2] in ("", ".", "..", TOP_LEVEL, *_HOME):
            return True
        name = self.name(path)
        return is_local(name) and os.path.isdir(name)

    def roots(self) -> list[str]:
        return self._with_real(self.root)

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
        name = self.name(path)
        return self._with_real(name) if path and name != UNKNOWN else []

    def _with_real(self, name: str) -> list[str]:
        real = self._resolved(name)
        return [name] if real == name else [name, real]

    def _resolved(self, name: str) -> str:
        has_room = len(self._real) < _MOST_RESOLVED or name == self.root
        if name not in self._real and has_room and is_local(name):
            try:
                self._real[name] = os.path.realpath(name).replace("\\", "/")
            except (OSError, ValueError, RecursionError):
                self._real[name] = name
        return self._real.get(name, name)
