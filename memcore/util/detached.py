"""Starts work that outlives the hook, and that no host waits for."""

from __future__ import annotations

import os
import subprocess
import sys

_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def call(module: str, function: str, arguments: list[str], cwd: str) -> subprocess.Popen[bytes]:
    """Call one of memcore's functions in a process group of its own, with no streams."""
    program = (
        "import sys; sys.path.append(sys.argv[1]); "
        f"from {module} import {function}; {function}(*sys.argv[2:])"
    )
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", program, _ROOT, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=cwd,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
