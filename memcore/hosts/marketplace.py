"""memcore as a plugin from a host's marketplace. Beside an ordinary install, the plugin yields."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hosts.host_folder import find_hosts
from memcore.hosts.settings_file import SettingsFile
from memcore.messages import say

if TYPE_CHECKING:
    from memcore.hosts.host_folder import HostFolder
    from memcore.storage.home import Home

_SERVER_VARIABLE = "MEMCORE_PLUGIN"  # set by plugin/mcp


def enabled_plugin(host: HostFolder, cwd: str | None) -> str | None:
    """Its name, as `memcore@MARKETPLACE`, if it is on for the user or for this folder."""
    paths = [host.settings]
    if cwd and host.adapter.folders:
        folder = os.path.join(cwd, host.adapter.folders[0])
        paths += [os.path.join(folder, name) for name in ("settings.json", "settings.local.json")]
    switches = {}
    for path in paths:
        with suppress(MemcoreError, OSError):
            found = SettingsFile(path).document().get("enabledPlugins")
            if isinstance(found, dict):
                switches.update(found)
    return next((name for name, on in switches.items() if on and name.startswith("memcore@")), None)


def still_running(host: HostFolder, cwd: str | None) -> list[str]:
    """What to tell someone who uninstalls. The host alone knows how to remove its plugins."""
    name = enabled_plugin(host, cwd)
    return [say("plugin.still_on", name=name, title=host.adapter.title)] if name else []


def is_second_server(home: Home, host_name: str | None) -> bool:
    """Whether this is the plugin's MCP server, in a host that starts the ordinary one too."""
    if not (host_name and os.environ.get(_SERVER_VARIABLE)):
        return False
    return any(map(_lists_the_server, find_hosts(home, [host_name])))


def _lists_the_server(host: HostFolder) -> bool:
    if host.mcp_file:
        with suppress(MemcoreError, OSError):
            return SettingsFile(host.mcp_file).document().get(*host.mcp_path) is not None
    return False
