"""What one conversation has been sent and told.

Conversations share a fixed number of files, so there is nothing to clean up. When two meet in one file, the cost is
an entry sent twice.
"""

from __future__ import annotations

import json
import os
import zlib
from contextlib import suppress

from memcore import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.home import Home
    from memcore.ledger import Record

SLOTS = 2048
QUIET_TURNS = 8  # an entry is not sent again within this many turns
_REMEMBERED = 200
_SHAPE = {"key": str, "folder": str, "handle": str, "project": str, "turn": int, "sent": dict, "told": list}


def _read(path: str) -> Record:
    with suppress(OSError, ValueError), open(path, "rb") as file:
        state = json.loads(file.read())
        if isinstance(state, dict) and all(isinstance(state.get(name), kind) for name, kind in _SHAPE.items()):
            return state
    return {}


def folder_for(home: Home, handle: str) -> str | None:
    """The folder of the conversation that was given this handle."""
    state = _read(home.join("sessions", handle[:3] + ".json")) if handle.isalnum() else {}
    return state["folder"] if state.get("handle") == handle else None


class Session:
    def __init__(self, home: Home, key: str, folder: str) -> None:
        slot = f"{zlib.crc32(key.encode('utf-8', 'replace')) % SLOTS:03x}"
        self.path = home.join("sessions", slot + ".json")
        self.state = _read(self.path)
        if self.state.get("key") != key:
            self.state = {name: kind() for name, kind in _SHAPE.items()} | {"key": key}
        if not self.state["handle"] or (folder and self.state["folder"] != folder):
            self.state |= {"folder": folder, "handle": slot + os.urandom(5).hex()}
        self.sent: dict[str, int] = self.state["sent"]  # id -> the turn in which it last went out

    def begin_turn(self, project_id: str) -> None:
        self.state["turn"] += 1
        if self.state["project"] != project_id:  # the same ids now name other entries
            self.state["project"] = project_id
            self.forget([entry_id for entry_id in self.sent if entry_id[0] in "pw"])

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
