"""The fields of a JSON or CSV record, under the names and in the shapes that people give them."""

from __future__ import annotations

import unicodedata
from datetime import datetime, timezone
from typing import TYPE_CHECKING

from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.types import JsonObject

MAIN_TEXT = ("text", "memory", "content", "statement", "内容", "文本", "记忆")
LESSER_TEXT = ("description", "body", "fact", "note", "描述")
TEXT = (*MAIN_TEXT, *LESSER_TEXT)
PAIRS = (("term", "definition"), ("question", "answer"), ("术语", "定义"), ("问题", "答案"))


def plain_name(label: object) -> str:
    """One spelling for `Created At`, `created-at` and their like."""
    name = unicodedata.normalize("NFKC", str(label)).strip(" \t.。").lower()
    return name.replace(" ", "_").replace("-", "_")


def with_plain_names(record: JsonObject) -> JsonObject:
    return {plain_name(name): value for name, value in record.items()}


def first(row: JsonObject, *names: str) -> object:
    """The value of the first of these fields that is filled in, or None."""
    for name in names:
        if row.get(name) not in (None, ""):
            return row[name]
    return None


def strings(value: object) -> list[str]:
    """The strings of a list, less those that are blank."""
    if not isinstance(value, list):
        return []
    return [item.strip() for item in value if isinstance(item, str) and item.strip()]


def as_time(value: object) -> object:
    """Seconds or milliseconds since 1970 become a time. All else is left for the usual check."""
    digits = str(value).partition(".")[0]
    if len(digits) in (10, 13) and digits.isdecimal():
        return clock.stamp(datetime.fromtimestamp(int(digits[:10]), timezone.utc))
    return value
