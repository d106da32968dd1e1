"""One reader for each host's rows. Only known rows count, since hosts repeat text in others."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transcripts.turns import Message, Turns

_EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace", "edit")
_CLAUDE_ASIDES = ("isMeta", "isCompactSummary", "isApiErrorMessage")
_CODEBUDDY_ASIDES = ("isMeta", "isCompactInternal", "isSummary", "isSubAgent", "skipRun")


def message_in(row: JsonObject, turns: Turns) -> Message | None:
    """Any field may be missing, or of the wrong type."""
    if row.get("isSidechain"):
        return None
    kind = row.get("type")
    if kind == "event_msg":
        return _codex(_object(row, "payload"), turns)
    if kind in ("message", "function_call", "function_call_result"):
        return _codebuddy(row, turns)
    if "parts" in _object(row, "message"):
        return _qwen(row, turns)
    if kind in ("user", "assistant") and "message" in row:
        return _claude(row, turns)
    if kind in ("user", "gemini"):
        return _gemini(row, turns)
    return None


def is_hosts_own(row: JsonObject) -> bool:
    """Whether a row has what no other chat log, and no file of records, has."""
    if row.get("type") in ("session_meta", "event_msg"):
        return "payload" in row
    if row.get("type") == "queue-operation":  # Claude's first prompt, without its pictures
        return "sessionId" in row
    if "projectHash" in row:
        return "sessionId" in row and "messages" not in row
    return "type" in row and ("parentUuid" in row or "providerData" in row)


def is_in_a_subagents_folder(path: str) -> bool:
    """CodeBuddy marks only some of a subagent's rows."""
    return os.path.basename(os.path.dirname(path)) == "subagents"


def opens_a_subagents_file(row: JsonObject) -> bool:
    """Where the later rows do not say so themselves: on Codex and Gemini."""
    if row.get("type") == "session_meta":
        return "subagent" in _object(row.get("payload"), "source")
    return "projectHash" in row and row.get("kind") == "subagent"


def _claude(row: JsonObject, turns: Turns) -> Message | None:
    if row["type"] == "user" and row.get("turnOrigin") == "scheduled":
        turns.leave_out()
        return None
    if any(map(row.get, _CLAUDE_ASIDES)):
        return None
    content = _object(row, "message").get("content")
    for block in _objects(content):
        if block.get("type") == "tool_use":
            turns.begin_edit(_text(block, "id"), _edited(block.get("name"), block.get("input")))
        elif block.get("type") == "tool_result":
            return turns.end_edit(_text(block, "tool_use_id"), not block.get("is_error"))
    if row["type"] == "assistant":
        return turns.assistant(words(content))
    return None if row.get("promptSource") == "system" else turns.user(words(content))


def _codebuddy(row: JsonObject, turns: Turns) -> Message | None:
    marks = _object(row, "providerData")
    if row.get("role") == "user" and "scheduledTaskTrigger" in marks:
        turns.leave_out()
        return None
    if any(map(marks.get, _CODEBUDDY_ASIDES)):
        return None
    if row["type"] == "function_call":
        turns.begin_edit(_text(row, "callId"), _edited(row.get("name"), row.get("arguments")))
    elif row["type"] == "function_call_result":
        return turns.end_edit(_text(row, "callId"), row.get("status") == "completed")
    elif row.get("role") == "user":
        return turns.user(words(row.get("content")))
    elif row.get("role") == "assistant":
        return turns.assistant(words(row.get("content")))
    return None


def _codex(event: JsonObject, turns: Turns) -> Message | None:
    item = _object(event, "item") if event.get("type") == "item_completed" else {}
    if item.get("type") == "UserMessage":
        return turns.user(words(item.get("content")))
    if item.get("type") == "AgentMessage":
        return turns.assistant(words(item.get("content")))
    if item.get("type") == "FileChange" and item.get("status") == "completed":
        return turns.assistant("", list(_object(item, "changes")))
    return None


def _gemini(row: JsonObject, turns: Turns) -> Message | None:
    """It writes a row again whenever the status of one of its calls changes."""
    said = words(row.get("displayContent") or row.get("content"))
    calls = _objects(row.get("toolCalls"))
    if not (said and turns.is_new(_text(row, "id"), is_rewritten=bool(calls))):
        said = ""
    if row["type"] == "user":
        is_result = any("functionResponse" in part for part in _objects(row.get("content")))
        return None if is_result else turns.user(said)
    edited = []
    for call in calls:
        path = _edited(call.get("name"), call.get("args"))
        if path and call.get("status") == "success" and turns.is_new(_text(call, "id")):
            edited.append(path)
    return turns.assistant(said, edited)


def _qwen(row: JsonObject, turns: Turns) -> Message | None:
    parts = row["message"]["parts"]
    if row.get("type") == "tool_result":
        result = _object(row, "toolCallResult")
        return turns.end_edit(_text(result, "callId"), result.get("status") == "success")
    if row.get("type") == "assistant":
        for part in _objects(parts):
            call = _object(part, "functionCall")
            turns.begin_edit(_text(call, "id"), _edited(call.get("name"), call.get("args")))
        return turns.assistant(words(parts))
    if row.get("subtype") == "cron":
        turns.leave_out()
    elif row.get("type") == "user" and row.get("provenance", "real_user") == "real_user":
        return turns.user(words(parts))
    return None


def _edited(tool: object, arguments: object) -> str:
    """The file that a call is to edit, if any."""
    if tool not in _EDITING_TOOLS:
        return ""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError):
            return ""
    return _text(arguments, "file_path") or _text(arguments, "notebook_path")


def words(content: object) -> str:
    """Of a string, or of a list of parts. The model's thoughts are not among them."""
    if isinstance(content, str):
        return content
    texts = [_text(part, "text") for part in _objects(content) if not part.get("thought")]
    return "\n".join(filter(None, texts))


def _text(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


def _object(fields: object, name: str) -> JsonObject:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[JsonObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
