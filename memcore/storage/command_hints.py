"""How the user runs memcore on a home."""

from __future__ import annotations

import os
import sys

from memcore.util import shell


def of(package: str, bin_folder: str, arguments: tuple[str, ...]) -> str:
    """By its bare name if that works, or else by the home's launcher, or else by its package."""
    kind = shell.current()
    launcher = os.path.join(bin_folder, "memcore" if kind == "bash" else "memcore.cmd")
    has_launcher = os.path.exists(launcher)
    found = _folder_on_path()
    # uvx puts its venv on PATH for one run, and an activated venv is there for one shell.
    is_passing = sys.prefix != sys.base_prefix and found == os.path.dirname(sys.executable)
    if found and not (is_passing and has_launcher):
        program = ["memcore"]
    elif has_launcher:
        program = [shell.portable(launcher)]
    else:
        program = [shell.portable(sys.executable), shell.portable(package)]
    return shell.join([*program, *arguments], kind)


def _folder_on_path() -> str | None:
    """Where a bare `memcore` is, if it is what runs now. Another project has a command so named."""
    running = os.environ.get("MEMCORE_LAUNCHER") or "".join(sys.argv[:1])
    if not os.path.basename(running).startswith("memcore"):
        return None
    import shutil

    found = shutil.which("memcore")
    if not found:
        return None
    folders = {os.path.dirname(os.path.realpath(path)) for path in (found, running)}
    return os.path.dirname(found) if len(folders) == 1 else None
