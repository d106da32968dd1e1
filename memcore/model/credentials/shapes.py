"""Credentials that have a shape, or a place in an address or a command, of their own."""

from __future__ import annotations

import re

from memcore.model.credentials import looks

_VALUE = r"""["']?(?P<value>[^\s"']{4,200})"""
_CLIENTS = r"mysql\w{0,9}|mariadb|mongo\w{0,7}|\w+ login|sqlcmd|bcp|mosquitto_\w+"
# what it is, its clues, and its pattern. A `value` that looks like a name or a placeholder does not count.
_SHAPES = (
    ("private_key", ("private key",), r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY"),
    ("private_key", ("age-secret-key-",), r"AGE-SECRET-KEY-1\w{20}"),
    (
        "key",
        ("akia", "asia", "ltai", "akid", "aiza", "ya29.", "gocspx-"),
        r"\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}\b|LTAI[0-9A-Za-z]{12}|AKID[0-9A-Za-z]{20}|AIza[\w-]{35}|(?:ya29\.|GOCSPX-)[\w-]{20})",
    ),
    (
        "key",
        (
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "_pat_",
            "glpat-",
            "npm_",
            "hf_",
            "pypi-",
            "xox",
            "xapp-",
        ),
        r"\b(?P<value>(?:gh[pousr]_|github_pat_|dckr_pat_|glpat-|pypi-AgE|xox[abeprs]-\d|xapp-\d)[\w-]{18,200}"
        r"|(?:npm|hf)_[0-9A-Za-z]{30,200})",
    ),
    (
        "key",
        ("sk-", "k_live_", "k_test_", "whsec_", "sg."),
        r"\b(?P<value>sk-(?=[\w-]{0,60}[0-9A-Za-z]{16})[\w-]{20,200}|(?:[sr]k_(?:live|test)|whsec)_[0-9A-Za-z]{16,200}"
        r"|SG\.[\w-]{22}\.[\w-]{20,200})",
    ),
    (
        "key",
        (
            "shp",
            "dop_v1",
            "dapi",
            "squ_",
            "sqp_",
            "sk_",
            "lin_api_",
            "ntn_",
            "hvs.",
            "tskey-",
            "pplx-",
            "glsa_",
            "sbp_",
        ),
        r"\b(?:shp(?:at|ss|ca)_|dop_v1_|dapi|sq[up]_|g?sk_|lin_api_|ntn_|hvs\.|tskey-\w{3,9}-|pplx-|glsa_|sbp_)"
        r"(?=[\w-]{0,60}\d)(?P<value>[\w-]{24,200})",
    ),
    ("key", (":aa",), r"\d{8,11}:AA[\w-]{30}"),
    ("key", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{8}"),
    (
        "key",
        ("bearer ", "basic "),
        r"(?i)\b(?:bearer (?=[a-z._~+/-]{0,60}\d)|authorization\W{1,4}basic )(?P<value>[\w.~+/-]{16,200})",
    ),
    (
        "webhook",
        (
            "hooks.slack.com",
            "/api/webhooks/",
            "webhook/send?",
            "/bot/v2/hook/",
            "robot/send?",
            "incomingwebhook/",
            "sig=",
        ),
        r"(?:hooks\.slack\.com/services/\w{8,14}/\w{8,14}/|/api/webhooks/\d{9,22}/|send\?(?:key|access_token)="
        r"|/bot/v2/hook/|IncomingWebhook/|[?&]sig=)(?P<value>[\w%-]{20,200})",
    ),
    ("password_in_url", ("://",), r"://[^\s/:@]{0,100}:(?P<value>[^\s/]{3,200})@[\w\[$<{]"),
    ("password_in_url", ("@tcp(",), r"\w:(?P<value>[^\s:]{3,200})@tcp\("),
    (
        "password_in_command",
        ("mysql", "mariadb", "mongo", " login", "sqlcmd", "bcp", "mosquitto_"),
        rf"\b(?:{_CLIENTS}) (?:[^\n]{{0,120}}? )?-[pP]"
        rf"(?: (?![a-z_]+(?:\s|$))|(?! ))(?!\d{{2,5}}\b(?<!\d{{6}})){_VALUE}",
    ),
    ("password_in_command", ("sshpass",), rf"sshpass -p ?{_VALUE}"),
    ("password_in_command", ("redis-cli",), rf"redis-cli (?:[^\n]{{0,120}}? )?-a {_VALUE}"),
    (
        "password_in_command",
        ("curl",),
        rf"""curl [^\n]{{0,120}}?(?:-u|--user) ?["']?[\w.@-]{{1,60}}:{_VALUE}""",
    ),
    ("password_in_command", ("sqlplus",), r"sqlplus \w{1,40}/(?P<value>[^\s@]{4,60})"),
    ("password_in_command", ("chpasswd",), rf"\w:{_VALUE}[^\n]{{0,20}}chpasswd"),
    ("password", (":5432:",), rf":5432:[\w*-]{{1,60}}:[\w*-]{{1,60}}:{_VALUE}"),
    (
        "recovery",
        ("phrase", "mnemonic", "助记词"),
        r"(?i)(?:(?:seed|recovery) phrase|mnemonic|助记词)[^\n:：]{0,30}?(?:[:：=]| is|是)"
        r"\W{0,3}(?:(?!the |and )[a-z]{3,8} ){11}[a-z]{3}",
    ),
    (
        "recovery",
        ("recovery", "backup code", "恢复"),
        r"(?i)(?:recovery (?:code|key)s?|backup codes?|恢复(?:码|密钥))[^\n]{0,60}?(?<![\w-])"
        r"(?:(?=[a-z-]{0,12}\d)(?!20\d\d-)[0-9a-z]{4,8}(?:-[0-9a-z]{4,8}){1,9}|\d{4} ?\d{4})(?![\w-])",
    ),
    ("card", ("cvv", "cvc"), r"(?:\d{4}[ -]?){3}\d{3,4}[^\n]{0,40}(?i:cv[vc])\W{0,3}\d{3}"),
)


def find(text: str, lowered: str) -> str | None:
    for name, clues, pattern in _SHAPES:
        for clue in clues:
            if clue in lowered:
                for match in re.finditer(pattern, text, re.ASCII):
                    if "value" not in match.groupdict() or looks.of(match["value"]):
                        return name
                break
    return None
