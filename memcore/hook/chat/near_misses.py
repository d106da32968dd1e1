"""Tells when a prompt that is no command was meant as one."""

from __future__ import annotations

import re

from memcore.hook.chat import syntax
from memcore.messages import language, say
from memcore.util.chinese import simplified

_OTHER_WORDS = {
    "remember": "save memorize memorise 记下 记一下 记得 记着 记录 记忆 保存",
    "forget": "delete remove erase purge 忘掉 忘记 忘了 删掉 删了 清除 移除",
    "yes": "ok okay confirm keep 是 是的 确认 确定 同意 保留",
    "undo": "revert 撤消 撤回 复原",
    "restore": "unretire 还原 找回",
    "search": "find recall 查找 查询 搜寻 搜 搜一下",
    "list": "ls 列出 清单",
    "audit": "审计",
    "approve": "accept 通过",
    "reject": "decline 驳回",
    "retire": "停用 作废",
    "overruled": "overrule",
    "reword": "edit correct 修改 更正 更改 改",
    "project": "专案",
    "move": "移到 转移",
    "help": "commands 命令 说明",
}
_MEANT = {word: name for name, words in _OTHER_WORDS.items() for word in words.split()}
_MEANT |= {chinese: name for name, chinese in syntax.CHINESE.items()}
_NO_OTHER_START = ("记住", "记下", "记一下", "忘掉", "删掉")  # ordinary text does not begin so
_OPENING = r"(?:[+＋]|➕\ufe0f?)([ \u3000]?)([A-Za-z]+(?![^\s:：,.!])|[\u4e00-\u9fff]+)"
_NUMBER = r"[零一二两三四五六七八九十百千万]+[个分元块岁]?"
_LONGEST_ATTEMPT = 200  # characters
_SHORTEST_MISSPELT = 4
_SHORTEST_WITH_A_WRONG_LETTER = 8  # in a shorter word it makes another, as "audio" of "audit"


def notice(typed: str) -> str | None:
    """What to tell the user, if they may think that they have given a command."""
    if name := meant(typed):
        word = name if language() == "en" else syntax.CHINESE[name]
        return say("chat.wrong_plus" if typed[0] == "➕" else "chat.near_miss", word=word)
    return say("chat.no_such_command") if _reads_as_a_command(typed) else None


def _reads_as_a_command(typed: str) -> bool:
    """Whether it is a plus sign and a few words, and neither code, a diff, a list nor a number."""
    opening = re.match(_OPENING, typed) if len(typed) <= _LONGEST_ATTEMPT else None
    if not opening or opening[1] or re.fullmatch(_NUMBER, simplified(opening[2])):
        return False
    after = typed[opening.end() :]
    command = syntax.parse(f"+search{after if opening[2].isascii() else ' ' + after}")
    return bool(command and not command.may_be_code and not re.search(r"\n[-+＋➕]", after))


def meant(typed: str) -> str | None:
    """The command's name."""
    opening = re.match(_OPENING, typed[:100])
    if not opening:
        return None
    is_spaced, word = bool(opening[1]), simplified(opening[2].lower())
    name = _english(word) if word.isascii() else _chinese(word, is_spaced)
    if not name:
        return None
    after = typed[opening.end() :]
    command = syntax.parse(f"+{name}{after if word.isascii() else ' ' + after}")
    if not command or command.may_be_code or re.search(r"\n[+＋➕]", after[:2000]):
        return None
    if name in syntax.BARE and command.text:
        return None
    # "+ search the archive" is an item of a list.
    is_plain = name in ("remember", "redline") or not word.isascii()
    has_words = command.text and not syntax.starts_with_id(command.text)
    if is_spaced and (re.match(r"[^\n]*\n[-*]", after) or (has_words and not is_plain)):
        return None
    return name


def _english(word: str) -> str | None:
    if word in syntax.CHINESE or word in _MEANT:
        return _MEANT.get(word, word)
    for name in syntax.CHINESE:
        if len(word) < _SHORTEST_MISSPELT or word.startswith(name):  # as "rules" and "retired"
            continue
        has_wrong_letter = len(word) == len(name) and sorted(word) != sorted(name)
        is_telling = len(name) >= _SHORTEST_WITH_A_WRONG_LETTER or not has_wrong_letter
        if is_telling and is_one_slip_apart(word, name):
            return name
    return None


def _chinese(word: str, is_spaced: bool) -> str | None:
    for start in _NO_OTHER_START:
        if word.startswith(start) and (start == "记住" or not is_spaced):
            return _MEANT[start]
    return _MEANT.get(word)


def is_one_slip_apart(first: str, second: str) -> bool:
    """Whether a letter is missing, extra or wrong, or two are swapped."""
    while first and first[:1] == second[:1]:
        first, second = first[1:], second[1:]
    swapped = first[1:2] + first[:1] + first[2:]
    return second in (first[1:], swapped) or second[1:] in (first, first[1:])
