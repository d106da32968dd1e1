"""Makes whole entries of hand-written ones, the same way on every read, until a write keeps the result."""

from __future__ import annotations

import hashlib
import re
from datetime import datetime, timezone

from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.model.entry import LINKS, TIMES, Entry, source_named
from memcore.storage import hand_edits, salvage
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

_SHAPES = {
    **dict.fromkeys(("id", "uid", "kind", "source", "status", "reason", "key", "external_id", "edit_of", *LINKS), str),
    "changes": list,
    "replaces": list,
    "tags": list,
    "feedback": list,
    "evidence": dict,
}


def uid_of(text: str) -> str:
    """A uid for text that came without one, so that every reader and every machine gives it the same."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]


def as_new_version(entry: Record) -> Record:
    """Give an entry whose text is not the one that its uid was made for a uid of its own."""
    entry.setdefault("edit_of", entry["uid"])
    entry["uid"] = uid_of(entry["uid"] + entry["text"])
    return entry


def mended_header(header: Record) -> Record:
    """The header, less whatever is not in the shape that memcore expects."""
    mended = dict(header)
    for name in mended.keys() & {"purged", "purged_with_copies"}:
        mended[name] = _strings(mended[name])
    for name in mended.keys() & {"external_ids", "absent"}:
        if not isinstance(mended[name], dict):
            del mended[name]
    if "absent" in mended:
        mended["absent"] = {
            uid: known for uid, known in mended["absent"].items() if _mend({"changes": known}, "changes")
        }
    return mended


def complete(
    records: list[Record], header: Record, scope: Scope, modified: float, checksum: str, is_whole: bool
) -> list[Record]:
    """The entries of a store that is not as memcore left it. Its header is mended in place."""
    mended = mended_header(header)
    header.clear()
    header.update(mended)
    saved = datetime.fromtimestamp(max(modified, 0), timezone.utc)
    written = clock.stamp(saved)
    entries = [fill(record, scope.name == "global", written) for record in records]
    _give_ids(entries, header, scope.prefix)
    uids = {*header.get("purged", ()), *header.get("absent", ())}
    for entry in entries:
        if "uid" not in entry:
            entry["uid"] = uid_of(entry["text"])
        while entry["uid"] in uids:
            entry["uid"] = uid_of(entry["uid"] + entry["id"])
        uids.add(entry["uid"])
    edits = hand_edits.Edits(_strings(header.pop("fingerprints", None)), checksum, clock.stamp(saved, "milliseconds"))
    if absent := edits.record(entries, is_whole):
        header["absent"] = header.get("absent", {}) | absent
    return [{"id": entry["id"], "uid": entry["uid"], **entry} for entry in entries]


def redlines_of(scope: Scope) -> list[Entry]:
    """The redlines of a store that is too large to be read whole in time."""
    records = salvage.redlines_in((files.read(scope.store) or [b""])[0])
    return [Entry({"id": f"{scope.prefix}?", **fill(record, True, clock.stamp())}) for record in records]


def fill(record: Record, is_redline: bool, written: str) -> Record:
    """The record with every known field in its proper shape. A value that has none moves to `<field>_unread`."""
    entry = dict(record)
    if isinstance(entry.get("tags"), str):
        entry["tags"] = [entry["tags"]]
    for field in record:
        if (field in _SHAPES or field in TIMES) and not _mend(entry, field):
            value = entry.pop(field)
            if value not in (None, ""):
                entry[f"{field}_unread"] = value
    entry["kind"] = entry.get("kind", "redline" if is_redline else "fact").strip().lower()
    entry["source"] = source_named(entry.get("source", "user")) or entry["source"]
    retired = "superseded_by" in entry or "retired_at" in entry or "status_unread" in entry
    entry["status"] = entry.get("status", "retired" if retired else "active").strip().lower()
    if entry["status"] == "active" and "superseded_by" in entry:
        entry["status"] = "retired"
    entry.setdefault("created_at", written)
    entry.setdefault("updated_at", entry["created_at"])
    return entry


def _mend(entry: Record, field: str) -> bool:
    value = entry[field]
    if field in TIMES:
        try:
            moment = clock.parse_end(value) if field == "expires_at" and "-" in str(value) else clock.parse(value)
        except MemcoreError:
            return False
        if not (isinstance(value, str) and len(value) in (20, 24) and value[10] == "T" and value[-1] == "Z"):
            entry[field] = clock.stamp(moment)
        return True
    if not isinstance(value, _SHAPES[field]) or value == "":
        return False
    if field == "feedback":
        return all(
            isinstance(item, dict) and {"at", "verdict"} <= item.keys() and _is_time(item["at"]) for item in value
        )
    if field == "changes":
        return all(map(_is_change, value))
    return field not in ("tags", "replaces") or all(isinstance(item, str) for item in value)


def _is_change(change: object) -> bool:
    if not isinstance(change, dict) or not all(isinstance(change.get(name), str) for name in ("ref", "of", "by")):
        return False
    fields, value = changes.ASPECTS.get(change["of"], ()), change.get("to")
    if not (fields and isinstance(value, dict) and value.keys() <= set(fields)):
        return False
    if change["of"] in ("kind", "status", "source", "created_at") and change["of"] not in value:
        return False
    return (
        change["by"] in changes.AUTHORS
        and _is_time(change.get("at"))
        and change.get("over") == _strings(change.get("over"))
        and all(_mend(value, field) for field in list(value))
    )


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _is_time(value: object) -> bool:
    return isinstance(value, str) and _mend({"created_at": value}, "created_at")


def _give_ids(entries: list[Record], header: Record, prefix: str) -> None:
    is_own = re.compile(prefix + r"[0-9]{1,9}").fullmatch
    recorded = header.get("next_id")
    numbers = [int(entry["id"][1:]) + 1 for entry in entries if is_own(entry.get("id", ""))]
    number = max([1, *numbers, recorded if isinstance(recorded, int) and recorded < 10**9 else 1])
    taken: set[str] = set()
    renamed: dict[str, str] = {}
    for entry in entries:
        given = entry.get("id", "")
        if not is_own(given) or given in taken:
            entry["id"] = f"{prefix}{number}"
            number += 1
            if given not in taken:
                renamed[given] = entry["id"]
        taken.add(given)
    if renamed:
        for entry in entries:
            entry.update({link: renamed[entry[link]] for link in LINKS if entry.get(link) in renamed})
    header["next_id"] = number
