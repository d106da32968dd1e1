"""OpenClaw runs no hook commands, so memcore is a plugin there: adapters/openclaw/."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memcore.hosts import launcher

if TYPE_CHECKING:
    from memcore.hosts.host_folder import HostFolder
    from memcore.hosts.jsonc import Document

_FOLDER = "openclaw"  # in the home
_PATHS = ("plugins", "load", "paths")
_ENTRY = ("plugins", "entries", "memcore")
_ALLOWED = ("plugins", "allow")  # an empty list allows every plugin


def is_registered(document: Document) -> bool:
    return bool(document.get(*_ENTRY))


def register(document: Document, host: HostFolder) -> None:
    folder = host.home.join(_FOLDER)
    if positions := _our_paths(document, host):
        document.set((*_PATHS, positions[0]), folder)
    else:
        document.append(_PATHS, folder)
    document.set(_ENTRY, {"enabled": True, "hooks": {"allowConversationAccess": True}})
    allowed = document.items(*_ALLOWED)
    if allowed and "memcore" not in allowed:
        document.append(_ALLOWED, "memcore")


def unregister(document: Document, host: HostFolder) -> None:
    for position in reversed(_our_paths(document, host)):
        document.remove((*_PATHS, position))
    if document.get(*_ENTRY) is not None:
        document.remove(_ENTRY)
    allowed = document.items(*_ALLOWED)
    if "memcore" in allowed and len(allowed) > 1:
        document.remove((*_ALLOWED, allowed.index("memcore")))


def _our_paths(document: Document, host: HostFolder) -> list[int]:
    paths = document.items(*_PATHS)
    return [position for position, path in enumerate(paths) if _is_our_plugin(path, host)]


def _is_our_plugin(path: object, host: HostFolder) -> bool:
    """Of this home or of another."""
    if not isinstance(path, str) or os.path.basename(path) != _FOLDER:
        return False
    if path == host.home.join(_FOLDER):
        return True
    return os.path.exists(os.path.join(path, "..", "bin", launcher.NAME))
