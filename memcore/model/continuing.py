"""Tells a request to carry on with earlier work, and small talk, from any other prompt.

It runs on every prompt, so it compiles no pattern.
"""

from __future__ import annotations

from memcore.util.chinese import simplified

_OPENING = 200  # characters
_PUNCTUATION = ",.!?;:~，。！？；：、～"
_LONGEST_BARE_REQUEST = 45  # bytes

_SMALL_TALK = (
    "hi|hello|hey|hi there|hello there|good morning|test|ping|thanks|thank you|ok thanks|bye|"
    "你好|您好|嗨|在吗|在么|早|早上好|测试|谢谢|多谢|好的 谢谢|辛苦了|再见"
)
_ASSENT = "ok|okay|yes|no|sure|fine|great|done|go ahead|好|好的|行|可以|嗯|对|是的|收到"
_POLITE = (
    "hi |hello |ok |okay |so |now |please |let's |lets |can we |can you |could you |please |"
    "你好|好的|好|请|我们|咱们|那"
)
# These speak of an earlier conversation wherever they stand.
_WHERE_IT_STOPPED = (
    "where we left off|where i left off|where we stopped|where did we leave off|where did we stop|"
    "上次做到哪|上次说到哪|上次聊到哪|上次进行到哪|昨天做到哪"
)
_GO_ON = "continue|carry on|keep going|go on|resume|pick up|继续|接着|接著"
_EARLIER = (
    "last time|last session|last conversation|last chat|previous session|previous conversation|"
    "previous chat|from yesterday|yesterday's|上次|上一次|上回|上个对话|上一个对话|之前的对话|昨天"
)
# These speak of unfinished work. It is earlier work at the start, or if they say when or where.
_UNFINISHED = (
    "what were we working on|what was i working on|what were we doing|what was i doing|"
    "back to what we were|back to what i was|finish what |continue what |pick up what "
)
_UNFINISHED_IN_CHINESE = "没做完|没写完|没改完|没弄完|做到一半|写到一半|改到一半"
_FINISH_IT = "的做完|的写完|的改完|的弄完|完成|收尾|继续|接着|接著"
_ELSEWHERE = "yesterday|codex|claude|gemini|qwen|codebuddy|workbuddy"
_ONLY_AT_THE_START = "where were we|where was i|做到哪了|说到哪了"
_NOT = "don't |do not |not |no need to |never |不要|不用|不必|别|不"
_SET_ASIDE = "forget |ignore |never mind |别管|不管|不用管|忘掉"
# After any other word, "continue" is a name, as in "Continue button" or "继续教育".
_LEADS_ON = "the|with|from|where|on|our|my|your|it|that|work|please|now|and|to|then"
_LEADS_ON_IN_CHINESE = (
    "写|做|改|干|说|讲|聊|弄|搞|看|修|画|查|跑|来|吧|啊|呀|把|帮|往|之前|刚才|前面|未完|那个|我们|"
    "完成|完善|处理|优化|实现|开发|翻译|整理|测试|执行|分析|讨论|工作|任务|重构|排查|调试|推进"
)


def asks_to_continue(prompt: str, is_at_start: bool) -> bool:
    """Once a conversation has work of its own, a bare "continue" means that work."""
    text = _plain(prompt)
    for word in _POLITE.split("|"):
        text = text.removeprefix(word).lstrip()
    return _speaks_of_earlier_work(text, prompt, is_at_start) and not _declines(text)


def _speaks_of_earlier_work(text: str, prompt: str, is_at_start: bool) -> bool:
    if _has_any(text, _WHERE_IT_STOPPED):
        return True
    says_when = _has_any(text, _EARLIER)
    if not (is_at_start or says_when or _has_any(text, _ELSEWHERE)):
        return False
    if _has_any(text, _UNFINISHED):
        return True
    if _has_any(text, _UNFINISHED_IN_CHINESE) and _has_any(text, _FINISH_IT):
        return True
    if says_when:
        return _starts_with(text, _GO_ON) or (text.startswith("从") and _has_any(text, _GO_ON))
    # What follows a colon is the thing to continue.
    brings_its_own = _has_any(prompt[:_OPENING], ": |:\n|：")
    if not is_at_start or brings_its_own:
        return False
    return text in _ONLY_AT_THE_START.split("|") or _opens_with_the_verb(text)


def _opens_with_the_verb(text: str) -> bool:
    verb = next((verb for verb in _GO_ON.split("|") if text.startswith(verb)), None)
    if verb is None:
        return False
    rest = text[len(verb) :]
    if not rest:
        return True
    if not verb.isascii():
        return rest.startswith(" ") or _starts_with(rest, _LEADS_ON_IN_CHINESE)
    if verb in ("resume", "pick up") or not rest.startswith(" "):  # "resume parsing is broken"
        return False
    word = rest.split()[0]
    return word in _LEADS_ON.split("|") or word.endswith("ing")


def _declines(text: str) -> bool:
    refusals = (no + verb for no in _NOT.split("|") for verb in _GO_ON.split("|"))
    return _starts_with(text, _SET_ASIDE) or any(refusal in text for refusal in refusals)


def only_continues(prompt: str) -> bool:
    """Whether it asks to continue, and says nothing of what the work is."""
    is_short = len(prompt[:_OPENING].encode("utf-8", "replace")) <= _LONGEST_BARE_REQUEST
    return is_short and asks_to_continue(prompt, is_at_start=True)


def is_small_talk(prompt: str) -> bool:
    """A greeting, thanks, or one of the host's commands with nothing after it."""
    text = _plain(prompt)
    return text in _SMALL_TALK.split("|") or (text.startswith("/") and text[1:].isalpha())


def says_nothing(prompt: str) -> bool:
    """Small talk, a bare yes or no, or a request to go on."""
    return is_small_talk(prompt) or _plain(prompt) in _ASSENT.split("|") or only_continues(prompt)


def _plain(prompt: str) -> str:
    text = simplified(prompt[:_OPENING]).lower().replace("’", "'")
    for mark in _PUNCTUATION:
        text = text.replace(mark, " ")
    return " ".join(text.split())


def _has_any(text: str, phrases: str) -> bool:
    return any(phrase in text for phrase in phrases.split("|"))


def _starts_with(text: str, phrases: str) -> bool:
    return text.startswith(tuple(phrases.split("|")))
