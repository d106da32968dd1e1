"""A tool call and its result, in Claude Code's payloads and in the other hosts' copies of them."""

from __future__ import annotations

from memcore.hook.protocols import text_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.protocols import Event
    from memcore.hosts.types import ToolUse
    from memcore.model.types import JsonObject

_EXIT_CODE = "\nExit Code: "
_SHELL_EXIT_CODE = " completed with exit code "


def describe(event: Event, use: ToolUse, payload: JsonObject) -> None:
    given = payload.get("tool_input")
    path = _first_text(given, "file_path", "filePath", "path", "notebook_path")
    event.tool_folder = _first_text(given, "workdir", "dir_path", "directory", "cwd")
    if use == "edit" and path:
        event.edited = path
    elif use == "read":
        event.read = path
    elif use == "run":
        event.command = text_in(given, "command")
        event.has_failed, event.output = _outcome(payload)
    else:  # a host can give its patches the name of its edits
        patch = _first_text(given, "command", "input", "patchText")
        event.patch = patch or text_in(payload, "tool_input")


def _first_text(fields: object, *names: str) -> str:
    return next(filter(None, (text_in(fields, name) for name in names)), "")


def _outcome(payload: JsonObject) -> tuple[bool | None, str]:
    """Whether a command failed, if the host says, and what it printed."""
    if error := text_in(payload, "error"):
        return not payload.get("is_interrupt"), error
    if summary := text_in(payload.get("tool_result"), "text_result_for_llm"):
        return _by_closing_line(summary, _SHELL_EXIT_CODE)
    response = payload.get("tool_response")
    if not isinstance(response, dict):
        return None, text_in(payload, "tool_response")
    if summary := text_in(response, "llmContent"):
        return _by_closing_line(summary, _EXIT_CODE)
    output = f"{text_in(response, 'stdout')}\n{text_in(response, 'stderr')}"
    return bool(response.get("exitCode")), output


def _by_closing_line(summary: str, before_code: str) -> tuple[bool, str]:
    start = summary.rfind(before_code)
    if start < 0:
        return False, summary
    code = summary[start + len(before_code) :]
    output = summary[: start + 1].rpartition("\n")[0]
    return code[:1] in tuple("123456789"), output
