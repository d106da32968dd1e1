"""The fields of a JSON or CSV record, under the names and in the shapes that people give them."""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

from memcore.util.chinese import simplified

if TYPE_CHECKING:
    from memcore.model.types import JsonObject


def names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


MAIN_TEXT = names("text memory new_memory content statement 内容 文本 记忆")
LESSER_TEXT = names("description body fact note 描述 old_memory")
TEXT = (*MAIN_TEXT, *LESSER_TEXT)
PAIRS = (("term", "definition"), ("question", "answer"), ("术语", "定义"), ("问题", "答案"))

CREATED = names("created_at date created timestamp 日期 时间")
# These can hold something else, such as a duration, and count only if they hold a date.
PERHAPS_CREATED = names(
    "create_time created_time creation_time create_date created_date creation_date created_on "
    "date_created date_time ts added added_at added_on date_added recorded_at saved_at sent_at "
    "inserted_at decided_at decided_on decision_date valid_at valid_from start_time day time when "
    "创建时间 创建日期 建立时间 建立日期 记录时间 记录日期 添加时间 发送时间"
)
UPDATED = names(
    "updated_at updated update_time updated_on last_updated modified modified_at last_modified "
    "date_modified 更新时间 更新日期 修改时间"
)
EXPIRES = names(
    "expires_at expires expiration_date expiry expiry_date expires_on valid_until valid_to "
    "invalid_at 到期时间 到期日 过期时间 有效期至"
)

STATUS = names("status state 状态")
EVENT = names("event op operation action")
ENDED = names(
    "deleted is_deleted deleted_at deleted_on date_deleted archived is_archived archived_at "
    "removed is_removed removed_at retired retired_at deprecated is_deprecated obsolete superseded "
    "expired_at invalidated_at forgotten is_forgotten trashed tombstone disabled "
    "已删除 是否删除 删除时间 已归档"
)
LIVE = names("active is_active enabled is_enabled is_latest")

FILE_SCOPE = names("applies_to apply_to globs glob paths")
OTHER_SCOPE = names("scope environment env condition 适用范围 范围 环境")
PROJECT = names("project project_name repo repository 项目")
SUBJECT = names("user_id agent_id")
CONVERSATION = names("session_id conversation_id thread_id chat_id")

# What the reading itself notes on a row. No file's field has such a plain name.
GROUPS = "(the keys above it)"
LEFT_OUT = "(why it is left out)"

_OTHERS = names("external_id superseded_by memory_id extracted_triples entity_type relation_type")
_KNOWN = {
    name.replace("_", ""): name
    for family in (
        *(TEXT, CREATED, PERHAPS_CREATED, UPDATED, EXPIRES, ENDED, LIVE),
        *(FILE_SCOPE, PROJECT, SUBJECT, CONVERSATION, _OTHERS),
    )
    for name in family
}
_NOTHING = ("", "-", "null", "none", "nil", "nan", "nat", "n/a", "\\n")  # as tables write it


def plain_name(label: object) -> str:
    """One spelling for `Created At`, `created-at` and their like, and for both Chinese scripts."""
    return simplified(_snake_case(label))


def _snake_case(label: object) -> str:
    name = unicodedata.normalize("NFKC", str(label)).strip(" \t.。").lower()
    return name.replace(" ", "_").replace("-", "_")


@lru_cache(maxsize=1024)
def field_name(label: str) -> str:
    """As `plain_name`, and one spelling for `createdAt` and `created_at` too."""
    if label in (GROUPS, LEFT_OUT):
        return label
    name = plain_name(label)
    return _KNOWN.get(name.replace("_", ""), name)


def group_name(key: str) -> str:
    """A key above a record can become part of its text, so it keeps its script."""
    return field_name(key) if key.isascii() else _snake_case(key)


def with_plain_names(record: JsonObject) -> JsonObject:
    return {field_name(name): value for name, value in record.items()}


def first(row: JsonObject, *names: str) -> object:
    """The value of the first of these fields that is filled in, or None."""
    for name in names:
        if name in row and row[name] not in (None, ""):
            return row[name]
    return None


def is_filled(value: object) -> bool:
    return value not in (None, [], {}) and str(value).strip().lower() not in _NOTHING


def strings(value: object) -> list[str]:
    """The strings of a list, less those that are blank."""
    if not isinstance(value, list):
        return []
    return [item.strip() for item in value if isinstance(item, str) and item.strip()]


def objects(value: object) -> list[JsonObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
