"""Words that lose their meaning outside the conversation, or the day, in which they were said."""

from __future__ import annotations

import re

from memcore.recall.text import figures
from memcore.util.chinese import either_script, simplified

_QUOTED = r'`[^`]*`|"[^"\n]*"|“[^”\n]*”|「[^」\n]*」'

# What a conversation shows, and people then point at.
_THING = (
    r"(?:table|list|checklist|file|script|plan|option|approach|solution|step|setting|command|code|"
    r"snippet|link|image|screenshot|chart|document|doc|message|example|format|template|number|"
    r"error|bug|function|draft|idea)s?"
)
_THING_ZH = "(?:表格?|文件|文档|方案|链接|截图|图|脚本|代码|命令|模板|合同|清单|报告|问题|版本)"
_SAID = r"(?:discussed|said|mentioned|agreed|described|suggested|shown|noted|talked about)"
_SAID_ZH = "(?:说|讲|提到|提过|讨论|聊|商量)"
# "Above" is then a preposition, as in "the table above the chart".
_NO_OBJECT = r"(?! (?:the|an?|each|every|its?|their|your|our|this|that|all|any|[$€£]?\d\w*)\b)"

_POINTS_BACK = (
    rf"\b(?:the|this|that|these|those) (?:\w+ )?{_THING} above\b{_NO_OBJECT}",
    rf"\b(?:the|see|as|{_SAID}) above\b{_NO_OBJECT}|\baforementioned\b",
    r"\b(?:as|like) (?:(?:we|i|you) )?(?:just )?(?:discussed|said|mentioned|agreed)\b"
    r"(?! (?:in|with|on|at|by)\b)",
    rf"\b(?:we|you|i) just {_SAID}|\b{_SAID} (?:earlier|just now)\b",
    rf"\b{_THING} (?:we|you) {_SAID}|\b(?:previous|your last) (?:message|answer|reply)\b",
)
_POINTS_BACK_ZH = (
    rf"(?:上面|前面)的?(?:[那这][个份张些条段]?{_THING_ZH}?|{_SAID_ZH}的?)",
    rf"(?:^|(?<=[\W按照用见考据]))(?:上面的?{_THING_ZH}|上[表图文]|以上)|上述|如上|同上",
    rf"刚才{_SAID_ZH}?的?|(?:刚刚?|之前|上次){_SAID_ZH}过?的|[你我]刚",
)
# These are sound if the text itself names the thing. "That" must not be a conjunction.
_POINTS_AT = (
    rf"(?:(?:^|(?<=\W\s)|\b(?:use|in|of|on|to|for|from|with|edit|keep|follow|run) )that|"
    rf"\b(?:this|these|those)) (?P<thing>{_THING})\b"
)
_POINTS_AT_ZH = rf"[那这][个份张些段](?P<thing>{_THING_ZH})"
_NAMES_SOMETHING = r"[:：\n`/]|\w\.[a-z]{1,4}\b"

_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
_DAYS = (
    r"\b(?:tomorrow|yesterday|tonight|today(?!['’]s))\b|\bthis (?:morning|afternoon|evening)\b",
    rf"(?<!the )\b(?:next|last|this|this coming) (?:{_WEEKDAY}|week|weekend|month)\b",
    r"\b\w+ (?:day|week)s? ago\b",
)
# Each look behind rules out a word that ends in the same character, such as 以后 or 线上.
_DAYS_ZH = (
    r"(?:今|昨|(?<![说证声表发聪])明)[天早晚]|(?<![以之然最前此提目当])[后前]天",
    r"(?<![线以版成基文样脚日])[上下这本]个?(?:(?:周|星期|礼拜)(?![期边围])[一二三四五六日天末]?|月)",
)
_RECURS = r"\b(?:every|each|daily|weekly|monthly)\b|每"


def reference_in(text: str) -> str:
    """The words by which it points to something that it does not hold, if any."""
    prose = re.sub(_QUOTED, "``", text)
    if found := _first(prose, _POINTS_BACK, _POINTS_BACK_ZH):
        return found[0]
    found = _first(prose, (_POINTS_AT,), (_POINTS_AT_ZH,))
    if not found or re.search(_NAMES_SOMETHING, prose):
        return ""
    is_introduced = found["thing"].lower().rstrip("s") in prose[: found.start()].lower()
    return "" if is_introduced else found[0]


def day_in(text: str) -> str:
    """The words that count from the day of writing, unless it gives the date or recurs."""
    found = _first(re.sub(_QUOTED, "``", text), _DAYS, _DAYS_ZH)
    if not found or re.search(_RECURS, text.lower()) or figures.has_date(simplified(text)):
        return ""
    return found[0]


def _first(text: str, english: tuple[str, ...], chinese: tuple[str, ...]) -> re.Match[str] | None:
    # Patterns take milliseconds to compile, so a text without Chinese is spared those.
    return re.search("|".join(english), text, re.IGNORECASE) or (
        None if text.isascii() else either_script("|".join(chinese)).search(text)
    )
