"""Plans the changes to a host's settings files. None is written until all could be planned."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from memcore.hosts import codex, hook_entries, launcher, openclaw, opencode
from memcore.hosts.settings_file import SettingsFile
from memcore.messages import say
from memcore.util import files

if TYPE_CHECKING:
    from memcore.hosts.host_folder import HostFolder
    from memcore.hosts.types import Registrar

# For the hosts whose settings take no Claude-shaped hooks. An adapter names one as its `plugin`.
PLUGINS: dict[str, Registrar] = {"openclaw": openclaw, "opencode": opencode}


class Plan:
    def __init__(self, host: HostFolder) -> None:
        self.host = host
        self.settings = SettingsFile(host.settings)
        self.servers: SettingsFile | None = None  # the file that lists the MCP servers
        if host.mcp_file == host.settings:
            self.servers = self.settings
        elif host.mcp_file:
            self.servers = SettingsFile(host.mcp_file)
        self._registrar: Registrar = hook_entries
        if host.adapter.plugin:
            self._registrar = PLUGINS[host.adapter.plugin]

    def changed(self) -> list[SettingsFile]:
        distinct = dict.fromkeys([self.settings, self.servers])
        return [file for file in distinct if file and file.changed]

    def is_registered(self) -> bool:
        return self._registrar.is_registered(self.settings.document())

    def has_guard(self) -> bool:
        """Whether the host runs memcore's hook before a tool. An older install left that out."""
        if self.host.adapter.plugin:
            return self.is_registered() and "before_tool" in self.host.adapter.handlers
        hooks = hook_entries.ours(self.settings.document())
        is_there = any(launcher.is_guard_command(hook.command) for hook in hooks)
        return is_there and not self.obstacles()

    def has_flat_entries(self) -> bool:
        return bool(hook_entries.silencing(self.settings.document(), self.host.adapter))

    def obstacles(self) -> list[str]:
        """What in the settings keeps every hook from running, and is the user's to change."""
        document = self.settings.document()
        found = []
        if document.has_comments and "comments" not in self.host.adapter.accepts:
            found.append(say("host.has_comments", path=self.settings.path))
        if hook_entries.are_switched_off(document):
            found.append(say("host.hooks_are_off", path=self.settings.path))
        return found

    def problems(self) -> list[str]:
        """The obstacles, and all else that only the user can put right."""
        found = self.obstacles()
        event = self.host.adapter.prompt_event
        found += [say("host.rival_hook", path=path, event=event) for path in self._rivals()]
        servers = self._strict_servers()
        if servers and servers.document().has_comments:
            found.append(say("host.servers_have_comments", path=servers.path))
        return found

    def _rivals(self) -> list[str]:
        """The files with a hook whose answer would replace memcore's, or be replaced by it."""
        adapter = self.host.adapter
        if not adapter.rival_files:
            return []
        paths = sorted(map(str, Path(self.host.folder).glob(adapter.rival_files)))
        found = [path for path in paths if adapter.prompt_event.encode() in files.content(path)]
        hooks = hook_entries.every(self.settings.document())
        if any(hook.event == adapter.prompt_event and not hook.is_ours for hook in hooks):
            found.append(self.settings.path)
        return found

    def _strict_servers(self) -> SettingsFile | None:
        return self.servers if self.host.adapter.mcp.get("is_strict") else None

    def nest_flat_entries(self) -> None:
        with self.settings.editing() as document:
            hook_entries.nest(document, hook_entries.silencing(document, self.host.adapter))

    def register(self) -> None:
        with self.settings.editing() as document:
            self._registrar.register(document, self.host)
        if "bom" not in self.host.adapter.accepts:
            self.settings.has_bom = False
        if self.servers:
            self._add_server(self.servers)
        if servers := self._strict_servers():
            servers.has_bom = False

    def unregister(self) -> None:
        if self.servers:
            self._remove_server(self.servers)
        with self.settings.editing() as document:
            self._registrar.unregister(document, self.host)

    def _add_server(self, file: SettingsFile) -> None:
        if file.path.endswith(".toml"):
            with file.named_in_refusals():
                file.text = codex.with_server(file.text, self.host.server())
            return
        with file.editing() as document:
            for key, value in self.host.server().items():  # so that the user's own keys stay
                document.set((*self.host.mcp_path, key), value)

    def _remove_server(self, file: SettingsFile) -> None:
        if file.path.endswith(".toml"):
            with file.named_in_refusals():
                file.text = codex.without_server(file.text)
            return
        with file.editing() as document:
            if document.get(*self.host.mcp_path) is not None:
                document.remove(self.host.mcp_path)
