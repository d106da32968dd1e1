"""Make a venv, install the dev tools, then run the linters and the tests.

Further arguments go to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PROGRAMS = PYTHON.parent
STEPS = [
    [PYTHON, "-m", "pip", "install", "--quiet", "--requirement", "requirements-dev.txt"],
    [PYTHON, "-m", "ruff", "check", "."],
    [PYTHON, "-m", "ruff", "format", "--check", "--quiet", "."],
    [PYTHON, "-m", "mypy", "--strict", "memcore"],
]
if sys.version_info >= (3, 11):  # as import-linter needs
    STEPS.append([PROGRAMS / "lint-imports", "--no-cache"])
STEPS.append([PYTHON, "-m", "pytest", "--quiet", "--numprocesses", "auto", *sys.argv[1:]])

if not PYTHON.exists():
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
for step in STEPS:
    if subprocess.run(step, cwd=ROOT).returncode:
        sys.exit(f"failed: {' '.join(map(str, step))}")
