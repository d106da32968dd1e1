"""Make a venv, install the dev tools, then run ruff, mypy and pytest. Further arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STEPS = [
    ["pip", "install", "--quiet", "--requirement", "requirements-dev.txt"],
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "--quiet", "."],
    ["mypy", "--strict", "memcore"],
    ["pytest", "--quiet", "--numprocesses", "auto", *sys.argv[1:]],
]

if not PYTHON.exists():
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
for step in STEPS:
    if subprocess.run([PYTHON, "-m", *step], cwd=ROOT).returncode:
        sys.exit(f"{' '.join(step[:2])} failed")
