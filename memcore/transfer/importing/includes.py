"""Finds the `@path` references by which one file of notes takes in another, as in Claude Code."""

from __future__ import annotations

import re

_REFERENCE = re.compile(r"(?<!\S)@([\w.~/](?:\\ |[^\s\\`，。；：、）]){0,400})")
_CODE_OR_COMMENT = re.compile(r"(`{1,3}).{1,2000}?\1|<!--.{0,2000}?-->")
_BULLET = re.compile(r"\s*(?:[-*+]|\d{1,3}[.)])\s")
_FILE = re.compile(r"[.~/].*|.*\.(?:md[cx]?|markdown|txt)")


def paths_in(line: str) -> list[str]:
    """The line is not in a block of code."""
    found = _REFERENCE.findall(_CODE_OR_COMMENT.sub("``", line))
    return list(filter(None, (path.rstrip(".,;:!?)") for path in found)))


def is_whole_line(line: str) -> bool:
    """Whether the line holds references and nothing else."""
    if "@" not in line:
        return False
    paths = paths_in(line)
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
        if not all(map(_FILE.fullmatch, paths)):
            return False  # a list can name packages, people or decorators
    return bool(paths) and not _REFERENCE.sub("", line).strip()
