"""How the user runs memcore on a home."""

from __future__ import annotations

import os
import sys

from memcore.util import shell


def of(package: str, bin_folder: str, arguments: tuple[str, ...]) -> str:
    """By its bare name if that works, or else by the home's launcher, or else by its package."""
    kind = shell.current()
    launcher = os.path.join(bin_folder, "memcore" if kind == "bash" else "memcore.cmd")
    if _is_on_path():
        program = ["memcore"]
    elif os.path.exists(launcher):
        program = [shell.portable(launcher)]
    else:
        program = [shell.portable(sys.executable), shell.portable(package)]
    return shell.join([*program, *arguments], kind)


def _is_on_path() -> bool:
    """Whether a bare `memcore` is what is running now. Another project has a command so named."""
    running = os.environ.get("MEMCORE_LAUNCHER") or "".join(sys.argv[:1])
    if not os.path.basename(running).startswith("memcore"):
        return False
    import shutil

    found = shutil.which("memcore")
    if not found:
        return False
    return os.path.dirname(os.path.realpath(found)) == os.path.dirname(os.path.realpath(running))
