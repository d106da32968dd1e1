"""Decides which of a conversation's words count, whichever host has recorded them."""

from __future__ import annotations

from itertools import dropwhile

from memcore.model import wrappers
from memcore.model.qualifying import opens_an_exception
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Role = Literal["user", "assistant"]

# What hosts write in the user's name, with no other mark on the row.
_HOSTS_OWN = (
    "<bash-",
    "<cb_summary>",
    "<command-",
    "<local-command-",
    "<session_context>",
    "<state_snapshot>",
    "<task-notification>",
    "[Request interrupted",
)
_INTERRUPTED = "[The previous response was interrupted before it completed.]"  # Gemini's words
_SAVING = ("redline", "rule", "personal", "红线", "规则", "个人")
_CONTINUE = ("continue", "继续")
_PROJECT = ("project", "项目")
# A line that starts with one of these goes on with a command's text, or is a command itself.
_GOES_ON = tuple(" \t\u3000-*+＋•·|`(（①②③④⑤⑥⑦⑧⑨⑩0123456789")


class Message:
    """Words, or with an empty `text` the files that a tool has just `edited`."""

    __slots__ = ("edited", "end", "exact_time", "role", "row", "text", "time")

    def __init__(self, role: Role, text: str, edited: list[str] | None = None) -> None:
        self.role = role
        self.text = text
        self.edited = edited or []
        self.time: str | None = None
        self.exact_time: str | None = None  # to the millisecond
        self.end = 0  # the byte offset after its row
        self.row = 0  # its number, from where the reading started

    def __repr__(self) -> str:
        return f"Message({self.role!r}, {self.text!r}, {self.edited!r})"


class Turns:
    """What must be kept in mind from one row to the next."""

    def __init__(self, is_midway: bool) -> None:
        self._is_midway = is_midway  # the reading has started after the first row
        self._is_left_out = False  # the present turn
        self._edits: dict[str, list[str]] = {}  # the id of a call -> its files
        self._seen: set[str] = set()

    def user(self, text: str) -> Message | None:
        text = wrappers.latest_turn(text.partition(wrappers.REFERENCED_FILES)[0]).strip()
        if text.startswith("<command-") and (arguments := _within(text, "command-args")):
            text = f"{_within(text, 'command-name')} {arguments}"
        if not text or text.startswith(_HOSTS_OWN):
            return None
        if text.startswith(("+", "＋")) and text[1:].lstrip(" ")[:1].isalpha():
            text = _task_in(text[1:].lstrip(" "))
        self._is_left_out = not text
        return Message("user", text) if text else None

    def leave_out(self) -> None:
        """A turn has begun that the user did not ask for."""
        self._is_left_out = True

    def assistant(self, text: str, edited: list[str] | None = None) -> Message | None:
        text = wrappers.without_blocks(text).strip()
        if self._is_left_out or text == _INTERRUPTED or not (text or edited):
            return None
        return Message("assistant", text, edited)

    def begin_edit(self, call_id: str, path: str) -> None:
        if path:
            self._edits[call_id] = [path]

    def end_edit(self, call_id: str, has_worked: bool) -> Message | None:
        """For the result of any call. An edit that failed or was refused does not count."""
        edited = self._edits.pop(call_id, None)
        return self.assistant("", edited) if edited and has_worked else None

    def is_new(self, name: str, is_rewritten: bool = False) -> bool:
        """For a host that writes a row again. Its first version may lie before the start."""
        was_passed = is_rewritten and self._is_midway and not self._seen
        is_new = name not in self._seen and not was_passed
        self._seen.add(name)
        return is_new


def _within(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _task_in(command: str) -> str:
    """The request that comes with a chat command, without the text of any entry."""
    lowered = simplified(command).lower()
    if lowered.startswith(_CONTINUE):
        return command
    for word in _PROJECT:
        if lowered.startswith(word):
            named = command[len(word) :].lstrip(" \t\u3000:：")
            return "".join(named.replace("，", " ", 1).split(maxsplit=1)[1:])
    first, _, below = command.replace("\r\n", "\n").partition("\n")
    first = simplified(first)
    if first.strip(" :：").lower() in ("remember", "记住"):  # which saves all the rest
        return ""
    if first.rstrip().endswith((":", "：", "、", "\\")) or first.strip() in _SAVING:
        below = below.lstrip().partition("\n\n")[2]
    lines = dropwhile(_goes_on, below.split("\n"))
    return "" if below.lstrip().startswith("```") else "\n".join(lines)


def _goes_on(line: str) -> bool:
    return not line or line.startswith(_GOES_ON) or opens_an_exception(line)
