"""The types of what recall keeps and reports. Only type checkers import this."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from memcore.messages import Language
    from memcore.model.entry import Entry
    from memcore.model.types import JsonObject

# It is empty until the candidate has been judged.
Verdict = Literal[
    "",
    "preference",
    "selected",
    "lead",
    "weak",
    "outranked",
    "near copy",
    "over budget",
    "just sent",
    "expired",
    "host has it",
    "declined",
    # Only an explanation has these.
    "retired",
    "proposed",
    "paused",
    "unmatched",
    "redline",
    "no room",
]
Action = Literal["restore", "approve", "cue", "case", "resume"]


class Loads(TypedDict, total=False):
    """The files that a host loads by itself. docs/hosts.md explains the keys."""

    files: list[str]
    otherwise: list[str]
    rules: list[str]
    imports: Literal["start", "repository"]
    most_bytes: int
    most_characters: dict[str, int]


class RecordHeader(TypedDict):
    """What is known of a file, beside which texts stand in it."""

    signature: str
    path: str
    groups: list[str]  # of the entries that have been looked for
    untold: list[str]  # the ids of entries that have left, until a chat has looked at them
    imports: list[str]  # the paths of its `@file` lines
    characters: int | None  # None until it has been read
    is_conditional: bool  # its front matter keeps a host from always loading it
    handed_over: float  # when another process was started to read it


class _Compared(TypedDict, total=False):
    closeness: float  # in meaning, if an embedder has measured it


class Weighing(_Compared):
    id: str
    text: str
    score: float
    relevance: float  # the log-odds
    probability: float
    matched: list[str]
    verdict: Verdict
    file: str | None  # for "host has it": the file in which the host has its text


class Advice(TypedDict):
    reason: str  # whole sentences in the user's language, as is the remedy
    remedy: str
    action: Action | None
    command: list[str] | None  # the arguments of the command that carries out the action


class Explanation(Weighing, Advice):
    pass


class _Replayed(TypedDict):
    text: str
    redlines: list[Entry]
    preferences: list[Entry]
    recalled: list[Entry]
    leads: list[Entry]
    paused: bool
    notices: list[str]
    errors: list[str]


class ReplayJson(_Replayed, total=False):
    candidates: list[Explanation]
    reasons: dict[str, str]
    models: list[str]


class _Deletion(TypedDict, total=False):
    status: str  # of the entry, when it was shown


class Offer(_Deletion):
    """What memcore last offered or asked in a conversation, which `+yes` accepts."""

    what: str  # such as "proposal"
    ids: list[str]  # of the entries that it concerns
    project: str  # the id or the name of another project that it concerns, if any
    uids: list[str]  # of the same entries, since an id means another in another project


class Step(TypedDict):
    """How a command changed one entry."""

    id: str
    uid: str
    was: JsonObject | None  # None if the command made it
    became: JsonObject


class Tie(TypedDict):
    """How a command tied a folder to a project."""

    place: str
    project: str
    earlier: str  # the project that the place led to, if it was on record
    was_anchor: bool
    gave_name: bool
    merged: bool  # the folder's own project was merged into this one


class Undo(TypedDict, total=False):
    """A conversation's last command, which `+undo` takes back."""

    what: str  # a key of the table in hook/chat/undoing.py
    words: int  # the command's checksum
    heard: int  # the size of the host's transcript then
    steps: list[Step]
    audit_at: int  # the item that it answered
    tie: Tie
    way_back: list[str]  # of a move: the project that it is in, its id, and the one that it left
    uid: str  # of the entry that was moved
    overtaken: list[str]  # the model has written since; this is the `undo` of its last receipt


class _Answered(TypedDict, total=False):
    last_answer: str  # as it was when the audit began


class AuditQuestion(_Answered):
    section: str
    ids: list[str]
    uids: list[str]


class AuditProgress(TypedDict):
    project: str
    items: list[AuditQuestion]
    at: int
    skipped: list[str]  # the keys of items


class Joining(TypedDict):
    """How things stood when a window was offered a project."""

    turn: int
    saved: int  # the window's own entries
    continues: bool  # the user asked to continue that project's last conversation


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
    uids: dict[str, str]  # id -> the start of the uid that it had when it went out
    signatures: dict[str, str]  # scope -> its store, as it was when those were last compared
    in_results: list[str]  # the ids that went out with a tool's result, and not with a prompt
    offer: Offer
    joining: Joining
    relayed_in: int  # the last turn in which a tool made a proposal
    undo: Undo
    audit: AuditProgress
    errand: str  # the name of a purge or a move whose outcome the user has yet to hear
    language: Language
    pointer: list[str]  # the mark of the project that its turns go to, if any, and its transcript
    has_work: bool  # the user has asked for something
    knows_last: bool  # the model has been told of the project's last conversation
    awaits_last: bool  # the last prompt asked to continue, and there was nothing to hand over
    since: int  # the first turn whose block the model can still see
    prompt: list[int]  # the length and the checksum of the last one's opening
    owed: bool  # the redlines were lost to a compaction, and have yet to be sent again


class EarlierConversation(TypedDict):
    id: str
    host: str
    at: str
    topic: str


class Handoff(TypedDict):
    """Where a conversation stopped. Every text is one line, cut to size and free of credentials."""

    id: str
    host: str
    at: str
    topic: str  # its first request
    requests: list[str]  # the last few, in order
    began_apart: bool  # the first request is none of them
    answer: str  # to the last of them; empty if there was none
    edited: list[str]  # the last first
    before: list[Handoff]  # those that fill the room which a thin conversation leaves
    text: str  # all of that, for a model
    earlier: list[EarlierConversation]  # the last first


class Filters(TypedDict, total=False):
    kind: str | None
    source: str | None
    status: str | None
    tag: str | list[str] | None
    since: str | None
    until: str | None
