"""Knows the titles and sentences that only say what kind of file this is."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.transfer.importing.elements import Element

_TOOL = (
    r"claude|gemini|qwen|codex|codebuddy|workbuddy|(?:github )?copilot|windsurf|cline|kiro|roo"
    r"|warp|openclaw|cursor(?= rules| ide| ai)"
)
# A title with no word but these says nothing that the headings below it do not.
_WORDS = either_script(
    rf"(?i)\b(?:(?:{_TOOL}|agents?|memory)(?:\.local)?(?:\.md)?|project|repository|ai|code|coding"
    r"|development|instructions|guidelines|notes|rules|for|and|custom|assistant|your workspace"
    r"|long-term)\b"
    r"|项目|规范|指南|长期|记忆|总库|备忘录|协作|规则|[\s:：—–|/()（）🧠📝📋🤖-]"
)
_NOUN = either_script(
    r"(?i)\.md|instructions|guidelines|memory|notes|rules|备忘录|项目(?:规范|指南)|记忆"
)
# What a tool's `/init` writes. It is the whole paragraph, so nothing else goes with it.
_TEXT = either_script(
    rf"(?i)this (?:file|document) provides guidance (?:to|for) "
    rf"(?:{_TOOL}|ai|agents|coding)(?: (?:code|cli|coding|agents|assistants)){{0,2}}"
    r"(?: \([\w./:]+\))? when working (?:with (?:the )?code )?(?:in|on|with) this "
    r"(?:repository|repo|project|codebase)\.?"
    r"|[本此]文件为 ?Claude Code ?(?:[(（][\w./]+[)）])? ?在[此本该](?:代码)?仓?库中"
    r"(?:工作|处理代码)时?提供指[导引]。?"
)


def title_among(elements: list[Element]) -> Element | None:
    """The file's one highest heading, if that is a stock title."""
    headings = [one for one in elements if one.kind == "heading"]
    level = min((one.level for one in headings if one.level), default=0)
    titles = [one for one in headings if one.level == level]
    if len(titles) != 1 or (level > 1 and titles[0] != elements[0]):
        return None
    text = titles[0].text
    # A lower heading such as "Memory" can be about just that.
    is_stock = _is_title(text) if level <= 1 else names_a_tools_file(text)
    return titles[0] if is_stock else None


def names_a_tools_file(text: str) -> bool:
    is_short = len(text) < 60 and not text.endswith((":", "："))  # "Claude rules:" leads in
    return is_short and bool(re.search(_TOOL, text, re.IGNORECASE)) and _is_title(text.strip("*_"))


def _is_title(text: str) -> bool:
    return bool(_NOUN.search(text)) and not _WORDS.sub("", text)


def is_text(text: str) -> bool:
    return bool(_TEXT.fullmatch(text))
