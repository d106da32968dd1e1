"""Finds a project's last conversation, and what it was about. Every first prompt waits for this."""

from __future__ import annotations

import os
import stat
import zlib

from memcore.model import continuing
from memcore.storage import conversations
from memcore.util import clock, display
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from memcore.projects.project import Project
    from memcore.storage.conversations import Pointer
    from memcore.storage.home import Home
    from memcore.transcripts import Message

_MOST_COMPARED = 20  # pointers
_MOST_OPENED = 5  # transcripts
_HEAD = 1 << 20  # bytes of a transcript, in which its first request is looked for
LONGEST_TOPIC = 120  # bytes
_SHORTEST_REQUEST = 4  # bytes
_QUESTION = 300  # characters, at the end of an answer
_NO_CLUE = ("code", "session")  # these are in many a greeting


class Conversation:
    """The stretches of one transcript that are this project's, in order."""

    def __init__(self, pointers: list[Pointer]) -> None:
        self.pointers = sorted(pointers, key=lambda pointer: pointer.start)
        last = self.pointers[-1]
        self.host = last.host
        self.transcript = last.transcript
        self.is_open = last.stop is None
        self.size, self.seconds = _size_and_time(last)
        self.first_request = ""  # with any credentials still in it

    @property
    def id(self) -> str:
        return f"{zlib.crc32(self.transcript.encode('utf-8', 'replace')):08x}"

    @property
    def at(self) -> str:
        """When it stopped."""
        return clock.stamp(clock.from_seconds(self.seconds))

    def plain_topic(self) -> str:
        """The opening of its first request. To look for credentials there would take too long."""
        from memcore.model.credentials import plain

        text = display.inert(plain.opening(self.first_request[: 2 * LONGEST_TOPIC]))
        if display.size(text) <= LONGEST_TOPIC:
            return text
        return display.opening(text, LONGEST_TOPIC - display.size("…")) + "…"

    def _stretches(self) -> list[tuple[Pointer, int]]:
        """Each pointer, with its end."""
        return [
            (pointer, self.size if pointer.stop is None else min(pointer.stop, self.size))
            for pointer in self.pointers
        ]

    @property
    def length(self) -> int:
        return sum(max(0, end - pointer.start) for pointer, end in self._stretches())

    def head(self, room: int) -> Iterator[Message]:
        """The messages in its first bytes."""
        for pointer, end in self._stretches():
            yield from pointer.messages(stop=min(end, pointer.start + room))
            room -= max(0, end - pointer.start)

    def tail(self, room: int) -> list[Message]:
        """The messages in its last bytes."""
        messages: list[Message] = []
        for pointer, end in reversed(self._stretches()):
            messages[:0] = pointer.messages(end - room, end)
            room -= max(0, end - pointer.start)
        return messages


def _size_and_time(pointer: Pointer) -> tuple[int, float]:
    try:
        status = os.stat(pointer.transcript)
    except (OSError, ValueError):  # it is gone, or the host has yet to write it
        return 0, clock.parse(pointer.at).timestamp()
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    if pointer.stopped_at:
        return size, clock.parse(pointer.stopped_at).timestamp()
    return size, status.st_mtime


def recent(home: Home, project: Project) -> list[Conversation]:
    """The last to be written to comes first, since an old conversation can be resumed."""
    by_transcript: dict[str, list[Pointer]] = {}
    for pointer in conversations.of(home, project.marks, _MOST_COMPARED):
        by_transcript.setdefault(pointer.transcript, []).insert(0, pointer)
    found = map(Conversation, by_transcript.values())
    return sorted(found, key=lambda conversation: -conversation.seconds)


def present_one(found: list[Conversation], hosts: Container[str]) -> str:
    """The transcript of an agent that does not name its own: its host has just written to it."""
    for conversation in found:
        if conversation.is_open and conversation.host in hosts:
            return conversation.transcript
    return ""


def with_work(found: list[Conversation], but: str) -> Iterator[Conversation]:
    """Those in which work was done, other than the one with that transcript."""
    others = [other for other in found if other.length and other.transcript != but]
    carried_on: list[Conversation] = []  # each is about the same as the one before it
    for conversation in others[:_MOST_OPENED]:
        request = _first_request(conversation)
        if request is not None:
            carried_on.append(conversation)
        if request:
            for later in carried_on:
                later.first_request = request
            yield from carried_on
            carried_on = []
    yield from carried_on


def _first_request(conversation: Conversation) -> str | None:
    """It is empty for work that no request describes, and None if there was no work."""
    has_work = conversation.length > _HEAD
    answer = ""
    for message in conversation.head(_HEAD):
        if message.role != "user":
            has_work = has_work or bool(message.edited)
            answer = message.text or answer
        elif continuing.only_continues(message.text) or _may_be_a_secret(message.text, answer):
            has_work = True
        elif _is_a_request(message.text):
            return message.text
    return "" if has_work else None


def _may_be_a_secret(text: str, question: str) -> bool:
    """Any reply to words about a password may be one, however plain it looks."""
    if not question or continuing.is_small_talk(text):
        return False
    from memcore.model.credentials import plain

    words = simplified(question[-_QUESTION:]).lower().split()
    return any(plain.has_a_clue(word) for word in words if not word.startswith(_NO_CLUE))


def _is_a_request(text: str) -> bool:
    return display.size(text) >= _SHORTEST_REQUEST and not continuing.is_small_talk(text)
