"""The command line by which a host starts the hook."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING

from memcore.util import shell

if TYPE_CHECKING:
    from memcore.hosts.types import Shell
    from memcore.storage.home import Home

NAME = "memcore-hook"
GUARD = "guard"  # with this word, the launcher starts Python only if some redline blocks


def hook_command(home: Home, host: str, shell_name: Shell, is_guard: bool = False) -> str:
    """It names no version or interpreter, so an upgrade leaves it as it is; and it cannot fail."""
    words = [host, GUARD] if is_guard else [host]
    if shell_name == "bash":
        script = shell.portable(home.join("bin", NAME))
        return shell.join(["sh", script, *words], "bash") + " 2>/dev/null || true"
    script = home.join("bin", NAME + ".cmd")
    if shell_name == "powershell":
        return f"try {{ & {shell.quote(script, shell_name)} {' '.join(words)} }} catch {{}}; exit 0"
    return " ".join([f'"{script}"', *words])


def is_hook_command(command: str) -> bool:
    """Of this home or of any other."""
    return f"bin/{NAME}" in command.replace("\\", "/")


def is_guard_command(command: str) -> bool:
    return GUARD in command.rpartition(NAME)[2].split()


def git_bash() -> str | None:
    """Git for Windows' own bash. The one on PATH may be the WSL launcher."""
    roots = []
    if git := shutil.which("git"):
        above = os.path.dirname(os.path.dirname(git))
        roots += [above, os.path.dirname(above)]
    roots.append(os.path.join(os.environ.get("PROGRAMFILES", ""), "Git"))
    for root in roots:
        path = os.path.join(root, "bin", "bash.exe")
        if os.path.isfile(path):
            return path
    return None
