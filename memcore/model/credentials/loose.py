"""Credentials that no cue leads straight to, judged by their look and by the cues nearby."""

from __future__ import annotations

import re

from memcore.model.credentials import cues, looks
from memcore.model.credentials.cues import any_of

# Printable ASCII, but no quote, bracket or any of ,;:=|. To exclude a wide range compiles slowly.
_LETTER = r"[!#-&*+\--9?-Z\\^_a-z~]"
_RUN_WITH_A_FIGURE = rf"(?={_LETTER}{{0,60}}\d){_LETTER}{{7,300}}"
_LONG_RUN_WITH_A_CAPITAL = rf"(?={_LETTER}{{2,60}}[A-Z]){_LETTER}{{16,300}}"
_CANDIDATE = rf"(?<!{_LETTER})(?:{_RUN_WITH_A_FIGURE}|{_LONG_RUN_WITH_A_CAPITAL})"
_PASSWORD_CUE = cues.PASSWORD + "(?![a-z])"
_KEY_CUE = cues.KEY + "(?![a-z])"

# These are searched for in the text before a value.
_IN_AN_ADDRESS = r"(?:://|arn:|base64,)[!-~]*$"
_FEW_WORDS_WITH_NO_CUE = r"(?:(?!key|token|secret|passw|密)[^\n,;，；。]){0,25}"
_IS_AN_ID = rf"(?i){cues.NAMES_AN_ID}(?![a-z]){_FEW_WORDS_WITH_NO_CUE}$"
_POINTER = r"\b(?:is|was|to|be|being|now|still|type|try|enter|it's)|password,|[:=：|是为成子入]"
_LEADS_TO_IT = rf"(?i)(?:{_POINTER})[ \t\"'`“*]{{0,4}}$"
_FEW_WORDS_WITH_NO_OWNER = r"(?:(?!\b(?:for|of|user|tenant)\b).){0,45}"
_SAYS_KEY_FOLLOWS = (
    rf"(?is)login $|(?:api[ _-]?key|token|secret)(?![a-z]){_FEW_WORDS_WITH_NO_OWNER}$"
)
_USER_NAME = r"(?<![\w.-])[a-z][a-z_.]{1,30}\d{0,3}"
_FOLLOWS_A_USER = rf"(?:{_USER_NAME}(?:/| / |:| : )|[\"'], ?[\"']| -[wP] )$"

# These are matched against the text after it.
_LEADS_FROM_IT = r"(?i)[\"'`]?" + any_of(
    r"(?: is|,? that's| as) (?:the|my|our|its|your) (?:\w+ )?pass",
    r" ?是.{0,12}密码",
)
_ANOTHER_WORD = r"[`\"']? ?[A-Za-z\u4e00-\u9fff]"
_AFTERTHOUGHT = r" (?:now|this|today|lol|if|not)\b"

_FIGURES_AS_IN_A_PASSWORD = r"\d\d|[a-z]{5}\d$|[a-z]\d[A-Z]|[a-z]{5}\d[a-z]{3}"
# A cue can speak of a value that is this many characters away.
_REACH_BEFORE = 90
_REACH_AFTER = 50
_SHORTEST_RANDOM_KEY = 16
_SHORTEST_HEX_KEY = 32


class _Context:
    """The text on either side of a value."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.before = text[max(0, start - _REACH_BEFORE) : start]
        self.after = text[end : end + _REACH_AFTER]

    def mentions(self, cue: str) -> bool:
        return bool(re.search(f"(?i){cue}", f"{self.before} {self.after}"))

    def mentions_password_or_login(self) -> bool:
        return self.mentions(_PASSWORD_CUE) or self.mentions(cues.LOGIN)

    def points_at_value(self) -> bool:
        if re.match(_LEADS_FROM_IT, self.after):
            return True
        goes_on = re.match(_ANOTHER_WORD, self.after) and not re.match(_AFTERTHOUGHT, self.after)
        return not goes_on and bool(re.search(_LEADS_TO_IT, self.before))


def find(text: str) -> str | None:
    """The look of the first credential in the text."""
    for match in re.finditer(_CANDIDATE, text):
        start = match.start()
        value = match[0].rstrip(".?")
        if value.count("/") == 1 and not value.startswith("/") and not looks.is_random(value):
            user, _, value = value.partition("/")
            start += len(user) + 1
        look = looks.of(value)
        if look in (None, looks.WORD, looks.DIGITS):
            continue
        context = _Context(text, start, start + len(value))
        if value.startswith("//") or not _is_secret(value, look, context):
            continue
        if not (re.search(_IN_AN_ADDRESS, context.before) or re.search(_IS_AN_ID, context.before)):
            return look
    return None


def _is_secret(value: str, look: str | None, context: _Context) -> bool:
    if look == looks.RANDOM:
        return _is_random_secret(value, context)
    if look == looks.HEX:
        return _is_hex_secret(value, context)
    if look == looks.ORNATE:
        return _is_ornate_secret(value, context)
    return _is_mixed_secret(value, context)


def _is_random_secret(value: str, context: _Context) -> bool:
    if context.mentions(_PASSWORD_CUE) or looks.is_surely_a_key(value):
        return True
    is_long = len(value) >= _SHORTEST_RANDOM_KEY
    if context.before.endswith("/ ") or context.mentions(cues.LOGIN):
        return is_long or looks.is_made_up(value)
    return is_long and context.mentions(_KEY_CUE)


def _is_hex_secret(value: str, context: _Context) -> bool:
    if looks.is_surely_a_key(value):
        return True
    if len(value) < _SHORTEST_HEX_KEY:
        return False
    if re.search(_SAYS_KEY_FOLLOWS, context.before):
        return True
    # A UUID is nearly always an id, so a key that is merely mentioned nearby is not enough.
    return "-" not in value and context.mentions(_KEY_CUE)


def _is_ornate_secret(value: str, context: _Context) -> bool:
    if not any(character.isdigit() for character in value):
        return False
    return context.mentions_password_or_login() or looks.is_surely_a_password(value)


def _is_mixed_secret(value: str, context: _Context) -> bool:
    if looks.reads_as_a_name(value):
        return False
    if looks.is_made_up(value):
        return context.mentions_password_or_login()
    # What is left could be a product, such as Office365, so it must stand where a password would.
    if not re.search(_FIGURES_AS_IN_A_PASSWORD, value):
        return False
    if re.search(_FOLLOWS_A_USER, context.before):
        return context.mentions_password_or_login()
    if not context.points_at_value():
        return False
    if context.mentions(_PASSWORD_CUE):
        return True
    return context.mentions(_KEY_CUE) and context.mentions("wi-?fi|network")
