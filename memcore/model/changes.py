"""What has been changed in an entry since it was written, and which change knew of which.

An entry's text never changes. Each of its other aspects is set by the changes that no other change has overridden,
and a change lists all those that it overrides. So two changes that both remain were made without knowledge of each
other, whatever their clocks said. Links in a change are uids, so that it means the same in every store.
"""

from __future__ import annotations

import json
import zlib

from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.storage.record_file import Record

# aspect -> the fields that change together
ASPECTS = {
    "kind": ("kind",),
    "status": ("status", "retired_at", "reason", "superseded_by"),
    "source": ("source",),
    "key": ("key",),
    "tags": ("tags",),
    "expires_at": ("expires_at",),
    "created_at": ("created_at",),
}
# Who made a change, weakest first. Format 1 recorded only when an entry last changed. A line that was deleted by
# hand took with it the list of what its deletion overrides, so it has to outrank all that does not know of it.
FORMAT_1, IMPORT, AGENT, USER, DELETION = AUTHORS = ("format 1", "import", "agent", "user", "deletion")


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def digest(*values: object) -> str:
    return f"{zlib.crc32(canonical(values).encode()):08x}"


def value_of(entry: Record, aspect: str) -> Record:
    return {field: entry[field] for field in ASPECTS[aspect] if field in entry}


def adding(known: Iterable[Record], aspect: str, value: Record, author: str, at: str, salt: str) -> list[Record]:
    """The changes, with a new one in place of those on its aspect. With the same salt, it is the same change."""
    others = []
    overridden: set[str] = set()
    for change in known:
        if change["of"] != aspect:
            others.append(change)
        elif change["by"] != FORMAT_1:
            overridden.update((change["ref"], *change["over"]))
    over = sorted(overridden)
    new = {"ref": digest(salt, aspect, over), "of": aspect, "to": value, "by": author, "at": at, "over": over}
    return sorted([*others, new], key=_place)


def retirement(reason: str, successor: str | None, author: str, at: str, salt: str) -> list[Record]:
    """The changes of an entry of which nothing is known but that it is retired."""
    value = {"status": "retired", "reason": reason}
    if successor:
        value["superseded_by"] = successor
    return adding([], "status", value, author, at, salt)


def of(entry: Record) -> list[Record]:
    """The changes of an entry whose links are uids. For one from format 1, those that its fields imply."""
    if "changes" in entry:
        return list(entry["changes"])
    at = entry["updated_at"]
    # Format 1 dated a change to the millisecond, and a new entry to the second.
    if "." not in at and "superseded_by" not in entry:
        return []
    implied: list[Record] = []
    for aspect in ("expires_at", "status"):
        value = value_of(entry, aspect)
        implied = adding(implied, aspect, value, FORMAT_1, at, canonical([at, value]))
    return implied


def joined(first: Iterable[Record], second: Iterable[Record]) -> list[Record]:
    """The changes of either side that neither side has overridden."""
    both = sorted([*first, *second], key=canonical)
    overridden = {ref for change in both for ref in change["over"]}
    remaining = {_place(change): change for change in both if change["ref"] not in overridden}
    kept = []
    for aspect in ASPECTS:
        rivals = [change for change in remaining.values() if change["of"] == aspect]
        recorded = [change for change in rivals if change["by"] != FORMAT_1]
        kept += recorded or sorted(rivals, key=_strength)[-1:]
    return sorted(kept, key=_place)


def _place(change: Record) -> tuple[str, str]:
    return change["of"], change["ref"]


def _strength(change: Record, favoured_status: str = "") -> tuple[object, ...]:
    status = change["to"].get("status")
    author = AUTHORS.index(change["by"])
    return author, status == favoured_status, clock.parse(change["at"]), status == "retired", canonical(change)


def outcome(known: list[Record], aspect: str, is_redline: bool = False) -> Record | None:
    """What the changes make of an aspect, or None if it was never changed."""
    rivals = [change for change in known if change["of"] == aspect]
    if len(rivals) < 2:
        return rivals[0]["to"] if rivals else None
    if aspect == "tags":
        tags = sorted({tag for change in rivals for tag in change["to"].get("tags", ())})
        return {"tags": tags} if tags else {}
    # While the user has yet to settle it, a redline too many does less harm than one too few.
    strongest = max(rivals, key=lambda change: _strength(change, "active" if is_redline else ""))
    return dict(strongest["to"])


def applied(entry: Record, known: list[Record]) -> Record:
    """The entry, as these changes leave it."""
    if not known:
        return entry
    result = dict(entry)
    for aspect, fields in ASPECTS.items():
        value = outcome(known, aspect, result.get("kind") == "redline")
        if value is not None:
            for field in fields:
                if field not in value:
                    result.pop(field, None)
            result.update(value)
    result["updated_at"] = max((change["at"] for change in known), key=lambda at: (clock.parse(at), at))
    result["changes"] = known
    return result


def disputed(entry: Record) -> list[str]:
    """The aspects that the user has decided in two ways, each without knowledge of the other."""
    verdicts: dict[str, set[str]] = {}
    for change in entry.get("changes", ()):
        if change["by"] == DELETION:
            return []
        if change["by"] == USER and change["of"] != "tags":
            value = change["to"]
            verdict = [value["status"], "superseded_by" in value] if change["of"] == "status" else value
            verdicts.setdefault(change["of"], set()).add(canonical(verdict))
    return [aspect for aspect, different in verdicts.items() if len(different) > 1]


def status_author(entry: Record) -> str | None:
    """Who gave the entry its status, or None if it has had that since it was written."""
    authors = [change["by"] for change in of(entry) if change["of"] == "status"]
    return max(authors, key=AUTHORS.index, default=None)
