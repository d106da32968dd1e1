"""One host, as its file in adapters/ declares it. docs/hosts.md explains the keys."""

from __future__ import annotations

import os
import re

from memcore.messages import say
from memcore.projects.folders import is_top_level
from memcore.storage.home import adapter_names, declared_adapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.types import DeclaredEvent, McpSettings, Shell, Tolerated, ToolUse
    from memcore.memory import Memory
    from memcore.model.types import JsonObject
    from memcore.projects.project import Project
    from memcore.storage.home import Home

_DEFAULT_EVENTS: list[DeclaredEvent] = [{"name": "UserPromptSubmit", "handler": "prompt"}]
# handler -> the uses of the tools that it is called for
TOOL_HANDLERS: dict[str, tuple[ToolUse, ...]] = {
    "before_tool": ("run", "edit", "patch"),
    "after_tool": ("run", "edit", "patch", "read"),
}
_TIMEOUTS = {"seconds": 10, "milliseconds": 10_000}


def names() -> list[str]:
    return adapter_names()


def every() -> list[Adapter]:
    return [Adapter.named(name) for name in names()]


def in_agent_shell() -> bool:
    return bool(of_agent_shell())


def of_agent_shell() -> list[Adapter]:
    """The hosts whose agent's shell this may be."""
    return [host for host in every() if any(map(os.environ.get, host.shell_markers))]


def nesting_marker() -> str | None:
    """In a hook: a variable that shows that its host was started from an agent's shell."""
    for host in every():
        if host.nested_markers and all(map(os.environ.get, host.nested_markers)):
            return host.nested_markers[0]
    return None


def conversation_folder(home: Home) -> str | None:
    """In an agent's shell: its conversation's folder, if the host names the conversation."""
    from memcore.recall.session import Session

    for host in every():
        variable = host.session_variable
        if variable and os.environ.get(variable):
            return Session(home, os.environ[variable], "").state["folder"] or None
    return None


def in_window(memory: Memory) -> bool:
    """Whether some host would take this folder for a window that is not yet anchored."""
    if not os.path.basename(memory.cwd or "")[:1].isdigit():
        return False
    project = memory.caller.project()
    return any(host.is_window(project) for host in every())


def window_warning() -> str:
    """For the user who has saved something in such a window."""
    return say("host.stays_in_window")


class Adapter:
    def __init__(self, name: str, declared: JsonObject) -> None:
        get = declared.get
        self.name = name
        self.declared = declared
        self.title: str = get("title", name)
        self.program: str = get("program", "")
        self.after_install: str = get("after_install", "")  # the code of a message

        # Where its settings are
        self.folders: list[str] = get("folders", [])
        self.folder_variable: str = get("folder_variable", "")
        self.variable_names_parent: bool = get("variable_names_parent", False)
        self.home_variable: str = get("home_variable", "")
        self.profile_variable: str = get("profile_variable", "")
        self.settings_variable: str = get("settings_variable", "")
        self.settings: str = get("settings", "settings.json")

        # How memcore is registered there
        self.accepts: list[Tolerated] = get("accepts", [])
        self.timeout = _TIMEOUTS[get("timeout_unit", "seconds")]
        self.windows_shells: list[Shell] = get("windows_shells", ["bash"])
        self.names_shell: bool = get("names_shell", False)
        self.flat_entry_silences: bool = get("flat_entry_silences", False)
        self.needs_trust: bool = get("needs_trust", False)
        self.plugin: str = get("plugin", "")  # a key of registration.PLUGINS
        self.mcp: McpSettings = get("mcp", {})
        self.shares_mcp_server: bool = get("shares_mcp_server", False)
        self.mcp_starts_elsewhere: bool = get("mcp_starts_elsewhere", False)

        # How it calls the hook
        self.protocol: str = get("protocol", "claude")  # a key of hook.tables.PROTOCOLS
        self.stops_reading_at_exit: bool = get("stops_reading_at_exit", False)
        self.events: list[DeclaredEvent] = get("events", _DEFAULT_EVENTS)
        self.prompt_event = self.events[0]["name"]
        self.handlers = [event["handler"] for event in self.events]
        tools: dict[ToolUse, list[str]] = get("tools", {})
        self.tool_uses = {tool: use for use, names in tools.items() for tool in names}
        self.denies_at_top_level: bool = get("denies_at_top_level", False)
        self.rival_files: str = get("rival_files", "")
        self.notice_field: str = get("notice_field", "systemMessage")
        self.drops_context_on_error: bool = get("drops_context_on_error", False)
        self.size_cap: int = get("size_cap", 10_000)
        self.project_variable: str = get("project_variable", "")
        self.cwd_follows_agent: bool = get("cwd_follows_agent", False)
        self.user_prompt_field: str = get("user_prompt_field", "")
        self.resends_conversation: bool = get("resends_conversation", False)
        self.keeps_context: bool = get("keeps_context", True)
        has_restart = "restart" in self.handlers
        self.compacts_unannounced: bool = get("compacts_unannounced", not has_restart)
        self.resume_drops_context: bool = get("resume_drops_context", False)
        self.updated_input_field: str = get("updated_input_field", "updatedInput")
        self.window_folder: str = get("window_folder", "")
        self.foreign_fields: list[str] = get("foreign_fields", [])
        self.foreign_variables: list[str] = get("foreign_variables", [])

        # How its user is told from its agent
        self.chat_commands: bool = get("chat_commands", True)
        self.main_agent: str = get("main_agent", "")
        self.automatic_prefixes: tuple[str, ...] = tuple(get("automatic_prefixes", ()))
        self.shell_markers: list[str] = get("shell_markers", [])
        self.nested_markers: list[str] = get("nested_markers", [])
        self.session_variable: str = get("session_variable", "")
        self.scheduling_tools: list[str] = get("scheduling_tools", [])
        self.schedule_file: str = get("schedule_file", "")
        self.automation_folder: str = get("automation_folder", "")

    @classmethod
    def named(cls, name: str) -> Adapter:
        return cls(name, declared_adapter(name))

    @property
    def refires(self) -> bool:
        """Whether its prompt event fires after each tool result too, with no words of the user."""
        return bool(self.user_prompt_field)

    @property
    def announces_subagents(self) -> bool:
        """Whether the start of a subagent is an event, which gives it the redlines."""
        return "subagent" in self.handlers

    def matcher_of(self, event: DeclaredEvent) -> str:
        """What makes the host call the hook for this event, as a pattern or a name."""
        if event["handler"] not in TOOL_HANDLERS:
            return event.get("matcher", "")
        return f"^({'|'.join(self._tools_for(event))})$"

    def _tools_for(self, event: DeclaredEvent) -> list[str]:
        uses = TOOL_HANDLERS.get(event["handler"])
        if not uses:
            return [event.get("matcher", "")]
        return [tool for tool, use in self.tool_uses.items() if use in uses]

    def handler_of(self, name: str, tool: str) -> str | None:
        """For one of the host's events, which is about this tool or about none."""
        events = [event for event in self.events if event["name"] == name]
        for event in events:
            # A host's matcher also lets through the tools whose names only contain it.
            if not tool or tool in self._tools_for(event):
                return event["handler"]
        return "unknown" if events else None

    def is_foreign(self, payload: JsonObject) -> bool:
        """Whether the caller is another program, which also runs the hooks in these settings."""
        if any(field in payload for field in self.foreign_fields):
            return True
        # The host itself can inherit such a variable, but it always names its transcript.
        return "transcript_path" not in payload and any(map(os.environ.get, self.foreign_variables))

    def next_step(self) -> str:
        """What the user must do after an install."""
        return say(self.after_install, title=self.title) if self.after_install else ""

    def is_automation(self, cwd: str) -> bool:
        """Whether this is a folder in which the host runs prompts on a schedule."""
        folder = cwd.replace("\\", "/")
        if not self.automation_folder or "/automation" not in folder:  # it spares a compilation
            return False
        return bool(re.search(f"/(?:{self.automation_folder})", folder))

    def project_folder(self, cwd: str) -> str | None:
        """The folder that a conversation belongs to. An event's can follow the agent about."""
        named = os.environ.get(self.project_variable) if self.project_variable else None
        if named and self.cwd_follows_agent and not is_top_level(named):
            return named
        return cwd or named

    def is_window(self, project: Project) -> bool:
        """Whether this is a folder made for one conversation, and not yet anchored."""
        return self.has_window_folder(project) and not project.is_named_by_the_user

    def has_window_folder(self, project: Project) -> bool:
        name = os.path.basename(project.folder or "")
        if not (self.window_folder and name[:1].isdigit()) or project.repository:
            return False
        return bool(re.fullmatch(self.window_folder, name))
