"""The folder that an agent works in, where its own process does not tell."""

from __future__ import annotations

import os

from memcore.errors import MemcoreError
from memcore.hosts import adapter
from memcore.projects import folders, identity
from memcore.projects.registry import Registry
from memcore.recall import session
from memcore.storage.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.memory import Memory
    from memcore.projects.caller import Caller


def of_agent_shell() -> str | None:
    """An agent that has gone into a plain subfolder is still in its conversation's project."""
    home = Home()
    start = adapter.conversation_folder(home)
    if not start or folders.is_top_level(start):
        return None
    here = identity.resolve(Registry(home.registry), ".")
    if here.repository or here.name:
        return None
    return start if folders.is_inside(here.folder or "", folders.real(start)) else None


def of_tool_call(memory: Memory, host: Adapter, handle: str | None) -> str:
    """For a call of an MCP tool. The server decides the project, and never the model."""
    server = memory.caller
    if handle:
        folder = session.folder_for(server.home, handle)
        if not folder:
            raise MemcoreError("mcp.unknown_handle")
        return folder
    if host.mcp_starts_elsewhere and (recent := session.folders_of(server.home, host.name)):
        if len(recent) > 1:
            raise MemcoreError("mcp.several_folders")
        return recent.pop()
    folder = server.cwd or ""
    if _is_no_project(folder, server.home) or _may_be_the_apps_own(server, host):
        raise MemcoreError("mcp.outside_any_project")
    return folder


def _is_no_project(folder: str, home: Home) -> bool:
    if folders.is_top_level(folder) or folder == os.path.realpath(home.path):
        return True
    return any(os.path.basename(folder) in host.folders for host in adapter.every())


def _may_be_the_apps_own(server: Caller, host: Adapter) -> bool:
    """A desktop app starts one server for all its windows, in a folder that is none of theirs."""
    if not host.shares_mcp_server:
        return False
    project = server.project()
    return not (project.id or project.repository or host.is_window(project))
