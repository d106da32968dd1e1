"""Credentials that have a shape, or a place in an address or a command, of their own."""

from __future__ import annotations

import re

from memcore.model.credentials import looks
from memcore.model.credentials.cues import any_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.credentials import Sort


class _Shape:
    """A pattern, which is tried only on a text that has one of the clues in any case.

    If it has a group named `value`, a match does not count when that looks like a name or a
    placeholder.
    """

    def __init__(self, sort: Sort, clues: list[str], pattern: str) -> None:
        self.sort = sort
        self.clues = clues
        self.pattern = pattern

    def is_in(self, text: str) -> bool:
        for match in re.finditer(self.pattern, text, re.ASCII):
            if "value" not in match.groupdict() or looks.of(match["value"]):
                return True
        return False


_CLOUD_KEY = any_of(
    r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",  # AWS
    r"LTAI[0-9A-Za-z]{12}",  # Alibaba
    r"AKID[0-9A-Za-z]{20}",  # Tencent
    r"AIza[\w-]{35}|(?:ya29\.|GOCSPX-)[\w-]{20}",  # Google
)
_ACCESS_TOKEN_CLUES = "ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- npm_ hf_ pypi- xox xapp-"
_ACCESS_TOKEN = any_of(
    r"(?:gh[pousr]_|github_pat_|dckr_pat_|glpat-|pypi-AgE|xox[abeprs]-\d|xapp-\d)[\w-]{18,200}",
    r"(?:npm|hf)_[0-9A-Za-z]{30,200}",
)
_API_KEY = any_of(
    r"sk-(?=[\w-]{0,60}[0-9A-Za-z]{16})[\w-]{20,200}",  # OpenAI and others
    r"(?:[sr]k_(?:live|test)|whsec)_[0-9A-Za-z]{16,200}",  # Stripe
    r"SG\.[\w-]{22}\.[\w-]{20,200}",  # SendGrid
)
_VENDOR_CLUES = "shp dop_v1 dapi squ_ sqp_ sk_ lin_api_ ntn_ hvs. tskey- pplx- glsa_ sbp_"
_VENDOR_PREFIX = any_of(
    r"shp(?:at|ss|ca)_|dop_v1_|dapi|sq[up]_|g?sk_|lin_api_",
    r"ntn_|hvs\.|tskey-\w{3,9}-|pplx-|glsa_|sbp_",
)
_TELEGRAM_BOT_TOKEN = r"\d{8,11}:AA[\w-]{30}"
_JSON_WEB_TOKEN = r"(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{8}"
_AUTHORIZATION = any_of(r"bearer (?=[a-z._~+/-]{0,60}\d)", r"authorization\W{1,4}basic ")
_WEBHOOK_CLUES = (
    "hooks.slack.com /api/webhooks/ webhook/send? /bot/v2/hook/ robot/send? incomingwebhook/ sig="
)
_WEBHOOK_ADDRESS = any_of(
    r"hooks\.slack\.com/services/\w{8,14}/\w{8,14}/",
    r"/api/webhooks/\d{9,22}/",  # Discord
    r"send\?(?:key|access_token)=",  # WeCom and DingTalk
    r"/bot/v2/hook/",  # Feishu
    r"IncomingWebhook/|[?&]sig=",  # Teams and Azure
)

_VALUE = r"""["']?(?P<value>[^\s"']{4,200})"""
_CLIENT = r"(?:mysql\w{0,9}|mariadb|mongo\w{0,7}|\w+ login|sqlcmd|bcp|mosquitto_\w+)"
_OTHER_ARGUMENTS = r"(?:[^\n]{0,120}? )?"
# After `-p` and a space, a plain word is the name of a database.
_PASSWORD_OPTION = r"-[pP](?: (?![a-z_]+(?:\s|$))|(?! ))"
_NOT_A_PORT = r"(?!\d{2,5}\b)"
_CURL_USER = r"""(?:-u|--user) ?["']?[\w.@-]{1,60}"""
_PGPASS_LINE = rf":5432:[\w*-]{{1,60}}:[\w*-]{{1,60}}:{_VALUE}"

_PHRASE_CUE = r"(?:(?:seed|recovery) phrase|mnemonic|助记词)[^\n:：]{0,30}?(?:[:：=]| is|是)"
_TWELVE_WORDS = r"(?:(?!the |and )[a-z]{3,8} ){11}[a-z]{3}"
_RECOVERY_CUE = r"(?:recovery (?:code|key)s?|backup codes?|恢复(?:码|密钥))"
_RECOVERY_CODE = any_of(
    r"(?=[a-z-]{0,12}\d)(?!20\d\d-)[0-9a-z]{4,8}(?:-[0-9a-z]{4,8}){1,9}",  # groups, but no date
    r"\d{4} ?\d{4}",
)
_CARD_NUMBER = r"(?<!\d)\d{4}(?:[ -]?\d){11,15}(?!\d)"
_CARD_CODE_NAMES = ["cvv", "cvc", "security code", "digit code", "安全码", "末三", "后三", "背面三"]
_CARD_CODE = rf"{any_of(*_CARD_CODE_NAMES)}2?\D{{0,20}}\d{{3,4}}(?![ -]?\d{{4}}|\d)"
_EXPIRY_AND_CODE = r"[ ,|]{1,3}[01]\d/(?:20)?\d\d[ ,|]{1,3}\d{3}(?![\w.,]?\d)"
_CARD_WITH_CODE = any_of(
    rf"{_CARD_NUMBER}.{{0,60}}{_CARD_CODE}",
    rf"{_CARD_CODE}.{{0,60}}{_CARD_NUMBER}",
)

_SHAPES = (
    _Shape("private_key", ["private key"], r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY"),
    _Shape("private_key", ["age-secret-key-"], r"AGE-SECRET-KEY-1\w{20}"),
    _Shape("key", ["akia", "asia", "ltai", "akid", "aiza", "ya29.", "gocspx-"], rf"\b{_CLOUD_KEY}"),
    _Shape("key", _ACCESS_TOKEN_CLUES.split(), rf"\b(?P<value>{_ACCESS_TOKEN})"),
    _Shape("key", ["sk-", "k_live_", "k_test_", "whsec_", "sg."], rf"\b(?P<value>{_API_KEY})"),
    _Shape(
        "key",
        _VENDOR_CLUES.split(),
        rf"\b{_VENDOR_PREFIX}(?=[\w-]{{0,60}}\d)(?P<value>[\w-]{{24,200}})",
    ),
    _Shape("key", [":aa"], _TELEGRAM_BOT_TOKEN),
    _Shape("key", ["eyj"], _JSON_WEB_TOKEN),
    _Shape("key", ["bearer ", "basic "], rf"(?i)\b{_AUTHORIZATION}(?P<value>[\w.~+/-]{{16,200}})"),
    _Shape("webhook", _WEBHOOK_CLUES.split(), rf"{_WEBHOOK_ADDRESS}(?P<value>[\w%-]{{20,200}})"),
    _Shape("password_in_url", ["://"], r"://[^\s/:@]{0,100}:(?P<value>[^\s/]{3,200})@[\w\[$<{]"),
    _Shape("password_in_url", ["@tcp("], r"\w:(?P<value>[^\s:]{3,200})@tcp\("),
    _Shape(
        "password_in_command",
        ["mysql", "mariadb", "mongo", " login", "sqlcmd", "bcp", "mosquitto_"],
        rf"\b{_CLIENT} {_OTHER_ARGUMENTS}{_PASSWORD_OPTION}{_NOT_A_PORT}{_VALUE}",
    ),
    _Shape("password_in_command", ["sshpass"], rf"sshpass -p ?{_VALUE}"),
    _Shape("password_in_command", ["redis-cli"], rf"redis-cli {_OTHER_ARGUMENTS}-a {_VALUE}"),
    _Shape("password_in_command", ["curl"], rf"curl [^\n]{{0,120}}?{_CURL_USER}:{_VALUE}"),
    _Shape("password_in_command", ["sqlplus"], r"sqlplus \w{1,40}/(?P<value>[^\s@]{4,60})"),
    _Shape("password_in_command", ["chpasswd"], rf"\w:{_VALUE}[^\n]{{0,20}}chpasswd"),
    _Shape("password", [":5432:"], _PGPASS_LINE),
    _Shape(
        "recovery", ["phrase", "mnemonic", "助记词"], rf"(?i){_PHRASE_CUE}\W{{0,3}}{_TWELVE_WORDS}"
    ),
    _Shape(
        "recovery",
        ["recovery", "backup code", "恢复"],
        rf"(?i){_RECOVERY_CUE}[^\n]{{0,60}}?(?<![\w-]){_RECOVERY_CODE}(?![\w-])",
    ),
    _Shape("card", ["card", "卡"], _CARD_NUMBER + _EXPIRY_AND_CODE),
    _Shape("card", _CARD_CODE_NAMES, f"(?is){_CARD_WITH_CODE}"),
)


def find(text: str, lowered: str) -> Sort | None:
    for shape in _SHAPES:
        for clue in shape.clues:
            if clue in lowered:
                if shape.is_in(text):
                    return shape.sort
                break  # Another clue would only try the same pattern again.
    return None
