"""Reads chat logs: timed lines, records with a role, and hosts' transcripts. They give sources."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore import transcripts
from memcore.transcripts.given_secrets import GivenSecrets
from memcore.transfer.importing.contents import Contents
from memcore.transfer.importing.fields import as_time, first, strings

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transfer.importing.types import Rows

_MESSAGE_START = re.compile(
    # [2026-01-02 10:00] name: text, or 10:00 <name> text
    r"\[?(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T, ]{1,2})?\d\d?:\d\d[\d:.+Z-]{0,20}(?: ?[AP]M)?\]?"
    r"[ \t-]{1,3}(?:<[^>\n]{1,40}>|[^\s:：]{1,30}(?: \S{1,20})?[:：])"
    # name (2026-01-02 10:00): text
    r"|\S{1,30}[ \t]\(?\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?\)?(?:[:：]|$)"
    # 2026-01-02 10:00 name, with the text below
    r"|\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)? \S{1,30}$"
)
_ROLE = re.compile(r"(?i)\b(?:user|assistant)[:：>]|(?:用户|助手)[:：]")
_ROLES_LEFT_OUT = ("system", "developer", "tool", "function")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_SAMPLE_LINES = 200


def is_log(text: str, is_markdown: bool) -> bool:
    """Whether the text opens with a message, and many of its lines start one."""
    if is_markdown and not _ROLE.search(text[:9000]):
        return False  # a diary has times too
    sample = text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    starts = [_starts_message(line) for line in sample if line.strip()]
    return any(starts[:3]) and sum(starts) >= max(2, len(starts) * 0.3)


def _starts_message(line: str) -> bool:
    # A log from a terminal can have colours, and one from a web page or phone no-break spaces.
    line = _COLOUR_CODE.sub("", line).replace("\xa0", " ").replace("\u202f", " ")
    return bool(_MESSAGE_START.match(line))


def read_lines(text: str) -> Contents:
    messages: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        if not messages or _starts_message(line):
            messages.append((number, []))
        _, lines = messages[-1]
        lines.append(line.rstrip())
    contents = Contents("chat")
    for start, lines in messages:
        contents.messages.append(((start, start + len(lines) - 1), "\n".join(lines)))
    return contents


def read_rows(contents: Contents, rows: Rows) -> None:
    for lines, row in rows:
        for message in messages_in(row):
            role = str(message["role"]).lower()
            words = _words(message.get("content"))
            if not words or role in _ROLES_LEFT_OUT:
                continue
            time = as_time(first(message, "timestamp", "time") or first(row, "timestamp"))
            contents.messages.append((lines, _as_source(time, role, words)))


def read_transcript(path: str) -> Contents:
    contents = Contents("chat")
    messages = list(transcripts.read(path))
    secrets = GivenSecrets(messages)
    for message in messages:
        if words := secrets.left_out_of(message.text):
            lines = message.row, message.row
            contents.messages.append((lines, _as_source(message.time, message.role, words)))
    return contents


def _as_source(time: object, role: str, words: str) -> str:
    return f"[{time}] {role}: {words}" if time else f"{role}: {words}"


def messages_in(row: JsonObject) -> list[JsonObject]:
    """A record is a whole conversation, wraps one message, or is one."""
    messages = row.get("messages") or [row.get("message") or row]
    if not isinstance(messages, list):
        return []
    return [message for message in messages if isinstance(message, dict) and "role" in message]


def _words(content: object) -> str:
    if isinstance(content, str):
        return content.strip()
    if not isinstance(content, list):
        return ""
    parts = [part.get("text") if isinstance(part, dict) else part for part in content]
    return "\n".join(strings(parts))
