"""What a value looks like, whatever it is said to be."""

from __future__ import annotations

import re

RANDOM = "random"  # as a machine makes a key
HEX = "hex"  # as a key can be, but a digest or an id too
ORNATE = "ornate"  # letters with a symbol, as a password policy asks for
MIXED = "mixed"  # a word with figures
DIGITS = "digits"
WORD = "word"

_PLACEHOLDER = (
    r"[<%{\[(~/\\@&*!#-]\W*[\w./-]*\W*$|[~/]|\.{1,2}/|\$(?:[{(]|[A-Z_][A-Z0-9_]*$|[a-z_]+$|env:|\d$)"
    r"|(?i:(?:your|my|the|some|example|sample|dummy|fake|insert|replace|enter)[_-]|your|.*(?:xxxx|\*\*\*|\.\.\.|[_-]here$))"
)
_ADDRESS_OR_GLOB = r"\w+://|arn:|[A-Za-z]:\\|.*[_./-]\*|\*[_./-]|.*\.(?:[jt]sx?|css|html|json|py|png|pem|txt|md|ya?ml)$"
_NAME = "|".join(
    (
        r"[A-Z][A-Z0-9]*(?:_(?:[A-Z][A-Z0-9]*|\d{1,4}))*_[A-Z][A-Z0-9]*(?:_\d{1,4})?$",  # a constant
        r"[\w.$>-]+[(\[]|[A-Za-z_$][\w$]*(?:(?:\.|->|::)[A-Za-z_]\w*)+!?$|[\w.-]+(?:/[\w.-]+)+/?$",  # code, or a path
        r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+$|[a-z][\w.-]*@[a-z]+(?:-\w+)+$",  # an address
        r"[a-z@][\w./-]*@[v^~]?\d\d?$|[\w./@-]+@[v^~]?(?:\d|\d\d?(?:\.[\dx]+)+)$",  # a package's version
        r"[A-Z]{2,10}(?:-\d+)+[A-Z]?$",  # a ticket
        r"(?i:(?:issue|pr|mr|bug|ticket|release|build|order|pkcs|rfc|iso|cve|cwe)[#-]?\d[\d-]*$)",
        r"v?\d+(?:[.:~+-]\d+)+[a-z]?\d*$",  # a version, a date or a range
        r"(?i:\d{1,5}[-+]?(?:[a-z]{1,3}|chars?|characters?|digits?|bits?|bytes?|days?|mins?|hours?)$)",
        r"(?i:(?:[a-z]+[_-])*(?:argon2|bcrypt|scrypt|pbkdf2|sha3?|md|base|aes|rsa|sm|utf|ed|hs|rs|es"
        r"|oauth|hmac|x|tls|ssl|erc|fido|chacha|poly|ntlmv"
        r"|varchar|char|u?int|float|log4j|auth0|k8s|s3|ec2|i18n|e2e|2fa|1password)"
        r"(?:id?)?[_-]?\d{0,5}(?:[_-]?(?:gcm|cbc|mb4|hmac|sha\d+|poly1305)|[_-][a-z]+\d{0,3})*$)",
    )
)
_ABOUT_SECRETS = r"(?i)passw|pwd|secret|token|credential|key|hash|vault"
_TYPES_AND_STATES = (
    r"(?i)(?:str(?:ing)?|text|bytes|bool(?:ean)?|number|any|object|char|pass(?:word)?|pw|required|optional|none|null|nil"
    r"|undefined|true|false|yes|empty|blank|unset|hashed|encrypted|redacted|hidden|masked|keychain|keyring|todo|value"
    r"|input|prompt|include|same-origin|bitwarden|lastpass|keepass(?:xc)?|unknown|default|stdin|plaintext|enabled|disabled)!?$"
)


def of(value: str) -> str | None:
    """None for what is plainly a name, a type or a placeholder."""
    if len(value) < 4 or re.match(_TYPES_AND_STATES, value) or re.match(_ADDRESS_OR_GLOB, value):
        return None
    if re.search(
        r"(?i)(?<![0-9a-z])(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{20,}$|^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-",
        value,
    ):
        return None if value.count("/") > 1 else HEX
    if is_random(value):
        return RANDOM
    if re.match(_PLACEHOLDER, value) and not re.match(
        r"[!#@&*%]\w*[a-z]\w*\d|[!#@]\w*\d\w*[a-z]", value
    ):
        return None
    if re.fullmatch(
        r"(?:[A-Z][a-z]{2,}\.){1,3}(?:[A-Z][a-z]{2,})?\d{1,4}", value
    ):  # no code is written so
        return ORNATE
    if re.match(_NAME, value):
        return None
    return _plain_look(value)


def _plain_look(value: str) -> str | None:
    if re.fullmatch(r"\d+#?", value):
        return DIGITS
    letters = len(re.findall("[A-Za-z]", value))
    has_figures = bool(re.search(r"\d", value))
    if (
        letters >= 2
        and len(value) >= 7
        and re.search(r"[!@#$%^&*+?]" if has_figures else r"[@#$%^&*]\w|\w[@#$%]", value)
    ):
        return ORNATE
    if has_figures:
        return MIXED if letters and len(value) >= 6 else None
    return WORD if letters and not re.search(_ABOUT_SECRETS, value) else None


def is_random(value: str) -> bool:
    """Whether some stretch of it changes between capitals, small letters and figures as often as no name does."""
    for stretch in re.findall(r"[A-Za-z0-9]{10,}", value):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", stretch)
        longest_mean = 3.6 if len(stretch) >= 16 else 2.6
        is_words = sum(
            len(piece)
            for piece in pieces
            if re.match(r"[A-Z]?[a-z]*[aeiou]", piece) and len(piece) > 3
        )
        if len(stretch) <= longest_mean * len(pieces) and is_words < 0.6 * len(stretch):
            return not value.startswith(("/", "~", "./")) or len(value) >= 40
    return False


def reads_as_a_name(value: str) -> bool:
    """For a word with figures that is only near a cue: whether it is more likely an identifier."""
    words = re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}", value)
    is_versioned = bool(
        re.search(
            r"(?:[_-]v|[a-z]V)\d\d?$|^[a-z]{1,6}\d\d?$|^[a-z]+(?:[-.][a-z0-9]+)+$|^[A-Z]+\d+$",
            value,
        )
    )
    return (
        len(value) < 8
        or is_versioned
        or (len(words) > 1 and bool(re.search(_ABOUT_SECRETS, value)))
    )


def is_made_up(value: str) -> bool:
    """For a word with figures: whether it is spelt as passwords are, and products are not."""
    is_respelt = (
        re.search(r"(?:[A-Z][a-z]?|[a-z]{2})[01345]{1,2}[a-z][a-z_]", value) and not value.islower()
    )
    is_scrambled = (
        len(re.findall(r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])", value)) >= 5
        and value.isalnum()
        and not value.islower()
    )
    return bool(
        is_respelt
        or is_scrambled
        or re.fullmatch(r"(?:[A-Z][a-z]{2,}_?){1,3}(?:_\d{1,8}|_[A-Z][a-z]+\d+)[a-z]?", value)
    )


def is_surely_a_password(value: str) -> bool:
    """Whether nothing but a password has this shape: a capitalised word, a figure and a symbol, and no syntax."""
    is_shaped = re.fullmatch(r"[A-Z][a-z0-9]{3,}[A-Za-z0-9]*(?:[!#$%&@*][A-Za-z0-9]*){1,2}", value)
    return (
        bool(is_shaped)
        and len(value) >= 8
        and not re.search(r"%[0-9A-F]{2}|@\d\d?$|@[23]x|\$\d$", value)
    )


def is_surely_a_key(value: str) -> bool:
    """Whether it is longer than the random ids of most services, or has a maker's mark before a long body."""
    if re.match(
        r"(?i)(?:sha\d*|md5|pk|price|cus|sub|pi|ch|in|evt|req|msg|acct|org|proj|g|v\d[\d.]*)[_-]|0x|AAAA|Qm|bafy|age1|bc1",
        value,
    ):
        return False
    if of(value) == HEX:
        return bool(re.fullmatch(r"[A-Za-z]{2,8}(?:[_-][0-9a-f]{8,32})?[_-][0-9a-f]{32,}", value))
    has_mark = re.match(r"[A-Za-z][A-Za-z0-9]{0,7}[_.-]", value)
    is_file = re.search(r"\.[a-z]{2,4}$|/.*/.*/", value)
    random_part = sum(
        len(stretch) for stretch in re.findall(r"[A-Za-z0-9]+", value) if is_random(stretch)
    )
    return not is_file and random_part >= (22 if has_mark else 30)
