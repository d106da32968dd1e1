"""Credentials that no cue leads straight to. They are judged by their look, and by the cues within reach."""

from __future__ import annotations

import re

from memcore.model.credentials import cues, looks

_LETTER = r"[^\s\"'`,;()\[\]{}<>|=:\x80-\U0010ffff]"
# A run of seven or more with a figure in it, or a long one with a capital inside.
_CANDIDATE = rf"(?<!{_LETTER})(?:(?={_LETTER}{{0,60}}\d){_LETTER}{{7,300}}|(?={_LETTER}{{2,60}}[A-Z]){_LETTER}{{16,300}})"
_IS_AN_ID = (
    rf"(?i){cues.NAMES_AN_ID}(?![a-z])(?:(?!key|token|secret|passw|密)[^\n,;，；。]){{0,25}}$"
)
_LEADS_TO_IT = r"(?i)(?:\b(?:is|was|to|be|being|now|still|type|try|enter|it's)|password,|[:=：|是为為成子入])[ \t\"'`“*]{0,4}$"
_LEADS_FROM_IT = (
    r"(?i)[\"'`]?(?:(?: is|,? that's| as) (?:the|my|our|its|your) (?:\w+ )?pass| ?是.{0,12}密码)"
)
_SAYS_KEY_FOLLOWS = (
    r"(?is)login $|(?:api[ _-]?key|token|secret)(?![a-z])(?:(?!\b(?:for|of|user|tenant)\b).){0,45}$"
)
_FOLLOWS_A_USER = r"(?:(?<![\w.-])[a-z][a-z_.]{1,30}\d{0,3}(?:/| / |:| : )|[\"'], ?[\"']| -[wP] )$"
_REACH = 90  # characters between a cue and a value that it can speak of


def find(text: str) -> str | None:
    """The look of the first credential in the text."""
    for match in re.finditer(_CANDIDATE, text):
        start, value = match.start(), match[0].rstrip(".?")
        if value.count("/") == 1 and not value.startswith("/") and not looks.is_random(value):
            user, _, value = value.partition("/")
            start += len(user) + 1
        look = looks.of(value)
        if look in (None, looks.WORD, looks.DIGITS):
            continue
        before = text[max(0, start - _REACH) : start]
        after = text[start + len(value) : start + len(value) + 50]
        is_in_address = re.search(r"(?:://|arn:|base64,)[!-~]*$", before) or value.startswith("//")
        if (
            not is_in_address
            and not re.search(_IS_AN_ID, before)
            and _is_secret(value, look, before, after)
        ):
            return look
    return None


def _is_secret(value: str, look: str | None, before: str, after: str) -> bool:
    def is_near(cue: str) -> bool:
        return bool(re.search(f"(?i){cue}", f"{before} {after}"))

    near_password, near_key = is_near(cues.PASSWORD + "(?![a-z])"), is_near(cues.KEY + "(?![a-z])")
    if look == looks.RANDOM:
        is_pair = before.endswith("/ ") or is_near(cues.LOGIN)
        is_long = len(value) >= 16 or (is_pair and looks.is_made_up(value))
        return near_password or ((near_key or is_pair) and is_long) or looks.is_surely_a_key(value)
    if look == looks.HEX:
        # A UUID is nearly always an id, unless a key or token is what the words before it speak of.
        is_called_one = re.search(_SAYS_KEY_FOLLOWS, before) or (near_key and "-" not in value)
        return bool(is_called_one and len(value) >= 32) or looks.is_surely_a_key(value)
    if look == looks.ORNATE:
        has_figure = any(map(str.isdigit, value))
        return has_figure and (
            near_password or is_near(cues.LOGIN) or looks.is_surely_a_password(value)
        )
    if looks.reads_as_a_name(value):
        return False
    if looks.is_made_up(value):
        return near_password or is_near(cues.LOGIN)
    # What is left could be a product, such as Office365, so it must stand where a password would.
    if not re.search(r"\d\d|[a-z]{5}\d$|[a-z]\d[A-Z]|[a-z]{5}\d[a-z]{3}", value):
        return False
    if re.search(_FOLLOWS_A_USER, before):
        return near_password or is_near(cues.LOGIN)
    ends_there = not re.match(r"[`\"']? ?[A-Za-z\u4e00-\u9fff]", after) or re.match(
        r" (?:now|this|today|lol|if|not)\b", after
    )
    is_pointed_at = (re.search(_LEADS_TO_IT, before) and ends_there) or re.match(
        _LEADS_FROM_IT, after
    )
    return bool(is_pointed_at) and (near_password or (near_key and is_near("wi-?fi|network")))
