"""Codex's config.toml, which lists its MCP servers and the hooks that the user has trusted."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hosts import toml_tables

if TYPE_CHECKING:
    from memcore.hosts.hook_entries import Hook
    from memcore.hosts.types import ServerEntry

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
    tables = toml_tables.split(config)
    keys = toml_tables.key_lines(server)
    for number, table in enumerate(tables):
        if not _OUR_TABLE.match(table):
            continue
        if not set(keys) <= set(table.splitlines()):
            heading, _, body = table.partition("\n")
            lines = [heading.rstrip("\r"), *keys, _OUR_KEYS.sub("", body)]
            tables[number] = toml_tables.newline_of(config).join(lines)
        return toml_tables.checked("".join(tables))
    if _INLINE.search(config):
        raise MemcoreError("host.inline_servers")
    return toml_tables.with_table(config, "[mcp_servers.memcore]", server)


def without_server(config: str) -> str:
    return toml_tables.without(config, _OUR_TABLE_OR_SUBTABLE.match)
