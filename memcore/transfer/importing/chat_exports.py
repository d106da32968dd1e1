"""Lays out the conversations of ChatGPT, Claude.ai and Gemini CLI as one row for each message."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.transfer.importing import fields
from memcore.transfer.importing.fields import objects

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from memcore.model.types import JsonObject

_SPOKEN = ("text", "multimodal_text")  # ChatGPT's other types are thoughts, code and results


def messages_in(record: JsonObject) -> list[JsonObject] | None:
    """None if the record is no such conversation."""
    if isinstance(record.get("mapping"), dict) and _has_nodes(record["mapping"]):
        rows = list(_chatgpt(record))
    elif isinstance(record.get("chat_messages"), list):
        rows = list(_claude(record))
    elif "projectHash" in record and isinstance(record.get("messages"), list):
        # Its later versions write the same as lines, which is how `transcripts` reads it.
        opening = {name: value for name, value in record.items() if name != "messages"}
        rows = [opening, *objects(record["messages"])]
    else:
        return None
    return rows or [{"role": "user"}]  # which is reported as a turn without words


def _has_nodes(mapping: JsonObject) -> bool:
    return any(isinstance(node, dict) and "message" in node for node in mapping.values())


def _chatgpt(conversation: JsonObject) -> Iterator[JsonObject]:
    nodes = {key: node for key, node in conversation["mapping"].items() if isinstance(node, dict)}
    parents = {key: node.get("parent") for key, node in nodes.items()}
    for key, is_current in _in_order(parents, conversation.get("current_node")):
        message = _object(nodes[key], "message")
        if not message:
            continue
        content = _object(message, "content")
        is_shown = (
            content.get("content_type", "text") in _SPOKEN
            and message.get("recipient") in (None, "all")
            and not _object(message, "metadata").get("is_visually_hidden_from_conversation")
        )
        role = _object(message, "author").get("role")
        time = message.get("create_time") or conversation.get("create_time")
        yield _row(role, content.get("parts") if is_shown else None, time, is_current)


def _claude(conversation: JsonObject) -> Iterator[JsonObject]:
    listed = objects(conversation["chat_messages"])
    messages = {str(message.get("uuid", number)): message for number, message in enumerate(listed)}
    parents = {key: message.get("parent_message_uuid") for key, message in messages.items()}
    for key, is_current in _in_order(parents, conversation.get("current_leaf_message_uuid")):
        message = messages[key]
        # Its own `text` has the thinking in it too.
        words = message.get("content") or message.get("text")
        time = message.get("created_at") or conversation.get("created_at")
        yield _row(message.get("sender") or message.get("role"), words, time, is_current)


def _in_order(parents: Mapping[str, object], leaf: object) -> list[tuple[str, bool]]:
    """The branch that was last shown, and then the messages that an edit or a retry replaced."""
    if not any(str(parent) in parents for parent in parents.values()):
        return [(key, True) for key in parents]
    key = str(leaf)
    if key not in parents:
        inner = set(map(str, parents.values()))
        key = next((key for key in reversed(list(parents)) if key not in inner), "")
    branch: dict[str, bool] = {}
    while key in parents and key not in branch:
        branch[key] = True
        key = str(parents[key])
    return [*reversed(branch.items()), *((key, False) for key in parents if key not in branch)]


def _row(role: object, words: object, time: object, is_current: bool) -> JsonObject:
    row = {"role": role, "content": words, "timestamp": time, fields.GROUPS: ["messages"]}
    if not is_current:
        row[fields.LEFT_OUT] = say("importing.other_branch")
    return row


def _object(holder: JsonObject, name: str) -> JsonObject:
    value = holder.get(name)
    return value if isinstance(value, dict) else {}
