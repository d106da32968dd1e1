"""The types of what recall keeps and reports. Only type checkers import this."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from memcore.model.entry import Entry

# It is empty until the candidate has been judged.
Verdict = Literal[
    "", "selected", "lead", "weak", "outranked", "near copy", "over budget", "just sent", "expired"
]


class Explanation(TypedDict):
    id: str
    text: str
    score: float
    relevance: float  # the log-odds
    probability: float
    matched: list[str]
    verdict: Verdict


class _Replayed(TypedDict):
    text: str
    redlines: list[Entry]
    recalled: list[Entry]
    leads: list[Entry]
    paused: bool
    notices: list[str]
    errors: list[str]


class ReplayJson(_Replayed, total=False):
    candidates: list[Explanation]
    reasons: dict[str, str]


class Offer(TypedDict):
    """What memcore last offered or asked in a conversation, which `+yes` accepts."""

    what: str  # such as "proposal"
    ids: list[str]  # of the entries that it concerns
    project: str  # the id or the name of another project that it concerns, if any


class _Conversation(TypedDict):
    folder: str
    handle: str  # by which a shared MCP server finds the folder
    project: str
    turn: int
    sent: dict[str, int]  # id -> the turn in which it last went out
    told: list[str]  # the topics that the user has heard of


class SessionState(_Conversation, total=False):
    host: str
    leads: dict[str, int]  # as `sent`, for those of which only the opening went out
    in_results: list[str]  # the ids that went out with a tool's result, and not with a prompt
    offer: Offer
    pointer: list[str]  # the mark of the project that its turns go to, if any, and its transcript
    has_work: bool  # the user has asked for something
    knows_last: bool  # the model has been told of the project's last conversation
    since: int  # the first turn whose block the model can still see
    prompt: list[int]  # the length and the checksum of the last one's opening
    owed: bool  # the redlines were lost to a compaction, and have yet to be sent again


class Handoff(TypedDict):
    """Where a conversation stopped. Every text is one line, cut to size and free of credentials."""

    id: str
    host: str
    at: str
    topic: str  # the opening of its first request
    requests: list[str]  # the last few, in order
    answer: str  # to the last of them; empty if there was none
    edited: list[str]  # the last first
    text: str  # all of that, for a model


class Filters(TypedDict, total=False):
    kind: str | None
    source: str | None
    status: str | None
    tag: str | list[str] | None
    since: str | None
    until: str | None
