"""What backups, sources and syncs report. Only type checkers import this."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypedDict

from memcore.storage.types import RawSource

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import Kind, Source, Status

Progress = Callable[[str], object]  # is told of each step, in words
ExportFormat = Literal["json", "markdown"]
Extent = Literal["everything", "project"]


class Backup(TypedDict):
    path: str
    files: int
    bytes: int


class VerifiedBackup(TypedDict):
    path: str
    ok: bool
    files: int


class RestoredBackup(TypedDict):
    path: str
    stores: int
    added: int
    updated: int
    unchanged: int
    stay_purged: int


class AddedSource(TypedDict):
    id: str
    position: int
    decision: Literal["created", "unchanged"]


class CitedSource(RawSource):
    position: int


class _Extracted(TypedDict):
    text: str
    kind: Kind


class Statement(_Extracted, total=False):
    source: Source
    when: list[str]


class Skipped(TypedDict):
    where: str
    reason: str


class Flushed(TypedDict):
    cursor_before: int
    cursor_after: int
    proposals: list[Entry]
    skipped: list[Skipped]


class Sending(TypedDict):
    to: str  # the model
    what: list[str]  # each conversation or store, in words
    bytes: int
    requests: int


class Learned(TypedDict):
    plan: list[Sending]
    sent: bool
    proposals: list[Entry]
    cued: list[str]  # ids
    skipped: list[Skipped]
    warnings: dict[str, list[str]]  # by the id of a proposal
    errors: list[str]  # one for each model that failed


class ChosenRemote(TypedDict):
    remote: str
    extent: Extent


class PurgedRedline(TypedDict):
    id: str
    project: str
    status: Status


class AwaitingStore(TypedDict):
    origin: str
    folder: str


class NamedProject(TypedDict):
    folder: str
    name: str


class SyncReport(TypedDict):
    """Each entry in it has the label of its project under `project`."""

    dry_run: bool
    remote: str
    remotes: list[ChosenRemote]
    added: int
    updated: int
    purged: int
    sent: int  # stores
    redlines: list[Entry]  # that arrived or changed
    purged_redlines: list[PurgedRedline]
    kept: list[Entry]  # ended elsewhere, and in force here until the user decides
    rivals: list[list[Entry]]
    awaiting: list[AwaitingStore]
    named: list[NamedProject]  # those that took the name given to them on another machine
    notes: list[str]  # on origins that have changed
    arriving: list[Entry]  # only in a dry run
    leaving: list[Entry]  # only in a dry run
    problems: list[str]
    apart: dict[str, str]  # folder -> why it is not synced, and how to join
    not_synced: list[str]  # those folders
