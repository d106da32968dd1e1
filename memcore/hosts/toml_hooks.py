"""memcore's `[[hooks]]` tables in a TOML file, such as Kimi's, as Claude-shaped settings."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hosts import hook_entries, launcher, toml_tables
from memcore.hosts.jsonc import Document

if TYPE_CHECKING:
    from memcore.model.types import JsonObject

_HOOK_TABLE = re.compile(r"""[ \t]*\[\[[ \t]*["']?hooks["']?[ \t]*\]\]""")
_PLAIN_TABLE = re.compile(r"""[ \t]*\[[ \t]*["']?hooks["']?[ \t]*[.\]]""")
_INLINE = re.compile(r"""(?m)^[ \t]*["']?hooks["']?[ \t]*[=.]""")
_KEY = re.compile(r"""(?m)^[ \t]*(\w+)[ \t]*=[ \t]*(?:'([^'\n]*)'|("(?:[^"\\\n]|\\.)*"|\d+))""")


def as_json(config: str) -> str:
    document = Document("")
    for values in map(_values, filter(_is_ours, toml_tables.split(config))):
        event = str(values.pop("event", ""))
        group = {"matcher": values.pop("matcher")} if "matcher" in values else {}
        document.append(("hooks", event), {**group, "hooks": [{"type": "command", **values}]})
    return document.text


def with_json(config: str, document: Document) -> str:
    config = toml_tables.without(config, _is_ours)
    top, *tables = toml_tables.split(config)
    if _INLINE.search(top) or any(map(_PLAIN_TABLE.match, tables)):
        raise MemcoreError("host.inline_hooks")
    for hook in hook_entries.ours(document):
        values = {
            "event": hook.event,
            "matcher": document.get(*hook.group_path, "matcher"),
            "command": hook.command,
            "timeout": document.get(*hook.path, "timeout"),
        }
        given = {key: value for key, value in values.items() if value}
        config = toml_tables.with_table(config, "[[hooks]]", given)
    return config


def _is_ours(table: str) -> bool:
    if not _HOOK_TABLE.match(table):
        return False
    return launcher.is_hook_command(str(_values(table).get("command")))


def _values(table: str) -> JsonObject:
    """The numbers and one-line strings, which is all that memcore's own tables hold."""
    values = {}
    for key, literal, other in _KEY.findall(table):
        with suppress(ValueError):
            values[key] = json.loads(other) if other else literal
    return values
