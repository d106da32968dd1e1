"""The words that say that a secret is being spoken of, as patterns."""

from __future__ import annotations


def any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


# A cue is tried only on a text that has one of its clues, which are far cheaper to look for.
_PASSWORD_CLUES = (
    "pass pw pin psk cvv material identified code combination lock 密 口令 授权码 验证码 通行码"
)
_KEY_CLUES = "key secret token auth cred cookie sess seed sk 钥 令牌 权杖 凭"
# "Opens with" is no clue by itself, since a window or a chapter does that too.
_OPENED_BY_A_SECRET = ("door opens", "gate opens", "safe opens", "vault opens")
PASSWORD_CLUES = [*_PASSWORD_CLUES.split(), *_OPENED_BY_A_SECRET]
KEY_CLUES = _KEY_CLUES.split()

_PASS_STARTS = any_of(r"(?<![a-z])", r"(?<=db)|(?<=store)|(?<=key)|(?<=require)|(?<=admin)")
_LOCKED_THINGS = "door gate alarm arm lock lockbox safe entry access keypad"
LOCKED_THINGS = _LOCKED_THINGS.split()
_NOT_AFTER_A_HARMLESS_SORT = (
    r"(?<!public.)(?<!public)(?<!primary.)(?<!foreign.)(?<!cache.)(?<!idempotency.)(?<!host.)"
)

# A cue can end a longer name, as in DB_PASS.
PASSWORD = any_of(
    r"pass(?:word|wd|phrase|code)|(?-i:(?<!\$)PWD|[Pp]wd)",
    r"(?<![a-z])(?:pw|psk)|(?:bind|root|admin|user)pw|keymaterial",
    rf"(?<!render_){_PASS_STARTS}pass",
    r"(?-i:PIN|CVV)(?: ?码| code| number)?|identified (?:with \w{1,40} )?by",
    any_of(*LOCKED_THINGS, "opens with") + " (?:code|combination)",
    r"(?:unlocks?|opens) with|密码|口令|授权码|验证码|通行码|账密",
)
KEY = any_of(
    rf"{_NOT_AFTER_A_HARMLESS_SORT}key(?:_base)?",
    r"secret|token|(?<![a-z])(?:auth|sk|creds?|seed)|credentials?|cookie|session_?id|sessdata",
    r"密钥|秘钥|私钥|金钥|令牌|权杖|凭证|凭据",
)
# By itself, "key" is any name that something is filed under.
SORTS_OF_SECRET_KEY = any_of(
    r"api|access|secret|private|master|encryption|app|license|account|auth|subscription",
    r"(?-i:[A-Z]_)",  # the end of a variable's name, as in STRIPE_KEY
)
SORTS_OF_OTHER_KEY = r"gpg|pgp|signing|kms|object|partition|row|sort|shard|dedup\w*|lookup|redis|s3"
LOGIN = any_of(
    r"\b(?:log(?:s|ged)? ?(?:in|on)|sign[ -]?in|get (?:back )?in)\b",
    r"\b(?:user(?:name)?|add_?user|account|admin\w*|root)\b",
    r"\b(?:sudo|vpn|wi-?fi|ssh|auth|auth_basic|creds?|credentials)\b",
    r"\b(?:unlocks?|decrypts?|ldap\w*|community)\b",
    r"connect\w*\(",
    r"账号|帐号|账户|登录|登入|登陆|用户|解密|解压|解锁|无线",
)
NAMES_AN_ID = any_of(
    r"(?<![a-z])(?:id|ids|sha\d*|h1|md5|arn|hash|pod|tag|uuid|guid|ulid|etag|cid|nonce|sri)",
    r"(?-i:[a-z]I[dD])",
    r"commit|digest|checksum|fingerprint|thumbprint|integrity",
    r"revision|version|build|trace\w*|request|branch|cursor",
    r"public[ _]?key|pubkey|publishable|site[ _]?key|ssh-\w+|gpg|signingkey",
    r"serial|named?|called|address|verification",
    r"\w*sheet|document|folder|username|账号是|用户名",
    r"提交|指纹|哈希|公钥|编号|单号|序列号|版本|名称|叫",
)
A_FAULT = r"wrong|invalid|bad|incorrect|expired|missing|weak|empty|错误的?"
