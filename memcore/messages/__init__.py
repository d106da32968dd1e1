"""Everything that memcore says to a person, in English and in Chinese.

A message has a code such as `entry.not_found`. The part before the dot names a JSON file in this
folder, which has both wordings under the rest. The language is the locale's, unless the caller
speaks for someone whose language is known, as in a chat.
"""

from __future__ import annotations

import json
import os
from contextlib import contextmanager
from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    Language = Literal["en", "zh"]
    Wordings = dict[Language, str]

FOLDER = os.path.dirname(os.path.abspath(__file__))

_chosen: ContextVar[Language | None] = ContextVar("language", default=None)
_areas: dict[str, dict[str, Wordings]] = {}


def say(code: str, /, **values: object) -> str:
    """The message in the current language, with its `{placeholders}` filled in."""
    area, _, name = code.partition(".")
    return messages_of(area)[name][language()].format(**values)


def name_of(code: str) -> str:
    """The word for a stored value or field, as in `term.fact`. An unknown one stays as it is."""
    area, _, name = code.partition(".")
    return say(code) if name in messages_of(area) else name


def messages_of(area: str) -> dict[str, Wordings]:
    if area not in _areas:
        with open(os.path.join(FOLDER, f"{area}.json"), "rb") as file:
            _areas[area] = json.loads(file.read())
    return _areas[area]


def language() -> Language:
    chosen = _chosen.get()
    if chosen:
        return chosen
    if _locale_name().lower().startswith(("zh", "chinese")):
        return "zh"
    return "en"


def _locale_name() -> str:
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(variable):
            return os.environ[variable]
    if os.name != "nt":
        return ""
    import locale

    return locale.getlocale()[0] or ""


def language_of(text: str) -> Language | None:
    """The language of something that a person wrote, or None if it has no words."""
    sample = text[:2000]
    if not sample.isascii():
        has_hanzi = any("\u4e00" <= letter <= "\u9fff" for letter in sample)
        has_kana = any("\u3040" <= letter <= "\u30ff" for letter in sample)
        if has_hanzi and not has_kana:
            return "zh"
    if any(map(str.isalpha, sample)):
        return "en"
    return None


@contextmanager
def speaking(chosen: Language | None) -> Iterator[None]:
    """Use this language for a while, in this thread. None leaves the choice as it is."""
    token = _chosen.set(chosen or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)
