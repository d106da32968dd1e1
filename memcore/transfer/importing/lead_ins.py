"""Tells which lines govern the text below them, though Markdown does not make them headings.

The words in this file only ever add context to an entry. None of them leaves text out.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.transfer.importing.elements import LIST_KINDS, ends_with_a_colon, is_a_sentence
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.transfer.importing.elements import Element

# A lead-in holds until the next one of its own rank or a higher one.
NONE, ITEM, SENTENCE, PLAIN_TITLE, MARKED_LABEL, MARKED_TITLE = range(6)

_NO = (
    r"never|do(?:es)? not|don['’]?ts?|must ?n['’o]t|should ?n['’o]t|cannot"
    r"|not (?:to|allowed|permitted)"
    r"|avoid(?:ed)?|forbidden|prohibit\w+|banned|disallowed|off[- ]limits|bad|wrong|incorrect"
    r"|anti-?patterns?|mistakes|deprecated|obsolete|rejected|no longer|out of scope|non-goals"
)
_YES = r"always|dos?|must|should|good|correct|right|allowed|required|prefer(?:red)?|instead"
_NO_UNSPACED = "禁止|严禁|禁用|不要|不得|不准|不许|不能|不可|不应|不允许|[请切]勿|避免|绝不"
_NO_UNSPACED += "|错误|反例|反模式|不推荐|[废弃][弃用]|いけない|금지|[❌🚫⛔✗✘❎👎]"
_YES_UNSPACED = "必须|务必|应该|允许|推荐|正确|正例|[✅✓✔👍]"
_FILLER = (
    "things|what|you|please|strictly|absolutely|ever|to|do|use|this|these|any|of|the|following"
    "|list|actions?|examples?|patterns?|practices?|rules|code|common"
)
_FILLER_UNSPACED = "绝对|严格|一律|以下|事[项情]?|行为|操作|[做写]法?|示例|清单|规则|遵守|的|사항"
_PROHIBITION = either_script(rf"(?i)(?<![a-z])(?:{_NO})(?![a-z])|{_NO_UNSPACED}")
_STANCE = either_script(rf"(?i)(?<![a-z])(?:{_NO}|{_YES})(?![a-z])|{_NO_UNSPACED}|{_YES_UNSPACED}")
_BESIDE_A_STANCE = either_script(rf"(?i)(?<![a-z])(?:{_FILLER})(?![a-z])|{_FILLER_UNSPACED}|[\W_]")
_STANCE_OPENING = re.compile(rf"(?i)[^a-z]|{_NO}|{_YES}|{_FILLER}")
_MARKED = re.compile(
    r"[^\w*\[【<]{0,4}(?:(\*{1,3}|_{1,3})[^*_]+\1|\[[^\]]+\]|【[^】]+】"
    r"|<(b|strong|u|em)>[^<]+</\2>)\W{0,3}"
)
_NOT_IN_CAPITALS = re.compile("[=:`\u2e80-\ud7ff]")  # code, or a script that has none
_TITLE_CASE = re.compile(
    r"\W{0,3}[A-Z][\w+#/-]*(?: (?:[A-Z][\w+#/-]*|&|and|of|to|for|in|the)){0,5}"
    r"|[一二三四五六七八九十]{1,3}、[^，,]{1,20}"
)
_POINTER = re.compile(r"(?i)\b(?:following|follows|below|(?:of|do) these)\b|以下|下列|下面|如下")
_POINTS_DOWN = re.compile(rf"{_POINTER.pattern}|^\W*(?:things|these)\b")
_FILLED_LABEL = re.compile(r"[^:：\n]{1,80}(?::[*_]{0,3}\s|：[*_]{0,3})\s*(?=[^\s*_]|[*_]+\w)")
_CONDITION = either_script(
    r"(?i)(?:when|whenever|if|before|after|for|only|in|on|during)\b|当|如果|仅|在|对于|.*\bthese\b"
)
# A paragraph that goes on from the one before it.
_CONTINUATION = either_script(
    r"(?i)[*_\s]{0,4}(?:(?:why|reason|rationale|how to apply|examples?|exceptions?|a"
    r"|answer|原因|理由|为什么|例外|答|示例)[*_]{0,2}[:：]"
    r"|(?:because|otherwise|that is|that's|this is|this keeps|this way|this avoids|this prevents"
    r"|this (?:ensures|includes|means|covers)|for (?:example|instance)|such as|including|namely"
    r"|they|their|its|it(?! is\b|['’]s\b)|doing so|in (?:that|this) case|therefore"
    r"|(?:[\w,]+ ){1,3}for (?:example|instance))\b"
    r"|这?包括|例如|比如|因为|否则|这样|这是|它|[他她]们|因此|所以|此时|: |[\"“「])"
)
# It limits what came before. "Exceptions are logged" does not.
_QUALIFIER = either_script(
    r"(?i)[\W_]{0,8}(?:(?:except|unless|but|however)(?![\w`(-])"
    r"|(?:(?:the|an|one|only|sole) ){0,3}exceptions?(?: to [\w ]{1,30}?)?[*_]{0,2}"
    r"(?: ?[:：(—–]| - |$)|(?:(?:the|one|only|sole) ){2,3}exceptions?\b|the exception is\b"
    r"|(?:唯一的?)?例外|除非|但(?!凡)|不过(?![度滤期])|然而)"
)
_BETWEEN_SENTENCES = re.compile(r"[.!?] |[。！？](?=.)")
TITLE_LENGTH = 80
_STANCE_LENGTH = 40
_SENTENCE_LENGTH = 240


def title_rank(line: str, opens_a_paragraph: bool) -> int:
    """Whether a line of prose is a title: a bold one, one in capitals, or a bare "Never"."""
    if len(line) > TITLE_LENGTH or is_a_sentence(line):
        return NONE
    if _MARKED.fullmatch(line) and (opens_a_paragraph or is_a_stance(line) or line[0] in "*【"):
        return MARKED_LABEL if ends_with_a_colon(line) else MARKED_TITLE
    if ends_with_a_colon(line):
        return SENTENCE if is_a_stance(line) else NONE
    if is_a_stance(line) and (opens_a_paragraph or not line[0].islower()):
        return PLAIN_TITLE
    if not opens_a_paragraph:
        return NONE
    if line.isupper() and not _NOT_IN_CAPITALS.search(line):
        return MARKED_TITLE
    return PLAIN_TITLE if _TITLE_CASE.fullmatch(line) else NONE


def rank(element: Element, following: Element) -> int:
    """Whether the element leads into the one that follows it."""
    text = element.text
    if element.kind == "title":
        return SENTENCE if goes_on(element) else int(element.level)
    if element.kind in ("item", "step"):
        return ITEM if following.kind in LIST_KINDS and _heads_a_list(element, following) else NONE
    if element.kind != "paragraph":
        return NONE
    if ends_with_a_colon(text):
        return SENTENCE
    if _points_down(text, following) and (following.kind != "code" or prohibits(element)):
        return SENTENCE
    if following.kind not in LIST_KINDS or len(text) >= _SENTENCE_LENGTH:
        return NONE
    governs = not is_a_sentence(text) or _CONDITION.match(text) or _PROHIBITION.search(text)
    return SENTENCE if governs else NONE


def _points_down(text: str, following: Element) -> bool:
    end = _last_sentence(text)
    label = _FILLED_LABEL.match(end)
    if not label:
        return bool(_POINTS_DOWN.search(end))
    # In "Things to check: email.", the label points at the rest of its own line.
    if following.kind in LIST_KINDS and _POINTER.search(label[0]):
        return True
    return bool(_POINTS_DOWN.search(end[label.end() :]))


def _heads_a_list(item: Element, following: Element) -> bool:
    """As `- Never:` does when the items below it were not indented."""
    if "\n" in item.text:
        return False
    if item.kind != following.kind and _MARKED.fullmatch(item.text):
        return True
    if ends_with_a_colon(item.text) and (item.kind == "item" or following.kind == "item"):
        return True
    return is_a_stance(item.text) or (ends_with_a_colon(item.text) and prohibits(item))


def is_a_stance(text: str) -> bool:
    """Whether it only says "Never", "Things to avoid", "✅ Good" or the like."""
    if len(text) > _STANCE_LENGTH:
        return False
    if not _STANCE_OPENING.match(text):  # quick to rule out
        return False
    rest, count = _STANCE.subn(" ", text)
    return count > 0 and not _BESIDE_A_STANCE.sub("", rest)


def prohibits(element: Element) -> bool:
    return bool(_PROHIBITION.search(_last_sentence(element.text)))


def goes_on(element: Element) -> bool:
    return bool(_CONTINUATION.match(element.text)) or qualifies(element)


def qualifies(element: Element) -> bool:
    """Whether it makes an exception to what came before it."""
    return element.kind not in ("code", "row") and bool(_QUALIFIER.match(element.text))


def governs_subsections(element: Element) -> bool:
    """Whether it leads into the headings or the tag directly below it."""
    if element.kind not in ("paragraph", "title") or len(element.text) > _SENTENCE_LENGTH:
        return False
    if ends_with_a_colon(element.text) or is_a_stance(element.text):
        return True
    label = _FILLED_LABEL.match(element.text)
    said = element.text[label.end() :] if label else element.text
    return prohibits(element) and bool(element.level or _POINTS_DOWN.search(said))


def _last_sentence(text: str) -> str:
    return _BETWEEN_SENTENCES.split(text[-_SENTENCE_LENGTH:])[-1]
