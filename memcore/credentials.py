"""Recognises credentials, which must never be stored. Every pattern is bounded, so a long line stays cheap."""

from __future__ import annotations

import re

# The cheap test comes first: a pattern is compiled only for text that has one of its clues.
_SHAPES = (
    ("a private key", ("private key",), r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY"),
    (
        "a cloud access key",
        ("akia", "asia", "ltai", "akid", "aiza"),
        r"\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}\b|LTAI[0-9A-Za-z]{12}|AKID[0-9A-Za-z]{20}|AIza[\w-]{35})",
    ),
    (
        "an access token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "hf_", "pypi-", "xox"),
        r"\b(?:gh[pousr]_[0-9A-Za-z]{20}|github_pat_\w{20}|glpat-[\w-]{20}|(?:npm|hf)_[0-9A-Za-z]{30}|pypi-AgE[\w-]{20}"
        r"|xox[abeprs]-[0-9][\w-]{9})",
    ),
    (
        "an API key",
        ("sk-", "k_live_", "k_test_", "whsec_", "sg."),
        r"\b(?:sk-(?=[\w-]{0,60}[0-9A-Za-z]{16})[\w-]{20}|(?:[sr]k_(?:live|test)|whsec)_[0-9A-Za-z]{16}|SG\.[\w-]{22}\.[\w-]{20})",
    ),
    ("a signed token", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{8}"),
    (
        "an authorization header",
        ("bearer ", "basic "),
        r"(?i)\b(?:bearer |authorization: ?basic )(?=[a-z._~+/-]{0,60}\d)[\w.~+/-]{16}",
    ),
    ("a webhook secret", ("hooks.slack.com",), r"hooks\.slack\.com/services/\w{8,14}/\w{8,14}/\w{20}"),
)
_PASSWORD_WORDS = ("password", "passwd", "passphrase", "pwd", "密码", "口令")
_KEY_WORDS = ("secret", "token", "api_key", "api-key", "api key", "apikey", "access_key", "密钥", "秘钥", "令牌")
_ASSIGNMENT = (
    r"(?i)(%s)(?:[_ -]?(?:access[_ -]?)?key)?[\"'`*]{0,2}[ \t]{0,3}(=>|[:=：]"
    r"|(?:is|是|为|改成|改为|设为)[:：]?)[ \t]{0,3}"
    r"([\"'`“]?)([!#-&(-+\--:<-_a-~]{4,200})(.?)"
)
_NOT_A_VALUE = (
    r"[$<%{\[(~/]|\./|[*x.•]+$|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|[\w.]+[(\[]|[a-z_]+(?:\.[a-zA-Z_]+)+$|\w+://|[a-z-]+(?:/[\w.-]+)+$"
    r"|(?i:your|argon2|bcrypt|scrypt|pbkdf2|sha-?\d|md5|base64|aes|1password|\d{1,3}[-+~]\d{0,3}$|\d+-char"
    r"|(?:password|pass|secret|string|required|optional|none|null|true|false|empty|unset|hashed|redacted|vault|keychain)$)"
)


def find(text: str) -> str | None:
    """What kind of credential the text holds, if any. Never the credential itself."""
    lowered = text.lower()
    for name, clues, pattern in _SHAPES:
        for clue in clues:
            if clue in lowered and re.search(pattern, text, re.ASCII):
                return name
    if "://" in text and any(
        not re.match(_NOT_A_VALUE, password) for password in re.findall(r"://[^\s/:@]{0,100}:([^\s/@]{3,200})@", text)
    ):
        return "a password in a URL"
    names = [word for word in (*_PASSWORD_WORDS, *_KEY_WORDS) if word in lowered]
    if names:
        for name, sign, quote, value, following in re.findall(_ASSIGNMENT % "|".join(names), text):
            value = value.rstrip(".:)")
            if re.match(_NOT_A_VALUE, value):
                continue
            if name.lower() in _PASSWORD_WORDS:
                if _is_password(value, bool(quote) or sign == "=", sign in ":：" and following in "，。；"):
                    return "a password"
            elif len(value) >= 12 and re.search(r"(?=[a-zA-Z]{0,200}\d)[0-9a-zA-Z]{8}", value):
                return "a key or token"
    return None


def _is_password(value: str, assigned: bool, stands_alone: bool) -> bool:
    is_prose = value.replace("-", "").isalpha()
    return assigned or stands_alone or not is_prose
