"""A chat model at an OpenAI-compatible API."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.client import Model
from memcore.client.endpoint import post
from memcore.errors import MemcoreError
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memcore.storage.types import Endpoint


class ChatModel(Model):
    def __init__(
        self,
        endpoint: Endpoint,
        seconds: float = 300,
        on_wait: Callable[[float], object] | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.seconds = seconds  # for one reply, with any waits
        self.on_wait = on_wait
        self.title = say("client.model_at", model=endpoint["model"], url=endpoint["url"])

    def ask(self, instructions: str, text: str) -> str:
        body = completion_of(self.endpoint, instructions, text)
        return text_in(post(self.endpoint, "/chat/completions", body, self.seconds, self.on_wait))


def completion_of(endpoint: Endpoint, instructions: str, text: str) -> dict[str, object]:
    """The body of a request for one."""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    return {"model": endpoint["model"], "messages": messages}


def text_in(completion: Any) -> str:
    try:
        content = completion["choices"][0]["message"]["content"]
        return content if isinstance(content, str) else "".join(map(_text_of, content))
    except (LookupError, TypeError):
        raise MemcoreError("source.bad_answer") from None


def _text_of(part: object) -> str:
    """The other parts of a reply hold the model's thinking."""
    if isinstance(part, dict) and part.get("type", "text") in ("text", "output_text"):
        return str(part["text"])
    return part if isinstance(part, str) else ""
