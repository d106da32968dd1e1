"""Whether a record still holds: by its own fields, the keys above it, and the rows after it."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.transfer.importing import fields, row_dates
from memcore.transfer.importing.fields import first, names
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterator

    from memcore.model.types import JsonObject, Status

_RETIRED = re.compile(
    r"(?:soft_?)?(?:retired|supers[ec]ded|deprecated|archived?|deleted?|inactive|obsolete|rejected"
    r"|removed?|paused|disabled|expired|outdated|replaced|revoked|withdrawn|cancell?ed|abandoned"
    r"|invalid(?:ated)?|forgotten|trash(?:ed)?|tombstoned?|declined|reverted|discarded)(?![a-z])"
    r"|已?(?:退役|废弃|弃用|删除|归档|封存|作废|失效|过期|过时|停用|拒绝|否决|取消|撤销"
    r"|被?[取替]代)"
)
_PROPOSED = re.compile(r"(?:proposed|pending|draft)(?![a-z])|草稿|草案|提议|待定|待审")
_IN_FORCE = names(
    "active accepted approved current confirmed verified valid live enabled published final "
    "adopted decided ok success 200 true 1 有效 生效 已生效 启用 正常 已接受 已采纳 已批准 已确认"
)
_DELETING = re.compile(r"(?:[a-z]+[_.])?(?:delete|remove|archive)d?(?:_memory)?|forget|del|删除")
_NO = ("false", "no", "n", "f", "0", "0.0", "否")
_TELLING = frozenset((*fields.STATUS, *fields.EVENT, *fields.ENDED, *fields.LIVE, "superseded_by"))


def is_told_by(columns: set[str]) -> bool:
    """Whether a file with these fields can end a record at all."""
    return fields.GROUPS in columns or not _TELLING.isdisjoint(columns)


def of(row: JsonObject) -> Status:
    said = set(map(named, row.get(fields.GROUPS, ())))
    if not _TELLING.isdisjoint(row):
        if _has_ended(row):
            return "retired"
        said.update(named(str(row[name])) for name in fields.STATUS if name in row)
    if "retired" in said:
        return "retired"
    return "proposed" if "proposed" in said else "active"


@lru_cache(maxsize=256)
def named(label: str) -> Status | None:
    """The status that a label such as `Superseded by 12` opens with."""
    word = re.sub(r"^[\W_]+", "", fields.plain_name(label))
    if _RETIRED.match(word):
        return "retired"
    if _PROPOSED.match(word):
        return "proposed"
    return "active" if word in _IN_FORCE else None


def _has_ended(row: JsonObject) -> bool:
    for name in _TELLING.intersection(row):
        if name in fields.LIVE and str(row[name]).strip().lower() in _NO:
            return True
        if (name in fields.ENDED or name == "superseded_by") and _is_set(row[name]):
            return True
        if name in fields.EVENT and _DELETING.fullmatch(fields.plain_name(row[name])):
            return True
    return False


def _is_set(value: object) -> bool:
    """A flag, or a time. Go and MySQL write the year 1 or 0 for no time."""
    written = str(value).strip().lower()
    return fields.is_filled(value) and written not in _NO and not written.startswith("000")


def _event(row: JsonObject) -> str:
    event = first(row, *fields.EVENT)
    return fields.plain_name(event) if event else ""


def overtaken(rows: list[JsonObject], keys: list[Hashable]) -> Iterator[tuple[int, int]]:
    """The index of each row that a later one deletes or updates, and that of its record's last.

    Rows with one key, other than None, speak of one record.
    """
    by_key = defaultdict(list)
    for index, key in enumerate(keys):
        if key is not None:
            by_key[key].append(index)
    for indexes in by_key.values():
        if len(indexes) == 1:
            continue
        *earlier, last = _oldest_first(rows, indexes)
        is_replaced = False
        # A repeated id alone says nothing, since people number each part of a list from 1.
        for index, following in reversed(list(zip(earlier, [*earlier[1:], last]))):
            later = rows[following]
            is_replaced = is_replaced or of(later) == "retired" or _event(later).startswith("upd")
            if is_replaced:
                yield index, last


def _oldest_first(rows: list[JsonObject], indexes: list[int]) -> list[int]:
    """A history can have its newest row first. Without dates, the file's order counts."""

    def changed(index: int) -> object:
        row = rows[index]
        return first(row, "deleted_at", *fields.UPDATED) or row_dates.created(row)

    try:
        return sorted(indexes, key=lambda index: clock.parse(changed(index)))
    except MemcoreError:
        return indexes
