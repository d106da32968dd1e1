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
    (
        "a webhook secret",
        ("webhook/send?", "/bot/v2/hook/", "robot/send?"),
        r"(?:send\?(?:key|access_token)=|/bot/v2/hook/)[0-9a-f-]{30}",
    ),
    (
        "a password on a command line",
        ("mysql", "curl", "sshpass"),
        r"\b(?:mysql\w{0,9} [^\n]{0,120}?(?<= )-p|sshpass -p ?"
        r"|curl [^\n]{0,120}?-u ?[\w.@-]{1,60}:)(?![$<{]|pass(?:word)?\b|\d{2,5}:)[!-~]{5}",
    ),
)
_PASSWORD_WORDS = (
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "db_pass",
    "admin_pass",
    "root_pass",
    "smtp_pass",
    "密码",
    "密碼",
    "口令",
)
_KEY_WORDS = (
    "secret",
    "token",
    "api_key",
    "api-key",
    "api key",
    "apikey",
    "access_key",
    "accountkey",
    "private_key",
    "密钥",
    "秘钥",
    "令牌",
)
# The name; whose it is ("for staging"); a sign, or after Chinese a mere space; a quote; the value; what follows.
_ASSIGNMENT = (
    r"(?i)(%s)(?:[_ -](?:access[_ -])?key(?:_base)?)?( \([^)\n]{1,30}\)| (?:for|of|to|on) [a-z0-9 -]{1,40}?)?"
    r"[\"'`*]{0,2}[ \t]{0,3}(=>|[:=：]|(?:\bis\b|是|为|改成|改为|设为)[:：]?"
    r"|(?<=[码碼令] )|(?<=[码碼令])|(?<=-password ))"
    r"(?:\*\* )?[ \t]{0,3}([\"'`“「]?)([!#-&(-+\--:<-_a-~]{4,200})(.?)"
)
_NOT_A_VALUE = "|".join(
    (
        r"[<%{\[(~/]|\./|\$(?:[{(]|[A-Z_][A-Z0-9_]*$|[a-z_]+$|env:)|[*x.•]+$|\w+://|(?i:your)",  # a placeholder
        r"[A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*)+$|[\w.]+[(\[]|[A-Za-z_]+(?:\.[a-zA-Z_]+)+$|[a-z-]+(?:/[\w.-]+)+$",  # code
        r"(?i:[a-z_]*(?:password|passwd|pwd)$|\d{1,3}[-+~]\d{0,3}$|\d+-char|1password$)",
        r"(?i:(?:argon2|bcrypt|scrypt|pbkdf2|sha|md5|base64|aes|rsa|sm|utf|ed|hs|rs)(?:id?)?-?\d{0,5}(?:-[a-z]+\d{0,3}|gcm|cbc){0,2}$)",
        r"(?i:(?:pass|secret|string|required|optional|none|null|true|false|empty|unset|hashed|redacted|vault|keychain)$)",
    )
)


def find(text: str) -> str | None:
    """What kind of credential the text holds, if any. Never the credential itself."""
    lowered = text.lower()
    for name, clues, pattern in _SHAPES:
        for clue in clues:
            if clue in lowered and re.search(pattern, text, re.ASCII):
                return name
    in_urls = re.findall(r"://[^\s/:@]{0,100}:([^\s/@]{3,200})@", text) if "://" in text else []
    if any(not re.match(_NOT_A_VALUE, password) for password in in_urls):
        return "a password in a URL"
    names = [word for word in (*_PASSWORD_WORDS, *_KEY_WORDS) if word in lowered]
    for name, whose, sign, quote, value, following in re.findall(_ASSIGNMENT % "|".join(names), text) if names else ():
        value = value.rstrip(".:)")
        if re.match(_NOT_A_VALUE, value):
            continue
        if name.lower() not in _PASSWORD_WORDS:
            if _is_key(value):
                return "a key or token"
        elif _is_password(value, bool(whose), sign, bool(quote), following):
            return "a password"
    return None


def _is_key(value: str) -> bool:
    """Long, with letters and figures mixed as they are in no name."""
    mixing = len(re.findall(r"\d[a-zA-Z]", value)) + 2 * bool(re.search(r"\d{4}", value)) + (len(value) >= 20)
    return len(value) >= 12 and mixing >= 2 and not value.isdigit()


def _is_password(value: str, is_far: bool, sign: str, quoted: bool, following: str) -> bool:
    """A plain word counts only where it is clearly set down as the value. After a loose cue it must look made up."""
    if is_far or not sign:
        return len(value) >= 6 and any(map(str.isdigit, value))
    stands_alone = sign in (":", "：") and following in "，。；"
    return quoted or sign == "=" or stands_alone or not value.replace("-", "").isalpha()
