"""Codex's config.toml, which lists its MCP servers and the hooks that the user has trusted.

The standard library writes no TOML, so the text is edited table by table.
"""

from __future__ import annotations

import json
import re
import sys
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError

if TYPE_CHECKING:
    from memcore.hosts.hook_entries import Hook
    from memcore.hosts.types import ServerEntry

_HEADING = re.compile(r"(?m)^(?=[ \t]*\[\[?[\w\"' .:/\\-][^\n,]*\][ \t]*(?:#.*)?\r?$)")
_OUR_TABLE = re.compile(r"""[ \t]*\[mcp_servers\.["']?memcore["']?\]""")
_OUR_TABLE_OR_SUBTABLE = re.compile(r"""[ \t]*\[mcp_servers\.["']?memcore["']?[.\]]""")
_OUR_KEYS = re.compile(
    r"(?m)^[ \t]*(?:command[ \t]*=.*|args[ \t]*=(?:.*\n)*?.*?\][ \t]*(?:#.*)?\r?$)\n?"
)
_INLINE = re.compile(r"(?m)^[ \t]*(?:mcp_servers|\"?memcore\"?)[ \t]*[=.]")


def is_trusted(config: str, hook: Hook) -> bool:
    """Whether the hook has a trust record. Only Codex can say if its hash still matches."""
    event = re.sub(r"(?<!^)(?=[A-Z])", "_", hook.event).lower()
    heading = rf"hooks\.json:{re.escape(event)}:{hook.group}:{hook.position}[\"']\]"
    return bool(re.search(heading + r"\s*(?:\w+ *=.*\s*){0,3}trusted_hash", config))


def with_server(config: str, server: ServerEntry) -> str:
    tables = _HEADING.split(_checked(config))
    keys = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items()]
    for number, table in enumerate(tables):
        if not _OUR_TABLE.match(table):
            continue
        if not set(keys) <= set(table.splitlines()):
            heading, _, body = table.partition("\n")
            lines = [heading.rstrip("\r"), *keys, _OUR_KEYS.sub("", body)]
            tables[number] = _newline(config).join(lines)
        return _checked("".join(tables))
    return _checked(_with_new_table(config, keys))


def _with_new_table(config: str, keys: list[str]) -> str:
    if _INLINE.search(config):
        raise MemcoreError("host.inline_servers")
    newline = _newline(config)
    if config and not config.endswith("\n"):
        config += newline
    if config:
        config += newline
    return config + newline.join(["[mcp_servers.memcore]", *keys, ""])


def without_server(config: str) -> str:
    tables = _HEADING.split(_checked(config))
    ours = [number for number, table in enumerate(tables) if _OUR_TABLE_OR_SUBTABLE.match(table)]
    for number in ours:
        tables[number] = _trailing_comments(tables[number])
    rest = "".join(tables)
    newline = _newline(config)
    was_last = bool(ours) and not any(tables[ours[0] :])
    if was_last and rest.endswith(newline + newline):
        rest = rest.removesuffix(newline)  # the blank line that was put before it
    return _checked(rest)


def _trailing_comments(table: str) -> str:
    """The comments at a table's end are about the next one."""
    lines = table.splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
    return "".join(lines[last + 1 :]).lstrip("\r\n")


def _newline(config: str) -> str:
    return "\r\n" if "\r\n" in config else "\n"


def _checked(config: str) -> str:
    if sys.version_info >= (3, 11):
        import tomllib

        try:
            tomllib.loads(config)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise MemcoreError("host.not_toml", cause=error) from None
    return config
