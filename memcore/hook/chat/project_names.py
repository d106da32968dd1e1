"""Finds a project's name at the start of a line, where a request to the model may follow it."""

from __future__ import annotations

import re
import unicodedata

from memcore.hook.chat.near_misses import is_one_slip_apart
from memcore.util.chinese import either_script, simplified

_QUOTED = r'(?s)["“「《](.+?)["”」》](.*)'
_PUNCTUATION = ",;:.!?，。；：！？、"
_CLAUSE_END = r"[,;，。；：！？\n]|[.:!?](?:\s|$)"
_ASKS = (
    r"(?:please|what|which|who|how|why|when|where|can|could|should|is|are|does|let's|i|we)(?![\w-])"
)
_REQUEST = (
    rf"(?i)帮我|帮忙|请问|请帮|请你|麻烦|给我|我想|我要|^{_ASKS}(?=\s+\S+\s)|(?<=\s)(?:{_ASKS}"
    r"|continue\b|继续|接着|[帮请把]\S{2}|\S*(?:一下|怎么|多少|什么|哪|吗|呢)|[\u4e00-\u9fff]{7}"
    r"|(?!(?:of|for|in|on|to|and)\s)[a-z]+\s+(?:the|an?|this|these|my|our|me|us|both)\s)"
)
_SENTENCE = r"(?i)^[a-z]+ (?:the|an?|this|these|my|our|me|us|both) |一下|怎么|多少|什么|[吗呢吧了]$"
_TO = r"(?i)^(?:to\s|into\s|->|→|到|至)\s*(?:project\s|项目)?\s*"
_MOST_WORDS = 4
_MOST_HANZI = 12


def quoted(text: str) -> tuple[str, str]:
    """The name, which is empty unless it is in quotation marks, and the request."""
    found = re.match(_QUOTED, text)
    return (found[1].strip(), _request(found[2])) if found else ("", "")


def existing(text: str, names: list[str]) -> tuple[str, str]:
    """The longest of the names that the text starts with, and the request."""
    text = unicodedata.normalize("NFC", text)
    for name in sorted(names, key=len, reverse=True):
        if text.startswith(name) and _ends_a_name(text[len(name) :]):
            return name, _request(text[len(name) :])
    return "", ""


def _ends_a_name(after: str) -> bool:
    after = simplified(after)
    if not after or re.match(_CLAUSE_END, after.lstrip(" \u3000")) or re.match(_REQUEST, after):
        return True
    # In "shop v2" and "年会 筹备", the last word is more likely part of another name.
    is_one_word = re.fullmatch(r"\s+(?:[!-~]+|\S{1,2})", after) and not re.search(_REQUEST, after)
    return after[0].isspace() and not is_one_word


def destination(text: str, names: list[str]) -> tuple[str, str]:
    """The project that an entry is moved to, and the request."""
    for form in (text, either_script(_TO).sub("", text)):
        name, request = quoted(form)
        if not name:
            name, request = existing(form, names)
        if name in names:
            return name, request
    return "", ""


def new(text: str) -> tuple[str, str]:
    """A name that is not known, and the request. The name is empty if it would be a sentence."""
    clause = re.split(_CLAUSE_END, text[:1000], maxsplit=1)[0]
    request = re.search(_REQUEST, simplified(clause))
    name = clause[: request.start()] if request else clause
    hanzi = len(re.findall(r"[\u4e00-\u9fff]", name))
    is_a_sentence = re.search(_SENTENCE, simplified(name))
    if len(name.split()) > _MOST_WORDS or hanzi > _MOST_HANZI or is_a_sentence:
        return "", text
    return name.strip(), _request(text[len(name) :])


def _request(after: str) -> str:
    return after.lstrip(_PUNCTUATION + " \t\u3000")


def nearest(typed: str, names: list[str]) -> str | None:
    """The name that may have been meant. Of two that are as near, the first."""
    typed = _folded(typed[:200])
    folded = {name: _folded(name) for name in names}
    for is_near in (str.__eq__, _is_misspelt, _overlaps):
        for name in names:
            if is_near(typed, folded[name]):
                return name
    return None


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", simplified(unicodedata.normalize("NFKC", name)).casefold())


def _is_misspelt(typed: str, name: str) -> bool:
    shortest = 4 if name.isascii() else 2
    return max(len(typed), len(name)) >= shortest and is_one_slip_apart(typed, name)


def _overlaps(typed: str, name: str) -> bool:
    """Whether one starts or ends with the other, and not in the middle of an English word."""
    short, long = sorted((typed, name), key=len)
    part = re.escape(short)
    return len(short) > 1 and bool(re.search(rf"^{part}(?![a-z])|(?<![a-z]){part}$", long))
