"""Makes whole entries of hand-written ones, alike on every read, until a write keeps the result."""

from __future__ import annotations

import hashlib
import re

from memcore.errors import MemcoreError
from memcore.model import changes, contested, trigger_form
from memcore.model.entry import LINKS, TIMES, Entry, source_named
from memcore.storage import salvage
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.storage.home import Scope

_TEXT_FIELDS = ("id", "uid", "kind", "source", "status", "reason", "key", "external_id", "edit_of")
_SHAPES: dict[str, type] = {
    **dict.fromkeys((*_TEXT_FIELDS, *LINKS), str),
    **dict.fromkeys(("tags", "when", "replaces", "replaced_purged", "feedback", "changes"), list),
    "on": list,
    "contested": list,
    "block": bool,
    "evidence": dict,
}
_HEADER_LISTS = (
    "purged",
    "purged_with_copies",
    "purged_by_team",
    "purged_wordings",
    "fingerprints",
)
_NEVER_UNSET = ("kind", "status", "source", "created_at")
_YES, _NO = ("true", "yes", "1", "是"), ("false", "no", "0", "否")


def uid_of(text: str) -> str:
    """A uid for text that came without one, so that every machine gives it the same."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]


def digest_of(text: str) -> str:
    """How evidence names the text that it cites."""
    return uid_of(text)[:16]


def as_new_version(entry: Entry) -> Entry:
    """Give an entry a uid of its own, since its text is not the one that its uid was made for."""
    entry.setdefault("edit_of", entry.uid)
    entry["uid"] = uid_of(entry.uid + entry.text)
    return entry


def mended_header(header: JsonObject) -> JsonObject:
    """The header, less whatever is not in the shape that memcore expects."""
    mended = dict(header)
    for name in mended.keys() & _HEADER_LISTS:
        mended[name] = _strings(mended[name])
    for name in mended.keys() & {"external_ids", "absent"}:
        if not isinstance(mended[name], dict):
            del mended[name]
    if "absent" in mended:
        absent = mended["absent"].items()
        mended["absent"] = {uid: known for uid, known in absent if _are_changes(known)}
    return mended


def complete(
    records: list[JsonObject], header: JsonObject, scope: Scope, written: str
) -> list[Entry]:
    """The entries of a store that is not as memcore left it, each with its own id and uid."""
    entries = [fill(record, scope.name == "global", written) for record in records]
    _give_ids(entries, header, scope.prefix)
    taken = {*header.get("purged", ()), *header.get("absent", ())}
    for entry in entries:
        if "uid" not in entry:
            entry["uid"] = uid_of(entry["text"])
        while entry["uid"] in taken:
            entry["uid"] = uid_of(entry["uid"] + entry["id"])
        taken.add(entry["uid"])
    return [Entry({"id": entry["id"], "uid": entry["uid"], **entry}) for entry in entries]


def redlines_of(scope: Scope) -> list[Entry]:
    """The redlines of a store that is too large to be read whole in time."""
    found: list[Entry] = []
    for record in salvage.redlines_in(files.content(scope.store)):
        entry = fill(record, True, clock.stamp())
        if not entry.get("id", "").startswith(scope.prefix):
            entry["id"] = f"{scope.prefix}?{len(found)}"
        found.append(entry)
    return found


def fill(record: JsonObject, is_redline: bool, written: str) -> Entry:
    """The record with every known field in its proper shape.

    A value that cannot be given one moves to `<field>_unread`.
    """
    entry = Entry(record)
    for field in ("tags", "when"):
        if isinstance(entry.get(field), str):
            entry[field] = [entry[field]]
    if entry.get("when") in ([], [""]):
        entry["when"] = None
    _mend_triggers(entry)
    for field in record:
        if (field in _SHAPES or field in TIMES) and not _mend(entry, field):
            value = entry.pop(field)
            if value not in (None, ""):
                entry[f"{field}_unread"] = value
    usual_kind = "redline" if is_redline else "fact"
    entry["kind"] = entry.get("kind", usual_kind).strip().lower()
    entry["source"] = source_named(entry.get("source", "user")) or entry["source"]
    entry["status"] = _status(entry)
    entry.setdefault("created_at", written)
    if "updated_at" not in entry:  # which is a time, and the same one on every machine
        created = entry["created_at"]
        entry["updated_at"] = f"{created}T00:00:00Z" if clock.is_day(created) else created
    return entry


def _mend_triggers(entry: Entry) -> None:
    """One bad trigger must not cost a redline its others."""
    for shown in ("lifts", "reach", "reworded_as"):  # these are worked out when an entry is shown
        entry.pop(shown, None)
    if "on" in entry:
        written = entry["on"] if isinstance(entry["on"], list) else [entry["on"]]
        forms = [trigger_form.stored(item) if isinstance(item, str) else None for item in written]
        entry["on"] = list(dict.fromkeys(filter(None, forms))) or None
        if unread := [item for item, form in zip(written, forms) if item and not form]:
            entry["on_unread"] = unread
    if "block" in entry and (word := str(entry["block"]).strip().lower()) in (*_YES, *_NO):
        entry["block"] = word in _YES or None


def _status(entry: Entry) -> str:
    if "status" not in entry:
        has_ended = entry.keys() & {"superseded_by", "retired_at", "status_unread"}
        return "retired" if has_ended else "active"
    status: str = entry["status"].strip().lower()
    if status == "active" and "superseded_by" in entry:
        return "retired"
    return status


def _mend(fields: JsonObject, field: str) -> bool:
    """Whether a field is usable. A time is put into its stored form."""
    value = fields[field]
    if field in TIMES:
        return _mend_time(fields, field)
    if not isinstance(value, _SHAPES[field]) or value == "":
        return False
    if field == "changes":
        return _are_changes(value)
    if field == "contested":
        return all(map(_is_dissent, fields[field]))
    if field == "feedback":
        return all(map(_is_feedback, fields[field]))
    return not isinstance(value, list) or value == _strings(value)


def _mend_time(fields: JsonObject, field: str) -> bool:
    value = fields[field]
    try:
        if field == "expires_at" and "-" in str(value):
            stored = clock.stored_end(value)
        elif field in ("created_at", "expires_at"):
            stored = clock.stored(value)
        else:
            stored = clock.stamp(clock.parse(value))
    except MemcoreError:
        return False
    if not clock.is_stamp(value):
        fields[field] = stored
    return True


def _is_time(value: object) -> bool:
    return isinstance(value, str) and _mend_time({"created_at": value}, "created_at")


def _is_feedback(item: object) -> bool:
    return isinstance(item, dict) and "verdict" in item and _is_time(item.get("at"))


def _is_dissent(item: object) -> bool:
    if not isinstance(item, dict) or item.get("of") not in contested.ASPECTS or "to" not in item:
        return False
    is_usable = item["to"] is None or _mend({item["of"]: item["to"]}, item["of"])
    return is_usable and item.get("refs") == _strings(item.get("refs"))


def _are_changes(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_change, value))


def _is_change(change: object) -> bool:
    if not isinstance(change, dict):
        return False
    if not all(isinstance(change.get(name), str) for name in ("ref", "of", "by")):
        return False
    fields, value = changes.ASPECTS.get(change["of"], ()), change.get("to")
    if not (fields and isinstance(value, dict) and value.keys() <= set(fields)):
        return False
    if change["of"] in _NEVER_UNSET and change["of"] not in value:
        return False
    return (
        change["by"] in changes.AUTHORS
        and _is_time(change.get("at"))
        and change.get("over") == _strings(change.get("over"))
        and change.get("removed", []) == _strings(change.get("removed"))
        and all(_mend(value, field) for field in list(value))
    )


def _strings(value: object) -> list[str]:
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]


def _give_ids(entries: list[Entry], header: JsonObject, prefix: str) -> None:
    """Number the entries whose id is missing, taken or another store's, and mend links to them."""
    is_own = re.compile(prefix + r"[0-9]{1,9}").fullmatch
    number = header.get("next_id")
    if not isinstance(number, int) or not 0 < number < 10**9:
        number = 1
    for entry in entries:
        if is_own(entry.get("id", "")):
            number = max(number, entry.number + 1)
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
    header["next_id"] = number
    if renamed:
        _follow_renamed(entries, renamed)


def _follow_renamed(entries: list[Entry], renamed: dict[str, str]) -> None:
    for entry in entries:
        for link in LINKS:
            if entry.get(link) in renamed:
                entry[link] = renamed[entry[link]]
