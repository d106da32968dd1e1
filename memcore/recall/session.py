"""What one conversation has been sent and told. Each has a small file of its own, and the oldest are dropped."""

from __future__ import annotations

import json
import os
import zlib
from contextlib import suppress

from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

KEPT = 2000  # conversations, or a few more between clean-ups
QUIET_TURNS = 8  # an entry is not sent again within this many turns
_REMEMBERED = 200
_NAME_LENGTH = 12
_SHAPE = {"folder": str, "handle": str, "project": str, "turn": int, "sent": dict, "told": list}


def _read(path: str) -> Record:
    with suppress(OSError, ValueError), open(path, "rb") as file:
        state = json.loads(file.read())
        if isinstance(state, dict) and all(isinstance(state.get(name), kind) for name, kind in _SHAPE.items()):
            return state
    return {}


def _paths(home: Home) -> Iterator[str]:
    with suppress(FileNotFoundError):
        yield from (home.join("sessions", name) for name in os.listdir(home.join("sessions")) if name.endswith(".json"))


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def folder_for(home: Home, handle: str) -> str | None:
    """The folder of the conversation that was given this handle."""
    state = _read(home.join("sessions", handle[:_NAME_LENGTH] + ".json")) if handle.isalnum() else {}
    return state["folder"] if state.get("handle") == handle else None


def folders_of(home: Home, host: str) -> set[str]:
    """The folders in which a host's recent conversations took place."""
    return {state["folder"] for state in map(_read, _paths(home)) if state.get("host") == host and state["folder"]}


def forget(home: Home, projects: Container[str]) -> None:
    for path in _paths(home):
        if _read(path).get("project", "") in projects:
            files.remove(path)


def _drop_oldest(home: Home) -> None:
    paths = list(_paths(home))
    with suppress(OSError):  # another process is at it too
        for path in sorted(paths, key=os.path.getmtime)[: -KEPT * 9 // 10] if len(paths) > KEPT else ():
            os.remove(path)


class Session:
    def __init__(self, home: Home, key: str, folder: str) -> None:
        name = f"{_checksum(key):08x}{_checksum(key[::-1]):08x}"[:_NAME_LENGTH]
        self.home = home
        self.path = home.join("sessions", name + ".json")
        self.state = _read(self.path)
        self.is_new = not self.state
        if self.is_new:
            self.state = {field: kind() for field, kind in _SHAPE.items()}
        if not self.state["handle"] or (folder and self.state["folder"] != folder):
            self.state |= {"folder": folder, "handle": name + os.urandom(4).hex()}
        self.sent: dict[str, int] = self.state["sent"]  # id -> the turn in which it last went out

    def begin_turn(self, project: str) -> None:
        self.state["turn"] += 1
        if self.state["project"] != project:  # the same ids now name other entries
            self.state["project"] = project
            self.forget([entry_id for entry_id in self.sent if entry_id[0] in "pw"])

    def note_prompt(self, prompt: str) -> None:
        """A prompt that comes again, as it was or with more added, was cancelled: what went with it never arrived."""
        length, checksum = self.state.get("prompt", (0, 0))
        if length and _checksum(prompt[:length]) == checksum:
            for entry_id, turn in self.sent.items():
                if turn == self.state["turn"] - 1:
                    self.sent[entry_id] = turn - QUIET_TURNS
        opening = prompt.rstrip(" \n.?!。？！")[:2000]
        self.state["prompt"] = len(opening), _checksum(opening)

    def just_sent(self, entry_id: str) -> bool:
        return entry_id in self.sent and self.state["turn"] - self.sent[entry_id] <= QUIET_TURNS

    def mark_sent(self, ids: list[str]) -> None:
        self.forget(ids)
        self.sent.update(dict.fromkeys(ids, int(self.state["turn"])))
        self.forget(list(self.sent)[:-_REMEMBERED])

    def forget(self, ids: list[str]) -> None:
        for entry_id in ids:
            self.sent.pop(entry_id, None)

    def restart(self) -> None:
        """After compaction or a resume anything may be sent again. It is still known as once shown."""
        self.state["turn"] += QUIET_TURNS + 1

    def first_time(self, topic: str) -> bool:
        if topic in self.state["told"]:
            return False
        self.state["told"] = [*self.state["told"][-20:], topic]
        return True

    def save(self) -> None:
        # Overwritten in place and padded: truncating or renaming makes some file systems flush, and it is disposable.
        with open(files.private(self.path, os.O_WRONLY | os.O_CREAT), "wb") as file:
            file.write(json.dumps(self.state).encode().ljust(os.fstat(file.fileno()).st_size))
        if self.is_new and os.urandom(1)[0] < 16:  # now and then, since a look at the folder takes a millisecond
            _drop_oldest(self.home)
        self.is_new = False
