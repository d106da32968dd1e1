"""Sets or removes memcore's server in a TOML file. The standard library writes no TOML, so it goes table by table."""

from __future__ import annotations

import json
import re
import sys
from typing import Any

from memcore.errors import MemcoreError

_HEADING = re.compile(r"(?m)^(?=[ \t]*\[\[?[\w\"' .:/\\-][^\n,]*\][ \t]*(?:#.*)?\r?$)")
_OURS = re.compile(r"""[ \t]*\[mcp_servers\.["']?memcore["']?([.\]])""")
_OUR_KEYS = re.compile(
    r"(?m)^[ \t]*(?:command[ \t]*=.*|args[ \t]*=(?:.*\n)*?.*?\][ \t]*(?:#.*)?\r?$)\n?"
)
_INLINE = re.compile(r"(?m)^[ \t]*(?:mcp_servers|\"?memcore\"?)[ \t]*[=.]")


def with_server(text: str, server: dict[str, Any] | None) -> str:
    _check(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    tables = _HEADING.split(text)
    ours = {
        number: found[1] for number, table in enumerate(tables) if (found := _OURS.match(table))
    }
    own = next((number for number, ending in ours.items() if ending == "]"), None)
    if not server:
        for number in ours:
            tables[number] = _trailing_comments(tables[number])
        rest = "".join(tables)
        if ours and not any(tables[min(ours) :]) and rest.endswith(newline * 2):
            rest = rest.removesuffix(newline)  # the blank line that was put before it
        return _check(rest)
    keys = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items()]
    if own is None:
        if _INLINE.search(text):
            raise MemcoreError(
                "it lists servers inline, where memcore needs [mcp_servers.NAME] tables"
            )
        gap = "" if not text else newline if text.endswith("\n") else newline * 2
        return _check(text + gap + newline.join(["[mcp_servers.memcore]", *keys, ""]))
    if not set(keys) <= set(tables[own].splitlines()):
        heading, _, body = tables[own].partition("\n")
        tables[own] = newline.join([heading.rstrip("\r"), *keys, _OUR_KEYS.sub("", body)])
    return _check("".join(tables))


def _trailing_comments(table: str) -> str:
    """The comments at a table's end are about the next one."""
    lines = table.splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
    return "".join(lines[last + 1 :]).lstrip("\r\n")


def _check(text: str) -> str:
    if sys.version_info >= (3, 11):
        import tomllib

        try:
            tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise MemcoreError(f"it is not valid TOML, or would not be ({error})") from None
    return text
