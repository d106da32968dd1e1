"""How a Markdown export writes the user's text, so that an import reads the same text back."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.util import display

if TYPE_CHECKING:
    from collections.abc import Iterable

_BETWEEN = " · "
# Only these references are read back, so any other stays as the user wrote it.
_BEFORE_A_REFERENCE = "(?=(?:amp;)*(?:lt|bsol|middot);)"


def escaped(text: str) -> str:
    """One line that a Markdown viewer will not take for HTML or for an image to fetch."""
    line = re.sub(f"&{_BEFORE_A_REFERENCE}", "&amp;", display.visible(text))
    return line.replace("<", "&lt;").replace("!\\[", "!&bsol;[").replace("![", "!\\[")


def unescaped(line: str) -> str:
    text = line.replace("!\\[", "![").replace("&bsol;", "\\")
    text = text.replace("&lt;", "<").replace("&middot;", "·")
    return re.sub(f"&amp;{_BEFORE_A_REFERENCE}", "&", text)


def joined(items: Iterable[str]) -> str:
    """The items on one line. A dot that stands alone in an item would pass for a separator."""
    return _BETWEEN.join(re.sub(r"(?<!\S)·(?!\S)", "&middot;", escaped(item)) for item in items)


def split(line: str) -> list[str]:
    return [unescaped(item) for item in line.split(_BETWEEN)]
