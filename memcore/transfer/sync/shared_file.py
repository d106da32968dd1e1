"""The files on a remote. Each holds the snapshot of one store, under a key that matches it across machines."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.storage import record_file
from memcore.storage.record_file import RecordFile
from memcore.storage.snapshot import Snapshot

if TYPE_CHECKING:
    pass

REDLINES, PERSONAL = "redlines", "personal"


def file_name(key: str) -> str:
    return f"{key.partition(' ')[0]}-{hashlib.sha256(key.encode('utf-8', 'replace')).hexdigest()[:16]}.json"


class _Contents(RecordFile):
    required = "text"


class SharedFile:
    def __init__(self, key: str, contents: RecordFile | None = None) -> None:
        header = contents.header if contents else {}
        self.key = key
        self.kind, _, self.subject = key.partition(" ")
        self.snapshot = Snapshot.read(
            contents.records() if contents else [], header, key == REDLINES
        )
        self.is_teams = header.get("team") is True  # other people write to it
        # For a repository's file: other spellings of its origin, and the name under which its memory goes on.
        also, named = header.get("also"), header.get("named")
        self.origins = {self.subject, *(map(str, also) if isinstance(also, list) else ())}
        self.named = named if isinstance(named, str) else None
        self._as_read = self._state()

    @classmethod
    def parse(cls, name: str, data: bytes) -> SharedFile:
        contents = _Contents(name, data)
        key = str(contents.header.get("key"))
        if contents.damage or file_name(key) != name:
            raise MemcoreError(contents.damage or "it is not one of memcore's")
        return cls(key, contents)

    def _state(self) -> tuple[object, ...]:
        is_empty = not (self.snapshot.entries or self.snapshot.purged or self.named)
        return (
            ()
            if is_empty
            else (vars(self.snapshot), self.is_teams, sorted(self.origins), self.named)
        )

    @property
    def has_changed(self) -> bool:
        return self._state() != self._as_read

    def as_seen_here(self) -> Snapshot:
        """What a colleague said is not this user's words. The user's own get their label back in the join."""
        if not self.is_teams:
            return self.snapshot
        return self.snapshot.as_from_team()

    def encode(self) -> bytes:
        header = {
            "key": self.key,
            "team": self.is_teams,
            "also": sorted(self.origins - {self.subject}),
        }
        header |= {"named": self.named, **self.snapshot.header()}
        records = [{"id": uid, **entry} for uid, entry in self.snapshot.entries.items()]
        return record_file.document(
            {name: value for name, value in header.items() if value}, records
        )
