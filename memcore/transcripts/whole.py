"""Reads a whole file for import: a transcript of any version, or a host's history of prompts.

Older rows repeat each other, and only the whole file shows which of them count. `read` cannot
know that, since it may start anywhere.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.transcripts import formats, rows
from memcore.transcripts.turns import Turns

if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.types import JsonObject
    from memcore.transcripts.turns import Message

_CODEX_HISTORY = {"session_id", "ts", "text"}
_GEMINI_LOG = {"sessionId", "messageId", "timestamp", "type", "message"}  # Qwen's too
_CODEX_EVENTS = {"user_message": "user", "agent_message": "assistant"}
_CODEX_CONTEXT = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<user_shell_command>",
    "<turn_aborted>",
    "<skill>",
)


def is_hosts_own(row: JsonObject) -> bool:
    if formats.is_hosts_own(row) or row.keys() == _CODEX_HISTORY:
        return True
    if row.keys() == _GEMINI_LOG:  # other apps use these names too, for both sides of a chat
        return row["type"] == "user" and isinstance(row["messageId"], int)
    if "pastedContents" in row:
        return "display" in row
    if row.get("type") in ("response_item", "turn_context"):
        return "payload" in row
    return row == {"record_type": "state"}  # in Codex's first rollouts


def messages(numbered: Iterable[tuple[int, JsonObject]]) -> list[Message]:
    """`row` of each is the number that its row was given. Those without words are left out."""
    shown: list[Message] = []  # what the host put on the screen
    sent: list[Message] = []  # what Codex sent to the model, which has more in the user's name
    turns, sent_turns = Turns(is_midway=False), Turns(is_midway=False)
    time = None
    for number, row in numbered:
        if formats.opens_a_subagents_file(row):
            return []
        time = _time_of(row) or time  # in some versions only the first row has one
        if row.get("type") == "response_item":
            kept, message = sent, _codex_item(row.get("payload"), sent_turns)
        else:
            kept, message = shown, _message_in(row, turns)
        if message and message.text:
            message.row, message.time = number, time
            if not (row.get("type") == "event_msg" and kept and _is_same(kept[-1], message)):
                kept.append(message)
    roles = {message.role for message in shown}
    shown += [message for message in sent if message.role not in roles]
    return sorted(shown, key=lambda message: message.row)


def _is_same(first: Message, second: Message) -> bool:
    return (first.role, first.text) == (second.role, second.text)


def _time_of(row: JsonObject) -> str | None:
    if isinstance(row.get("ts"), int):  # in seconds
        return rows.time_of({"timestamp": row["ts"] * 1000})
    return rows.time_of(row)


def _message_in(row: JsonObject, turns: Turns) -> Message | None:
    if (prompt := _prompt_in_a_history(row)) is not None:
        return turns.user(prompt)
    event = row.get("payload")
    if isinstance(event, dict) and isinstance(event.get("message"), str):
        return _said(_CODEX_EVENTS.get(str(event.get("type"))), event["message"], turns)
    if row.get("type") == "message" and "timestamp" not in row and "providerData" not in row:
        return _codex_item(row, turns)  # its first rollouts had no envelope
    return formats.message_in(row, turns)


def _prompt_in_a_history(row: JsonObject) -> str | None:
    prompt = None
    if row.keys() >= _CODEX_HISTORY:
        prompt = row["text"]
    elif "pastedContents" in row:  # Claude Code
        prompt = row.get("display")
    elif row.keys() >= _GEMINI_LOG:
        prompt = row["message"] if row["type"] == "user" else None
    return prompt if isinstance(prompt, str) else None


def _codex_item(item: object, turns: Turns) -> Message | None:
    if not isinstance(item, dict) or item.get("type") != "message":
        return None
    content = item.get("content")
    parts = [formats.words([part]) for part in content] if isinstance(content, list) else [content]
    typed = [part for part in map(formats.words, parts) if not part.startswith(_CODEX_CONTEXT)]
    return _said(item.get("role"), "\n".join(typed), turns)


def _said(role: object, text: str, turns: Turns) -> Message | None:
    if role == "user":
        return turns.user(text)
    return turns.assistant(text) if role == "assistant" else None
