"""Adds and removes whole tables in a TOML file's text. The standard library writes no TOML."""

from __future__ import annotations

import json
import re
import sys
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

_HEADING = re.compile(r"(?m)^(?=[ \t]*\[\[?[\w\"' .:/\\-][^\n,]*\][ \t]*(?:#.*)?\r?$)")


def split(config: str) -> list[str]:
    """The keys at the top level, and then each table with its heading."""
    return _HEADING.split(checked(config))


def key_lines(values: Mapping[str, object]) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]


def with_table(config: str, heading: str, values: Mapping[str, object]) -> str:
    """At the end, after a blank line. A file that has no final line break gets none."""
    newline = newline_of(config)
    table = newline.join([heading, *key_lines(values)])
    if not config:
        return table + newline
    if config.endswith("\n"):
        return checked(config + newline + table + newline)
    return checked(config + newline + newline + table)


def without(config: str, is_unwanted: Callable[[str], object]) -> str:
    tables = split(config)
    unwanted = [number for number, table in enumerate(tables) if is_unwanted(table)]
    for number in unwanted:
        tables[number] = _trailing_comments(tables[number])
    rest = "".join(tables)
    newline = newline_of(config)
    was_last = bool(unwanted) and not tables[-1]
    if was_last and rest.endswith(newline + newline):  # as `with_table` left it
        rest = rest.removesuffix(newline if config.endswith("\n") else newline + newline)
    return checked(rest)


def _trailing_comments(table: str) -> str:
    """The comments at a table's end are about the next one."""
    lines = table.splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
    return "".join(lines[last + 1 :]).lstrip("\r\n")


def newline_of(config: str) -> str:
    return "\r\n" if "\r\n" in config else "\n"


def checked(config: str) -> str:
    if sys.version_info >= (3, 11):
        import tomllib

        try:
            tomllib.loads(config)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise MemcoreError("host.not_toml", cause=error) from None
    return config
