"""How far each conversation has been learned from.

They are the home's, so that an anchor cannot lose one, and no purge has its text read again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.storage.record_file import RecordFile
from memcore.storage.repair import digest_of

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.storage.conversations import Pointer
    from memcore.storage.home import Home

_KEPT = 20_000  # those that moved last


def path(home: Home) -> str:
    return home.join("learned.json")


def _id_of(pointer: Pointer) -> str:
    return digest_of(f"{pointer.at} {pointer.start} {pointer.transcript}")


def of(home: Home, pointers: list[Pointer]) -> list[int]:
    """The byte offset in each one's transcript."""
    rows = RecordFile["JsonObject"](path(home)).records()
    offsets = {row["id"]: row["offset"] for row in rows if isinstance(row.get("offset"), int)}
    return [offsets.get(_id_of(pointer), 0) for pointer in pointers]


def move(home: Home, pointers: list[Pointer], offset: int) -> None:
    ids = list(map(_id_of, pointers))
    with RecordFile["JsonObject"].editing(path(home)) as file:
        others = [row for row in file.records() if row["id"] not in ids]
        file.rewrite([*others[-_KEPT:], *({"id": id, "offset": offset} for id in ids)])
