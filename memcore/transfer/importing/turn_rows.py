"""Tells the turns of a conversation from records, and finds who said what in one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.model.entry import kind_named
from memcore.transfer.importing import fields, row_dates
from memcore.transfer.importing.fields import first, names
from memcore.util.chinese import simplified

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transfer.importing.types import Rows

LISTS = names("messages turns chat_history chat conversation dialog dialogue transcript 对话 消息")
WORDS = names("content text message parts value body utterance msg prompt 内容 消息")
EXCHANGES = (
    *(("prompt", "response"), ("prompt", "completion"), ("query", "response")),
    *(("user", "assistant"), ("human", "assistant"), ("human", "ai"), ("user", "bot")),
)
_ROLES = {
    **dict.fromkeys(names("user human 用户"), "user"),
    **dict.fromkeys(names("assistant ai model bot gpt chatgpt claude gemini 助手"), "assistant"),
    **dict.fromkeys(names("system developer tool function 系统"), "system"),
}
_SPEAKERS = names("role 角色 sender speaker from 发言人 发送者")
_PERHAPS_SPEAKERS = names("author who type user username user_name name")
_OF_A_RECORD = frozenset(
    names(
        "memory new_memory old_memory statement fact kind category categories tags title key cues "
        "importance external_id observations relation_type passage 记忆 类型 标签"
    )
)
_OF_A_TURN = frozenset(
    (*_SPEAKERS, *fields.CONVERSATION, *(answer for _, answer in EXCHANGES), "message", "ts")
)


def split(rows: Rows) -> tuple[Rows, Rows]:
    """The rows of conversations, and the records."""
    is_dialogue = _has_both_sides(rows, "type") or _has_both_sides(rows, "author")
    found = [not _is_a_record(row) and (is_dialogue or _is_turn(row)) for _, row in rows]
    if not any(found):
        return [], rows
    # Among many turns, a row that shows nothing is one more. As a fact it would do harm.
    is_mostly_turns = sum(found) * 2 >= len(rows)
    turns: Rows = []
    records: Rows = []
    for (lines, row), is_turn in zip(rows, found):
        belongs = is_turn or ((is_mostly_turns or "type" in row) and not _is_a_record(row))
        (turns if belongs else records).append((lines, row))
    return turns, records


def _is_a_record(row: JsonObject) -> bool:
    if "type" in row and kind_named(str(row["type"]).lower()):
        return True
    if _OF_A_RECORD.isdisjoint(row):
        return False
    # Apps give their messages titles and tags too, but no message is called a memory.
    is_spoken = _role(row.get("role")) and not row.keys() & {"memory", "old_memory", "new_memory"}
    return not is_spoken


def _has_both_sides(rows: Rows, name: str) -> bool:
    """A record can have `type: user` as well, but then no other has `type: assistant`."""
    return {"user", "assistant"} <= {_role(row[name]) for _, row in rows if name in row}


def _is_turn(row: JsonObject) -> bool:
    if any(simplified(key) in LISTS for key in row.get(fields.GROUPS, ())[-1:]):
        return True
    if _OF_A_TURN.isdisjoint(row):
        return isinstance(row.get("author"), dict) and "timestamp" in row  # as Discord has it
    if has_a_role(row) or _exchange(row):
        return True
    if first(row, *WORDS) is None:
        return False
    if first(row, "sender", "speaker", "发言人", "发送者"):
        return True
    if row.keys() >= {"role", "content"} or row.keys() >= {"user", "ts"}:  # the second is Slack's
        return True
    if "message" in row and first(row, *_PERHAPS_SPEAKERS):
        return True
    return bool(first(row, *fields.CONVERSATION, "from", "message") and row_dates.created(row))


def has_a_role(row: JsonObject) -> bool:
    """Whether it, or the message that it wraps, is said by one of the sides of a chat."""
    message = unwrapped(row)
    if isinstance(message.get("author"), dict) and "role" in message["author"]:
        return True
    if _role(message.get("type")) and isinstance(message.get("content"), list):
        return True
    return any(_role(message[name]) for name in _SPEAKERS if name in message)


def unwrapped(row: JsonObject) -> JsonObject:
    for name in ("message", "payload", "data"):
        if isinstance(row.get(name), dict):
            return {**row, name: None, **fields.with_plain_names(row[name])}
    return row


def said_in(message: JsonObject) -> list[tuple[str, str]]:
    """Each speaker, if known, with their words. The system and tools have none."""
    if exchange := _exchange(message):
        return list(zip(("user", "assistant"), (_words(message[name]) for name in exchange)))
    speaker = _speaker(message)
    if speaker == "system" or str(message.get("type")).startswith(("tool", "function")):
        return []
    return [(speaker, _words(first(message, *WORDS)))]


def _exchange(row: JsonObject) -> tuple[str, str] | None:
    for asked, answered in EXCHANGES:
        if isinstance(row.get(asked), str) and isinstance(row.get(answered), str):
            return asked, answered
    return None


def _role(label: object) -> str | None:
    return _ROLES.get(simplified(label).strip().lower()) if isinstance(label, str) else None


def _speaker(message: JsonObject) -> str:
    for name in (*_SPEAKERS, *_PERHAPS_SPEAKERS):
        speaker = message.get(name)
        if isinstance(speaker, dict):
            speaker = first(speaker, "role", "name", "username")
        if role := _role(speaker):
            return role
        if speaker and isinstance(speaker, str) and name != "type":
            return speaker.strip()
    return ""


def _words(content: object) -> str:
    """Of a string, or of a list of parts. Thoughts and tool results are not among them."""
    if isinstance(content, dict):
        content = first(content, "parts", "text")
    if not isinstance(content, list):
        return content.strip() if isinstance(content, str) else ""
    parts = [part for part in content if not (isinstance(part, dict) and part.get("thought"))]
    texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
    return "\n".join(fields.strings(texts))
