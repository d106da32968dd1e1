"""How a Markdown export writes the user's text, so that an import reads the same text back."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.util import display

if TYPE_CHECKING:
    from collections.abc import Iterable

_BETWEEN = " · "
# Only these references are read back, so any other stays as the user wrote it.
_CHARACTERS = {"lt": "<", "bsol": "\\", "middot": "·", "nbsp": "\xa0", "#32": " "}
_NAMES = "|".join(_CHARACTERS)
_BEFORE_A_NAME = f"(?=(?:amp;)*(?:{_NAMES});)"
_BETWEEN_SPACES = r"[^\t\xa0\u2000-\u200a\u202f\u3000]+"  # `visible` would make these plain


def escaped(text: str) -> str:
    """One line that a Markdown viewer will not take for HTML or for an image to fetch."""
    line = re.sub(_BETWEEN_SPACES, lambda run: display.visible(run[0]), text)
    line = re.sub(f"&{_BEFORE_A_NAME}", "&amp;", line)
    # An import takes these two for accidents of editing.
    line = re.sub(" $", "&#32;", line).replace("\xa0", "&nbsp;")
    return line.replace("<", "&lt;").replace("!\\[", "!&bsol;[").replace("![", "!\\[")


def unescaped(line: str) -> str:
    text = line.replace("!\\[", "![")
    text = re.sub(f"&({_NAMES});", lambda reference: _CHARACTERS[reference[1]], text)
    return re.sub(f"&amp;{_BEFORE_A_NAME}", "&", text)


def joined(items: Iterable[str]) -> str:
    """The items on one line. A dot that stands alone in an item would pass for a separator."""
    return _BETWEEN.join(re.sub(r"(?<!\S)·(?!\S)", "&middot;", escaped(item)) for item in items)


def split(line: str) -> list[str]:
    return [unescaped(item) for item in line.split(_BETWEEN)]
