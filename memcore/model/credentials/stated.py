"""Credentials that a cue leads straight to, as in `DB_PASS=X` or "the password for it is X"."""

from __future__ import annotations

import re

from memcore.model.credentials import cues, looks
from memcore.model.credentials.cues import any_of

_LABEL = r" ?[(（][^)）\n]{1,40}[)）]"
_WHOSE = any_of(_LABEL, rf" (?:for|of|to|on|at|in) [\w .@'/-]{{1,60}}?(?:{_LABEL})?")
_SIGN = any_of(r"=>|:=|->|[:=：>]", r"[\"'] ?(?:,|value=)", r"\n\s{1,12}value:")
_VERB = any_of(
    r" (?:is|was|should be)(?: now| still| just)?(?: (?:set|changed|reset) to)?(?![a-z]):?",
    r" to(?![a-z])",
    r" ?我?[还就也都已]?(?:配|设|用)?的?(?:是|为|改成|改为|设为|换成|设置为)了?[:：]?",
)
_LINK = any_of(
    rf"(?P<whose>{_WHOSE})??(?:[\"'`*\]）]{{0,2}}[ \t]{{0,40}}(?P<sign>{_SIGN})|(?P<verb>{_VERB}))",
    r"(?= )",
    r"(?<=[^ -~])",  # Chinese needs no space
)
_QUOTE = r"[NbB]?[\"'`“‘«「『]|q\{"
_VALUE_CHARACTER = r"[!#-&(-+\--:<-_a-~]"  # printable ASCII, but no quote, comma or semicolon
_VALUE = rf"(?P<quote>{_QUOTE})?(?P<value>{_VALUE_CHARACTER}{{2,200}})(?P<after>.{{0,40}})"
_ALONE_ON_NEXT_LINE = r"(?<=[:：])\n(?=\S+(?:\n|$))"
_AFTER_CUE = rf"{_LINK}(?:\*\* )?(?:{_ALONE_ON_NEXT_LINE})?[ \t]{{0,40}}(?={_VALUE})"
_PASSWORD_STATEMENT = f"(?i){cues.PASSWORD}{_AFTER_CUE}"
_KEY_STATEMENT = f"(?i){cues.KEY}{_AFTER_CUE}"
# A bracket that touches an English word is a call or an index. One before a sign holds a label.
_OPENING_BRACKET = r"(?: |(?<![ -~]))[(\[]| ?[（【《]"
_ASIDE = rf"(?:{_OPENING_BRACKET})(?P<value>[!#-&*-Z^-~]{{4,60}})[)\]）】》](?! ?[:：=(])"
_BEFORE_AN_ASIDE = rf"(?i){cues.PASSWORD}(?:{_VERB}|[:：])?$"
_YEAR = r"(?:19|20)\d\d"

_UNIT = r"(?i) ?" + any_of(
    r"[位个秒次天年分]",
    r"char|digit|bit|byte|sec|min|hour|day|ms\b|time|round|iter|attempt|%",
)
_ADJECTIVE_ENDING = any_of(
    r"ed|ing|ive|ble|ory|ary|al|ent|ant|ous|ly|ic|ion",
    r"less|ful|ure|own|ten|where|ate|que|side|only",
)
_ADJECTIVE = rf"(?i).*{_ADJECTIVE_ENDING}$"
_GRAMMAR = r"\b(?:the|an?|in|on|at|by|to|of|for|from|with|and|or|not|is|your|same|as|per|\w+ed)\b"
_BARE_PASS = r"(?i)pass(?![wpc])"
_OPTION = r"--[\w-]*"
_TAG_OR_NEXT_PARAMETER = r"</|&\w+="
_LOCK_COMBINATION = r"\d\d(?:-\d\d){2}"
_APP_PASSWORD = r"(?P<groups>(?:[a-z]{4}[ -]){3}[a-z]{4})(?:$|[.,\"'`。，])"
_SEVERAL_WORDS = r"[a-z]+(?: [a-z0-9]+){2,7}(?=[\"']|\.?$)"
_NAMES_A_SECRET = r"(?i)pass|secret|[_-]v\d$"
_FIELD_ATTRIBUTE = r"(?:type|name|id|field|label)\W{1,3}"
_REST_OF_A_CAPTION = r" [a-z ]*[Pp]ass| [A-Za-z]+\""

# These are lengths, in characters. The less clearly a value is given, the longer it must be.
_REACH_BEFORE = 30
_LONGEST_PIN = 16
_SHORTEST_SMALL_WORD_AFTER_COLON = 6
_SHORTEST_CAPITALS_AFTER_COLON = 14
_SHORTEST_WORD_IN_ENGLISH = 9
_SHORTEST_WORD_IN_CHINESE = 7
_SHORTEST_KEY_IN_URL = 10
_SHORTEST_RANDOM_KEY = 12
_SHORTEST_WORD_KEY = 16
_SHORTEST_MIXED_KEY = 20
_FEWEST_UNQUOTED_WORDS = 4


def _text_before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _REACH_BEFORE) : match.start()]


class _Statement:
    """A cue, with the sign or verb that links it to a value, and the text round them."""

    def __init__(self, match: re.Match[str]) -> None:
        self.cue = match[0]
        self.before = _text_before(match)
        self.whose = match["whose"]
        self.sign = match["sign"]
        self.verb = match["verb"]
        self.quote = match["quote"]
        self.after = match["after"]
        self.written = re.split(_TAG_OR_NEXT_PARAMETER, match["value"])[0]
        if self.quote:
            self.value = self.written.rstrip("}")
        else:
            self.value = self.written.rstrip(".:)}]|")
        is_option = re.search(f"{_OPTION}$", self.before)
        has_verb = self.verb not in (None, " to")
        # Without any of these, the value is merely the next word after the cue.
        self.is_explicit = bool(self.sign or self.quote or is_option or has_verb)

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"(?i)(?:{pattern})[ _.-]?$", self.before))


def has_password(text: str) -> bool:
    if any(_is_password(_Statement(match)) for match in re.finditer(_PASSWORD_STATEMENT, text)):
        return True
    return any(map(_is_password_in_brackets, re.finditer(_ASIDE, text)))


def has_key(text: str) -> bool:
    return any(_is_key(_Statement(match)) for match in re.finditer(_KEY_STATEMENT, text))


def _is_password(said: _Statement) -> bool:
    value = said.value
    if value.count("/") == 1 and re.search(r"/.*\d", value):  # A user's name comes first.
        value = value.partition("/")[2]
    is_sure_cue = not _is_everyday_pass(said)
    if is_sure_cue and _is_phrase(said):
        return True
    look = _look_as_a_password(said, value)
    if look == looks.DIGITS:
        return is_sure_cue and _is_pin(said, value)
    if look == looks.MIXED:
        return (is_sure_cue and _is_given_directly(said, value)) or not looks.reads_as_a_name(value)
    if look == looks.WORD:
        return is_sure_cue and _is_word_given_as_value(said)
    if look == looks.HEX:
        return said.is_explicit
    return look is not None


def _look_as_a_password(said: _Statement, value: str) -> str | None:
    """After a cue, some values count that would elsewhere be a date, a count or a package."""
    is_card_code = said.cue.startswith("CVV") and re.fullmatch(r"\d{3}", value)
    if is_card_code or re.fullmatch(_LOCK_COMBINATION, value):
        return looks.DIGITS
    word_at_number = re.fullmatch(r"([a-z]+)@\d\d?", value)
    if word_at_number and looks.of(word_at_number[1]) and said.is_explicit:
        return looks.ORNATE
    return looks.of(value)


def _is_password_in_brackets(aside: re.Match[str]) -> bool:
    """As in "the door code (4821)". A plain word there only says which password is meant."""
    value = aside["value"]
    look = looks.of(value)
    is_pin = look == looks.DIGITS and len(value) <= _LONGEST_PIN and not re.fullmatch(_YEAR, value)
    if not (is_pin or (look == looks.MIXED and not looks.reads_as_a_name(value))):
        return False
    before = _text_before(aside)
    cue = re.search(_BEFORE_AN_ASIDE, before)
    if not cue or re.match(_BARE_PASS, cue[0]):
        return False
    return not re.search(rf"(?i)(?:{cues.A_FAULT}) ?$", before[: cue.start()])


def _is_everyday_pass(said: _Statement) -> bool:
    """Whether the cue is "pass" on its own, which is an everyday word too."""
    return bool(re.match(_BARE_PASS, said.cue)) and said.before[-1:] in ("", " ", "\n")


def _is_pin(said: _Statement, digits: str) -> bool:
    """Whether the digits are the secret, and not an amount or an error code."""
    if re.match(_UNIT, said.after) or said.follows(cues.A_FAULT) or len(digits) > _LONGEST_PIN:
        return False
    needs_no_link = not said.cue.isascii() or re.search(r"(?:PIN|with|code) $", said.cue)
    return bool(said.is_explicit or needs_no_link)


def _is_given_directly(said: _Statement, value: str) -> bool:
    if not said.is_explicit or said.whose:
        return False
    # A value such as db-secret-2 is the name under which a secret is kept.
    after_hyphen = value[1:].partition("-")[2]
    return not re.search(_NAMES_A_SECRET, after_hyphen)


def _is_phrase(said: _Statement) -> bool:
    """Whether the value is several words that make no sentence."""
    words = said.written + said.after
    app_password = re.match(_APP_PASSWORD, words)
    if app_password and not re.search(_GRAMMAR, app_password["groups"]):
        return True
    phrase = re.match(_SEVERAL_WORDS, words)
    if not (phrase and "phrase" in said.cue.lower() and said.is_explicit):
        return False
    if said.quote:
        return not re.search(r"\b(?:your|enter|passphrase)\b", phrase[0])
    return len(phrase[0].split()) >= _FEWEST_UNQUOTED_WORDS and not re.search(_GRAMMAR, phrase[0])


def _is_word_given_as_value(said: _Statement) -> bool:
    """Whether a plain word is clearly the value, and does not just go on with the sentence."""
    if said.quote:
        return _is_quoted_value(said)
    if said.sign == "=":
        is_argument = said.after.startswith(",") or ")" in said.written
        return said.cue.endswith("=") and not (is_argument or "_" in said.value)
    if said.sign == ">":
        return said.before.endswith("<")
    return _is_value_in_prose(said)


def _is_quoted_value(said: _Statement) -> bool:
    is_in_a_list = said.sign and said.sign.endswith(",")
    is_field_name = is_in_a_list or said.follows(_FIELD_ATTRIBUTE)
    if said.quote == "`" or is_field_name or re.match(_REST_OF_A_CAPTION, said.after):
        return False
    if said.sign or said.verb:
        return True
    return said.cue.rstrip().isupper() or said.follows(f"{_OPTION}|with")


def _is_value_in_prose(said: _Statement) -> bool:
    word = said.value
    ends_there = not said.after.strip() or said.after[0] in "，。；,;" or said.written.endswith(".")
    if not (ends_there and word.isalpha()) or re.match(_ADJECTIVE, word):
        return False
    if said.sign in (":", "："):
        if word.islower():
            return len(word) >= _SHORTEST_SMALL_WORD_AFTER_COLON
        return word.isupper() and len(word) >= _SHORTEST_CAPITALS_AFTER_COLON
    if said.sign or not said.is_explicit:
        return False
    if said.cue.isascii():
        return len(word) >= _SHORTEST_WORD_IN_ENGLISH
    return len(word) >= _SHORTEST_WORD_IN_CHINESE


def _is_key(said: _Statement) -> bool:
    value = said.value.removeprefix("base64:")
    look = looks.of(value)
    is_bare_key = said.cue.lower().startswith("key") and not said.follows(cues.SORTS_OF_SECRET_KEY)
    if look in (looks.HEX, looks.RANDOM):
        is_other_key = is_bare_key and said.follows(cues.SORTS_OF_OTHER_KEY)
        return len(value) >= _SHORTEST_RANDOM_KEY and not is_other_key
    if is_bare_key:
        is_in_url = said.before.endswith(("?", "&"))
        has_one_case = value.islower() or value.isupper()
        return is_in_url and len(value) >= _SHORTEST_KEY_IN_URL and not has_one_case
    # Set in the environment, even plain words are a secret, unless they are the name of one.
    is_variable = said.cue.endswith("=") and said.cue.startswith(("SECRET", "TOKEN"))
    if look == looks.WORD:
        return is_variable and len(value) >= _SHORTEST_WORD_KEY and "_" not in value
    if look == looks.MIXED and not value.isupper():
        return is_variable or _is_mixed_key(said, value)
    return look == looks.ORNATE


def _is_mixed_key(said: _Statement, value: str) -> bool:
    is_assigned = said.sign == "=" or (said.sign and said.quote) or said.follows(_OPTION)
    has_figures_in_chinese = not said.cue.isascii() and re.search(r"\d{4}", value)
    if is_assigned or has_figures_in_chinese or len(value) >= _SHORTEST_MIXED_KEY:
        return not looks.reads_as_a_name(value)
    return False
