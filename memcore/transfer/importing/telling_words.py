"""The words that decide whether a text holds, and for what."""

from __future__ import annotations

import re

from memcore.util.chinese import either_script, simplified

REVERSES = either_script(
    r"(?i)\b(?:never|not|no longer|don['’]?ts?|avoid|forbidden|prohibited|banned|deprecated"
    r"|obsolete|outdated|rejected|superseded|removed|wrong|bad|anti-?patterns?)\b"
    r"|禁止|严禁|不要|不得|不再|请勿|避免|废弃|弃用|过时|作废|否决|❌|🚫"
)
STATUS = either_script(
    r"(?i)\b(?:no|old|legacy|former|previous|archived?|retired|disabled|draft|proposed|planned"
    r"|future|ideas?|todo|wip|experimental|optional|red ?lines?)\b"
    r"|旧|归档|停用|草稿|草案|计划|待定|可选|红线"
)
ENVIRONMENT = either_script(
    r"(?i)\b(?:staging|prod(?:uction)?|dev|qa|uat|sandbox|local|windows|linux|macos|ios|android)\b"
    r"|生产|线上|预发|本地|(?:测试|开发)(?=环境|数据库|库|服务器)"
)
# A figure, a path or a piece of code names one thing among several.
SCOPE = either_script(
    r"(?i)\b(?:only|except|unless|without|if|when|before|after|development|ci|front-?end|back-?end"
    r"|client|server|web|mobile|desktop|internal|external|public|private)\b"
    r"|(?<!^)\d+|`[^`]+`|\w+/[\w*/]*|仅|只|除|之前|之后|前端|后端|客户端|服务端"
)


def found(text: str, *kinds: re.Pattern[str]) -> set[str]:
    return {simplified(word).lower() for kind in kinds for word in kind.findall(text)}
