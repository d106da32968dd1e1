"""An entry, and the receipt for a write. Both are dicts, ready for JSON, whose fields also read as attributes."""

from __future__ import annotations

from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    _Dict = dict[str, Any]
else:
    _Dict = dict

KINDS = ("redline", "decision", "lesson", "fact", "preference")
SOURCES = {"user": "user", "ai": "ai", "doc": "doc", "用户": "user", "ai推断": "ai", "文档": "doc"}
TEAM = "team"  # the source of what a colleague said
STATUSES = ("active", "proposed", "retired")
LINKS = ("superseded_by", "supersedes", "retires")  # fields that hold the id of another entry in the same store
REJECTED = "rejected"  # how the reason of a declined proposal starts
TIMES = ("created_at", "updated_at", "retired_at", "expires_at", "reviewed_at")


def source_named(label: object) -> str | None:
    return SOURCES.get(str(label).strip().strip("[]【】()（）").replace(" ", "").lower())


class Fields(_Dict):
    """A dict whose annotated fields are attributes too. One that is absent reads as None."""

    __slots__ = ()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name in self or name in type(self).__annotations__:
                return self.get(name)
            raise AttributeError(name)


class Entry(Fields):
    __slots__ = ()

    id: str
    uid: str
    kind: str
    text: str
    source: str
    status: str
    created_at: str
    updated_at: str
    superseded_by: str | None
    supersedes: str | None
    retires: str | None  # on a proposal: approving it retires that entry, and adds nothing
    retired_at: str | None
    reason: str | None
    key: str | None
    tags: list[str] | None
    expires_at: str | None
    external_id: str | None
    evidence: dict[str, Any] | None
    feedback: list[dict[str, Any]] | None
    reviewed_at: str | None
    changes: list[dict[str, Any]] | None
    edit_of: str | None  # the uid of the entry that this text was first written under
    held: bool | None  # it is active on another machine; its status here is this user's to decide
    replaces: list[str] | None  # on a held entry: the ids of those that stay in force until it is approved

    @property
    def date(self) -> str:
        return clock.local(self["created_at"])

    @property
    def expired(self) -> bool:
        return "expires_at" in self and clock.parse(self["expires_at"]) <= clock.now()

    @property
    def in_force(self) -> bool:
        return self["status"] == "active" and not self.expired

    @property
    def is_redline(self) -> bool:
        return bool(self["kind"] == "redline")

    @property
    def would_replace(self) -> list[str]:
        """For a proposal: the ids of the entries that it is a rewording of."""
        return self.replaces or ([self.supersedes] if self.supersedes else [])

    @property
    def was_rejected(self) -> bool:
        return self.status == "retired" and (self.reason or "").startswith(REJECTED)

    @property
    def state(self) -> str:
        """The status as a person thinks of it."""
        return "expired" if self.status == "active" and self.expired else self.status


class Receipt(Fields):
    __slots__ = ()

    decision: str  # created, updated, unchanged or proposed; in a batch, also refused
    entry: Entry
    similar: list[Entry]
    replaced: list[Entry]  # what was retired in its favour
    warnings: list[str]
    store: str
    undo: list[str] | None  # the arguments of the command that takes the write back
    error: str | None
