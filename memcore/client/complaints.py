"""What an endpoint says when it refuses a request, made short and safe to show."""

from __future__ import annotations

import json
import re

from memcore.transcripts import without_credentials
from memcore.util import display

_LONGEST = 200  # bytes
_TELLING = 6  # characters of a key


def in_body(body: bytes, key: str) -> str:
    """Empty unless the body is JSON with a message, or one line of plain text."""
    text = body.decode("utf-8", "replace").strip()
    try:
        message = _message(json.loads(text))
    except (ValueError, RecursionError):
        message = "" if "\n" in text or text.startswith(("<", "{", "[")) else text
    message = re.sub("[!-~]+", lambda word: "…" if _quotes(word[0], key) else word[0], message)
    return display.opening(display.visible(without_credentials(message)), _LONGEST).strip()


def _message(value: object) -> str:
    if isinstance(value, list):
        return _message(value[0]) if value else ""
    if isinstance(value, dict):
        found = (_message(value.get(name)) for name in ("error", "message", "detail", "msg"))
        return next(filter(None, found), "")
    return value if isinstance(value, str) else ""


def _quotes(word: str, key: str) -> bool:
    """A server quotes the key whole, cut short, or with its middle masked."""
    parts = (key[start : start + _TELLING] for start in range(max(1, len(key) - _TELLING + 1)))
    return bool(key) and ("**" in word or key[-4:] in word or any(part in word for part in parts))
