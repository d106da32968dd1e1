"""Checks the home's folder, and the copy of memcore that the hook runs."""

from __future__ import annotations

import os
import subprocess
from functools import partial
from typing import TYPE_CHECKING

from memcore.hosts import launcher
from memcore.messages import say
from memcore.storage import deploy
from memcore.version import VERSION

if TYPE_CHECKING:
    from memcore.setup.doctor.examination import Examination
    from memcore.storage.home import Home
    from memcore.storage.types import Installation

_IMPORT_THE_HOOK = (
    "import sqlite3, sys; sys.path.append(sys.argv[1]); "
    "import memcore.hook, memcore.recall.gate, memcore.hook.chat"
)


def check_home(exam: Examination) -> None:
    path = exam.home.path
    if not os.path.isdir(path):
        exam.problem("home", say("doctor.no_home", path=path), exam.home.command("install"))
    elif wrong := _with_wrong_mode(exam.home):
        detail = say("doctor.wrong_mode", path=wrong[0])
        if len(wrong) > 1:
            detail = say("doctor.wrong_modes", path=wrong[0], more=len(wrong) - 1)
        exam.mendable("home", detail, partial(_make_private, wrong))
    elif not os.access(path, os.W_OK):
        detail = say("doctor.home_not_writable", path=path)
        exam.problem("home", detail, say("doctor.leave_the_sandbox"))
    else:
        exam.ok("home", path)


def _with_wrong_mode(home: Home) -> list[str]:
    if os.name == "nt":
        return []
    paths = [home.path]
    for scope in home.scopes():
        paths += filter(os.path.exists, (scope.store, scope.index))
    return [path for path in paths if os.stat(path).st_mode & 0o777 != _private_mode(path)]


def _private_mode(path: str) -> int:
    return 0o700 if os.path.isdir(path) else 0o600


def _make_private(paths: list[str]) -> None:
    for path in paths:
        os.chmod(path, _private_mode(path))


def check_engine(exam: Examination) -> None:
    present = deploy.installed(exam.home)
    if not present:
        exam.problem("engine", say("doctor.not_installed"), exam.home.command("install"))
    elif fault := _fault_of(present, exam.home):
        exam.mendable("engine", fault, partial(deploy.deploy, exam.home))
    else:
        detail = say("doctor.engine", version=present["version"], python=present["python"])
        exam.ok("engine", detail)


def _fault_of(present: Installation, home: Home) -> str | None:
    if not _runs(present["python"], home.join("lib", present["build"])):
        return say("doctor.engine_does_not_run", python=present["python"])
    if not all(os.path.exists(home.launcher(name)) for name in ("memcore", launcher.NAME)):
        return say("doctor.launcher_missing")
    if deploy.is_older(present):
        return say("doctor.engine_is_older", installed=present["version"], version=VERSION)
    return None


def _runs(python: str, library: str) -> bool:
    arguments = [python, "-I", "-S", "-B", "-c", _IMPORT_THE_HOOK, library]
    try:
        done = subprocess.run(arguments, capture_output=True, stdin=subprocess.DEVNULL, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
