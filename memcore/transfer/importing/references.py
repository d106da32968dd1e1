"""Decides what an `@path` in notes leads to, and whether an import may follow it."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from memcore.transfer.importing import formats
from memcore.transfer.importing.discover import is_inside

_NOTE_FILE = re.compile(r"(?i).*\.(?:md[cx]?|markdown|txt)|\.\w+rules(?:-[\w-]+)?|readme")
_TEXT_FOR_PROGRAMS = re.compile(r"(?i)(?:.*requirements|constraints|cmakelists|robots).*\.txt")
_SURELY_A_PATH = re.compile(r"(?:\.\.?|~)?/.+|.+/.+\.[A-Za-z]\w*")


class Reference(NamedTuple):
    line: int
    written: str
    path: str  # the real one
    obstacle: str | None  # the code of the message that says why it is not followed

    @property
    def may_be_no_file(self) -> bool:
        """As `@alice`, `@types/node` and `@pytest.fixture` are not."""
        if _SURELY_A_PATH.fullmatch(self.written) or formats.by_extension(self.path):
            return False
        return not os.path.lexists(self.path)


def resolve(line: int, written: str, including: str, root: str | None) -> Reference:
    name = written.replace("\\ ", " ").partition("#")[0]
    if name.startswith("//"):  # on Windows, merely to look at it would call another machine
        return Reference(line, written, name, "importing.include_outside")
    if name.startswith("~/"):
        name = os.path.expanduser(name)
    path = os.path.realpath(os.path.join(os.path.dirname(including), name))
    return Reference(line, written, path, _obstacle(path, root))


def _obstacle(path: str, root: str | None) -> str | None:
    if not (root and is_inside(path, root)):
        return "importing.include_outside"
    if not os.path.exists(path):
        return "importing.include_missing"
    name = os.path.basename(path)
    if not os.path.isfile(path) or not _NOTE_FILE.fullmatch(name):
        return "importing.include_not_notes"
    return "importing.include_not_notes" if _TEXT_FOR_PROGRAMS.fullmatch(name) else None
