"""Recognises credentials, which must never be stored.

Some have a shape of their own. The rest are told by two things together: what a value looks like, and what the words
round it say. The plainer a value is, the more clearly it must be given as a secret. Every pattern is bounded, so a
long line stays cheap, and is compiled only for a text that has one of its clues.
"""

from __future__ import annotations

from memcore.model.credentials import cues, looks, loose, shapes, stated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HALF_WIDTH = {
    ord(letter) + 0xFEE0: letter for letter in map(chr, range(48, 123)) if letter.isalnum()
}
_PASSWORD, _KEY = "password", "key"


def find(text: str) -> str | None:
    """The sort of credential that the text holds, if any, as `credential.json` names it."""
    if not text.isascii():
        text = text.translate(_HALF_WIDTH)
    lowered = text.lower()
    if shape := shapes.find(text, lowered):
        return shape
    if any(clue in lowered for clue in cues.PASSWORD_CLUES) and stated.has_password(text):
        return _PASSWORD
    if any(clue in lowered for clue in cues.KEY_CLUES) and stated.has_key(text):
        return _KEY
    look = loose.find(text)
    if look is None:
        return None
    return _KEY if look in (looks.RANDOM, looks.HEX) else _PASSWORD


def find_in(value: object) -> str | None:
    """The same for anything that JSON can hold."""
    return next(filter(None, map(find, _texts(value, ""))), None)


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
