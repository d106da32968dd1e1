"""Edits a JSON settings file in place. Comments, order and layout around the edit stay."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple, Union

from memcore.errors import MemcoreError
from memcore.storage.salvage import is_shallow

Key = Union[str, int]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"?|//[^\n]*|/\*(?:.*?\*/|.*)', re.DOTALL)
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class _Member(NamedTuple):
    key: Key
    start: int  # of its key, if it has one
    value: int
    end: int


def _blank_if_comment(found: re.Match[str]) -> str:
    if found[0].startswith('"'):
        return found[0]
    return re.sub(r"[^\n]", " ", found[0])


class Document:
    def __init__(self, text: str) -> None:
        self._parse(text if text.strip() else "{}\n")

    def _parse(self, text: str) -> None:
        self.text = text
        # Comments become spaces, so that every offset holds for both.
        self._bare = _STRING_OR_COMMENT.sub(_blank_if_comment, text)
        self.has_comments = self._bare != text
        try:
            self.data = json.loads(self._bare)
        except json.JSONDecodeError as error:
            raise MemcoreError("host.not_json", line=error.lineno, cause=error.msg) from None
        except (ValueError, RecursionError):
            self.data = None
        if not isinstance(self.data, dict) or not is_shallow(self.data):
            raise MemcoreError("host.not_settings")

    def get(self, *path: Key) -> Any:
        value = self.data
        for key in path:
            try:
                value = value[key]
            except (KeyError, IndexError, TypeError):
                return None
        return value

    def items(self, *path: Key) -> list[object]:
        """The list at this path, or an empty one if there is none."""
        value = self.get(*path)
        return value if isinstance(value, list) else []

    def _skip(self, position: int) -> int:
        """The next position that holds neither space nor a comment."""
        found = _NOT_SPACE.search(self._bare, position)
        return found.start() if found else len(self._bare)

    def _members(self, opening: int) -> tuple[list[_Member], int]:
        """The members of the object or array that opens here, and where it closes."""
        decode = json.JSONDecoder().raw_decode
        members: list[_Member] = []
        position = self._skip(opening + 1)
        while self._bare[position] not in "]}":
            start = position
            key: Key = len(members)
            if self._bare[opening] == "{":
                key, position = decode(self._bare, position)
                position = self._skip(self._skip(position) + 1)
            members.append(_Member(key, start, position, decode(self._bare, position)[1]))
            position = self._skip(members[-1].end)
            if self._bare[position] == ",":
                position = self._skip(position + 1)
        return members, position

    def _member(self, path: tuple[Key, ...]) -> _Member:
        """Of a key that occurs twice, the last counts."""
        members, _ = self._members(self._opening(path[:-1]))
        return next(member for member in reversed(members) if member.key == path[-1])

    def _opening(self, path: tuple[Key, ...]) -> int:
        return self._member(path).value if path else self._skip(0)

    def _indent_at(self, position: int) -> str:
        line = self._bare[self._bare.rfind("\n", 0, position) + 1 : position + 1]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _step(self) -> str:
        indented = re.search(r'\n([ \t]+)"', self.text)
        return indented[1] if indented else "  "

    def _written(self, value: object, indent: str) -> str:
        text = json.dumps(value, indent=self._step(), ensure_ascii=False)
        return text.replace("\n", self._newline() + indent)

    def set(self, path: tuple[Key, ...], value: object) -> None:
        """Set a value, making the objects above it. An index just past a list's end appends."""
        above, key = path[:-1], path[-1]
        parent = self.get(*above)
        if parent is None:
            self.set(above, [value] if isinstance(key, int) else {key: value})
            return
        if isinstance(key, int) and not isinstance(parent, list):
            raise MemcoreError("host.not_a_list", key=".".join(map(str, above)))
        if isinstance(key, str) and not isinstance(parent, dict):
            raise MemcoreError("host.not_an_object", key=".".join(map(str, above)))
        if self.get(*path) == value:
            return
        members, _ = self._members(self._opening(above))
        if any(member.key == key for member in members):
            self._replace(self._member(path), value)
        else:
            self._insert(self._opening(above), key, value)

    def append(self, path: tuple[Key, ...], value: object) -> None:
        self.set((*path, len(self.items(*path))), value)

    def _replace(self, member: _Member, value: object) -> None:
        written = self._written(value, self._indent_at(member.start))
        self._parse(self.text[: member.value] + written + self.text[member.end :])

    def _insert(self, opening: int, key: Key, value: object) -> None:
        members, closing = self._members(opening)
        outer = self._indent_at(opening)
        indent = outer + self._step()
        label = "" if isinstance(key, int) else json.dumps(key) + ": "
        added = self._newline() + indent + label + self._written(value, indent)
        tail = len(self.text[:closing].rstrip())  # after any comment on the last member
        before, after = self.text[:tail], self.text[tail:]
        if members:
            last = members[-1].end
            before = before[:last] + "," + before[last:]
        elif tail == closing:
            added += self._newline() + outer
        self._parse(before + added + after)

    def remove(self, path: tuple[Key, ...]) -> None:
        """Remove a value, then each object or list above it that this leaves empty."""
        self._parse(self._without(path))
        above = path[:-1]
        if above and not self.get(*above) and not self._holds_comment(self._member(above)):
            self.remove(above)

    def _holds_comment(self, member: _Member) -> bool:
        return self.text[member.start : member.end] != self._bare[member.start : member.end]

    def _without(self, path: tuple[Key, ...]) -> str:
        members, _ = self._members(self._opening(path[:-1]))
        member = self._member(path)
        index = members.index(member)
        before, after = self.text[: member.start], self.text[member.end :]
        follows_comment = self._bare[: member.start].rstrip() != before.rstrip()
        if index + 1 < len(members):
            comma = self._skip(member.end) - member.end
            after = after[:comma] + after[comma + 1 :]
        elif index:
            comma = self._skip(members[index - 1].end)
            before = before[:comma] + before[comma + 1 :]
        # Its line goes with it, unless a comment would then swallow what follows on that line.
        ends_in_comment = follows_comment and "//" in before.rstrip().rpartition("\n")[2]
        if not ends_in_comment or after[:1] in "\r\n":
            before = before.rstrip()
        if len(members) == 1 and before[-1] in "[{" and not ends_in_comment:
            after = after.lstrip()
        return before + after
