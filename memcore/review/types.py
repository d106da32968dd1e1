"""What reviews report. Only type checkers import this."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

from memcore.review.audit_items import Section as Section
from memcore.storage.types import Case, Run

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import Kind, State, Status

Answer = Literal["keep", "reword", "retire"]
Fate = Literal["kept", "reworded", "retired", "rejected"]  # an approved proposal is kept


class Whereabouts(TypedDict):
    project: str
    id: str | None
    name: str | None
    folder: str | None
    why: str
    store: str | None
    workspace: str | None
    paused: bool
    migrate_from: str | None  # memory that may be this project's
    to_join: str | None  # the command that brings it
    notice: str | None  # set if the user should hear of that memory without asking
    home: str


class ProjectSummary(TypedDict):
    id: str
    name: str | None
    folders: list[str]
    origin: str | None  # of memory that a sync brought here before its repository
    gone: bool
    workspace: str | None
    entries: int | None  # None if its store cannot be read
    bytes: int
    last_used: str
    store: str


class PolicyValue(TypedDict):
    value: float | str
    set_for: Literal["project", "global", "default"]


class Injection(Run):
    recalled: list[str]
    project_label: str | None


class AuditReport(TypedDict):
    project: str
    audited_at: str | None
    redlines: list[Entry]
    contested: list[Entry]
    proposals: list[Entry]
    disputed: list[Entry]
    gone: list[Entry]
    pairs: list[list[Entry]]
    overruled: list[Entry]
    expired: list[Entry]
    unused: list[Entry]
    totals: dict[Section, int]


class AuditItem(TypedDict):
    section: Section
    entries: list[Entry]
    question: str
    asks_until: bool  # to keep or reword it, ask the user for its new end date
    key: str  # names it among those that were skipped
    version: str  # an answer that gives this is refused if the entries have changed


class AuditAgenda(TypedDict):
    project: str
    audited_at: str | None
    next_due: str | None  # a local date; None until an audit has been finished
    items: list[AuditItem]
    postponed: int  # the items that come once these are answered or skipped
    skipped: int


class AuditOutcome(TypedDict):
    audited_at: str
    next_due: str
    changed: dict[Fate, list[str]]  # ids
    remaining: int  # the items that are still open: skipped, postponed, or raised by an answer
    summary: list[str]  # all of that, in sentences


class Spread(TypedDict):
    median: float
    p95: float
    max: float


class Day(TypedDict):
    date: str
    prompts: int
    recalled: int  # the prompts for which something was recalled


class RecallCount(TypedDict):
    id: str
    count: int
    text: str
    status: Status


class Stats(TypedDict):
    project: str
    entries: dict[Kind, dict[Status, int]]
    states: dict[Kind, dict[State, int]]  # the same, with the expired apart from the active
    prompts: int
    errors: int
    bytes: Spread | None
    ms: Spread | None
    days: list[Day]
    most_recalled: list[RecallCount]
    audited_at: str | None
    next_due: str | None


class CaseOutcome(TypedDict):
    passed: bool
    missing: list[str]
    unwanted: list[str]
    recalled: list[str]
    leads: list[str]


class CaseResult(Case, CaseOutcome, total=False):
    candidate: CaseOutcome
    change: Literal["same", "better", "worse"]


class Score(TypedDict):
    passed: int
    failed: int


class _CaseResults(Score):
    cases: list[CaseResult]


class CaseReport(_CaseResults, total=False):
    candidate: Score
