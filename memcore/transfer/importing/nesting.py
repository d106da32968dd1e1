"""Takes the records out of the objects that hold them. Each keeps what those say of it."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.model.entry import kind_named
from memcore.transfer.importing import chat_exports, fields, row_status, turn_rows
from memcore.transfer.importing.fields import names
from memcore.util.chinese import simplified

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.types import JsonObject, Kind

# Keys that say nothing about what is under them.
_PLAIN_KEYS = frozenset(
    names(
        "memories memory results result items data records entries rows notes rules docs list "
        "documents entities relations nodes edges history events values value content export "
        "conversations sessions chats threads 记忆 记录 数据"
    )
)
# The tables that OpenMemory and its like export beside the memories.
_SIDE_TABLES = names("apps categories memory_categories status_history access_controls users tags")
_OWN_FIELDS = frozenset((*fields.MAIN_TEXT, "observations", "passage"))
_HANDED_DOWN = (
    (*fields.CREATED, *fields.PERHAPS_CREATED),
    *(fields.EXPIRES, fields.STATUS, fields.ENDED, fields.FILE_SCOPE, fields.OTHER_SCOPE),
    *(fields.PROJECT, fields.SUBJECT, fields.CONVERSATION),
)
_ALL_HANDED_DOWN = frozenset(name for family in _HANDED_DOWN for name in family)


def records_in(value: object, is_document: bool = False) -> Iterator[object]:
    """A whole document can hold records under any key, and a row only under a usual one."""
    return _records(value, {}, is_document)


def kind_of(key: str) -> Kind | None:
    """A key such as "decisions" tells the kind of the records under it."""
    return kind_named(key.removesuffix("s"))


def headings(row: JsonObject) -> list[str]:
    """The keys above a record that are part of what it says, as "never" is."""
    return [key.replace("_", " ") for key in row.get(fields.GROUPS, ()) if not _is_usual(key)]


@lru_cache(maxsize=256)
def _is_usual(key: str) -> bool:
    key = simplified(key)
    if key in _PLAIN_KEYS or key in turn_rows.LISTS:
        return True
    return bool(kind_of(key) or row_status.named(key))


def _records(value: object, outer: JsonObject, is_open: bool) -> Iterator[object]:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        yield value
    elif (messages := chat_exports.messages_in(value)) is not None:
        yield from messages
    elif held := _held(value, is_open):
        yield from _each_held(held, _with_outer(value, outer))
    else:
        yield _with_outer(value, outer) if outer or "metadata" in value else value


def _held(record: JsonObject, is_open: bool) -> JsonObject:
    """The lists and objects with records that it holds, unless it is a record itself."""
    if isinstance(record.get("text") or record.get("memory"), str):  # most are, so ask that first
        return {}
    nested = {key: value for key, value in record.items() if isinstance(value, (list, dict))}
    if not nested or _is_one_record(fields.with_plain_names(record)):
        return {}
    held = {key: value for key, value in nested.items() if _has_records(key, value, is_open)}
    if held and is_open:  # so that its other lists are reported
        return {key: value for key, value in nested.items() if key in held or fields.strings(value)}
    return held


def _is_one_record(row: JsonObject) -> bool:
    if "observations" in row or "role" in row:
        return True
    if any(fields.objects(row.get(name)) for name in turn_rows.LISTS):
        return False
    return turn_rows.has_a_role(row) or any(isinstance(row.get(name), str) for name in _OWN_FIELDS)


def _has_records(key: str, value: object, is_open: bool) -> bool:
    is_usual = _is_usual(fields.field_name(key))
    if isinstance(value, list):
        return bool(value) if is_usual else is_open and bool(fields.objects(value))
    if not (isinstance(value, dict) and (is_usual or is_open)):
        return False
    return _is_by_id(value) or bool(_held(value, is_open=is_usual and is_open))


def _is_by_id(table: JsonObject) -> bool:
    """Whether it is a table of records, each under its id."""
    rows = fields.objects(list(table.values()))
    return len(rows) == len(table) > 0 and not _OWN_FIELDS.isdisjoint(rows[0])


def _each_held(held: JsonObject, holder: JsonObject) -> Iterator[object]:
    said = _to_hand_down(fields.with_plain_names(holder))
    for key, value in held.items():
        name = fields.group_name(key)
        outer = {**said, fields.GROUPS: [*holder.get(fields.GROUPS, ()), name]}
        if isinstance(value, dict) and not _is_by_id(value):
            yield from _records(value, outer, is_open=True)
            continue
        for item in value.values() if isinstance(value, dict) else value:
            if _is_beside_the_records(name, item):
                reason = say("importing.beside_the_records", key=key)
                yield {fields.LEFT_OUT: reason, **(item if isinstance(item, dict) else {"": item})}
            else:
                yield from _records(item, outer, is_open=False)


def _is_beside_the_records(key: str, item: object) -> bool:
    if isinstance(item, dict):
        return key in _SIDE_TABLES and _OWN_FIELDS.isdisjoint(item) and not _held(item, False)
    return isinstance(item, str) and not _is_usual(key)


def _to_hand_down(holder: JsonObject) -> JsonObject:
    return {
        name: value
        for name, value in holder.items()
        if name in fields.FILE_SCOPE or (name in _ALL_HANDED_DOWN and not isinstance(value, list))
    }


def _with_outer(record: JsonObject, outer: JsonObject) -> JsonObject:
    """Its own word counts first, then that of its metadata. Anything can end it, though."""
    if isinstance(metadata := record.get("metadata"), dict):
        outer = {**outer, **_to_hand_down(fields.with_plain_names(metadata))}
    if outer.keys() <= {fields.GROUPS}:
        return {**record, **outer}
    own = fields.with_plain_names(record)
    taken = dict(outer)
    for family in _HANDED_DOWN:
        if family is not fields.ENDED and fields.first(own, *family) is not None:
            for name in family:
                taken.pop(name, None)
    return {**record, **{name: value for name, value in taken.items() if not own.get(name)}}
