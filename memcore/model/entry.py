"""An entry, and the receipt for a write.

Both are dicts, ready for JSON, whose fields also read as typed attributes.
"""

from __future__ import annotations

import zlib

from memcore.util import clock
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from memcore.model.types import (
        Change,
        Decision,
        Dissent,
        Feedback,
        JsonObject,
        Kind,
        ScopeName,
        Source,
        State,
        Status,
    )

    _Dict = dict[str, Any]
else:
    _Dict = dict

KINDS: tuple[Kind, ...] = ("redline", "decision", "lesson", "fact", "preference")
STATUSES: tuple[Status, ...] = ("active", "proposed", "retired")
TEAM: Source = "team"  # what a colleague said; only a sync gives an entry this source
ID_PREFIXES: dict[ScopeName, str] = {
    "global": "g",
    "project": "p",
    "workspace": "w",
    "personal": "u",
}
STATES: tuple[State, ...] = ("active", "expired", "proposed", "retired")  # see `Entry.state`
LINKS = ("superseded_by", "supersedes", "retires")  # each holds the id of an entry in its store
TIMES = ("created_at", "updated_at", "retired_at", "expires_at", "reviewed_at")
REJECTED = "rejected"  # how the reason of a declined proposal starts

_SOURCES: dict[str, Source] = {
    "user": "user",
    "ai": "ai",
    "doc": "doc",
    "用户": "user",
    "ai推断": "ai",
    "文档": "doc",
}
_KINDS: dict[str, Kind] = {kind: kind for kind in KINDS}
_KINDS |= {
    "红线": "redline",
    "决策": "decision",
    "决定": "decision",
    "教训": "lesson",
    "事实": "fact",
    "偏好": "preference",
}
_HALF_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_SCOPES = {prefix: scope for scope, prefix in ID_PREFIXES.items()}


def source_named(label: object) -> Source | None:
    """The source that a label means, such as `AI` or `【用户】`."""
    bare = str(label).strip().strip("[]【】()（）")
    return _SOURCES.get(simplified(bare).replace(" ", "").lower())


def kind_named(label: object) -> Kind | None:
    """The kind that a name means, in either language."""
    return _KINDS.get(simplified(str(label)))


def plain_id(typed: object) -> str:
    """An id as it is stored, even if it was typed in capitals or in full width."""
    return str(typed).translate(_HALF_WIDTH).strip().lower()


def scope_of(entry_id: str) -> ScopeName | None:
    """The scope whose store gives out such ids."""
    return _SCOPES.get(entry_id[:1])


class Fields(_Dict):
    """A dict whose annotated fields are attributes too. One that is absent reads as None."""

    __slots__ = ()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name in self or name in type(self).__annotations__:
                return self.get(name)
            raise AttributeError(name)


class Entry(Fields):
    """One memory or redline."""

    __slots__ = ()

    id: str
    uid: str
    kind: Kind
    text: str
    source: Source
    status: Status
    created_at: str
    updated_at: str
    superseded_by: str | None
    supersedes: str | None
    retires: str | None  # on a proposal: approving it retires that entry, and adds nothing
    retired_at: str | None
    reason: str | None
    key: str | None
    tags: list[str] | None
    when: list[str] | None  # its cues, which are searched and never injected
    on: list[str] | None  # its triggers, each `path:GLOB` or `run:PATTERN`
    block: bool | None  # see `blocks`
    expires_at: str | None
    external_id: str | None
    evidence: JsonObject | None
    feedback: list[Feedback] | None
    reviewed_at: str | None
    changes: list[Change] | None
    edit_of: str | None  # on a text edited by hand: the uid that the entry was first written under
    replaced_purged: list[str] | None  # the uids of earlier versions that have been purged
    copied: bool | None  # `migrate` brought it from another project
    held: bool | None  # it is active on another machine; its status here is this user's to decide
    replaces: list[str] | None  # on a held entry: the ids that stay in force until it is approved
    contested: list[Dissent] | None  # on a redline: others' changes, which did not take effect
    reworded_as: str | None  # in a sync's report: the id of the proposal to replace it
    lifts: list[str] | None  # on a proposal as it is shown: the triggers that it would unblock
    outdated: str | None  # on a proposal as it is shown: the id it names, since replaced
    score: float | None  # in the results of `search`: how well it matches
    found_by: Literal["id", "text", "related"] | None  # in the results of `find`
    gone_from: str | None  # on an imported entry as it is shown: the file that its text has left
    reach: ScopeName | None  # on a redline in a receipt: its scope, if the user is to hear of it

    @property
    def scope(self) -> ScopeName:
        return _SCOPES[self["id"][0]]

    @property
    def number(self) -> int:
        """Its place in the order in which its store took entries in."""
        return int(self["id"][1:])

    @property
    def date(self) -> str:
        return clock.local(self["created_at"])

    @property
    def expired(self) -> bool:
        return "expires_at" in self and clock.parse_end(self["expires_at"]) <= clock.now()

    @property
    def in_force(self) -> bool:
        return self["status"] == "active" and not self.expired

    @property
    def is_redline(self) -> bool:
        return bool(self["kind"] == "redline")

    @property
    def is_standing(self) -> bool:
        """A redline or a personal entry, which the model is given unasked, and told to follow."""
        return self.is_redline or self.scope in ("global", "personal")

    @property
    def blocks(self) -> bool:
        """Whether it has the host refuse what its triggers match, as long as it is in force."""
        return bool(self.get("block") and self.get("on")) and self.is_redline

    @property
    def would_replace(self) -> list[str]:
        """For a proposal: the ids of the entries that it is a rewording of."""
        if self.replaces:
            return self.replaces
        if self.supersedes:
            return [self.supersedes]
        return []

    @property
    def is_imported(self) -> bool:
        """Whether it names a file as the origin of its text."""
        evidence = self.get("evidence", ())
        return "file" in evidence and "digest" in evidence and "edit_of" not in self

    @property
    def file_mark(self) -> str:
        """What the entries that were imported from one file have in common."""
        name = str(self["evidence"].get("place") or self["evidence"]["file"])
        return f"{zlib.crc32(name.encode('utf-8', 'replace')):08x}"

    @property
    def is_kept(self) -> bool:
        """Whether the user has said that it holds although it has left its file."""
        return any(item["verdict"] == "kept" for item in self.get("feedback", ()))

    @property
    def was_rejected(self) -> bool:
        return self.status == "retired" and (self.reason or "").startswith(REJECTED)

    @property
    def state(self) -> State:
        """The status as a person thinks of it."""
        if self.status == "active" and self.expired:
            return "expired"
        return self.status


class Receipt(Fields):
    """What a write did."""

    __slots__ = ()

    decision: Decision
    entry: Entry  # None for an item of a batch that was refused
    similar: list[Entry]  # the active entries that it may repeat or contradict
    replaced: list[Entry]  # what was retired in its favour
    lifted: list[str] | None  # the triggers that were refused until this write
    warnings: list[str]
    store: str
    undo: list[str] | None  # the arguments of the command that takes the write back
    error: str | None  # why an item of a batch was refused
    code: str | None  # and the code of that refusal
