"""Tells a chat command from a pasted diff or line of code, and finds where its text ends."""

from __future__ import annotations

import re
from itertools import takewhile

from memcore.errors import MemcoreError
from memcore.model.entry import plain_id
from memcore.model.qualifying import opens_an_exception
from memcore.util.chinese import either_script, simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.messages import Language

CHINESE = {
    "remember": "记住",
    "redline": "红线",
    "rule": "规则",
    "personal": "个人",
    "approve": "批准",
    "reject": "拒绝",
    "retire": "退役",
    "overruled": "否定",
    "restore": "恢复",
    "forget": "删除",
    "move": "移动",
    "list": "列表",
    "search": "搜索",
    "help": "帮助",
    "project": "项目",
    "continue": "继续",
    "yes": "好",
    "undo": "撤销",
    "audit": "盘点",
    "reword": "改写",
    "until": "延期",
    "skip": "跳过",
    "stop": "停止",
}
SAVING = ("remember", "redline", "rule", "personal")
BARE = ("yes", "undo", "audit", "skip", "stop", "help", "continue")  # these take no text
_MAY_RUN_ON = ("remember", "list")  # into Chinese text, with no space between
_WITH_TEXT = (*SAVING, "reword")
# A second line that starts with one of these is a command. With another, it may be a diff's.
_TELLING = (*SAVING, "approve", "reject", "retire", "overruled", "list", "project")

_COLONS = (":", "：")
_ENGLISH, _CHINESE = "|".join(CHINESE), "|".join(CHINESE.values())
# As in "+好吧" and "+盘点一下". In "+记住吧台在二楼" it is part of the text.
_PARTICLES = r"(?:(?:(?<=好)的|一下|[吧啊呀啦嘞哦]){1,2}(?=[\s:：，。！]|[.!]?$))?"
_OPENING = (
    rf"(?i)[+＋](?:({_ENGLISH})(?=[\s:：，。！]|[,.] |[.!]?$)|({_CHINESE}){_PARTICLES})"
    r"([,.] |[.!]$|[。！]|[ \t\u3000]*[:：，]?)"
)
_QUESTION_OR_PARTICLES = r"[了吗呢么没有啊\W]+$|.*(?:吗|[？?])$"
_RESERVATION = r"(?i)(?:but|except|only|not?|don't)\b|不过|但|只|除了|不要|别"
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
_BARE_ITEM = r"[!-~]+$|\+\d|-\S|(?!.*[帮请看把给写吗？。，])[^ -~]{1,12}$"
_LIST_ITEM = (
    r"[-*+•·]\s|\||\d{1,2}[.)）]\s?\D|\d{1,2}、|[①-⑩]"
    r"|[（(][\d一二三四五六七八九十]{1,2}[)）]|[一二三四五六七八九十]、"
)
_ID = r"[gpwu][0-9]{1,9}(?![0-9a-z])"
_FIRST_ID = rf"(?i)[\[#`]?({_ID})[\]`]?"
_AND = r"\s*(?:[、和与及跟&]|以及|还有)\s*|\s+(?:and\s+)?"
_IDS = rf"(?i)\s*({_ID}(?:(?:{_AND}){_ID})*)"
_RANGE_END = rf"(?i)(?:[-–—]|\s*(?:[~～到至]|\.\.)\s*| (?:to|through) ){_ID}|[-–~～]\d+\s*$"
_SPEAKS_OF_ONE = (
    r"(?i)\s*(?:(?:is|isn't|was|has|does|should|will|can|[a-z]+s|instead|already|still)\b"
    r"|[(（]|-+ |'s\b|才|是|更|已|就|还|要|留|保留"
    r"|有?(?:重复|冲突|矛盾)|一样|相同)"  # "p1 和 p2 重复" says why p1 must go
)
# These count only as the last words, unlike those of "p2 duplicates it" and "p2 不需要改".
_WHOLE_REASON = r"duplicates?|old|outdated|obsolete|no longer (?:true|needed|valid)|不再?需要了?"
_REASON_FOR_ALL = (
    r"(?i)[\s,，]*(?:[:：]|都|因为|(?:已经?)?过[时期]"
    r"|(?:because|both|all|(?:are )?(?:outdated|obsolete|stale)|are duplicates)\b"
    rf"|[(（-]* ?(?:{_WHOLE_REASON})\W*$)"
)
_PLURAL_VERB = r"(?i) (?:are|were|have)(?:n't)?\b"
_PERCENTILE = r"(?i)p(?:50|75|90|95|99+)"
_NOTHING_MORE = r"(?i)[\s.。,，!！]*(?:(?:thanks|thank you|please|谢谢)\W*)?$"


class Command:
    def __init__(self, opening: re.Match[str], text: str, rest: str) -> None:
        english, chinese, separator = opening.groups()
        self.word: str = english or chinese
        self.name = _name_of(self.word)
        self.language: Language = "zh" if chinese else "en"
        following = opening.string[opening.end() :][:20]
        has_id = self.name not in (*SAVING, "project") and starts_with_id(following)
        self.is_set_off = bool(separator) or not following[:1].strip() or has_id
        self.text = text.strip()
        self.rest = rest.strip()  # the task that follows it
        self.may_be_code = False

    @property
    def may_be_a_sentence(self) -> bool:
        """Chinese has no spaces, so "+个人中心…" and "+记住了吗？" may be no commands at all."""
        if self.is_set_off:
            return False
        if self.name not in _MAY_RUN_ON:
            return True
        is_question = re.match(_QUESTION_OR_PARTICLES, simplified(self.text))
        return self.name in SAVING and bool(is_question)


def _name_of(word: str) -> str:
    word = simplified(word.lower())
    return next(name for name, chinese in CHINESE.items() if word in (name, chinese))


def parse(typed: str) -> Command | None:
    """The command that the text begins with, if it does."""
    opening = either_script(_OPENING).match(typed)
    if not opening:
        return None
    first, *lines = typed[opening.end() :].replace("\r\n", "\n").split("\n")
    command = Command(opening, first, "\n".join(lines))
    after_word = opening[3].replace("：", "") + first[:500]
    if re.match(_ASSIGNMENT, after_word):
        return None
    if command.name in _WITH_TEXT:
        own = _own_lines(command, lines)
        whole = Command(opening, "\n".join([first, *lines[:own]]), "\n".join(lines[own:]))
    elif command.name in BARE and _is_request(command, opening[3]):
        whole = Command(opening, "", "\n".join([first, *lines]))
    else:
        whole = command
    whole.may_be_code = _is_code(command, after_word) or _is_diff(command, lines)
    return whole


def _is_request(command: Command, separator: str) -> bool:
    """Whether the words after a bare command are for the model, unlike those of "+undo p3"."""
    is_apart = bool(separator.strip() or (command.language == "zh" and separator))
    has_a_reservation = re.match(_RESERVATION, simplified(command.text[:20]))
    return is_apart and not (starts_with_id(command.text) or has_a_reservation)


def _is_code(command: Command, after_word: str) -> bool:
    if re.match(_OPERATOR, after_word):
        return command.name not in _WITH_TEXT or not re.search(_PROSE, after_word)
    if after_word == "." and command.name in BARE:
        return False
    return not after_word.startswith(". ") and bool(re.match(_STATEMENT, after_word))


def _is_diff(command: Command, lines: list[str]) -> bool:
    """Whether the lines that follow directly are those of a diff."""
    following = list(takewhile(_may_be_in_diff, lines[:200]))
    if following and not following[0].strip():
        # After an empty line, a diff is the task. A line of spaces is a diff's own empty line.
        return bool(following[0])
    is_one_word = command.text.isascii() and len(command.text.split()) == 1
    has_text = command.name in _WITH_TEXT and not is_one_word
    # A diff's context is indented, and so is the continuation of a text. Other commands have none.
    if not has_text and lines and re.match(r" +\S", lines[0]):
        return True
    if command.name in BARE and lines and lines[0].startswith("+"):
        return True
    changed = list(filter(_is_diff_line, following))
    if has_text and command.text.endswith(_COLONS):  # a list, for which many people type no space
        changed = [line for line in changed if not line.startswith("-")]
    return bool(changed)


def _may_be_in_diff(line: str) -> bool:
    return line[:1] in ("", "+", "-", " ", "\t", "@", "\\", "d")


def _is_diff_line(line: str) -> bool:
    opening = either_script(_OPENING).match(line)
    is_command = opening and _name_of(opening[1] or opening[2]) in _TELLING
    return bool(re.match(_DIFF_LINE, line)) and not is_command


def _own_lines(command: Command, lines: list[str]) -> int:
    """How many of the lines after a command's first are part of its text."""
    if command.name == "remember" and not command.text:
        return len(lines)  # it stays in this project, so too much does little harm
    own = 0
    last = command.text
    in_fence = in_list = False
    for number, line in enumerate(lines, 1):
        is_awaited = not last or last.endswith((*_COLONS, "、", "\\"))
        in_list = in_list or last.endswith(_COLONS)
        if not line.strip() and not in_fence:
            if is_awaited:
                continue
            break
        is_fence = line.lstrip().startswith("```")
        if not (in_fence or is_fence or is_awaited or _continues(line, in_list)):
            break
        own = number
        last = line.rstrip() or last
        if is_fence:
            in_fence = not in_fence
    return own


def _continues(line: str, in_list: bool) -> bool:
    if line[:1] in " \t\u3000" or re.match(_LIST_ITEM, line) or opens_an_exception(line):
        return True
    return in_list and bool(re.match(_BARE_ITEM, simplified(line)))


def _with_half_width_ids(text: str) -> str:
    def narrowed(found: re.Match[str]) -> str:
        return found[0] if found[0].isascii() else plain_id(found[0])

    return re.sub(r"(?i)[gpwuｇｐｗｕ]\d+", narrowed, text)


def mentioned_ids(text: str) -> list[str]:
    text = _with_half_width_ids(text)
    return list(dict.fromkeys(re.findall(rf"(?<![0-9a-z]){_ID}", text.lower())))


def starts_with_id(text: str) -> bool:
    return bool(re.match(_FIRST_ID, _with_half_width_ids(text[:20])))


def id_and_rest(text: str) -> tuple[str, str]:
    """The rest is as typed, since it may be a name."""
    found = re.match(_FIRST_ID, _with_half_width_ids(text))
    if not found:
        raise MemcoreError("chat.no_id")
    return found[1].lower(), text[found.end() :].lstrip(" \t\u3000,，:：")


def _ends_in_a_word(ids: list[str]) -> bool:
    """Whether the last only looks like an id, as in "p6 p95 latency" and "p6 P1 bug"."""
    return bool(re.fullmatch(_PERCENTILE, ids[-1])) or (ids[-1].isupper() and ids[0].islower())


def ids_and_note(text: str, allows_reason: bool) -> tuple[list[str], str]:
    """The ids that a command is about, and the words after them, which may speak of other ids."""
    ids: list[str] = []
    text = _with_half_width_ids(text)
    text = re.sub(rf"(?i)[\[#`]({_ID})[\]`]?", r"\1", text)  # as copied from a block or a page
    while listed := either_script(_IDS).match(text.lstrip(",，") if ids else text):
        found = re.findall(f"(?i){_ID}", listed[1])
        after = listed.string[listed.end() :]
        read_as = simplified(after)
        if re.match(_RANGE_END, read_as):
            raise MemcoreError("chat.range_of_ids")
        ends_clause = re.match(_NOTHING_MORE, read_as) or re.match(rf"(?i)\s*[,，]\s*{_ID}", after)
        is_of_both = len(ids) == len(found) == 1 and re.match(_PLURAL_VERB, read_as)
        is_for_all = is_of_both or re.match(_REASON_FOR_ALL, read_as)
        if not (ends_clause or (allows_reason and is_for_all)):
            if ids:  # as in "p1, p2 is the right one"
                break
            if len(found) > 1 and (re.match(_SPEAKS_OF_ONE, read_as) or _ends_in_a_word(found)):
                text = found.pop() + after
                ids = found
                break
        ids += found
        text = after.lstrip()
    if not ids:
        raise MemcoreError("chat.no_id")
    return ids, text.strip(" ,，:：.。")
