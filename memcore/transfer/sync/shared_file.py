"""The files on a remote. Each holds one store's snapshot, under a key that all machines share."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.storage import record_file
from memcore.storage.record_file import RecordFile
from memcore.storage.snapshot import Snapshot

if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.types import JsonObject

REDLINES = "redlines"
PERSONAL = "personal"


def file_name(key: str) -> str:
    digest = hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()
    return f"{key.partition(' ')[0]}-{digest[:16]}.json"


def _text(header: JsonObject, field: str) -> str | None:
    value = header.get(field)
    return value if isinstance(value, str) else None


class _Contents(RecordFile["JsonObject"]):
    required = "text"


class SharedFile:
    """Its key is "redlines", "personal", "workspace NAME", "name NAME" or "origin ORIGIN"."""

    def __init__(
        self, key: str, header: JsonObject | None = None, records: Iterable[JsonObject] = ()
    ) -> None:
        header = header or {}
        self.key = key
        self.kind, _, self.subject = key.partition(" ")
        self.snapshot = Snapshot.read(records, header, is_global=key == REDLINES)
        self.is_teams = header.get("team") is True  # other people write to it
        # The rest is for a repository's file.
        self.origins = {self.subject}  # with the other spellings of its origin
        if isinstance(header.get("also"), list):
            self.origins.update(map(str, header["also"]))
        self.named = _text(header, "named")  # its memory goes on under this name
        self.moved_to = _text(header, "moved_to")  # or under this other origin
        self._as_read = self._state()

    @classmethod
    def parse(cls, name: str, data: bytes) -> SharedFile:
        contents = _Contents(name, data)
        if contents.damage:
            raise MemcoreError("sync.damaged_file", damage=contents.damage)
        key = str(contents.header.get("key"))
        if file_name(key) != name:
            raise MemcoreError("sync.foreign_file")
        return cls(key, contents.header, contents.records())

    @property
    def is_signpost(self) -> bool:
        """Whether it only says where its memory has gone."""
        return bool(self.named or self.moved_to)

    def _state(self) -> tuple[object, ...]:
        if not (self.snapshot.entries or self.snapshot.purged or self.is_signpost):
            return ()
        return vars(self.snapshot), self.is_teams, sorted(self.origins), self.named, self.moved_to

    @property
    def has_changed(self) -> bool:
        return self._state() != self._as_read

    def as_seen_here(self) -> Snapshot:
        return self.snapshot.as_from_team() if self.is_teams else self.snapshot

    def encode(self) -> bytes:
        fields = {
            "key": self.key,
            "team": self.is_teams,
            "also": sorted(self.origins - {self.subject}),
            "named": self.named,
            "moved_to": self.moved_to,
            **self.snapshot.header(),
        }
        header = {name: value for name, value in fields.items() if value}
        records = [{"id": uid, **entry} for uid, entry in self.snapshot.entries.items()]
        return record_file.document(header, records)
