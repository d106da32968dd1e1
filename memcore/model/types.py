"""The types of an entry's parts. Only type checkers import this, since `typing` is slow to load."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Kind = Literal["redline", "decision", "lesson", "fact", "preference"]
Source = Literal["user", "ai", "doc", "team"]
State = Literal["active", "expired", "proposed", "retired"]
Status = Literal["active", "proposed", "retired"]
ScopeName = Literal["global", "project", "workspace", "personal"]
Decision = Literal["created", "updated", "unchanged", "proposed", "refused"]
Verdict = Literal["overruled", "helpful", "distinct", "kept"]
Author = Literal["format 1", "import", "agent", "user", "deletion"]
Aspect = Literal[
    "kind", "status", "source", "key", "tags", "expires_at", "created_at", "when", "on", "block"
]

# JSON as it comes in, before anything has checked its shape; or a part that its owner shapes.
JsonObject = dict[str, Any]


class _DatedVerdict(TypedDict):
    at: str
    verdict: Verdict


class Feedback(_DatedVerdict, total=False):
    by: Source
    note: str
    of: str  # for "distinct": the uid of the entry that this one differs from


class _RecordedChange(TypedDict):
    ref: str
    of: Aspect
    to: JsonObject  # the fields of that aspect
    by: Author
    at: str
    over: list[str]  # the refs of all the changes that it overrides


class Change(_RecordedChange, total=False):
    team: bool  # it came from a colleague
    removed: list[str]  # the marks of the cues or triggers that the user has taken out
    text_checksum: str  # of a version whose text is no longer there


class _Difference(TypedDict):
    of: str  # an aspect
    to: str | list[str] | bool | None  # its value elsewhere
    refs: list[str]  # the changes that gave it that value


class Dissent(_Difference, total=False):
    declined: bool


class _Statement(TypedDict):
    text: str
    source: Source


class Draft(_Statement, total=False):
    """A new entry whose fields have been checked, with the options for writing it."""

    kind: Kind
    key: str
    external_id: str
    tags: list[str]
    when: list[str]
    on: list[str]  # an empty list says that it has none, whatever it replaces
    block: bool
    created_at: str
    expires_at: str | None  # None says that it never expires, whatever it replaces
    evidence: JsonObject
    uid: str
    supersedes: str
    reason: str
    scope: ScopeName
    propose: bool
