"""The home's own copy of memcore, with its launchers, so that the hook outlives the clone or venv it came from."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress

import memcore
from memcore.errors import MemcoreError
from memcore.storage.home import PACKAGE, bundled
from memcore.util import files, shell
from memcore.util.lock import locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Home
    from memcore.storage.record_file import Record


def installed(home: Home) -> Record:
    """The deployed copy's version, build and interpreter. Empty if there is none."""
    with suppress(ValueError):
        found = json.loads((files.read(home.join("bin", "installed.json")) or (b"",))[0])
        if isinstance(found, dict) and all(isinstance(found.get(key), str) for key in ("version", "build", "python")):
            return found
    return {}


def is_older(present: Record) -> bool:
    theirs, ours = (
        [int(part) for part in version.split(".") if part.isdecimal()]
        for version in (present["version"], memcore.__version__)
    )
    return theirs < ours


def refresh(home: Home) -> None:
    """Bring an older copy up to date, so that the hook can read whatever this version is about to write."""
    present = installed(home)
    if present and is_older(present):
        deploy(home, present["python"] if os.path.exists(present["python"]) else None)


def real_interpreter() -> str:
    """The binary behind any shim or venv: it starts faster, and stays when the venv goes."""
    if sys.prefix != sys.base_prefix:
        return os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    return os.path.realpath(sys.executable)


def _sources() -> dict[str, bytes]:
    """The files of a copy, by their path in it."""
    trees = {"memcore": PACKAGE} | {f"memcore/bundled/{name}": bundled(name) for name in ("adapters", "hooks", "seeds")}
    found = {}
    for target, root in trees.items():
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(name for name in subfolders if name not in ("__pycache__", "bundled"))
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb") as file:
                    found[f"{target}/{shell.portable(os.path.relpath(file.name, root))}"] = file.read()
    return found


def deploy(home: Home, python: str | None = None) -> None:
    """Each build gets a folder of its own and the launchers then switch to it, so a running hook is never torn."""
    import shutil
    import subprocess

    python = python or real_interpreter()
    sources = _sources()
    build = f"{memcore.__version__}-{os.urandom(4).hex()}"
    with locked(home.join("bin", "installed.json")):
        previous = installed(home).get("build")
        if previous and _holds(home.join("lib", previous), sources):
            build = previous
        else:
            for path, data in sources.items():
                with open(home.join("lib", build, *path.split("/")), "wb", opener=files.private) as file:
                    file.write(data)
        lib = home.join("lib", build)
        # Compiled by the interpreter that will run it, which also proves that it can.
        program = (
            "import compileall, os, sqlite3, sys; os.umask(0o77); sys.exit(not "
            "compileall.compile_dir(sys.argv[1], quiet=2))"
        )
        if subprocess.run(
            [python, "-I", "-S", "-c", program, lib], capture_output=True, stdin=subprocess.DEVNULL
        ).returncode:
            raise MemcoreError(f"{python} cannot run memcore; install with a Python of 3.9 or later that has sqlite3")
        _write_launchers(home, sources, build, python)
        record = {"version": memcore.__version__, "build": build, "python": python}
        files.replace(home.join("bin", "installed.json"), json.dumps(record).encode())
        for name in set(os.listdir(home.join("lib"))) - {build, previous}:
            shutil.rmtree(home.join("lib", name), ignore_errors=True)


def _holds(folder: str, sources: dict[str, bytes]) -> bool:
    return all((files.read(os.path.join(folder, path)) or (None,))[0] == data for path, data in sources.items())


def _write_launchers(home: Home, sources: dict[str, bytes], build: str, python: str) -> None:
    values = {"@HOME@": home.path, "@LIB@": home.join("lib", build), "@PYTHON@": python}
    for path, data in sources.items():
        folder, _, name = path.removeprefix("memcore/bundled/").rpartition("/")
        if folder == "adapters/openclaw":
            files.replace(home.join("openclaw", name), data.replace(b'"@BIN@"', json.dumps(home.join("bin")).encode()))
        elif folder == "hooks" and not name.endswith(".cmd"):
            text = data.decode().replace("\r\n", "\n")
            for blank, value in values.items():
                text = text.replace(f"={blank}\n", f"={shell.quote(shell.portable(value))}\n")
            files.replace(home.join("bin", name), os.fsencode(text), 0o700)
        elif folder == "hooks" and os.name == "nt":
            # cmd reads its files in the console's code page, which may lack the letters of the user's name.
            pinned = python.replace("%", "%%").replace(os.path.expanduser("~") + os.sep, "%USERPROFILE%\\")
            text = "\r\n".join(data.decode().replace("@BUILD@", build).replace("@PYTHON@", pinned).splitlines())
            files.replace(home.join("bin", name), (text + "\r\n").encode("oem", "replace"), 0o700)
