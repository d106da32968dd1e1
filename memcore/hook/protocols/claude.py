"""Claude Code's payloads and output, which the other hosts have copied."""

from __future__ import annotations

import json
import os

from memcore.hook.protocols import Event, Protocol, text_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.protocols import Answer
    from memcore.model.types import JsonObject


# For an event that the adapter does not list: one registered by hand, or given to `replay`.
_USUAL_HANDLERS = {
    "UserPromptSubmit": "prompt",
    "BeforeAgent": "prompt",
    "SessionStart": "restart",
    "SubagentStart": "subagent",
}


class ClaudeProtocol(Protocol):
    def parse(self, payload: JsonObject) -> Event:
        name = text_in(payload, "hook_event_name") or self.adapter.prompt_event
        event = Event(name, self._handler(name, payload), payload)
        event.cwd = text_in(payload, "cwd")
        event.session_id = text_in(payload, "session_id")
        event.agent_id = self._subagent(payload)
        event.transcript_path = text_in(payload, "transcript_path")
        event.prompt = _prompt_in(payload)
        event.submitted_prompt = text_in(payload, self.adapter.user_prompt_field)
        event.is_automatic = self._is_automatic(event)
        event.follows_compaction = payload.get("source") == "compact"
        event.clears_context = (
            payload.get("source") == "clear"
            or payload.get("trigger") == "manual"
            or name == "PreCompact"
        )
        event.task = text_in(payload.get("tool_input"), "prompt")
        if use := self.adapter.tool_uses.get(text_in(payload, "tool_name")):
            from memcore.hook.protocols import claude_tools

            claude_tools.describe(event, use, payload)
        return event

    def _handler(self, name: str, payload: JsonObject) -> str:
        handler = self.adapter.handler_of(name, text_in(payload, "tool_name"))
        handler = handler or _USUAL_HANDLERS.get(name, "unknown")
        if handler == "after_tool" and self._drops_context(payload):
            return "unknown"
        if handler == "prompt" and payload.get("prompt") == "" and self._is_unsubmitted(payload):
            return "refire"
        if handler == "prompt" and self._subagent(payload):
            return "subagent_prompt"
        return handler

    def _subagent(self, payload: JsonObject) -> str:
        agent = text_in(payload, "agent_id")
        return "" if agent == self.adapter.main_agent else agent

    def _drops_context(self, payload: JsonObject) -> bool:
        response = payload.get("tool_response")
        has_error = isinstance(response, dict) and response.get("error")
        return self.adapter.drops_context_on_error and bool(has_error)

    def _is_unsubmitted(self, payload: JsonObject) -> bool:
        """Whether a host that marks the user's own words has marked none."""
        field = self.adapter.user_prompt_field
        return bool(field) and not text_in(payload, field)

    def _is_automatic(self, event: Event) -> bool:
        payload = event.payload
        agent = payload.get("agent_id")
        if (agent and agent != self.adapter.main_agent) or payload.get("is_internal_continuation"):
            return True
        is_marked = event.prompt.startswith(self.adapter.automatic_prefixes)
        return is_marked or self._is_unsubmitted(payload)

    def render(self, answer: Answer, event: Event) -> bytes:
        output: JsonObject = {}
        if answer.refusal and self.adapter.denies_at_top_level:
            output = {"decision": "deny", "reason": answer.refusal}
        elif answer.refusal:
            output["hookSpecificOutput"] = {
                "hookEventName": event.name,
                "permissionDecision": "deny",
                "permissionDecisionReason": answer.refusal,
            }
        elif answer.task:
            # No permission decision goes with it, so the user's rules for the tool still apply.
            tool_input = {**event.payload["tool_input"], "prompt": answer.task}
            output["hookSpecificOutput"] = {
                "hookEventName": event.name,
                self.adapter.updated_input_field: tool_input,
            }
        elif answer.context:
            output["hookSpecificOutput"] = {
                "hookEventName": event.name,
                "additionalContext": answer.context,
            }
        if answer.notice:
            output[self.adapter.notice_field] = answer.notice
        return encoded(output) if output else b""

    def prompt_payload(self, prompt: str, cwd: str) -> JsonObject:
        payload = {"hook_event_name": self.adapter.prompt_event, "cwd": cwd, "prompt": prompt}
        if self.adapter.user_prompt_field:
            payload[self.adapter.user_prompt_field] = prompt
        return payload

    def context_in(self, output: bytes) -> str | None:
        try:
            return str(json.loads(output)["hookSpecificOutput"]["additionalContext"])
        except (ValueError, LookupError, TypeError):
            return None


def _prompt_in(payload: JsonObject) -> str:
    parts = payload.get("prompt")
    if isinstance(parts, list):
        return "\n".join(filter(None, (text_in(part, "text") for part in parts)))
    return text_in(payload, "prompt")


def encoded(output: JsonObject) -> bytes:
    # A lone surrogate would fail the whole model request, so it is replaced.
    line = json.dumps(output, ensure_ascii=False).encode("utf-8", "replace")
    if os.name == "nt":  # PowerShell recodes what passes through it, so only ASCII is safe
        line = json.dumps(json.loads(line)).encode()
    return line + b"\n"
