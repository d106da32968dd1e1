"""What an import reports and records. Only type checkers import this."""

from __future__ import annotations

from collections import Counter
from typing import Literal, TypedDict

from memcore.model.entry import Entry
from memcore.model.types import Decision, JsonObject, ScopeName

NotesFormat = Literal["markdown", "text", "adr"]
RowFormat = Literal["jsonl", "json", "csv", "mem0", "nm-memory", "mcp-graph", "openie", "chat"]
Format = Literal[NotesFormat, RowFormat, "memcore"]
ReportedFormat = Literal[Format, "unknown"]

Lines = tuple[int, int]  # the first and the last, counted from 1
Rows = list[tuple[Lines, JsonObject]]  # the records of a JSON or CSV file, not yet checked

CountName = Literal[
    "created", "updated", "unchanged", "proposed", "retired", "sources", "purged", "gone_from_file"
]
Outcome = Literal[CountName, Decision]
Tally = Counter[Outcome]


class Counts(TypedDict):
    created: int
    updated: int
    unchanged: int
    proposed: int
    retired: int  # they arrived retired
    sources: int  # messages of chat logs
    purged: int  # because an export says that they were
    gone_from_file: int  # their file no longer has them, but they stay in force


class Skipped(TypedDict):
    line: int
    last_line: int
    where: str  # the line, in words
    reason: str
    fault: bool  # it could not be read, as opposed to being left out on purpose


class FileReport(Counts):
    path: str
    error: str | None  # why nothing of the file was taken
    format: ReportedFormat
    skipped: list[Skipped]


class ImportReport(Counts):
    batch: str | None  # None if there is nothing to undo
    dry_run: bool
    ok: bool  # no file has an error or a fault
    files: list[FileReport]
    stores: list[str]  # paths
    without_cues: int  # of the entries that came into force
    entries: list[Entry]  # the proposals; in a dry run, all that would be stored
    gone: list[Entry]  # those that have left their files, as they were before the import
    gone_retirable: list[str]  # the ids of those among them that `retire_gone` retires
    gone_retired: list[str]  # and of those that it did retire, or in a dry run would


class UndoneImport(TypedDict):
    batch: str
    retired: int
    restored: int
    sources: int


class _NewerStoreChanges(TypedDict, total=False):
    to_replace: list[str]  # the uids of what its proposals replace once they are approved


class StoreChanges(_NewerStoreChanges):
    added: list[str]  # uids
    retired: list[str]


class BatchRow(TypedDict):
    id: str
    at: str
    project: str | None
    changes: dict[ScopeName, StoreChanges]
    sources: list[str]  # ids
