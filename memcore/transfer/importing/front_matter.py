"""Reads the simple `key: value` pairs between two `---` lines at the top of a Markdown file."""

from __future__ import annotations

import re

from memcore.errors import MemcoreError

_KEY = re.compile(r"[\w-]{1,60} ?:")
_PAIR = re.compile(r"\s{0,8}([\w-]{1,60}) ?:(?!//)(.*)")
_MOST_LINES = 300


def read(lines: list[str]) -> tuple[dict[str, str], int]:
    """The values by their keys in lower case, and how many lines they take. Lists are joined."""
    values, end = _block(lines)
    if end and _is_repeated(lines[end : end + _MOST_LINES], values):
        more, length = _block(lines[end:])
        return more | {key: value for key, value in values.items() if value}, end + length
    return values, end


def _is_repeated(lines: list[str], values: dict[str, str]) -> bool:
    """Whether a second block follows. Cursor puts an empty one above a rule that is pasted in."""
    lines = list(filter(None, lines))
    if lines[:1] != ["---"] or "---" not in lines[1:]:
        return False
    inside = lines[1 : lines.index("---", 1)]
    if not all(_PAIR.match(line) or line.startswith((" ", "- ")) for line in inside):
        return False
    return any(line.partition(":")[0].lower() in values for line in inside)


def _block(lines: list[str]) -> tuple[dict[str, str], int]:
    start = next((number for number, line in enumerate(lines) if line), 0)
    if lines[start] != "---" or not _opens_with_a_key(lines[start + 1 : start + 9]):
        return {}, 0
    values: dict[str, str] = {}
    key = ""
    for number, line in enumerate(lines[start + 1 : start + _MOST_LINES], start + 2):
        if line in ("---", "..."):
            return values, number
        if pair := _PAIR.match(line):
            key = pair[1].lower()
            values[key] = _unquoted(pair[2])
        elif line.strip() and key:
            values[key] = _continued(values[key], line.strip())
    raise MemcoreError("importing.open_front_matter", line=start + 1)


def as_written(lines: list[str], key: str) -> list[str]:
    """The lines of a key's value, less a list's own marks. A glob needs its other brackets."""
    found = []
    is_its_own = False
    for line in lines:
        pair = _PAIR.match(line)
        if pair:
            is_its_own = pair[1].lower() == key
        value = re.sub(r"(?:^|\s)#.*", "", pair[2] if pair else line).strip()
        if is_its_own and value not in ("", "---", "...", "|", "|-", ">", ">-"):
            found.append(value)
    if found and found[0].startswith("[") and found[-1].endswith("]"):
        found[0] = found[0][1:]
        found[-1] = found[-1][:-1]
    return [value.removeprefix("- ") for value in found]


def _opens_with_a_key(lines: list[str]) -> bool:
    """Otherwise the `---` above them is only a rule."""
    for line in lines:
        if line and not line.startswith("#"):
            return bool(_KEY.match(line))
    return False


def _unquoted(value: str) -> str:
    items = value.strip(" []>|").split(", ")
    return ", ".join(item.strip(" \"'") for item in items)


def _continued(value: str, line: str) -> str:
    joint = ", " if line.startswith("- ") else " "
    more = line.removeprefix("- ").strip("\"'")
    return joint.join(filter(None, (value, more)))
