"""A tool call and its result, in Claude Code's payloads and in the other hosts' copies of them."""

from __future__ import annotations

from memcore.hook.protocols import text_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.protocols import Event
    from memcore.hosts.types import ToolUse
    from memcore.model.types import JsonObject

_EXIT_CODE = "\nExit Code: "


def describe(event: Event, use: ToolUse, payload: JsonObject) -> None:
    given = payload.get("tool_input")
    path = _first_text(given, "file_path", "path", "notebook_path")
    event.tool_folder = _first_text(given, "workdir", "dir_path", "directory")
    if use == "edit":
        event.edited = path
    elif use == "read":
        event.read = path
    elif use == "patch":
        event.patch = _first_text(given, "command", "input")
    else:
        event.command = text_in(given, "command")
        event.has_failed, event.output = _outcome(payload)


def _first_text(fields: object, *names: str) -> str:
    return next(filter(None, (text_in(fields, name) for name in names)), "")


def _outcome(payload: JsonObject) -> tuple[bool | None, str]:
    """Whether a command failed, if the host says, and what it printed."""
    if error := text_in(payload, "error"):
        return not payload.get("is_interrupt"), error
    response = payload.get("tool_response")
    if not isinstance(response, dict):
        return None, text_in(payload, "tool_response")
    if summary := text_in(response, "llmContent"):
        output, has_code, code = summary.rpartition(_EXIT_CODE)
        return bool(has_code) and code[:1] in tuple("123456789"), output or summary
    output = f"{text_in(response, 'stdout')}\n{text_in(response, 'stderr')}"
    return bool(response.get("exitCode")), output
