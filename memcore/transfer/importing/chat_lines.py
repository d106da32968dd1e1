"""Cuts a chat log that is plain text into its messages."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.transfer.importing import chats, row_dates
from memcore.transfer.importing.contents import Contents
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.transfer.importing.types import Rows

_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_HOUR = r"\d\d?:\d\d[\d:.+Z-]{0,20}(?: ?[APap][Mm])?"
_TIMED = re.compile(
    # [2026-01-02 10:00] name: text, or 10:00 <name> text
    rf"\[?(?:({_DAY}[T, ]{{1,2}}{_HOUR})|{_HOUR})\]?"
    r"[ \t-]{1,3}(?:<[^>\n]{1,40}>|[^\s:：]{1,30}(?: \S{1,20})?[:：])"
    # name (2026-01-02 10:00): text
    r"|\S{1,30}[ \t]\(?(\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?)\)?(?:[:：]|$)"
    # 2026-01-02 10:00 name, with the text below
    r"|(\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?) \S{1,30}$"
)
# User: text, **Assistant:** text, or a heading that is only the speaker
_LABELLED = either_script(
    r"(?i)(?P<heading>#{1,4} )?(?:\*\*|_)?(?:(?P<user>user|human|you|用户)"
    r"|assistant|ai|chatgpt|claude|gemini|copilot|cursor|codex|助手)(?: said)?"
    r"(?:(?:\*\*)?[:：]|\*\*$|_$|(?(heading)$|(?!)))"
)
_ROLE = either_script(r"(?i)\b(?:user|assistant)[:：>]|(?:用户|助手)[:：]")
_TITLE = ("# ", "_", "*Exported", "---", "<!--")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_SAMPLE_LINES = 200


def is_log(text: str, is_markdown: bool) -> bool:
    sample = [line for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    if _is_dialogue(sample):
        return True
    if is_markdown and not _ROLE.search(text[:9000]):
        return False  # a diary has times too
    starts = [bool(_TIMED.match(_plain(line))) for line in sample]
    return any(starts[:3]) and sum(starts) >= max(2, len(starts) * 0.3)


def _is_dialogue(lines: list[str]) -> bool:
    """Whether the user speaks first, below nothing but a title, and an assistant answers."""
    labels = [label for line in lines if (label := _LABELLED.match(_plain(line)))]
    opening = next((line for line in lines if not line.startswith(_TITLE)), "")
    if not labels or not labels[0]["user"] or all(label["user"] for label in labels):
        return False
    if lines.index(opening or lines[0]) < [_plain(line) for line in lines].index(labels[0].string):
        return False
    # Notes on the user and on the assistant have each of the two headings once.
    return len(labels) > 2 or not labels[0]["heading"]


def _plain(line: str) -> str:
    # A log from a terminal can have colours, and one from a web page or phone no-break spaces.
    return _COLOUR_CODE.sub("", line).replace("\xa0", " ").replace("\u202f", " ").rstrip()


def read(text: str) -> Contents:
    lines = text.split("\n")
    is_dialogue = _is_dialogue([line for line in lines[:_SAMPLE_LINES] if line.strip()])
    rows: Rows = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        plain = _plain(line)
        timed = _TIMED.match(plain)
        if timed or not rows or (is_dialogue and _LABELLED.match(plain)):
            date = timed and (timed[1] or timed[2] or timed[3])
            rows.append(((number, number), {"date": date, "lines": []}))
        rows[-1][1]["lines"].append(line.rstrip())
    row_dates.settle(rows)
    contents = Contents("chat")
    for (start, _), row in rows:
        said_at = chats.date_of(contents, start, row["date"])
        span = start, start + len(row["lines"]) - 1
        contents.messages.append((span, "\n".join(row["lines"]), said_at))
    return contents
