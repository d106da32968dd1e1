"""What a value looks like, whatever it is said to be."""

from __future__ import annotations

import re

from memcore.model.credentials.cues import any_of

RANDOM = "random"  # as a machine makes a key
HEX = "hex"  # as a key can be, but a digest or an id too
ORNATE = "ornate"  # letters with a symbol, as a password policy asks for
MIXED = "mixed"  # a word with figures
DIGITS = "digits"
WORD = "word"

_PLACEHOLDER = any_of(
    r"[<%{\[(~/\\@&*!#-]\W*[\w./-]*\W*$",  # a name after a bracket or a sign
    r"[~/]|\.{1,2}/",  # a path
    r"\$(?:[{(]|[A-Z_][A-Z0-9_]*$|[a-z_]+$|env:|\d$)",  # a variable
    r"(?i:(?:your|my|the|some|example|sample|dummy|fake|insert|replace|enter)[_-]|your)",
    r"(?i:.*(?:xxxx|\*\*\*|\.\.\.|[_-]here$))",  # something left out
)
# This starts as a placeholder does, but goes on with both letters and figures.
_SYMBOL_THEN_MIXED = r"[!#@&*%]\w*[a-z]\w*\d|[!#@]\w*\d\w*[a-z]"
_ADDRESS_OR_GLOB = any_of(
    r"\w+://|arn:|[A-Za-z]:\\",  # an address
    r".*[_./-]\*|\*[_./-]",  # a glob
    r".*\.(?:[jt]sx?|css|html|json|py|png|pem|txt|md|ya?ml)$",  # a file
)
_TECHNOLOGY = any_of(
    r"argon2|bcrypt|scrypt|pbkdf2|sha3?|md|base|aes|rsa|sm|utf|ed|hs|rs|es",
    r"oauth|hmac|x|tls|ssl|erc|fido|chacha|poly|ntlmv",
    r"varchar|char|u?int|float|log4j|auth0|k8s|s3|ec2|i18n|e2e|2fa|1password",
)
_VARIANT = r"(?:[_-]?(?:gcm|cbc|mb4|hmac|sha\d+|poly1305)|[_-][a-z]+\d{0,3})"
_UNIT = r"(?:[a-z]{1,3}|chars?|characters?|digits?|bits?|bytes?|days?|mins?|hours?)"
_NAME = any_of(
    r"[A-Z][A-Z0-9]*(?:_(?:[A-Z][A-Z0-9]*|\d{1,4}))*_[A-Z][A-Z0-9]*(?:_\d{1,4})?$",  # a constant
    r"[\w.$>-]+[(\[]",  # a call or a subscript
    r"[A-Za-z_$][\w$]*(?:(?:\.|->|::)[A-Za-z_]\w*)+!?$",  # an attribute
    r"[\w.-]+(?:/[\w.-]+)+/?$",  # a path
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+$|[a-z][\w.-]*@[a-z]+(?:-\w+)+$",  # an address
    r"[a-z@][\w./-]*@[v^~]?\d\d?$",  # a package's major version
    r"[\w./@-]+@[v^~]?(?:\d|\d\d?(?:\.[\dx]+)+)$",  # a package's full version
    r"[A-Z]{2,10}(?:-\d+)+[A-Z]?$",  # a ticket
    r"(?i:(?:issue|pr|mr|bug|ticket|release|build|order|pkcs|rfc|iso|cve|cwe)[#-]?\d[\d-]*$)",
    r"v?\d+(?:[.:~+-]\d+)+[a-z]?\d*$",  # a version, a date or a range
    rf"(?i:\d{{1,5}}[-+]?{_UNIT}$)",  # an amount
    rf"(?i:(?:[a-z]+[_-])*{_TECHNOLOGY}(?:id?)?[_-]?\d{{0,5}}{_VARIANT}*$)",  # as in aes-256-gcm
)
_ABOUT_SECRETS = r"(?i)passw|pwd|secret|token|credential|key|hash|vault"
_TYPE_OR_STATE = any_of(
    r"str(?:ing)?|text|bytes|bool(?:ean)?|number|any|object|char|pass(?:word)?|pw",
    r"required|optional|none|null|nil|undefined|true|false|yes|empty|blank|unset",
    r"hashed|encrypted|redacted|hidden|masked|keychain|keyring|todo|value",
    r"input|prompt|include|same-origin|bitwarden|lastpass|keepass(?:xc)?",
    r"unknown|default|stdin|plaintext|enabled|disabled",
)
_ONLY_A_TYPE_OR_STATE = rf"(?i){_TYPE_OR_STATE}!?$"
_ENDS_IN_HEX = r"(?<![0-9a-z])(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{20,}$"
_STARTS_AS_UUID = r"^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-"
_HEX_OR_UUID = rf"(?i){_ENDS_IN_HEX}|{_STARTS_AS_UUID}"
# No code is written as Blue.Sky.42 is.
_DOTTED_WORDS_AND_FIGURES = r"(?:[A-Z][a-z]{2,}\.){1,3}(?:[A-Z][a-z]{2,})?\d{1,4}"
_ANY_SYMBOL = r"[!@#$%^&*+?]"
_SYMBOL_IN_A_WORD = r"[@#$%^&*]\w|\w[@#$%]"
_PIECE_OF_ONE_CASE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_HAS_A_VOWEL = r"[A-Z]?[a-z]*[aeiou]"
_VERSIONED_NAME = any_of(
    r"(?:[_-]v|[a-z]V)\d\d?$",  # api_v2
    r"^[a-z]{1,6}\d\d?$",  # node18
    r"^[a-z]+(?:[-.][a-z0-9]+)+$",  # us-east-1
    r"^[A-Z]+\d+$",  # ES2020
)
_FIGURES_FOR_LETTERS = r"(?:[A-Z][a-z]?|[a-z]{2})[01345]{1,2}[a-z][a-z_]"
_CHANGE_OF_CASE_OR_FIGURE = r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])"
_WORDS_THEN_FIGURES = r"(?:[A-Z][a-z]{2,}_?){1,3}(?:_\d{1,8}|_[A-Z][a-z]+\d+)[a-z]?"
_WORD_THEN_SYMBOLS = r"[A-Z][a-z0-9]{3,}[A-Za-z0-9]*(?:[!#$%&@*][A-Za-z0-9]*){1,2}"
_SYMBOL_AS_SYNTAX = r"%[0-9A-F]{2}|@\d\d?$|@[23]x|\$\d$"
_PUBLIC_ID_PREFIX = "(?i)" + any_of(
    r"(?:sha\d*|md5|pk|price|cus|sub|pi|ch|in|evt|req|msg|acct|org|proj|g|v\d[\d.]*)[_-]",
    r"0x|AAAA|Qm|bafy|age1|bc1",
)
_PREFIXED_HEX = r"[A-Za-z]{2,8}(?:[_-][0-9a-f]{8,32})?[_-][0-9a-f]{32,}"
_MAKERS_PREFIX = r"[A-Za-z][A-Za-z0-9]{0,7}[_.-]"
_FILE_OR_PATH = r"\.[a-z]{2,4}$|/.*/.*/"

# These are lengths, in characters.
_SHORTEST_VALUE = 4
_SHORTEST_MIXED = 6
_SHORTEST_ORNATE = 7
_SHORTEST_PASSWORD = 8
_SHORTEST_WORD = 4
_SHORTEST_RANDOM_PATH = 40
_SHORTEST_KEY = 30
_SHORTEST_KEY_AFTER_PREFIX = 22
# A random stretch falls into pieces of at most this mean length, and few of them are words.
_LONG_STRETCH = 16
_MEAN_PIECE_IF_LONG = 3.6
_MEAN_PIECE_IF_SHORT = 2.6
_MOST_SHARE_OF_WORDS = 0.6
_CHANGES_IF_SCRAMBLED = 5


def of(value: str) -> str | None:
    """The value's look, or None for what is plainly a name, a type or a placeholder."""
    if len(value) < _SHORTEST_VALUE:
        return None
    if re.match(_ONLY_A_TYPE_OR_STATE, value) or re.match(_ADDRESS_OR_GLOB, value):
        return None
    if re.search(_HEX_OR_UUID, value):
        is_path = value.count("/") > 1
        return None if is_path else HEX
    if is_random(value):
        return RANDOM
    if re.match(_PLACEHOLDER, value) and not re.match(_SYMBOL_THEN_MIXED, value):
        return None
    if re.fullmatch(_DOTTED_WORDS_AND_FIGURES, value):
        return ORNATE
    if re.match(_NAME, value):
        return None
    return _plain_look(value)


def _plain_look(value: str) -> str | None:
    if re.fullmatch(r"\d+#?", value):
        return DIGITS
    letters = len(re.findall("[A-Za-z]", value))
    if not letters:
        return None
    has_figures = bool(re.search(r"\d", value))
    symbol = _ANY_SYMBOL if has_figures else _SYMBOL_IN_A_WORD
    if letters > 1 and len(value) >= _SHORTEST_ORNATE and re.search(symbol, value):
        return ORNATE
    if has_figures and len(value) >= _SHORTEST_MIXED:
        return MIXED
    if has_figures or re.search(_ABOUT_SECRETS, value):
        return None
    return WORD


def is_random(value: str) -> bool:
    """Whether part of it changes between capitals, small letters and figures as no name does."""
    if value.startswith(("/", "~", "./")) and len(value) < _SHORTEST_RANDOM_PATH:
        return False
    return any(map(_is_random_stretch, re.findall(r"[A-Za-z0-9]{10,}", value)))


def _is_random_stretch(stretch: str) -> bool:
    pieces = re.findall(_PIECE_OF_ONE_CASE, stretch)
    longest_mean = _MEAN_PIECE_IF_LONG if len(stretch) >= _LONG_STRETCH else _MEAN_PIECE_IF_SHORT
    if len(stretch) > longest_mean * len(pieces):
        return False
    letters_in_words = 0
    for piece in pieces:
        if len(piece) >= _SHORTEST_WORD and re.match(_HAS_A_VOWEL, piece):
            letters_in_words += len(piece)
    return letters_in_words < _MOST_SHARE_OF_WORDS * len(stretch)


def reads_as_a_name(value: str) -> bool:
    """For a word with figures that is only near a cue: whether it is more likely an identifier."""
    if len(value) < _SHORTEST_PASSWORD or re.search(_VERSIONED_NAME, value):
        return True
    words = re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}", value)
    return len(words) > 1 and bool(re.search(_ABOUT_SECRETS, value))


def is_made_up(value: str) -> bool:
    """For a word with figures: whether it is spelt as passwords are, and products are not."""
    if value.islower():
        return False
    if re.search(_FIGURES_FOR_LETTERS, value) or re.fullmatch(_WORDS_THEN_FIGURES, value):
        return True
    changes = re.findall(_CHANGE_OF_CASE_OR_FIGURE, value)
    return len(changes) >= _CHANGES_IF_SCRAMBLED and value.isalnum()


def is_surely_a_password(value: str) -> bool:
    """Whether only a password has this shape: a capitalised word and symbols that are no syntax."""
    if len(value) < _SHORTEST_PASSWORD or not re.fullmatch(_WORD_THEN_SYMBOLS, value):
        return False
    return not re.search(_SYMBOL_AS_SYNTAX, value)


def is_surely_a_key(value: str) -> bool:
    """Whether it is longer than most random ids, or has a maker's prefix before a long body."""
    if re.match(_PUBLIC_ID_PREFIX, value):
        return False
    if of(value) == HEX:
        return bool(re.fullmatch(_PREFIXED_HEX, value))
    if re.search(_FILE_OR_PATH, value):
        return False
    stretches = re.findall(r"[A-Za-z0-9]+", value)
    random_length = sum(len(stretch) for stretch in stretches if is_random(stretch))
    if re.match(_MAKERS_PREFIX, value):
        return random_length >= _SHORTEST_KEY_AFTER_PREFIX
    return random_length >= _SHORTEST_KEY
