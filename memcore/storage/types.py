"""The rows of the home's smaller files. Only type checkers import this."""

from __future__ import annotations

from typing import Literal, TypedDict

Role = Literal["embedder", "judge"]


class Setting(TypedDict):
    id: str
    value: object


class Endpoint(TypedDict):
    """An OpenAI-compatible API."""

    url: str
    model: str
    key_env: str | None  # the name of the variable that holds its key


class Failure(TypedDict):
    """Of an optional model's endpoint."""

    at: int  # seconds since 1970
    pause: int  # seconds for which it is skipped
    error: str
    only_for: str  # the tag of the one project that skips it, or "" if all do


class _Command(TypedDict):
    command: list[str]


class OneShot(_Command, total=False):
    """How a host's model is asked once. docs/hosts.md explains the keys."""

    variables: dict[str, str]
    unset: list[str]
    list_servers: list[str]
    files: dict[str, object]


class Settings(TypedDict, total=False):
    paused: bool
    extractor: Endpoint
    embedder: Endpoint
    judge: Endpoint
    remote: str
    earlier_remotes: list[str]
    audited_at: str  # of the redlines, which every audit covers
    project_audited_at: str
    tenant_audited_at: str  # apart from the owner's, whose folders can share the tenant's project
    learn: str
    top_k: int
    budget: int
    strictness: float
    actions: str
    handoff: str


class Policy(TypedDict):
    top_k: int
    budget: int
    strictness: float


class _TimedRun(TypedDict):
    time: str
    host: str
    ids: list[str]  # the redlines first
    bytes: int
    ms: float


class Run(_TimedRun, total=False):
    """One line of the injection log."""

    event: str
    project: str | None
    tag: str  # stands for a project that has no id yet
    workspace: str
    redlines: int
    leads: list[str]  # ids
    error: str | None
    late: bool
    proposed: list[str]  # ids, by automatic learning
    skipped: int


class Usage(TypedDict):
    """How often each entry of a store was recalled, in the part of the log that was dropped."""

    id: str
    recalled: dict[str, int]


class _SourceText(TypedDict):
    id: str
    text: str


class RawSource(_SourceText, total=False):
    """Raw material in a project's source log."""

    added_at: str
    said_at: str  # the day or time of an imported message
    is_quotation: bool  # `learn` cites it, so a flush has nothing more to find in it


# One of its keys is a keyword.
Case = TypedDict("Case", {"id": str, "prompt": str, "expect": "list[str]", "not": "list[str]"})


class Installation(TypedDict):
    """The home's own copy of memcore."""

    version: str
    build: str
    python: str
