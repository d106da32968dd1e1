"""Finds what a merge leaves to the user: decisions made without knowledge of each other."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

from memcore.model import changes
from memcore.storage.versions import families

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry

_MOST_RIVALS = 6


def are_distinct(first: Entry, second: Entry) -> bool:
    """Whether the user has said that both hold."""
    pairs = ((first, second), (second, first))
    return any(
        item.get("of") == other.uid for entry, other in pairs for item in entry.feedback or ()
    )


def pairs(entries: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Rival corrections of one entry, and rival values of one key."""
    family = families(entries)
    groups = defaultdict(list)
    for entry in entries:
        if entry.in_force:
            groups[family[entry["id"]]].append(entry)
            if "key" in entry:
                groups[f"key {entry.is_redline} {entry.key}"].append(entry)
    found = {}
    for group in groups.values():
        for first, second in combinations(group[:_MOST_RIVALS], 2):
            if not are_distinct(first, second):
                found[first.id, second.id] = first, second
    return list(found.values())


def disputed(entries: list[Entry]) -> list[Entry]:
    """The newest version of each entry that the user has decided in two ways."""
    by_id = {entry["id"]: entry for entry in entries}
    found = {}
    for entry in entries:
        if "changes" in entry and not entry.held and changes.disputed(entry):
            entry = _newest(entry, by_id, entries)
            found[entry.id] = entry
    return list(found.values())


def _newest(entry: Entry, by_id: dict[str, Entry], entries: list[Entry]) -> Entry:
    successors = {change["to"].get("superseded_by") for change in entry["changes"]}
    if entry.status == "active" or successors == {None}:
        return entry
    entry = next((other for other in entries if other["uid"] in successors), entry)
    seen = {entry.id}
    while entry.get("superseded_by") in by_id and entry["superseded_by"] not in seen:
        entry = by_id[entry["superseded_by"]]
        seen.add(entry.id)
    return entry


def among(entries: list[Entry]) -> list[tuple[Entry, ...]]:
    return [*pairs(entries), *((entry,) for entry in disputed(entries))]
