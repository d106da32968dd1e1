"""The home's own copy of memcore and its launchers, so that the hook outlives a clone or venv."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.storage.home import PACKAGE, bundled
from memcore.util import files, shell
from memcore.util.lock import locked
from memcore.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Home
    from memcore.storage.types import Installation

_BUNDLED = ("adapters", "hooks", "seeds")
_COMPILE = (
    "import os, sqlite3, sys; os.umask(0o77); sys.path.append(sys.argv[1]); "
    "import memcore.hook; memcore.precompiled.write()"
)


def _record(home: Home) -> str:
    return home.join("bin", "installed.json")


def installed(home: Home) -> Installation | None:
    with suppress(ValueError, TypeError, KeyError):
        found = json.loads(files.content(_record(home)))
        if all(isinstance(found[key], str) for key in ("version", "build", "python")):
            installation: Installation = found
            return installation
    return None


def is_older(installation: Installation) -> bool:
    return _numbers(installation["version"]) < _numbers(VERSION)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]


def refresh(home: Home) -> None:
    """Bring an older copy up to date, so that the hook can read what this version will write."""
    present = installed(home)
    if present and is_older(present):
        provide(home, present["python"] if os.path.exists(present["python"]) else None)


def provide(home: Home, python: str | None = None) -> Installation:
    """Deploy, unless the home has a later version, or this one in working order."""
    with locked(_record(home)):
        present = installed(home)
        if present and _can_stay(home, present):
            return present
        return _deploy(home, python or real_interpreter())


def _can_stay(home: Home, present: Installation) -> bool:
    library = home.join("lib", present["build"])
    launchers = [files.content(home.join("bin", name)) for name in ("memcore", "memcore-hook")]
    if is_older(present) or not (os.path.isdir(library) and all(launchers)):
        return False
    if present["version"] != VERSION:  # this version may not read what a later one has written
        return True
    # The launchers name the copy by its whole path, which is wrong once the home has moved.
    named = os.fsencode(shell.quote(shell.portable(library)))
    return os.path.exists(present["python"]) and all(named in launcher for launcher in launchers)


def real_interpreter() -> str:
    """The binary behind any shim or venv: it starts faster, and stays when the venv goes."""
    if sys.prefix != sys.base_prefix:
        return os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    return os.path.realpath(sys.executable)


def deploy(home: Home) -> None:
    with locked(_record(home)):
        _deploy(home, real_interpreter())


def _deploy(home: Home, python: str) -> Installation:
    """Each build gets a folder, and the launchers then switch to it, so no running hook is torn."""
    import shutil

    sources = _sources()
    present = installed(home)
    previous = present["build"] if present else None
    files.make_folder(home.join("lib"))
    for name in os.listdir(home.join("lib")):
        if name != previous:  # first, so that failed attempts do not pile up
            shutil.rmtree(home.join("lib", name), ignore_errors=True)
    if previous and _holds(home.join("lib", previous), sources):
        build = previous
    else:
        build = f"{VERSION}-{os.urandom(4).hex()}"
        _copy(sources, home.join("lib", build))
    _compile(python, home.join("lib", build))
    _write_launchers(home, sources, build, python)
    installation: Installation = {"version": VERSION, "build": build, "python": python}
    files.replace(_record(home), json.dumps(installation).encode())
    return installation


def _sources() -> dict[str, bytes]:
    """The files of a copy, by their path in it."""
    trees = {"memcore": PACKAGE}
    for name in _BUNDLED:
        trees[f"memcore/bundled/{name}"] = bundled(name)
    found = {}
    for target, root in trees.items():
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__", "bundled"})
            for name in sorted(names):
                path = os.path.join(folder, name)
                inside = shell.portable(os.path.relpath(path, root))
                found[f"{target}/{inside}"] = files.content(path)
    return found


def _holds(folder: str, sources: dict[str, bytes]) -> bool:
    for path, data in sources.items():
        found = files.read(os.path.join(folder, path))
        if not found or found[0] != data:
            return False
    return True


def _copy(sources: dict[str, bytes], folder: str) -> None:
    for path, data in sources.items():
        with open(os.path.join(folder, *path.split("/")), "wb", opener=files.private) as file:
            file.write(data)


def _compile(python: str, folder: str) -> None:
    """By the interpreter that will run it, which also proves that it can."""
    import subprocess

    # Code loads sooner without its column numbers, and a logged error names only the line.
    arguments = [python, "-I", "-S", "-X", "no_debug_ranges", "-c", _COMPILE, folder]
    if subprocess.run(arguments, capture_output=True, stdin=subprocess.DEVNULL).returncode:
        raise MemcoreError("storage.bad_interpreter", python=python)


def _write_launchers(home: Home, sources: dict[str, bytes], build: str, python: str) -> None:
    for path, data in sources.items():
        folder, _, name = path.removeprefix("memcore/bundled/").rpartition("/")
        if folder.startswith("adapters/"):  # a host's plugin, which must know where the hook is
            plugin = data.replace(b'"@BIN@"', json.dumps(home.join("bin")).encode())
            files.replace(home.join(folder.removeprefix("adapters/"), name), plugin)
        elif folder == "hooks" and not name.endswith(".cmd"):
            files.replace(home.join("bin", name), _for_sh(data, home, build, python), 0o700)
        elif folder == "hooks" and os.name == "nt":
            files.replace(home.join("bin", name), _for_cmd(data, build, python), 0o700)


def _for_sh(template: bytes, home: Home, build: str, python: str) -> bytes:
    text = template.decode().replace("\r\n", "\n")
    values = {"@HOME@": home.path, "@LIB@": home.join("lib", build), "@PYTHON@": python}
    for blank, value in values.items():
        text = text.replace(f"={blank}\n", f"={shell.quote(shell.portable(value))}\n")
    return os.fsencode(text)


def _for_cmd(template: bytes, build: str, python: str) -> bytes:
    # cmd reads its files in the console's code page, which may lack the letters of the user's name.
    user = os.path.expanduser("~") + os.sep
    pinned = python.replace("%", "%%").replace(user, "%USERPROFILE%\\")
    text = template.decode().replace("@BUILD@", build).replace("@PYTHON@", pinned)
    return "".join(f"{line}\r\n" for line in text.splitlines()).encode("oem", "replace")
