"""Which entries a listing or a search is after."""

from __future__ import annotations

from memcore.errors import MemcoreError
from memcore.model.entry import KINDS, STATES, TEAM, source_named
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.entry import Entry

_TO_THE_SECOND = len("2027-01-31T12:00:00")


def second_of(entry: Entry) -> str:
    return entry.created_at[:_TO_THE_SECOND]


class Filter:
    """Dates are local, and both ends count."""

    def __init__(
        self,
        all: bool = False,
        kind: str | None = None,
        source: str | None = None,
        status: str | None = None,
        tag: str | list[str] | None = None,
        since: str | None = None,
        until: str | None = None,
        **unknown: object,
    ) -> None:
        if unknown:
            raise MemcoreError("recall.unknown_filter", name=repr(next(iter(unknown))))
        self.fields: dict[str, str] = {}
        if kind:
            self.fields["kind"] = _one_of(kind, KINDS, "recall.unknown_kind")
        if source:
            named = source_named(source) or source
            self.fields["source"] = _one_of(
                named, ("user", "ai", "doc", TEAM), "recall.unknown_source"
            )
        # Someone who asks for the active entries does not mean the expired, though stored as such.
        self.state = _one_of(status, STATES, "recall.unknown_status") if status else None
        if status or not all:
            self.fields["status"] = status if status in ("proposed", "retired") else "active"
        self.tags = _plain_tags([tag] if tag and isinstance(tag, str) else tag or ())
        self.since = clock.stamp(clock.parse(since))[:_TO_THE_SECOND] if since else None
        self.until = clock.stamp(clock.parse_end(until))[:_TO_THE_SECOND] if until else None

    def admits(self, entry: Entry) -> bool:
        if self.since and second_of(entry) < self.since:
            return False
        if self.until and second_of(entry) > self.until:
            return False
        if self.state and entry.state != self.state:
            return False
        if self.tags and not self.tags <= _plain_tags(entry.tags or ()):
            return False
        return self.fields.items() <= entry.items()

    def shelves(self) -> list[bool]:
        """The shelves of an index to look on: True for the active entries, False for the rest."""
        if "status" in self.fields:
            return [self.fields["status"] == "active"]
        return [True, False]


def _plain_tags(tags: Iterable[str]) -> set[str]:
    return {str(tag).strip().lstrip("#＃").casefold() for tag in tags}


def _one_of(value: str, choices: tuple[str, ...], code: str) -> str:
    if value not in choices:
        raise MemcoreError(code, choices=", ".join(choices))
    return value
