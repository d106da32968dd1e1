"""Credentials that a cue leads straight to, as in `DB_PASS=X` or "the password for staging is X"."""

from __future__ import annotations

import re

from memcore.model.credentials import cues, looks
from memcore.model.credentials.cues import any_of

_WHOSE = any_of(r" ?[(（][^)）\n]{1,40}[)）]", r" (?:for|of|to|on|at|in) [\w .@'/-]{1,60}?")
_SIGN = any_of(r"=>|:=|->|[:=：>]", r"[\"'] ?(?:,|value=)", r"\n\s{1,12}value:")
_VERB = any_of(
    r" (?:is|was|should be)(?: now| still| just)?(?: (?:set|changed|reset) to)?(?![a-z]):?",
    r" to(?![a-z])",
    r" ?我?[还就也都已]?(?:配|设|用)?的?(?:是|为|為|改成|改为|设为|换成|设置为)了?[:：]?",
)
_LINK = any_of(
    rf"(?P<whose>{_WHOSE})??(?:[\"'`*\]]{{0,2}}[ \t]{{0,40}}(?P<sign>{_SIGN})|(?P<verb>{_VERB}))",
    r"(?= )",
    r"(?<=[^ -~])",  # Chinese needs no space
)
_VALUE = r"(?P<quote>[NbB]?[\"'`“「]|q\{)?(?P<value>[!#-&(-+\--:<-_a-~]{2,200})(?P<after>.{0,40})"
_STATEMENT = rf"(?i)%s{_LINK}(?:\*\* )?(?:(?<=[:：])\n(?=\S+(?:\n|$)))?[ \t]{{0,40}}(?={_VALUE})"

_UNIT = r"(?i) ?(?:[位个秒次天年分]|char|digit|bit|byte|sec|min|hour|day|ms\b|time|round|iter|attempt|%)"
_ADJECTIVE = r"(?i).*(?:ed|ing|ive|ble|ory|ary|al|ent|ant|ous|ly|ic|ion|less|ful|ure|own|ten|where|ate|que|side|only)$"
_GRAMMAR = r"\b(?:the|an?|in|on|at|by|to|of|for|from|with|and|or|not|is|your|same|as|per|\w+ed)\b"


class _Statement:
    def __init__(self, match: re.Match[str]) -> None:
        self.cue = match[0]
        self.before = match.string[max(0, match.start() - 30) : match.start()]
        self.whose, self.sign, self.verb, self.quote, self.after = match.group(
            "whose", "sign", "verb", "quote", "after"
        )
        self.written = re.split(r"</|&\w+=", match["value"])[0]
        self.value = self.written.rstrip("}") if self.quote else self.written.rstrip(".:)}]|")
        is_option = bool(re.search(r"--[\w-]*$", self.before))
        self.is_plain = bool(self.sign or self.quote or is_option or self.verb not in (None, " to"))

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"(?i)(?:{pattern})[ _.-]?$", self.before))


def has_password(text: str) -> bool:
    return any(
        _is_password(_Statement(match)) for match in re.finditer(_STATEMENT % cues.PASSWORD, text)
    )


def has_key(text: str) -> bool:
    return any(_is_key(_Statement(match)) for match in re.finditer(_STATEMENT % cues.KEY, text))


def _is_password(said: _Statement) -> bool:
    value = said.value
    if value.count("/") == 1 and re.search(r"/.*\d", value):  # a user's name comes first
        value = value.partition("/")[2]
    # "Pass" is an everyday word too.
    is_sure = not re.match(r"(?i)pass(?![wpc])", said.cue) or said.before[-1:] not in (
        "",
        " ",
        "\n",
    )
    if is_sure and _is_phrase(said):
        return True
    look = looks.DIGITS if re.fullmatch(r"\d\d(?:-\d\d){2}", value) else looks.of(value)
    if look == looks.DIGITS:
        needs_no_link = not said.cue.isascii() or re.search(r"(?:PIN|with|code) $", said.cue)
        is_a_figure = re.match(_UNIT, said.after) or said.follows(cues.A_FAULT) or len(value) > 16
        return bool(is_sure and (said.is_plain or needs_no_link) and not is_a_figure)
    if look == looks.MIXED:
        is_direct = (
            is_sure
            and said.is_plain
            and not said.whose
            and not re.search(r"(?i)pass|secret|[_-]v\d$", value[1:].partition("-")[2])
        )
        return is_direct or not looks.reads_as_a_name(value)
    if look == looks.WORD:
        return is_sure and _is_set_down(said)
    return look is not None and (said.is_plain or look != looks.HEX)


def _is_phrase(said: _Statement) -> bool:
    """Several words that make no sentence."""
    words = said.written + said.after
    if re.match(r"(?:[a-z]{4}[ -]){3}[a-z]{4}(?:$|[.,\"'`。，])", words) and not re.search(
        _GRAMMAR, words[:19]
    ):
        return True
    phrase = re.match(r"[a-z]+(?: [a-z0-9]+){2,7}(?=[\"']|\.?$)", words)
    if not (phrase and "phrase" in said.cue.lower() and said.is_plain):
        return False
    if said.quote:
        return not re.search(r"\b(?:your|enter|passphrase)\b", phrase[0])
    return phrase[0].count(" ") > 2 and not re.search(_GRAMMAR, phrase[0])


def _is_set_down(said: _Statement) -> bool:
    """Whether a plain word is clearly given as the value, and does not just go on with the sentence."""
    word = said.value
    if said.quote:
        is_field_name = said.follows(r"(?:type|name|id|field|label)\W{1,3}") or (
            said.sign or ""
        ).endswith(",")
        is_caption = re.match(r" [a-z ]*[Pp]ass| [A-Za-z]+\"", said.after)
        is_linked = (
            said.sign or said.verb or said.cue.rstrip().isupper() or said.follows(r"--[\w-]*|with")
        )
        return bool(is_linked) and not (said.quote == "`" or is_field_name or is_caption)
    if said.sign == "=":
        is_argument = said.after.startswith(",") or ")" in said.written
        return said.cue.endswith("=") and not (is_argument or "_" in word)
    if said.sign == ">":
        return said.before.endswith("<")
    ends_there = not said.after.strip() or said.after[0] in "，。；,;" or said.written.endswith(".")
    if not (ends_there and word.isalpha()) or re.match(_ADJECTIVE, word):
        return False
    if said.sign in (":", "："):
        return (word.islower() and len(word) >= 6) or (word.isupper() and len(word) >= 14)
    return said.is_plain and not said.sign and len(word) >= (9 if said.cue.isascii() else 7)


def _is_key(said: _Statement) -> bool:
    value = said.value.removeprefix("base64:")
    look = looks.of(value)
    is_bare_key = said.cue.lower().startswith("key") and not said.follows(cues.SORTS_OF_SECRET_KEY)
    if look in (looks.HEX, looks.RANDOM):
        return len(value) >= 12 and not (is_bare_key and said.follows(cues.SORTS_OF_OTHER_KEY))
    if is_bare_key:
        return (
            said.before[-1:] in ("?", "&")
            and len(value) >= 10
            and not (value.islower() or value.isupper())
        )
    # Set in the environment, even plain words are a secret, unless they are the name of one.
    is_variable = said.cue.endswith("=") and re.match(r"SECRET|TOKEN", said.cue)
    if look == looks.WORD:
        return bool(is_variable) and len(value) >= 16 and "_" not in value
    if look == looks.MIXED and not value.isupper():
        is_assigned = said.sign == "=" or (said.sign and said.quote) or said.follows(r"--[\w-]*")
        is_key_like = (
            is_assigned
            or len(value) >= 20
            or (not said.cue.isascii() and re.search(r"\d{4}", value))
        )
        return bool(is_variable or (is_key_like and not looks.reads_as_a_name(value)))
    return look == looks.ORNATE
