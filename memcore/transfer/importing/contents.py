"""What a reader makes of one file."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from memcore.errors import MemcoreError, SecretError
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from memcore.model.types import JsonObject, Status
    from memcore.transfer.importing.types import Lines, ReportedFormat, Skipped


class Piece:
    """One entry to be. `fields` are those of a capture, and have not been checked."""

    __slots__ = (
        "fields",
        "former",
        "lines",
        "name",
        "opening",
        "reason",
        "status",
        "stays_in_project",
        "successor",
    )

    def __init__(self, lines: Lines, fields: Mapping[str, object], opening: str = "") -> None:
        self.lines = lines
        self.fields: dict[str, object] = {"source": "doc"}
        for field, value in fields.items():
            if value not in (None, ""):
                self.fields[field] = value
        self.opening = opening  # the start of its text, which it shares with its neighbours
        self.status: Status = "active"
        self.stays_in_project = False  # even if it is a redline
        self.name: str | None = None  # what the file calls it, which stays the same through an edit
        self.successor: str | None = None  # the name of the piece that replaced it
        self.reason: str | None = None  # why it is retired
        # Gives the texts that an earlier release may have made of the same lines.
        self.former: Callable[[], Iterable[str]] = tuple


class Reach(NamedTuple):
    """Where a file of notes holds. With nothing set, it holds in the whole project."""

    last_line: str = ""  # of each of its entries
    triggers: tuple[str, ...] = ()


class Contents:
    def __init__(self, format: ReportedFormat) -> None:
        self.format = format
        self.pieces: list[Piece] = []
        self.reach = Reach()  # the files that it includes come under it too
        self.messages: list[tuple[Lines, str, str | None]] = []  # sources to be, with their dates
        self.export: JsonObject | None = None  # a memcore store or export, which is merged
        self.lines: list[str] = []  # of notes, as they were read
        self.includes: list[tuple[int, str]] = []  # the line and path of each `@path` in notes
        self.skipped: list[Skipped] = []

    def skip(self, line: int, reason: str, is_fault: bool = False, last: int = 0) -> None:
        """Leave something out: on purpose, or because it could not be read."""
        where = say("importing.line", line=line)
        self.skipped.append(
            {
                "line": line,
                "last_line": last or line,
                "where": where,
                "reason": reason,
                "fault": is_fault,
            }
        )

    def skip_refused(self, line: int, refusal: MemcoreError, last: int = 0) -> None:
        """A credential is left out on purpose, so it does not fail the import."""
        self.skip(line, str(refusal), is_fault=not isinstance(refusal, SecretError), last=last)
