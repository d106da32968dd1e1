"""One host, as its file in adapters/ declares it. docs/hosts.md explains the keys."""

from __future__ import annotations

import json
import os
import re

from memcore.errors import MemcoreError
from memcore.projects.folders import is_top_level
from memcore.recall.session import Session
from memcore.storage.home import bundled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

STAYS_IN_WINDOW = "It stays in this window until +project NAME (+项目) is used."


def names() -> list[str]:
    return sorted(name[:-5] for name in os.listdir(bundled("adapters")) if name.endswith(".json"))


def in_agent_shell() -> bool:
    return any(
        os.environ.get(marker) for name in names() for marker in Adapter.named(name).shell_markers
    )


def conversation_folder(home: Home) -> str | None:
    """In an agent's shell: the folder that its conversation belongs to, where the host tells which one that is."""
    for name in names():
        variable = Adapter.named(name).session_variable
        if variable and os.environ.get(variable):
            return Session(home, os.environ[variable], "").state["folder"] or None
    return None


def in_window(caller: Caller) -> bool:
    """Whether some host would take this folder for a window that is not yet anchored."""
    if not os.path.basename(caller.cwd or "")[:1].isdigit():
        return False
    project = caller.project()
    return any(Adapter.named(name).is_window(project) for name in names())


def _declared(name: str) -> Record:
    try:
        with open(bundled("adapters", os.path.basename(name) + ".json"), "rb") as file:
            declared: Record = json.loads(file.read())
    except FileNotFoundError:
        raise MemcoreError(
            f"{name!r} is not a host that memcore knows; use one of {', '.join(names())}"
        ) from None
    return _declared(declared.pop("extends")) | declared if "extends" in declared else declared


class Adapter:
    def __init__(self, name: str, declared: Record) -> None:
        get = declared.get
        self.name = name
        self.title: str = get("title", name)
        self.program: str = get("program", "")
        self.folders: list[str] = get("folders", [])
        self.folder_variable: str = get("folder_variable", "")
        self.variable_names_parent: bool = get("variable_names_parent", False)
        self.home_variable: str = get("home_variable", "")
        self.profile_variable: str = get("profile_variable", "")
        self.settings_variable: str = get("settings_variable", "")
        self.settings: str = get("settings", "settings.json")
        self.accepts: list[str] = get("accepts", [])
        self.events: dict[str, str] = get("events", {"UserPromptSubmit": ""})  # event -> matcher
        self.prompt_event = next(iter(self.events))
        self.timeout: int = 10_000 if get("timeout_unit") == "milliseconds" else 10
        self.size_cap: int = get("size_cap", 10_000)
        self.shell_markers: list[str] = get("shell_markers", [])
        self.nested_markers: list[str] = get("nested_markers", [])
        self.session_variable: str = get("session_variable", "")
        self.scheduling_tools: list[str] = get("scheduling_tools", [])
        self.schedule_file: str = get("schedule_file", "")
        self.windows_shells: list[str] = get("windows_shells", ["bash"])
        self.names_shell: bool = get("names_shell", False)
        self.flat_entry_silences: bool = get("flat_entry_silences", False)
        self.needs_trust: bool = get("needs_trust", False)
        self.plugin: bool = get("plugin", False)
        self.mcp: Record = get("mcp", {})
        self.shares_mcp_server: bool = get("shares_mcp_server", False)
        self.mcp_starts_elsewhere: bool = get("mcp_starts_elsewhere", False)
        self.project_variable: str = get("project_variable", "")
        self.cwd_follows_agent: bool = get("cwd_follows_agent", False)
        self.user_prompt_field: str = get("user_prompt_field", "")
        self.resends_conversation: bool = get("resends_conversation", False)
        self.keeps_context: bool = get("keeps_context", True)
        self.chat_commands: bool = get("chat_commands", True)
        self.window_folder: str = get("window_folder", "")
        self.automation_folder: str = get("automation_folder", "")
        self.after_install: str = get("after_install", "")

    @classmethod
    def named(cls, name: str) -> Adapter:
        return cls(name, _declared(name))

    def is_refire(self, payload: Record) -> bool:
        """Whether the prompt event fired again after a tool result, with nothing typed."""
        return (
            bool(self.user_prompt_field)
            and payload.get("prompt") == ""
            and not payload.get(self.user_prompt_field)
        )

    def is_from_user(self, payload: Record) -> bool:
        if (
            not self.chat_commands
            or payload.get("agent_id")
            or payload.get("is_internal_continuation")
        ):
            return False
        if self.user_prompt_field and not payload.get(self.user_prompt_field):
            return False
        folder = str(payload.get("cwd")).replace("\\", "/")
        return not (
            self.automation_folder
            and "/automation" in folder
            and re.search(f"/(?:{self.automation_folder})", folder)
        )

    def project_folder(self, payload: Record) -> str | None:
        """The folder that a conversation belongs to. The payload's can follow the agent about."""
        named = os.environ.get(self.project_variable) if self.project_variable else None
        cwd = payload.get("cwd") if isinstance(payload.get("cwd"), str) else None
        if named and self.cwd_follows_agent and not is_top_level(named):
            return named
        return cwd or named

    def is_window(self, project: Project) -> bool:
        """Whether this is a folder made for one conversation, and not yet anchored."""
        name = os.path.basename(project.folder or "")
        if not (self.window_folder and name[:1].isdigit()) or project.name or project.repository:
            return False
        return bool(re.fullmatch(self.window_folder, name))
