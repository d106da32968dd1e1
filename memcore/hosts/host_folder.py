"""One host's configuration folder on this machine, and the entries that memcore wants there."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING

from memcore.hosts import adapter as adapters
from memcore.hosts import launcher
from memcore.hosts.adapter import Adapter

if TYPE_CHECKING:
    from memcore.hosts.types import HookEntry, ServerEntry, Shell
    from memcore.storage.home import Home


class HostFolder:
    def __init__(self, adapter: Adapter, folder: str, home: Home, is_default: bool = True) -> None:
        self.adapter = adapter
        self.folder = folder
        self.home = home
        self.settings = os.path.join(folder, *adapter.settings.split("/"))
        if named := _path_in(adapter.settings_variable):
            self.folder = os.path.dirname(named)
            self.settings = named
        self.mcp_file = self._find_mcp_file(folder, is_default)
        self.mcp_path = (*adapter.mcp.get("path", ["mcpServers"]), "memcore")

    def _find_mcp_file(self, folder: str, is_default: bool) -> str | None:
        names = self.adapter.mcp.get("files")
        if not names:
            return None
        if names == [self.adapter.settings]:
            return self.settings
        if is_default and self.adapter.mcp.get("beside_default_folder"):
            folder = os.path.dirname(folder)
        paths = [os.path.join(folder, name) for name in names]
        return next(filter(os.path.exists, paths), paths[0])

    @property
    def shell(self) -> Shell:
        if os.name != "nt":
            return "bash"
        choices = self.adapter.windows_shells
        if choices[0] == "bash" and not launcher.git_bash():
            return choices[-1]
        return choices[0]

    @property
    def command(self) -> str:
        return launcher.hook_command(self.home, self.adapter.name, self.shell)

    def hook(self, is_guard: bool) -> HookEntry:
        command = launcher.hook_command(self.home, self.adapter.name, self.shell, is_guard)
        hook: HookEntry = {"type": "command", "command": command, "timeout": self.adapter.timeout}
        if self.adapter.names_shell and self.shell != "bash":
            hook["shell"] = self.shell
        return hook

    def server(self) -> ServerEntry:
        # Some hosts pass a server almost no variables, so the launcher is what knows the home.
        words = [self.home.launcher("memcore"), "mcp", "--host", self.adapter.name]
        if os.name == "nt":
            words = ["cmd", "/d", "/c", "call", *words]
        return {"command": words[0], "args": words[1:]}


def find_hosts(home: Home, names: list[str]) -> list[HostFolder]:
    """The folders of the named hosts. With no names, of every host that is on this machine."""
    found: dict[str, HostFolder] = {}
    for adapter in map(Adapter.named, names or adapters.names()):
        for host in _folders_of(adapter, home, is_asked_for=bool(names)):
            settings = os.path.join(os.path.realpath(host.folder), os.path.basename(host.settings))
            # WorkBuddy sets CodeBuddy's variable too. The later adapter is the more particular one.
            found[settings] = host
    return list(found.values())


def _folders_of(adapter: Adapter, home: Home, is_asked_for: bool) -> list[HostFolder]:
    chosen = _path_in(adapter.folder_variable)
    if chosen:
        if adapter.variable_names_parent:
            chosen = os.path.join(chosen, adapter.folders[0])
        return [HostFolder(adapter, chosen, home, is_default=False)]
    defaults = _default_folders(adapter)
    folders = list(filter(os.path.isdir, defaults))
    if not folders and (is_asked_for or _is_installed(adapter)):
        folders = defaults[:1]
    return [HostFolder(adapter, folder, home) for folder in folders]


def _default_folders(adapter: Adapter) -> list[str]:
    if parent := _path_in(adapter.home_variable):
        folders = [os.path.join(parent, os.path.basename(name)) for name in adapter.folders]
    else:
        user = os.path.expanduser("~")
        folders = [os.path.join(user, *name.split("/")) for name in adapter.folders]
    profile = _value_of(adapter.profile_variable)
    if profile in ("", "default"):
        return folders
    # A host can be started with its profile or without, so both folders count.
    return [f"{folders[0]}-{profile}", *folders]


def _is_installed(adapter: Adapter) -> bool:
    if _path_in(adapter.settings_variable):
        return True
    return bool(adapter.program and shutil.which(adapter.program))


def _value_of(variable: str) -> str:
    return os.environ.get(variable, "").strip() if variable else ""


def _path_in(variable: str) -> str | None:
    value = _value_of(variable)
    return os.path.abspath(os.path.expanduser(value)) if value else None
