"""Runs a registered command the way its host would, without leaving a trace."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hook.run import PREVIEW
from memcore.hosts.host_folder import git_bash, hook_command

if TYPE_CHECKING:
    from memcore.hosts.host_folder import HostFolder


def run(site: HostFolder, cwd: str, command: str | None = None) -> str:
    """The text that the command would inject."""
    command = command or site.command
    program = {
        "bash": git_bash() if os.name == "nt" else "sh",
        "powershell": shutil.which("powershell"),
    }.get(site.shell)
    arguments: list[str] | str
    if program:
        arguments = [
            program,
            *(["-NoProfile", "-Command"] if site.shell == "powershell" else ["-c"]),
            command,
        ]
    else:  # Windows, where the host brings a shell of its own
        arguments = hook_command(site.home, site.adapter.name, "cmd")
    event = site.adapter.prompt_event
    payload = {"hook_event_name": event, "cwd": cwd, "prompt": "hello", "submitted_prompt": "hello"}
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("MEMCORE_HOME", "MEMCORE_DISABLE")
    }
    try:
        done = subprocess.run(
            arguments,
            shell=not program,
            input=json.dumps(payload).encode(),
            capture_output=True,
            env=environment | {PREVIEW: "1"},
            timeout=20,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MemcoreError(f"the registered command did not run: {error}") from None
    if done.returncode:
        raise MemcoreError(f"the registered command exits with status {done.returncode}")
    try:
        return str(json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"])
    except (ValueError, LookupError, TypeError):
        raise MemcoreError(
            f"the registered command gives {'malformed' if done.stdout.strip() else 'no'} output"
        ) from None
