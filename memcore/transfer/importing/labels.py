"""What the headings, front matter and path of notes tell: a date, a kind, and where they apply."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.util import clock
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.model.types import Kind

_SPELT = r"(?:\d\d?\w{0,2}[ -][A-Z][a-z]{2}\w{0,6}|[A-Z][a-z]{2}\w{0,6}\.? \d\d?\w{0,2}),?[ -]\d{4}"
_DATE = re.compile(rf"(?<!\d)(?:\d{{4}}[-/.年]\d\d?[-/.月]\d\d?|{_SPELT})(?!\d)")
_YEAR = re.compile(r"\d{4}")  # quick to rule out
_KIND_WORDS: dict[Kind, re.Pattern[str]] = {
    "redline": either_script(r"(?i)red ?lines?\b|红线"),
    "decision": either_script(r"(?i)decisions?\b|decided|决策|决定"),
    "lesson": either_script(
        r"(?i)lessons?\b|gotchas?|pitfalls?|learnings?|feedback|教训|踩[过到]?的?坑|避坑|经验"
    ),
    "preference": either_script(r"(?i)preferences?\b|^user$|偏好|习惯"),
}
_WORD = re.compile(r"[\u2e80-\ud7ff]{1,3}|[^\W\d][^\s\u2e80-\ud7ff]*")
_ASIDE = re.compile(r"[(（][^)）]*[)）]")
_BETWEEN_PARTS = re.compile(r"[:：—–]| - ")
_LABEL_WORDS = 4
_OPENING_LABEL = re.compile("([^:：]{0,23})[:：]")
_DIARY = either_script(rf"(?i)^\W*(?:{_DATE.pattern})|\b(?:daily|diary|journal)\b|日[记报]|周报")
_AGENT_FILE = re.compile(
    r"(?:claude|agents?|gemini|qwen|codebuddy)(?:\.local|\.override)?\.md|\.(?:cursor|windsurf)rules"
)
_RULE_PATH = re.compile(r"(?i)(?:\.mdc|skill\.md|\.instructions\.md)$|(?:rules|steering)[/\\]")
_FILE_KEYS = ("globs", "glob", "paths", "applyto", "filematchpattern", "patterns")
_DESCRIPTION_KEYS = ("when_to_use", "description", "instructions")
# How Cursor, Windsurf, Kiro, Augment, JetBrains, CodeBuddy and skills say when a rule is sent.
_MODES: dict[str, dict[str, tuple[str, ...]]] = {
    "off": {"enabled": ("false",), "apply": ("off",)},
    "always": {
        "alwaysapply": ("true",),
        "trigger": ("always_on", "always"),
        "inclusion": ("always",),
        "type": ("always_apply", "always"),
        "apply": ("always",),
    },
    "manual": {
        "trigger": ("manual",),
        "inclusion": ("manual",),
        "type": ("manual",),
        "apply": ("manually",),
        "disable-model-invocation": ("true",),
    },
    "described": {
        "trigger": ("model_decision", "model"),
        "inclusion": ("auto",),
        "type": ("agent_requested", "auto"),
        "apply": ("by model decision",),
    },
}
_ON_REQUEST = {"off": "never, as the rule is switched off", "manual": "only when asked for"}
# Of Continue, OpenHands and Copilot.
_CONDITIONS = {
    "regex": "in files that contain",
    "triggers": "when the prompt mentions",
    "excludeagent": "not to the agent",
}
_CONDITION_LENGTH = 1100
_SCOPE = re.compile(r"(?:\n\(applies(?: to|:) .*\))+\Z")
_ALL_FILES = ("**", "**/*", "*")


def date_in(*texts: str) -> str | None:
    """The date in the first text that has one."""
    for text in texts:
        if _YEAR.search(text) and (date := _DATE.search(text)):
            try:
                return clock.stored(date[0])
            except MemcoreError:
                continue  # it only looks like a date, as a version number can
    return None


def kind_in(*labels: str) -> Kind | None:
    """The kind in the first label that names one."""
    for label in labels:
        if kind := _kind_in(label):
            return kind
    return None


@lru_cache(maxsize=64)  # a heading comes again with each entry below it
def _kind_in(label: str) -> Kind | None:
    is_short = len(_WORD.findall(_ASIDE.sub("", label))) <= _LABEL_WORDS
    for kind, words in _KIND_WORDS.items():
        found = words.search(label)
        # Deep in a long heading, the word is what the text is about. A redline is never missed.
        if found and (is_short or kind == "redline" or _opens_a_part(label, found.start())):
            return kind
    return None


def _opens_a_part(label: str, start: int) -> bool:
    """As in `Billing: key lessons from the outage in May`."""
    return len(_WORD.findall(_BETWEEN_PARTS.split(label[:start])[-1])) <= 1


def opening_label(text: str) -> str:
    """The `Lesson` of `Lesson: retry twice`."""
    label = _OPENING_LABEL.match(text)
    return label[1] if label else ""


def is_a_diary(title: str, file_name: str) -> bool:
    return bool(_DATE.fullmatch(os.path.splitext(file_name)[0]) or _DIARY.search(title))


def applicability(front: dict[str, str], path: str, folder: str | None) -> str:
    """The last lines of each entry of a file whose rules hold only for some files or tasks.

    They become part of the text, from which the uid is made, so they are never translated.
    """
    mode = _mode(front)
    files = _first(front, _FILE_KEYS) if mode != "always" else ""
    if files in _ALL_FILES:
        files, mode = "", mode or "always"
    conditions = [f"{words} {front[key]}" for key, words in _CONDITIONS.items() if front.get(key)]
    if mode in _ON_REQUEST:
        conditions.insert(0, _ON_REQUEST[mode])
    # A tool goes by the description unless it sends the rule always, or by the files in hand.
    is_a_rule = "alwaysapply" in front or bool(_RULE_PATH.search(path))
    if mode != "always" and (mode or (is_a_rule and not files)):
        conditions += filter(None, [_first(front, _DESCRIPTION_KEYS)])
    if front.get("alwaysapply", "").lower() == "false" and not (files or conditions):
        conditions.append(_ON_REQUEST["manual"])
    lines = f"\n(applies: {'; '.join(conditions)[:_CONDITION_LENGTH]})" if conditions else ""
    if files or folder:
        lines += f"\n(applies to {files or folder})"
    return lines


def _first(front: dict[str, str], keys: tuple[str, ...]) -> str:
    return next((front[key] for key in keys if front.get(key, "") not in ("", "null", "~")), "")


def _mode(front: dict[str, str]) -> str:
    for mode, settings in _MODES.items():
        for key, values in settings.items():
            if front.get(key, "").partition("#")[0].strip(" \"'").lower() in values:
                return mode
    return ""


def has_file_scope(text: str) -> bool:
    """Whether `applicability` has ended the text with the files that it is for."""
    return text.rpartition("\n")[2].startswith("(applies to ")


def without_scope(text: str) -> str:
    """Less the last lines that `applicability` has given it."""
    return _SCOPE.sub("", text)


def governed_folder(path: str, project_folder: str) -> str | None:
    """An agent's rule file in a subfolder of the project holds for that folder only."""
    if not _AGENT_FILE.fullmatch(os.path.basename(path).lower()):
        return None
    folder = os.path.dirname(path).removeprefix(project_folder + os.sep)
    folder = folder.removesuffix(f"{os.sep}.claude")
    if os.path.isabs(folder) or folder.startswith("."):
        return None
    return folder.replace(os.sep, "/") + "/"
