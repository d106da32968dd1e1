"""Runs a registered command the way its host would, without leaving a trace."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError, describe
from memcore.hook import tables
from memcore.hook.protocols import Protocol
from memcore.hook.run import TRIAL_VARIABLE
from memcore.hosts import launcher

if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.hosts.host_folder import HostFolder

_PROTOCOL_METHODS = ("parse", "render", "prompt_payload", "context_in")


def run(host: HostFolder, cwd: str, command: str | None = None) -> str:
    """The text that the command would inject."""
    protocol = _checked_protocol(host.adapter)
    _check_handlers(host.adapter)
    payload = json.dumps(protocol.prompt_payload("hello", cwd)).encode()
    output = _output_of(_in_shell(host, command or host.command), payload)
    if not output.strip():
        raise MemcoreError("host.no_output")
    context = protocol.context_in(output)
    if context is None:
        raise MemcoreError("host.malformed_output")
    return context


def _checked_protocol(adapter: Adapter) -> Protocol:
    try:
        protocol = tables.protocol_of(adapter)
    except Exception as error:  # importing a module can raise anything
        raise MemcoreError(
            "host.protocol_not_loaded", name=adapter.protocol, cause=describe(error)
        ) from None
    for method in _PROTOCOL_METHODS:
        if getattr(type(protocol), method) is getattr(Protocol, method):
            raise MemcoreError("host.protocol_incomplete", name=adapter.protocol, method=method)
    return protocol


def _check_handlers(adapter: Adapter) -> None:
    """The trial itself reaches only the handler of a prompt."""
    for name in adapter.handlers:
        try:
            tables.handler_named(name)
        except Exception as error:
            raise MemcoreError(
                "host.handler_not_loaded", name=name, cause=describe(error)
            ) from None


def _in_shell(host: HostFolder, command: str) -> list[str] | str:
    """A program with its arguments, or else a line for cmd."""
    if os.name != "nt":
        return ["sh", "-c", command]
    if host.shell == "bash" and (bash := launcher.git_bash()):
        return [bash, "-c", command]
    if host.shell == "powershell" and (powershell := shutil.which("powershell")):
        return [powershell, "-NoProfile", "-Command", command]
    # The host brings a shell of its own.
    return launcher.hook_command(host.home, host.adapter.name, "cmd")


def _output_of(arguments: list[str] | str, payload: bytes) -> bytes:
    environment = {**os.environ, TRIAL_VARIABLE: "1"}
    environment.pop("MEMCORE_HOME", None)
    environment.pop("MEMCORE_DISABLE", None)
    try:
        done = subprocess.run(
            arguments,
            shell=isinstance(arguments, str),
            input=payload,
            capture_output=True,
            env=environment,
            timeout=20,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MemcoreError("host.command_did_not_run", cause=error) from None
    if done.returncode:
        raise MemcoreError("host.command_failed", status=done.returncode)
    return done.stdout
