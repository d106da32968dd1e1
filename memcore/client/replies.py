"""Finds the list that was asked for in whatever a model wrote around it."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.types import JsonObject

_THINKING = r"(?s)\A.*</think(?:ing)?>|<think(?:ing)?>.*"  # the second was cut off
# It is the reply's first bracket, or a list at the start of a line. `[ ]` is a box to tick.
_BEFORE_A_BARE_ANSWER = r'\A[^\[{]*(?=\[(?! \])|\{\s*"text")|(?m:^)(?=\[)'
_DECODER = json.JSONDecoder(strict=False)  # models leave line breaks in strings


def items_in(reply: str, key: str) -> list[JsonObject]:
    """The objects under `key`, or in a bare list. A string stands for an object's `text`."""
    reply = re.sub(_THINKING, "", reply)
    # The last, since a model that thinks aloud drafts its answer first.
    for value in reversed(list(_answers(reply, key))):
        listed = value if isinstance(value, list) else [value] if value else []
        items = [{"text": item} if isinstance(item, str) else item for item in listed]
        objects = [item for item in items if isinstance(item, dict)]
        if objects or not items:
            return objects
    raise MemcoreError("source.bad_answer")


def _answers(reply: str, key: str) -> Iterator[object]:
    """An inner list of an answer that was cut off must not pass for the answer."""
    if f'"{key}"' in reply:
        for value in _values_after(r'(?=\{\s*")', reply):
            if isinstance(value, dict) and key in value:
                yield value[key]
    else:
        yield from _values_after(_BEFORE_A_BARE_ANSWER, reply)


def _values_after(pattern: str, reply: str) -> Iterator[object]:
    for match in re.finditer(pattern, reply):
        with suppress(ValueError, RecursionError):
            yield _DECODER.raw_decode(reply, match.end())[0]
