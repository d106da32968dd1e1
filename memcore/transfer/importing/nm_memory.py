"""What is particular to the store of nm-memory. Otherwise its entries are plain records."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from memcore.model.entry import source_named
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.model.types import JsonObject, Source

STORE_FILE = "memory_store.json"
PROJECT_STORES = (STORE_FILE, f".workbuddy/{STORE_FILE}")
_ID = re.compile(r"[gp]\d{1,9}")
_REDLINE_PREFIX = "g"
_SOURCE_TAG = either_script(r"\s*[\[【](用户|AI ?推断|文档)[\]】]")


def is_its_row(row: JsonObject) -> bool:
    return bool(_ID.fullmatch(str(row.get("id"))))


def has_its_entries(entries: list[object]) -> bool:
    """Its store can look like memcore's, but says `type` where memcore says `kind`."""
    for entry in entries:
        if isinstance(entry, dict) and "type" in entry and "kind" not in entry:
            return True
    return False


def is_redline_id(entry_id: str | None) -> bool:
    return entry_id is not None and entry_id.startswith(_REDLINE_PREFIX)


def split_source_tag(text: str) -> tuple[Source | None, str]:
    """The source that a text opens with, as in `[用户] ...`, and the rest of the text."""
    tag = _SOURCE_TAG.match(text)
    if not tag:
        return None, text
    return source_named(tag[1]), text[tag.end() :]


def store_in_project(folder: str) -> str | None:
    """The store that it kept in a project's own folder, if there is one."""
    for name in PROJECT_STORES:
        path = os.path.normpath(os.path.join(folder, name))
        if os.path.isfile(path):
            return path
    return None
