"""Copilot CLI's payloads and output, which are Claude Code's but for the prompt's event.

Of all the prompt hooks that add context, Copilot keeps only the last, so memcore would silence
another or be silenced. It extends the text that goes to the model instead, in a later event.
"""

from __future__ import annotations

import json

from memcore.hook.protocols import text_in
from memcore.hook.protocols.claude import ClaudeProtocol, encoded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.protocols import Answer, Event
    from memcore.model.types import JsonObject


class CopilotProtocol(ClaudeProtocol):
    def parse(self, payload: JsonObject) -> Event:
        respelt = {"session_id": payload.get("sessionId"), "agent_id": payload.get("agentId")}
        return super().parse(respelt | payload)

    def render(self, answer: Answer, event: Event) -> bytes:
        if answer.refusal or not answer.context:
            return super().render(answer, event)
        if prompt := text_in(event.payload, "transformedPrompt"):
            return encoded({"modifiedTransformedPrompt": f"{prompt}\n\n{answer.context}"})
        return encoded({"additionalContext": answer.context})

    def prompt_payload(self, prompt: str, cwd: str) -> JsonObject:
        return {"cwd": cwd, "prompt": prompt}

    def context_in(self, output: bytes) -> str | None:
        try:
            return str(json.loads(output)["additionalContext"])
        except (ValueError, LookupError, TypeError):
            return None
