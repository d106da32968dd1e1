"""An argument parser that puts argparse's own words into the user's language.

It rewrites the finished text. argparse passes only some of its words through gettext, which ones
depends on the version of Python, and gettext's settings belong to the whole process.
"""

from __future__ import annotations

import argparse
import re
from typing import NoReturn

from memcore.messages import messages_of, say


def _translated(text: str) -> str:
    for name, wordings in messages_of("parser").items():
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(wordings["en"]))
        if found := re.search(pattern, text):
            text = text.replace(found[0], say(f"parser.{name}", **found.groupdict()), 1)
    return text


class TranslatedParser(argparse.ArgumentParser):
    def format_usage(self) -> str:
        return _translated(super().format_usage())

    def format_help(self) -> str:
        return _translated(super().format_help())

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        super().exit(status, message and _translated(message))
