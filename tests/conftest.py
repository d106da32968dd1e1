import os
import tempfile
import time

import pytest
from hypothesis import HealthCheck, settings
from support import Machine, World, git

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=3000
)
settings.load_profile("seeded")

KEPT = (
    "PATH",
    "SYSTEMROOT",
    "COMSPEC",
    "PATHEXT",
    "PYTEST_CURRENT_TEST",
    "MEMCORE_TOOLS",
)


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch, capsys):
    """A throw-away user, in a clean environment."""
    root = tmp_path.resolve()
    for name in [name for name in os.environ if name not in KEPT and not name.startswith("WINE")]:
        monkeypatch.delenv(name)
    if "WINEPREFIX" in os.environ:  # Wine's powershell.exe is a stub that does nothing
        monkeypatch.setenv(
            "PATH",
            ";".join(
                part for part in os.environ["PATH"].split(";") if "powershell" not in part.lower()
            ),
        )
    made = World(root, monkeypatch, capsys)
    variables = {
        "HOME": made.user,
        "USERPROFILE": made.user,
        "MEMCORE_HOME": made.home,
        "TMP": made.folder("tmp"),
    }
    for name, value in (variables | {"LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(made.app)
    return made


@pytest.fixture
def memory(world):
    return world.memory()


@pytest.fixture
def agent(world):
    return world.memory(actor="agent")


@pytest.fixture
def machine(world):
    git(world.root, "init", "-q", "--bare", "remote.git")
    return lambda name: Machine(world, name, str(world.root / "remote.git"))


@pytest.fixture
def in_shanghai(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be changed")
    monkeypatch.setenv("TZ", "CST-8")
    time.tzset()
    yield
    monkeypatch.delenv("TZ")
    time.tzset()
