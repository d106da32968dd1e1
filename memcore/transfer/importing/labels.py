"""What the headings, front matter and path of notes tell: a date, a kind, and where they apply."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.types import Kind

_SPELT = r"(?:\d\d?\w{0,2}[ -][A-Z][a-z]{2}\w{0,6}|[A-Z][a-z]{2}\w{0,6}\.? \d\d?\w{0,2}),?[ -]\d{4}"
_DATE = re.compile(rf"(?<!\d)(?:\d{{4}}[-/.年]\d\d?[-/.月]\d\d?|{_SPELT})(?!\d)")
_KIND_WORDS: dict[Kind, re.Pattern[str]] = {
    "redline": re.compile(r"(?i)red ?lines?\b|红线"),
    "decision": re.compile(r"(?i)decisions?\b|decided|决策|决定"),
    "lesson": re.compile(r"(?i)lessons?\b|gotchas?|pitfalls?|learnings?|feedback|教训|踩坑|经验"),
    "preference": re.compile(r"(?i)preferences?\b|^user$|偏好|习惯"),
}
_OPENING_LABEL = re.compile("([^:：]{0,23})[:：]")
_AGENT_FILES = ("claude.md", "agents.md", "gemini.md")
_ALL_FILES = ("**", "**/*", "*")


def date_in(*texts: str) -> str | None:
    """The date in the first text that has one."""
    for text in texts:
        if date := _DATE.search(text):
            try:
                return clock.stored(date[0])
            except MemcoreError:
                continue  # it only looks like a date, as a version number can
    return None


def kind_in(*labels: str) -> Kind | None:
    """The kind in the first label that names one."""
    for label in labels:
        for kind, words in _KIND_WORDS.items():
            if words.search(label):
                return kind
    return None


def opening_label(text: str) -> str:
    """The `Lesson` of `Lesson: retry twice`."""
    label = _OPENING_LABEL.match(text)
    return label[1] if label else ""


def applicability(front: dict[str, str], path: str, project_folder: str) -> str:
    """A last line for each entry of a file whose rules hold only for some files or tasks.

    It becomes part of the text, from which the uid is made, so it is never translated.
    """
    always_apply = front.get("alwaysapply", "").lower()
    files = front.get("globs") or front.get("paths") or front.get("applyto")
    if always_apply == "true" or files in _ALL_FILES:
        files = None
    files = files or governed_folder(path, project_folder)
    if files:
        return f"\n(applies to {files})"
    if always_apply == "false" and front.get("description"):
        return f"\n(applies: {front['description']})"
    return ""


def has_file_scope(text: str) -> bool:
    """Whether `applicability` has ended the text with the files that it is for."""
    return text.rpartition("\n")[2].startswith("(applies to ")


def governed_folder(path: str, project_folder: str) -> str | None:
    """An agent's rule file in a subfolder of the project holds for that folder only."""
    if os.path.basename(path).lower() not in _AGENT_FILES:
        return None
    folder = os.path.dirname(path).removeprefix(project_folder + os.sep)
    if os.path.isabs(folder) or folder.startswith("."):
        return None
    return folder.replace(os.sep, "/") + "/"
