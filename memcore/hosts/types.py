"""The types of adapters, settings and reports. Only type checkers import this."""

from __future__ import annotations

from typing import Literal, Protocol, TypedDict

from memcore.hosts.host_folder import HostFolder
from memcore.hosts.jsonc import Document
from memcore.transfer.importing.types import ImportReport

Shell = Literal["bash", "powershell", "cmd"]
Tolerated = Literal["comments", "bom"]  # in a settings file
ToolUse = Literal["run", "edit", "patch", "read"]
Offer = Literal["repair", "switch"]  # nest the flat hook entries; switch from nm-memory
Status = Literal["ok", "note", "problem", "fixed"]


class _HandledEvent(TypedDict):
    name: str  # the host's own
    handler: str  # a key of hook.tables.HANDLERS


class DeclaredEvent(_HandledEvent, total=False):
    matcher: str


class McpSettings(TypedDict, total=False):
    """Where a host lists its MCP servers."""

    files: list[str]  # the first that exists counts
    path: list[str]  # of the list within the file
    beside_default_folder: bool
    is_strict: bool  # the host reads no comments and no byte-order mark there


class _Command(TypedDict):
    type: Literal["command"]
    command: str
    timeout: int


class HookEntry(_Command, total=False):
    shell: Shell


class ServerEntry(TypedDict):
    command: str
    args: list[str]


class Registrar(Protocol):
    """A module that enters the hook in one shape of settings."""

    def is_registered(self, document: Document) -> bool: ...

    def register(self, document: Document, host: HostFolder) -> None: ...

    def unregister(self, document: Document, host: HostFolder) -> None: ...


class Format(Protocol):
    """A module that shows memcore's part of a settings file as JSON, and writes it back."""

    def as_json(self, text: str, /) -> str: ...

    def with_json(self, text: str, document: Document, /) -> str: ...


class HostReport(TypedDict):
    host: str
    title: str
    settings: str
    changed: list[str]  # paths
    backups: list[str]
    problems: list[str]  # sentences


class _Registered(HostReport):
    command: str
    next: str  # what the user must do now
    offers: list[Offer]  # those that were not taken up


class InstallReport(_Registered, total=False):
    switch_from: str | None  # nm-memory's store
    imported: ImportReport


class Installed(TypedDict):
    home: str
    dry_run: bool
    hosts: list[InstallReport]
    seeded: bool
    preview: str | None  # what the hook would inject, if it was run
    ok: bool


class Uninstalled(TypedDict):
    home: str
    dry_run: bool
    hosts: list[HostReport]
    ok: bool


class Finding(TypedDict):
    status: Status
    check: str  # the same in every language
    detail: str
    fix: str | None


class Diagnosis(TypedDict):
    ok: bool
    findings: list[Finding]
