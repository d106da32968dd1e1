"""What has been changed in an entry since it was written, and which change knew of which.

An entry's text never changes. Each of its other aspects is set by the changes that no other change
has overridden, and a change lists all those that it overrides. So two changes that both remain were
made without knowledge of each other, whatever their clocks said. Links in a change are uids, so
that it means the same in every store.
"""

from __future__ import annotations

import json
import zlib

from memcore.model.entry import Entry
from memcore.model.lists import GROWING
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.types import Aspect, Author, Change, JsonObject

# aspect -> the fields that change together
ASPECTS: dict[Aspect, tuple[str, ...]] = {
    "kind": ("kind",),
    "status": ("status", "retired_at", "reason", "superseded_by"),
    "source": ("source",),
    "key": ("key",),
    "tags": ("tags",),
    "expires_at": ("expires_at",),
    "created_at": ("created_at",),
    "when": ("when",),
    "on": ("on",),
    "block": ("block",),
}
_UNITED = ("tags", *GROWING)  # rival changes to these add up, so they are never in dispute

FORMAT_1: Author = "format 1"  # which recorded only when an entry had last changed
IMPORT: Author = "import"
AGENT: Author = "agent"
USER: Author = "user"
DELETION: Author = "deletion"  # of a line, by hand
# The weakest first. A deleted line takes with it the list of what its deletion overrides, so a
# deletion has to outrank all that does not know of it.
AUTHORS = (FORMAT_1, IMPORT, AGENT, USER, DELETION)


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def value_of(entry: Entry, aspect: Aspect) -> JsonObject:
    return {field: entry[field] for field in ASPECTS[aspect] if field in entry}


def on(known: Iterable[Change], aspect: Aspect) -> list[Change]:
    return [change for change in known if change["of"] == aspect]


def adding(
    known: Iterable[Change],
    aspect: Aspect,
    value: JsonObject,
    author: Author,
    at: str,
    salt: str,
    had: Iterable[str] = (),
) -> list[Change]:
    """The changes, with a new one in place of those on its aspect.

    Two homes that give the same salt make the same change. For a growing list, `had` are the
    marks of the items that it removes unless they are in its value.
    """
    others = []
    overridden: set[str] = set()
    taken_out = set(had)
    for change in known:
        if change["of"] != aspect:
            others.append(change)
        elif change["by"] != FORMAT_1:
            overridden.update((change["ref"], *change["over"]))
            taken_out.update(change.get("removed", ()))
    over = sorted(overridden)
    ref = f"{zlib.crc32(canonical([salt, aspect, over]).encode()):08x}"
    new: Change = {"ref": ref, "of": aspect, "to": value, "by": author, "at": at, "over": over}
    if aspect in GROWING:
        taken_out.difference_update(map(GROWING[aspect].mark, value.get(aspect, ())))
    if taken_out:
        new["removed"] = sorted(taken_out)
    return sorted([*others, new], key=_place)


def removed(known: Iterable[Change], aspect: Aspect) -> set[str]:
    """The marks of the items that the user has taken out of a list, and has not put back."""
    return {mark for change in on(known, aspect) for mark in change.get("removed", ())}


def has_a_decision(entry: Entry) -> bool:
    """Whether a change has decided anything about the entry. Cues and triggers only find it."""
    return any(change["of"] not in GROWING for change in entry.changes or ())


def retirement(
    reason: str, successor: str | None, author: Author, at: str, salt: str
) -> list[Change]:
    """The changes of an entry of which nothing is known but that it is retired."""
    value = {"status": "retired", "reason": reason}
    if successor:
        value["superseded_by"] = successor
    return adding([], "status", value, author, at, salt)


def of(entry: Entry) -> list[Change]:
    """The changes of an entry whose links are uids; for one of format 1, those that it implies."""
    if "changes" in entry:
        return list(entry["changes"])
    at = entry["updated_at"]
    # Format 1 dated a change to the millisecond, and a new entry to the second.
    if "." not in at and "superseded_by" not in entry:
        return []
    implied: list[Change] = []
    for aspect in ("expires_at", "status"):
        value = value_of(entry, aspect)
        implied = adding(implied, aspect, value, FORMAT_1, at, canonical([at, value]))
    return implied


def joined(first: Iterable[Change], second: Iterable[Change]) -> list[Change]:
    """The changes of either side that neither side has overridden."""
    # Of two copies of one change the last is kept: the one that is known as this user's own.
    both = sorted([*first, *second], key=lambda change: ("team" not in change, canonical(change)))
    overridden = {ref for change in both for ref in change["over"]}
    remaining = {_place(change): change for change in both if change["ref"] not in overridden}
    kept = []
    for aspect in ASPECTS:
        rivals = on(remaining.values(), aspect)
        recorded = [change for change in rivals if change["by"] != FORMAT_1]
        if recorded:
            kept += recorded
        elif rivals:
            kept.append(max(rivals, key=_strength))
    return sorted(kept, key=_place)


def _place(change: Change) -> tuple[str, str]:
    return change["of"], change["ref"]


def _strength(change: Change, favoured_status: str = "") -> tuple[object, ...]:
    status = change["to"].get("status")
    return (
        AUTHORS.index(change["by"]),
        status == favoured_status,
        clock.parse(change["at"]),
        status == "retired",
        change["ref"],
    )


def outcome(known: list[Change], aspect: Aspect, is_redline: bool = False) -> JsonObject | None:
    """What the changes make of an aspect, or None if it was never changed."""
    rivals = on(known, aspect)
    if not rivals:
        return None
    if len(rivals) == 1:
        return rivals[0]["to"]
    if aspect == "tags":
        tags = sorted({tag for change in rivals for tag in change["to"].get("tags", ())})
        return {"tags": tags} if tags else {}
    if aspect in GROWING:
        lists = [change["to"].get(aspect, []) for change in rivals]
        items = GROWING[aspect].united(lists, removed(rivals, aspect))
        return {aspect: items} if items else {}
    # Until the user settles it, a redline too many does less harm than one too few.
    favoured = "active" if is_redline else ""
    return max(rivals, key=lambda change: _strength(change, favoured))["to"]


def successor(known: list[Change]) -> str | None:
    """The uid of the entry that these changes put in their entry's place."""
    return (outcome(known, "status") or {}).get("superseded_by")


def applied(entry: Entry, known: list[Change]) -> Entry:
    """The entry, as these changes leave it."""
    if not known:
        return entry
    result = Entry(entry)
    for aspect, fields in ASPECTS.items():
        value = outcome(known, aspect, result.get("kind") == "redline")
        if value is None:
            continue
        for field in fields:
            if field not in value:
                result.pop(field, None)
        result.update(value)
    times = [change["at"] for change in known]
    result["updated_at"] = max(times, key=lambda at: (clock.parse(at), at))
    result["changes"] = known
    return result


def disputed(entry: Entry) -> list[Aspect]:
    """The aspects that the user has decided in two ways, each without knowledge of the other."""
    verdicts: dict[Aspect, set[str]] = {}
    for change in entry.changes or ():
        if change["by"] == DELETION:
            return []
        if change["by"] == USER and change["of"] not in _UNITED:
            verdicts.setdefault(change["of"], set()).add(_verdict(change))
    return [aspect for aspect, different in verdicts.items() if len(different) > 1]


def _verdict(change: Change) -> str:
    """What a change comes to. Two retirements agree, whatever their times and reasons."""
    value = change["to"]
    if change["of"] == "status":
        return canonical([value["status"], "superseded_by" in value])
    return canonical(value)


def status_author(entry: Entry) -> Author | None:
    """Who gave the entry its status, or None if it has had that since it was written."""
    authors = [change["by"] for change in on(of(entry), "status")]
    return max(authors, key=AUTHORS.index, default=None)
