"""OpenCode runs no hook commands, so memcore is a plugin there: adapters/opencode/.

OpenCode loads each module in its `plugins` folder. memcore's is a few lines around some JSON, which
says where the plugin and the MCP server are. The user's settings are never touched.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError

if TYPE_CHECKING:
    from memcore.hosts.host_folder import HostFolder
    from memcore.hosts.jsonc import Document

_MODULE = """\
// memcore wrote this file. `memcore uninstall opencode` removes it.
const memcore = %s;
export default async (context) => (await import(memcore.plugin)).plugin(context, memcore);
"""
_SETTINGS = re.compile(r"(?ms)^const memcore = (\{.*^\});")


def as_json(module: str) -> str:
    if found := _SETTINGS.search(module):
        return found[1]
    if module.strip():
        raise MemcoreError("host.not_our_module")
    return ""


def with_json(module: str, document: Document) -> str:
    return _MODULE % document.text.strip() if document.data else ""


def is_registered(document: Document) -> bool:
    return bool(document.get("plugin"))


def register(document: Document, host: HostFolder) -> None:
    document.set(("plugin",), Path(host.home.join("opencode", "index.js")).as_uri())


def unregister(document: Document, host: HostFolder) -> None:
    if is_registered(document):
        document.remove(("plugin",))
