"""Tells a request to carry on with earlier work, and small talk, from any other prompt.

It runs on every prompt, so it compiles no pattern.
"""

from __future__ import annotations

_OPENING = 200  # characters
_PUNCTUATION = ",.!?;:~，。！？；：、～"
_LONGEST_BARE_REQUEST = 45  # bytes

_SMALL_TALK = (
    "hi|hello|hey|hi there|hello there|good morning|test|ping|thanks|thank you|ok thanks|bye|"
    "你好|您好|嗨|在吗|在么|早|早上好|测试|谢谢|多谢|好的 谢谢|辛苦了|再见"
)
_POLITE = (
    "hi |hello |ok |okay |so |please |let's |lets |can we |can you |你好|好的|好|请|我们|咱们|那"
)
# These speak of an earlier conversation wherever they stand.
_WHERE_IT_STOPPED = (
    "where we left off|where i left off|where we stopped|where did we leave off|where did we stop|"
    "上次做到哪|上次说到哪|上次聊到哪|上次进行到哪|昨天做到哪"
)
_GO_ON = "continue|carry on|keep going|go on|pick up|继续|繼續|接着|接著"
_EARLIER = (
    "last time|last session|last conversation|last chat|previous session|previous conversation|"
    "previous chat|from yesterday|yesterday's|上次|上一次|上回|上个对话|上一个对话|之前的对话|昨天"
)
_ONLY_AT_THE_START = "resume|where were we|what were we doing|做到哪了|说到哪了"


def asks_to_continue(prompt: str, is_at_start: bool) -> bool:
    """Once a conversation has work of its own, a bare "continue" means that work."""
    text = _plain(prompt)
    if _has_any(text, _WHERE_IT_STOPPED):
        return True
    if not (is_at_start or _has_any(text, _EARLIER)):
        return False
    for word in _POLITE.split("|"):
        text = text.removeprefix(word).lstrip()
    if text.startswith(("resume ", "从")):  # which begin many another request
        return _has_any(text, _EARLIER) and _has_any(text, f"resume|{_GO_ON}")
    return text.startswith(tuple(_GO_ON.split("|"))) or text in _ONLY_AT_THE_START.split("|")


def only_continues(prompt: str) -> bool:
    """Whether it asks to continue, and says nothing of what the work is."""
    is_short = len(prompt[:_OPENING].encode("utf-8", "replace")) <= _LONGEST_BARE_REQUEST
    return is_short and asks_to_continue(prompt, is_at_start=True)


def is_small_talk(prompt: str) -> bool:
    """A greeting, thanks, or one of the host's commands with nothing after it."""
    text = _plain(prompt)
    return text in _SMALL_TALK.split("|") or (text.startswith("/") and text[1:].isalpha())


def _plain(prompt: str) -> str:
    text = prompt[:_OPENING].lower().replace("’", "'")
    for mark in _PUNCTUATION:
        text = text.replace(mark, " ")
    return " ".join(text.split())


def _has_any(text: str, phrases: str) -> bool:
    return any(phrase in text for phrase in phrases.split("|"))
