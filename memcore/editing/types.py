"""What the larger changes report. Only type checkers import this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from memcore.model.entry import Entry


class Anchored(TypedDict):
    name: str
    folder: str
    joined: bool  # the project existed already
    copied: int
    left: str | None  # the name or folder of a project whose entries did not come along
    below: list[str]  # folders whose own memory the anchor has put out of sight
    store: str


class _Copied(TypedDict):
    copied: int
    updated: int
    unchanged: int
    store: str


class Migrated(_Copied, total=False):
    skipped: Sequence[Mapping[str, object]]  # the import's report, for a store that lay loose


class Moved(TypedDict):
    entry: Entry  # as it is in the other project
    moved: list[str]  # the ids that it and its versions had
    store: str


class _Lifting(TypedDict, total=False):
    lifted: list[str]  # the triggers that were refused until now


class Purged(_Lifting):
    purged: list[str]  # ids
    cleaned: list[str]  # paths
    out_of_reach: list[str]  # sentences


class Embedded(TypedDict):
    entries: int  # that want a vector
    embedded: int  # of those, the ones that have just got theirs
