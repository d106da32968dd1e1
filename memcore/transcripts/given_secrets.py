"""The secrets that the user gave in a conversation, which one message alone may not give away.

A bare answer has its cue in the question, and a later message can repeat the value with no cue.
"""

from __future__ import annotations

import re

from memcore.model import continuing, credentials
from memcore.model.credentials import cues, looks
from memcore.transcripts.redaction import LEFT_OUT, without_credentials
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.transcripts.turns import Message

_CLUES = (*cues.PASSWORD_CLUES, *cues.KEY_CLUES)
_CUE = rf"(?i)(?:{cues.PASSWORD}|{cues.KEY})s?(?![a-z])"
_ASKS_FOR_A_VALUE = cues.any_of(
    r"\b(?i:what|need|provide|send|give|paste|enter|type|tell|share|have|here)\b",
    r"什么|多少|啥|提供|输入|告诉|需要|发|给|贴",
    r"^\W*(?:\w+ ){0,2}\w+[?:？：]\W*$",  # as in "Database password?"
)
_WORD = r"[!-~]{4,}"
_ROUND_A_WORD = "\"'`*()[]<>.,;:?"
_BARE_ANSWER = r"[!-~]{4,}|[^\s，。？]{4,8}"
_PASSPHRASE = r"[a-z]+(?: [a-z]+){2,23}"
_QUESTION = 600  # characters, at the end of a message
_ANSWER = 300  # characters, at the start of one
_JUDGED = 20_000  # characters
_MOST_TRIED = 40  # words of one message


class GivenSecrets:
    def __init__(self, messages: Iterable[Message]) -> None:
        found: set[str] = set()
        before = ""
        for message in messages:
            if message.role == "user":
                question = simplified(before[-_QUESTION:])
                found.update(_answered(question, message.text[:_ANSWER]))
                found.update(_stated(message.text[:_JUDGED]))
            before = message.text or before
        self._values = sorted(found, key=len, reverse=True)

    def left_out_of(self, text: str) -> str:
        """The text without these, and without the credentials that it gives away by itself."""
        text = without_credentials(text)
        for value in self._values:
            if value in text:
                alone = rf"(?<![A-Za-z]){re.escape(value)}(?![a-z])"
                text = re.sub(alone if value.isalpha() else re.escape(value), LEFT_OUT, text)
        return text


def _answered(question: str, answer: str) -> Iterator[str]:
    if not any(clue in question.lower() for clue in _CLUES):
        return
    cued = [part for part in re.split(r"[.!] |[\n。！]", question) if re.search(_CUE, part)]
    if not cued:
        return
    is_asked = any(re.search(_ASKS_FOR_A_VALUE, part) for part in cued)
    for word in _words(answer):
        if _is_made_up(word) or (is_asked and looks.of(word) in (looks.MIXED, looks.DIGITS)):
            yield word
    bare = answer.partition("\n")[0].strip(f"{_ROUND_A_WORD} \r。")
    if not is_asked or continuing.says_nothing(bare):
        return
    is_phrase = "phrase" in question.lower() and re.fullmatch(_PASSPHRASE, bare)
    if is_phrase or re.fullmatch(_BARE_ANSWER, bare):
        yield bare
    elif value := re.match(r"(?i)(?:it's|it is|是)[ :：]*([!-~]{4,})$", bare):
        yield value[1].strip(_ROUND_A_WORD) or bare


def _stated(text: str) -> Iterator[str]:
    """The values in what `without_credentials` takes out."""
    kept = without_credentials(text)
    if kept == text:
        return
    gone = [word for word in dict.fromkeys(_words(text)) if word not in kept]
    for word in gone[:_MOST_TRIED]:
        if re.search(_CUE, word) and not _is_made_up(word):
            continue
        if _is_made_up(word) or not credentials.find(text.replace(word, "…")):
            yield word


def _words(text: str) -> Iterator[str]:
    """Each word, and the value in one such as `DB_PASS=value` or `user:value@host`."""
    for run in re.findall(_WORD, text):
        for part in dict.fromkeys([run, *re.split("[=:]", run), *re.split("[=:@/]", run)]):
            if len(word := part.strip(_ROUND_A_WORD)) >= 4:
                yield word


def _is_made_up(word: str) -> bool:
    look = looks.of(word)
    if look == looks.MIXED:
        return not looks.reads_as_a_name(word)
    return look in (looks.RANDOM, looks.ORNATE, looks.HEX)
