"""One host's configuration folder on this machine, and the entries that memcore has or should have there."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING, Any

from memcore.hosts import adapter as adapters
from memcore.hosts.adapter import Adapter
from memcore.util import shell

if TYPE_CHECKING:
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

LAUNCHER = "memcore-hook"


def git_bash() -> str | None:
    """Git for Windows' own bash. The one on PATH may be the WSL launcher."""
    git = shutil.which("git")
    roots = [os.path.dirname(os.path.dirname(git))] if git else []
    roots += [os.path.dirname(root) for root in roots] + [
        os.path.join(os.environ.get("PROGRAMFILES", ""), "Git")
    ]
    return next(
        (path for root in roots if os.path.isfile(path := os.path.join(root, "bin", "bash.exe"))),
        None,
    )


def hook_command(home: Home, host: str, shell_name: str) -> str:
    """It names no version or interpreter, so an upgrade leaves it as it is; and it cannot fail."""
    if shell_name == "bash":
        return (
            shell.join(["sh", shell.portable(home.join("bin", LAUNCHER)), host], "bash")
            + " 2>/dev/null || true"
        )
    launcher = home.join("bin", LAUNCHER + ".cmd")
    if shell_name == "powershell":
        return f"try {{ & {shell.quote(launcher, shell_name)} {host} }} catch {{}}; exit 0"
    return f'"{launcher}" {host}'


def is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and f"bin/{LAUNCHER}" in str(hook.get("command")).replace(
        "\\", "/"
    )


class HostFolder:
    def __init__(self, adapter: Adapter, folder: str, home: Home, is_default: bool = True) -> None:
        self.adapter = adapter
        self.folder = folder
        self.home = home
        self.settings = os.path.join(folder, adapter.settings)
        if named := _path_in(adapter.settings_variable):
            self.folder, self.settings = os.path.dirname(named), named
        beside = is_default and adapter.mcp.get("beside_default_folder")
        paths = [
            os.path.join(os.path.dirname(folder) if beside else folder, name)
            for name in adapter.mcp.get("files", ())
        ]
        self.mcp_file = next(filter(os.path.exists, paths), paths[0]) if paths else None
        if adapter.mcp.get("files") == [adapter.settings]:
            self.mcp_file = self.settings
        self.mcp_path = (*adapter.mcp.get("path", ["mcpServers"]), "memcore")

    @property
    def shell(self) -> str:
        if os.name != "nt":
            return "bash"
        choices = self.adapter.windows_shells
        return choices[-1] if choices[0] == "bash" and not git_bash() else choices[0]

    @property
    def command(self) -> str:
        return hook_command(self.home, self.adapter.name, self.shell)

    def hook(self) -> Record:
        hook = {"type": "command", "command": self.command, "timeout": self.adapter.timeout}
        return (
            hook | {"shell": self.shell}
            if self.adapter.names_shell and self.shell != "bash"
            else hook
        )

    def server(self) -> Record:
        # Some hosts pass a server almost no variables, so the launcher is what knows the home.
        words = [self.home.launcher("memcore"), "mcp", "--host", self.adapter.name]
        words = ["cmd", "/d", "/c", "call", *words] if os.name == "nt" else words
        return {"command": words[0], "args": words[1:]}


def _path_in(variable: str) -> str | None:
    value = os.environ.get(variable, "").strip() if variable else ""
    return os.path.abspath(os.path.expanduser(value)) if value else None


def _default_folders(adapter: Adapter) -> list[str]:
    user = _path_in(adapter.home_variable) or os.path.expanduser("~")
    folders = [os.path.join(user, folder) for folder in adapter.folders]
    profile = (
        os.environ.get(adapter.profile_variable, "").strip() if adapter.profile_variable else ""
    )
    # A host can be started with its profile or without, so both folders count.
    return [f"{folders[0]}-{profile}", *folders] if profile not in ("", "default") else folders


def sites(home: Home, names: list[str]) -> list[HostFolder]:
    """The folders of the named hosts. With no names, of every host that is on this machine."""
    found: dict[str, HostFolder] = {}
    for adapter in map(Adapter.named, names or adapters.names()):
        defaults, chosen = _default_folders(adapter), _path_in(adapter.folder_variable)
        if chosen:
            folders = [
                os.path.join(chosen, adapter.folders[0])
                if adapter.variable_names_parent
                else chosen
            ]
        else:
            folders = [folder for folder in defaults if os.path.isdir(folder)]
            is_here = _path_in(adapter.settings_variable) or (
                adapter.program and shutil.which(adapter.program)
            )
            if not folders and (names or is_here):
                folders = defaults[:1]
        for folder in folders:
            site = HostFolder(adapter, folder, home, not chosen)
            # WorkBuddy sets CodeBuddy's variable too. The later adapter is the more particular one.
            found[os.path.join(os.path.realpath(site.folder), os.path.basename(site.settings))] = (
                site
            )
    return list(found.values())
