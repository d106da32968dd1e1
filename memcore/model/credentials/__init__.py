"""Recognises credentials, which must never be stored.

Some have a shape of their own. The rest are told by two things together: what a value looks like,
and what the words round it say. The plainer a value is, the more clearly it must be given as a
secret. Every pattern is bounded, so a long line stays cheap, and is compiled only for a text that
has one of its clues.
"""

from __future__ import annotations

from memcore.model.credentials import cues, looks, loose, shapes, stated
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    Sort = Literal[
        "password",
        "password_in_url",
        "password_in_command",
        "key",
        "private_key",
        "webhook",
        "recovery",
        "card",
    ]

# Chinese input methods can type letters and digits in a full-width form.
_FULL_WIDTH_OFFSET = 0xFEE0
_ALPHANUMERIC = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_HALF_WIDTH = {ord(letter) + _FULL_WIDTH_OFFSET: letter for letter in _ALPHANUMERIC}


def find(text: str) -> Sort | None:
    """What sort of credential the text holds, if any. Never the credential itself."""
    if not text.isascii():
        text = simplified(text.translate(_HALF_WIDTH))
    lowered = text.lower()
    if sort := shapes.find(text, lowered):
        return sort
    if any(clue in lowered for clue in cues.PASSWORD_CLUES) and stated.has_password(text):
        return "password"
    if any(clue in lowered for clue in cues.KEY_CLUES) and stated.has_key(text):
        return "key"
    look = loose.find(text)
    if look is None:
        return None
    if look in (looks.RANDOM, looks.HEX):
        return "key"
    return "password"


def find_in(value: object) -> Sort | None:
    """The same for anything that JSON can hold."""
    for text in _texts(value, ""):
        if sort := find(text):
            return sort
    return None


def _texts(value: object, name: str) -> Iterator[str]:
    """Each value under the name of its field, which may be what gives it away."""
    if isinstance(value, dict):
        for field, item in value.items():
            yield str(field)
            yield from _texts(item, str(field))
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from _texts(item, name)
    elif value is not None:
        yield f'{name}: "{value}"'
