"""Makes whole entries of hand-written ones, the same way on every read, until a write keeps the result."""

from __future__ import annotations

import hashlib
import re
from datetime import datetime, timezone

from memcore import clock
from memcore.entry import LINKS, TIMES, source_named
from memcore.errors import MemcoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.home import Scope
    from memcore.ledger import Record

_SHAPES = {
    **dict.fromkeys(("id", "uid", "kind", "source", "status", "reason", "key", "external_id", *LINKS), str),
    "tags": list,
    "feedback": list,
    "evidence": dict,
}


def uid_of(text: str) -> str:
    """A uid for text that came without one, so that every reader and every machine gives it the same."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]


def complete(records: list[Record], header: Record, scope: Scope, modified: float) -> list[Record]:
    purged = header.pop("purged", None)
    if isinstance(purged, list):
        header["purged"] = [uid for uid in purged if isinstance(uid, str)]
    aliases = header.pop("external_ids", None)
    if isinstance(aliases, dict):
        header["external_ids"] = aliases
    written = clock.stamp(datetime.fromtimestamp(max(modified, 0), timezone.utc))
    entries = [fill(record, scope.name == "global", written) for record in records]
    _give_ids(entries, header, scope.prefix)
    uids = set(header.get("purged", ()))
    for entry in entries:
        entry.setdefault("uid", uid_of(entry["text"]))
        while entry["uid"] in uids:
            entry["uid"] = uid_of(entry["uid"] + entry["id"])
        uids.add(entry["uid"])
    return [{"id": entry["id"], "uid": entry["uid"], **entry} for entry in entries]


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
    return field != "tags" or all(isinstance(tag, str) for tag in value)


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
