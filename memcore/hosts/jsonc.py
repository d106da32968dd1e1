"""Edits a JSON settings file in place. Comments, order and layout outside the edited value stay as they are."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple, Union

from memcore.errors import MemcoreError
from memcore.storage.salvage import is_shallow

Key = Union[str, int]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"?|//[^\n]*|/\*(?:.*?\*/|.*)', re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*")


class _Member(NamedTuple):
    key: Key
    start: int  # of its key, if it has one
    value: int
    end: int


class Document:
    def __init__(self, text: str) -> None:
        self._parse(text if text.strip() else "{}\n")

    def _parse(self, text: str) -> None:
        self.text = text
        # Comments become spaces, so that every offset holds for both.
        self._bare = _STRING_OR_COMMENT.sub(
            lambda found: found[0] if found[0][0] == '"' else re.sub(r"[^\n]", " ", found[0]), text
        )
        self.has_comments = self._bare != text
        try:
            self.data = json.loads(self._bare)
        except json.JSONDecodeError as error:
            raise MemcoreError(f"it is not valid JSON (line {error.lineno}: {error.msg})") from None
        except (ValueError, RecursionError):
            self.data = None
        if not isinstance(self.data, dict) or not is_shallow(self.data):
            raise MemcoreError("it is not a JSON object of settings")

    def get(self, *path: Key) -> Any:
        value = self.data
        for key in path:
            try:
                value = value[key]
            except (KeyError, IndexError, TypeError):
                return None
        return value

    def _skip(self, position: int) -> int:
        return _SPACE.match(self._bare, position).end()  # type: ignore[union-attr]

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
            position = self._skip(position + 1) if self._bare[position] == "," else position
        return members, position

    def _member(self, path: tuple[Key, ...]) -> _Member:
        return [
            member
            for member in self._members(self._opening(path[:-1]))[0]
            if member.key == path[-1]
        ][-1]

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
        return json.dumps(value, indent=self._step(), ensure_ascii=False).replace(
            "\n", self._newline() + indent
        )

    def set(self, path: tuple[Key, ...], value: object) -> None:
        """Set a value, making the objects above it. An index just past the end of an array appends."""
        *above, key = path
        parent = self.get(*above)
        if parent is None:
            return self.set(tuple(above), [value] if isinstance(key, int) else {key: value})
        if not isinstance(parent, list if isinstance(key, int) else dict):
            raise MemcoreError(
                f"its {'.'.join(map(str, above))} is not {'a list' if isinstance(key, int) else 'an object'}"
            )
        if self.get(*path) == value:
            return None
        opening = self._opening(tuple(above))
        members, closing = self._members(opening)
        text = self.text
        for member in reversed(members):
            if member.key == key:
                return self._parse(
                    text[: member.value]
                    + self._written(value, self._indent_at(member.start))
                    + text[member.end :]
                )
        outer = self._indent_at(opening)
        indent = outer + self._step()
        label = "" if isinstance(key, int) else json.dumps(key) + ": "
        added = self._newline() + indent + label + self._written(value, indent)
        tail = len(text[:closing].rstrip())  # after any comment on the last member
        if not members and tail == closing:
            added += self._newline() + outer
        last = members[-1].end if members else tail
        return self._parse(
            text[:last] + "," * bool(members) + text[last:tail] + added + text[tail:]
        )

    def remove(self, path: tuple[Key, ...]) -> None:
        """Remove a value, then each object or array above it that this leaves empty."""
        members, _ = self._members(self._opening(path[:-1]))
        index = max(number for number, member in enumerate(members) if member.key == path[-1])
        member, text = members[index], self.text
        before, after = text[: member.start], text[member.end :]
        if index + 1 < len(members):
            comma = self._skip(member.end) - member.end
            after = after[:comma] + after[comma + 1 :]
        elif index:
            comma = self._skip(members[index - 1].end)
            before = before[:comma] + before[comma + 1 :]
        # Its line goes with it, unless something else follows on that line and a comment would swallow that.
        ends_in_comment = (
            self._bare[: member.start].rstrip() != text[: member.start].rstrip()
            and "//" in before.rstrip().rpartition("\n")[2]
        )
        if not ends_in_comment or after[:1] in "\r\n":
            before = before.rstrip()
        text = before + (
            after.lstrip()
            if len(members) == 1 and before[-1] in "[{" and not ends_in_comment
            else after
        )
        self._parse(text)
        if len(path) > 1 and not self.get(*path[:-1]):
            emptied = self._member(path[:-1])
            if (
                self.text[emptied.start : emptied.end] == self._bare[emptied.start : emptied.end]
            ):  # it holds no comment
                self.remove(path[:-1])
