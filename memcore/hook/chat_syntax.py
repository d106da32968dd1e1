"""Tells a chat command from a pasted diff or line of code, and finds where its text ends."""

from __future__ import annotations

import re
from itertools import takewhile

from memcore.errors import MemcoreError

CHINESE = {
    "remember": "记住",
    "redline": "红线",
    "rule": "规则",
    "personal": "个人",
    "approve": "批准",
    "reject": "拒绝",
    "retire": "退役",
    "overruled": "否定",
    "list": "列表",
    "project": "项目",
}
SAVING = ("remember", "redline", "rule", "personal")

_ENGLISH, _CHINESE = "|".join(CHINESE), "|".join(CHINESE.values())
_OPENING = rf"(?i)[+＋](?:({_ENGLISH})(?=[\s:：]|[,.] |$)|({_CHINESE}))([,.] |[ \t\u3000]*[:：，]?)"
_LITERAL = (
    r"""(?:-?[\d._]+|"[^"]*"|'[^']*'"""
    r"|(?i:true|false|null|none|nil|string|str|int|number|bool(?:ean)?|any)\b\S*)"
)
_VALUE = rf"(?:{_LITERAL}\s*[,;]?|\S+[,;]|\S*[\[(].*[\])][,;]?|[|>&*!$]\S*)"
# What follows the command's word, on its line, when the word is a name in a program.
_ASSIGNMENT = r"\s*(?:[-+*/|&:?%^]{0,2}=)\s|\s*:\s*[\w.\[\]<>, |?]+\s=\s"
_OPERATOR = r"\s*(?:[<>!=]{0,2}=|->|<-|<<|\{|\|\||&&)"
_STATEMENT = (
    r"[.(\[]"  # an attribute, a call or an index
    rf"|:\s*{_VALUE}\s*(?:(?:#|//).*)?$"  # a key and its value
    r"|\s+\S+;$|.*\);\s*$|\s*\(.*\)\s*[:;]?$"
    r"|.*[{(\[]\s*$"  # the start of a block
)
_PROSE = r"\b[A-Za-z]+,? [A-Za-z]+(?:[ ,.]|$)|[\u4e00-\u9fff]{4}"
# A list's dash is followed by one space. A diff's is followed by the code, or by its indentation.
_DIFF_LINE = r"@@ .*@@|diff --git |--- [ab/]|\\ No newline|\+(?! \S|\d)|-(?:[^-\s\d]|\s{2,}\S|\t)"
_QUALIFIES = r"unless |except |but |or |otherwise |除非|除了|但|否则"
_BARE_ITEM = r"[!-~]+$|\+\d|-\S|(?!.*[帮请看把给写吗？。，])[^ -~]{1,12}$"
_LIST_ITEM = (
    r"[-*+•·]\s|\||\d{1,2}[.)）]\s?\D|\d{1,2}、|[①-⑩]"
    r"|[（(][\d一二三四五六七八九十]{1,2}[)）]|[一二三四五六七八九十]、"
)
_ID = r"[gpwu][0-9]{1,9}(?![0-9a-z])"
_IDS = rf"(?i)\s*({_ID}(?:(?:\s*[、和]\s*|\s+(?:and\s+)?){_ID})*)"
_SPEAKS_OF_ONE = (
    r"(?i)\s*(?:(?:is|isn't|was|has|does|should|will|can|[a-z]+s|instead|already|still)\b"
    r"|[(（]|-+ |'s\b|才|是|更|已|就|还|要|留|保留)"
)
_REASON_FOR_ALL = (
    r"(?i)[\s,，]*(?:[:：]|都|因为|已?过[时期]"
    r"|(?:because|both|all|(?:are )?(?:outdated|obsolete|stale|duplicates?))\b)"
)


class Command:
    def __init__(self, opening: re.Match[str], text: str, rest: str) -> None:
        self.word = opening[1] or opening[2]
        self.is_chinese = bool(opening[2])
        self.name = next(
            name for name, word in CHINESE.items() if self.word.lower() in (name, word)
        )
        self.is_set_off = bool(opening[3]) or not opening.string[opening.end() :][:1].strip()
        self.text = text.strip()
        self.rest = rest.strip()  # the task that follows it
        self.may_be_code = False


def parse(typed: str) -> Command | None:
    """The command that the text begins with, if it does."""
    opening = re.match(_OPENING, typed)
    if not opening:
        return None
    first, *lines = typed[opening.end() :].replace("\r\n", "\n").split("\n")
    command = Command(opening, first, "\n".join(lines))
    after_word = opening[3].replace("：", "") + first[:500]
    if re.match(_ASSIGNMENT, after_word):
        return None
    if command.name in SAVING:
        own = _own_lines(command, lines)
        whole = Command(opening, "\n".join([first, *lines[:own]]), "\n".join(lines[own:]))
    elif command.name == "project":
        name, *more = re.split(r"[,;，。；]|\.(?: |$)", first, maxsplit=1)
        whole = Command(opening, name, "\n".join([*more, *lines]))
    else:
        whole = command
    whole.may_be_code = _is_code(command, after_word) or _is_diff(command, lines)
    return whole


def _is_code(command: Command, after_word: str) -> bool:
    if re.match(_OPERATOR, after_word):
        return command.name not in SAVING or not re.search(_PROSE, after_word)
    return not after_word.startswith(". ") and bool(re.match(_STATEMENT, after_word))


def _is_diff(command: Command, lines: list[str]) -> bool:
    """Whether the lines that follow directly are those of a diff."""
    following = list(
        takewhile(lambda line: line[:1] in ("", "+", "-", " ", "\t", "@", "\\", "d"), lines[:200])
    )
    # A diff's context is indented, and so is the continuation of a text. Other commands have none.
    is_one_word = command.text.isascii() and len(command.text.split()) == 1
    has_no_text = command.name not in SAVING or is_one_word
    is_in_context = has_no_text and bool(lines) and bool(re.match(r" +\S", lines[0]))
    if following and not following[0].strip():  # after an empty line, a diff is the task
        return bool(following[0])
    changed = [
        line for line in following if re.match(_DIFF_LINE, line) and not re.match(_OPENING, line)
    ]
    if (
        command.text.endswith((":", "：")) and not has_no_text
    ):  # a list, for which many people type no space
        changed = [line for line in changed if not line.startswith("-")]
    return is_in_context or bool(changed)


def _own_lines(command: Command, lines: list[str]) -> int:
    """How many of the lines after a command's first are part of its text."""
    if (
        not command.text and command.name == "remember"
    ):  # it stays in this project, so too much does little harm
        return len(lines)
    own, last, in_fence, in_list = 0, command.text, False, False
    for number, line in enumerate(lines, 1):
        is_awaited = not last or last.endswith((":", "：", "、", "\\"))
        in_list = in_list or last.endswith((":", "："))
        if not line.strip() and not in_fence:
            if is_awaited:
                continue
            break
        is_fence = line.lstrip().startswith("```")
        goes_on = line[:1] in " \t\u3000" or re.match(f"{_LIST_ITEM}|{_QUALIFIES}", line)
        if not (
            in_fence
            or is_fence
            or is_awaited
            or goes_on
            or (in_list and re.match(_BARE_ITEM, line))
        ):
            break
        own, last, in_fence = number, line.rstrip() or last, in_fence != is_fence
    return own


def mentioned_ids(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"(?<![0-9a-z]){_ID}", text.lower())))


def ids_and_note(text: str, allows_reason: bool) -> tuple[list[str], str]:
    """The ids that a command is about, and the words after them. An id that those words speak of is not one."""
    ids: list[str] = []
    text = re.sub(rf"(?i)[\[#`]({_ID})[\]`]?", r"\1", text)  # as copied from a block or a page
    while listed := re.match(_IDS, text.lstrip(",，") if ids else text):
        found, after = re.findall(f"(?i){_ID}", listed[1]), listed.string[listed.end() :]
        ends_clause = not after.strip(" .。,，") or re.match(rf"(?i)\s*[,，]\s*{_ID}", after)
        if not (ends_clause or (allows_reason and re.match(_REASON_FOR_ALL, after))):
            if ids:  # as in "p1, p2 is the right one"
                break
            if len(found) > 1 and re.match(_SPEAKS_OF_ONE, after):
                after = found.pop() + after
                ids, text = found, after
                break
        ids, text = ids + found, after.lstrip()
    if not ids:
        raise MemcoreError("name an entry by its id, such as p3; +list shows them")
    return ids, text.strip(" ,，:：.。")
