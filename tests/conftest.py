import os
import shutil
import tempfile
import time
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from mock_endpoint import MockEndpoint
from mock_hosts import MockHosts
from support import UNHURRIED_HOOK, Machine, World, git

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

KEPT = ("PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "PYTEST_CURRENT_TEST", "MEMCORE_TOOLS")


def clean_environment(monkeypatch):
    for name in list(os.environ):
        if name not in KEPT and not name.startswith("WINE"):
            monkeypatch.delenv(name)
    # memcore takes its language from LC_ALL, LC_MESSAGES or LANG. The first two are gone now, so
    # this makes it English, in child processes too, and a test can choose another through LANG.
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    if "WINEPREFIX" in os.environ:  # Wine's powershell.exe is a stub that does nothing
        folders = os.environ["PATH"].split(";")
        usable = [folder for folder in folders if "powershell" not in folder.lower()]
        monkeypatch.setenv("PATH", ";".join(usable))


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch, capsys):
    """A throw-away user who speaks English, in a clean environment."""
    clean_environment(monkeypatch)
    made = World(tmp_path.resolve(), monkeypatch, capsys)
    monkeypatch.setenv("HOME", str(made.user))
    monkeypatch.setenv("USERPROFILE", str(made.user))
    monkeypatch.setenv("MEMCORE_HOME", str(made.home))
    monkeypatch.setenv("TMP", str(made.folder("tmp")))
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
def chat(world):
    return world.conversation()


@pytest.fixture
def machine(world):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git(world.root, "init", "-q", "--bare", "remote.git")
    return lambda name: Machine(world, name, str(world.root / "remote.git"))


@pytest.fixture
def endpoint(memory, monkeypatch):
    """The user has chosen it. The client's waits are recorded, and take no time."""
    with MockEndpoint() as server:
        clock = SimpleNamespace(monotonic=time.monotonic, time=time.time, sleep=server.waits.append)
        monkeypatch.setattr("memcore.client.endpoint.time", clock)
        memory.set_extractor(server.url, "small")
        yield server
        server.shutdown()


@pytest.fixture
def patience_with_models(monkeypatch):
    """So that a busy machine makes no healthy endpoint late, here or in the hook."""
    monkeypatch.setattr("memcore.recall.models.asking.BUDGET", 30)
    monkeypatch.setattr("memcore.recall.models.filling._SECONDS_FOR_A_WRITE", 60)
    longer = "; import memcore.recall.models.asking as asking; asking.BUDGET = 30; main("
    monkeypatch.setattr("support.UNHURRIED_HOOK", UNHURRIED_HOOK.replace("; main(", longer))


@pytest.fixture
def hosts(world, monkeypatch):
    """No real host can be found, on PATH or inside an application."""
    on_path = SimpleNamespace(
        which=lambda name: shutil.which(os.path.basename(name)), rmtree=shutil.rmtree
    )
    monkeypatch.setattr("memcore.client.host.shutil", on_path)
    return MockHosts(world)


@pytest.fixture
def in_shanghai(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be changed")
    monkeypatch.setenv("TZ", "CST-8")
    time.tzset()
    yield
    monkeypatch.delenv("TZ")
    time.tzset()
