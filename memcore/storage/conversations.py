"""Pointers to each project's recent conversations, in the hosts' own transcripts. No text is kept.

A pointer covers a stretch of one transcript. It is closed when the conversation moves to another
project, or goes on while memcore is paused, so that those turns are never read as this project's.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from datetime import timedelta
from itertools import dropwhile

from memcore import transcripts
from memcore.util import clock, files
from memcore.util.lock import locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from contextlib import AbstractContextManager

    from memcore.storage.home import Home
    from memcore.transcripts import Message

KEPT = 200  # for each project, or a few more between clean-ups
_SLACK = 20
_PATIENCE = 0.5  # seconds
_HOOKS_DELAY = timedelta(seconds=30)  # at most, from the time on a prompt's row to its pointer
_FIELDS: dict[str, type | tuple[type, ...]] = {
    "host": str,
    "transcript": str,
    "at": str,
    "start": int,
    "stop": (int, type(None)),
    "stopped_at": (str, type(None)),
    "prompt_length": (int, type(None)),
}


class Pointer:
    """The bytes of a transcript from `start` to `stop`, which is None while it is open.

    One transcript can have several, in one project or in more.
    """

    def __init__(
        self,
        host: str,
        transcript: str,
        at: str,
        start: int = 0,
        stop: int | None = None,
        stopped_at: str | None = None,
        prompt_length: int | None = None,
    ) -> None:
        self.host = host
        self.transcript = transcript
        self.at = at  # when it began
        self.start = start
        self.stop = stop
        self.stopped_at = stopped_at
        self.prompt_length = prompt_length  # of its first prompt, in characters

    def messages(self, start: int = 0, stop: int | None = None) -> Iterator[Message]:
        """Those that are this project's, or only the ones between two offsets."""
        if self.stop is not None:
            stop = self.stop if stop is None else min(stop, self.stop)
        messages = self._without_copies(
            transcripts.read(self.transcript, max(start, self.start), stop)
        )
        if start > self.start:
            return messages
        # An answer that comes before any prompt belongs to a turn from before the pointer.
        return dropwhile(lambda message: message.role != "user", messages)

    def _without_copies(self, messages: Iterable[Message]) -> Iterator[Message]:
        """A fork copies earlier turns, perhaps after the hook has run. They keep their times.

        The first prompt can be older than the pointer too, but then it is the latest that is.
        """
        began = clock.parse(self.at)
        time = at = clock.stamp(began, "milliseconds")
        latest_time = clock.stamp(began - _HOOKS_DELAY, "milliseconds")
        latest: Message | None = None
        has_begun = False
        for message in messages:
            time = message.exact_time or time
            if time >= at:
                if not has_begun:
                    yield from self._first_prompt(latest, is_answered=message.role != "user")
                has_begun = True
                yield message
            elif time >= latest_time:
                latest, latest_time = message, time
        if not has_begun:
            yield from self._first_prompt(latest, is_answered=False)

    def _first_prompt(self, message: Message | None, is_answered: bool) -> list[Message]:
        """A copy can end in a prompt too, but that one gets no answer here."""
        if not message or message.role != "user":
            return []
        return [message] if is_answered or len(message.text) == self.prompt_length else []

    def is_open_in(self, transcript: str) -> bool:
        return self.stop is None and self.transcript == transcript

    def close(self) -> None:
        self.stop, self.stopped_at = self.start, self.at
        with suppress(OSError):
            status = os.stat(self.transcript)
            self.stop = status.st_size
            self.stopped_at = clock.stamp(clock.from_seconds(status.st_mtime))


def of(home: Home, project_marks: Iterable[str], most: int = KEPT + _SLACK) -> list[Pointer]:
    """A project's pointers, the last to begin first. The marks are `Project.marks`."""
    found = []
    for mark in sorted(project_marks):
        lines = files.content(_path(home, mark)).splitlines(keepends=True)
        found += _parsed(b"".join(lines[-most:]))
    return _oldest_first(found)[::-1][:most]


def last_begun(home: Home, mark: str) -> float:
    """When a project's pointers last changed, in seconds, or 0 if it has none."""
    with suppress(OSError):
        return os.path.getmtime(_path(home, mark))
    return 0


def note(
    home: Home, mark: str | None, host: str, transcript: str, prompt_length: int | None = None
) -> None:
    """What is added to this transcript from now on is one project's, or with None nobody's."""
    own = _path(home, mark) if mark else None
    with _locked(home):
        # Only one that has words in it can have been another project's, so the rest skip the look.
        if any(transcripts.read(transcript)):
            for path in _paths(home):
                if path != own:
                    _close(path, transcript)
        if own:
            _open(own, host, transcript, prompt_length)


def move(home: Home, marks: Iterable[str], target_mark: str) -> None:
    """Hand the pointers that are kept under these marks to another project."""
    target = _path(home, target_mark)
    sources = [path for path in _existing(home, marks) if path != target]
    if not sources:
        return
    with _locked(home):
        _write(target, _oldest_first([held for path in (target, *sources) for held in _read(path)]))
        for path in sources:
            files.remove(path)


def forget(home: Home, marks: Iterable[str]) -> None:
    for path in _existing(home, marks):
        with _locked(home):
            files.remove(path)


def drop_the_past(home: Home, marks: Iterable[str] | None) -> None:
    """Nothing said so far is read again, under these marks or with None under any."""
    if not os.path.isdir(home.conversations):
        return
    with _locked(home):
        for path in _paths(home) if marks is None else _existing(home, marks):
            going_on = [pointer for pointer in _read(path) if pointer.stop is None]
            _write(path, [_from_now(pointer.host, pointer.transcript) for pointer in going_on])


def _from_now(host: str, transcript: str, prompt_length: int | None = None) -> Pointer:
    size = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
    now = clock.stamp(precision="milliseconds")
    return Pointer(host, transcript, now, size, prompt_length=prompt_length)


def _open(path: str, host: str, transcript: str, prompt_length: int | None) -> None:
    data = files.content(path)
    if _names(data, transcript) and any(held.is_open_in(transcript) for held in _parsed(data)):
        return
    pointer = _from_now(host, transcript, prompt_length)
    is_torn = data[-1:] not in (b"", b"\n")
    if is_torn or data.count(b"\n") >= KEPT + _SLACK:
        _write(path, [*_parsed(data), pointer])
        return
    with open(path, "ab", opener=files.private) as file:
        file.write(_line(pointer))


def _close(path: str, transcript: str) -> None:
    data = files.content(path)
    pointers = _parsed(data) if _names(data, transcript) else []
    if closing := [pointer for pointer in pointers if pointer.is_open_in(transcript)]:
        for pointer in closing:
            pointer.close()
        _write(path, pointers)


def _oldest_first(pointers: list[Pointer]) -> list[Pointer]:
    return sorted(pointers, key=lambda pointer: pointer.at)


# The files: one for each mark, with a JSON line for each pointer


def _path(home: Home, mark: str) -> str:
    return os.path.join(home.conversations, os.path.basename(mark) + ".jsonl")


def _paths(home: Home) -> list[str]:
    names = os.listdir(home.conversations)
    return [os.path.join(home.conversations, name) for name in names if name.endswith(".jsonl")]


def _existing(home: Home, marks: Iterable[str]) -> list[str]:
    return [path for mark in sorted(marks) if os.path.exists(path := _path(home, mark))]


def _locked(home: Home) -> AbstractContextManager[None]:
    return locked(os.path.join(home.conversations, "all"), _PATIENCE)


def _names(data: bytes, transcript: str) -> bool:
    return json.dumps(transcript).encode() in data


def _read(path: str) -> list[Pointer]:
    return _parsed(files.content(path))


def _parsed(data: bytes) -> list[Pointer]:
    pointers = []
    for line in data.splitlines():
        with suppress(ValueError, RecursionError):  # a line cut short by a crash
            row = json.loads(line.decode())
            if _is_pointer(row):
                pointers.append(Pointer(*map(row.get, _FIELDS)))
    return pointers


def _is_pointer(row: object) -> bool:
    if not (isinstance(row, dict) and clock.is_stamp(row.get("at"))):
        return False
    return all(isinstance(row.get(name), kind) for name, kind in _FIELDS.items())


def _line(pointer: Pointer) -> bytes:
    fields = {name: value for name, value in vars(pointer).items() if value is not None}
    return json.dumps(fields).encode() + b"\n"


def _write(path: str, pointers: list[Pointer]) -> None:
    files.replace(path, b"".join(map(_line, pointers[-KEPT:])), is_copy=True)
