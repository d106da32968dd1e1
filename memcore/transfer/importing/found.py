"""What a reader finds in one file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memcore.storage.record_file import Record

Lines = tuple[int, int]


class Piece:
    """One entry to be. `fields` are those of a capture."""

    __slots__ = ("fields", "lines", "name", "reason", "section", "status", "successor")

    def __init__(
        self,
        lines: Lines,
        section: str = "",
        status: str = "active",
        name: str | None = None,
        **fields: Any,
    ) -> None:
        self.lines = lines
        self.section = section  # the opening that its text shares with its neighbours
        self.status = status
        self.name = name  # what the file calls it, which stays the same through an edit
        self.successor: str | None = None
        self.reason: str | None = None
        self.fields: Record = {
            "source": "doc",
            **{field: value for field, value in fields.items() if value not in (None, "")},
        }


class Found:
    def __init__(self, format: str) -> None:
        self.format = format
        self.pieces: list[Piece] = []
        self.messages: list[tuple[Lines, str]] = []  # of a chat log; they become sources
        self.store: Record | None = None  # a memcore store or export, which is merged
        self.skipped: list[Record] = []

    def skip(self, lines: Lines, reason: str, is_fault: bool = False) -> None:
        """Leave something out: on purpose, or because it could not be read."""
        self.skipped.append(
            {"line": lines[0], "where": f"line {lines[0]}", "reason": reason, "fault": is_fault}
        )
