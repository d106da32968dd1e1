"""The repository as a plugin, which the real hosts install from a git URL."""

import json
import re
import subprocess

import pytest
import source_copy
from git_server import GitServer
from mock_model import Step
from real_hosts import Host, on
from support import finished, texts

RULE, FACT = "永远不要从笔记本发布", "The staging database listens on port 6543"
PROMPT = "which port does the staging database use?"
TASK, TASK_FACT = "Check how the invoices are numbered", "Invoices are numbered per tenant"
SERVER = "mcp__plugin_memcore_memcore"


@pytest.fixture
def repository(world):
    return source_copy.commit(source_copy.copy_to(world.folder("served/memcore.git")))


@pytest.fixture
def host(request, world, model, repository, monkeypatch):
    """With the plugin alone, for a user whose folder has a space and Chinese in its name."""
    world.user = world.folder("小明 Li")
    world.home = world.user / ".memcore"
    monkeypatch.setenv("HOME", str(world.user))
    monkeypatch.delenv("MEMCORE_HOME")
    host = Host(request.param, world, model, installs=False)
    with GitServer(repository.parent) as server:
        url = f"{server.url}/memcore.git"
        if host.name == "claude":
            manage(host, "install", "memcore", "--marketplace", url)
        else:
            manage(host, "marketplace", "add", url)
            manage(host, "install", "memcore@memcore")
        yield host
        server.shutdown()


def manage(host, *words):
    (program, *_), environment = host._command("")
    environment.pop("CODEBUDDY_FORCE_LITE_WB_BUNDLE", None)  # that build has no such command
    done = subprocess.run(
        [program, "plugin", *words],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tools_for_saving(host):
    """A host may only name a tool in a message, until the model asks for its description."""
    return sorted(set(re.findall(r"mcp__\w+memory_remember", json.dumps(host.model.requests))))


def allow_the_tools(host):
    path = host.world.user / f".{host.name}/settings.json"
    path.write_text(
        json.dumps(json.loads(path.read_bytes()) | {"permissions": {"allow": [SERVER]}})
    )


@on("claude", "codebuddy", "workbuddy")
def test_the_plugin_alone_gives_all_that_an_install_gives(world, host):
    allow_the_tools(host)
    assert not world.home.exists()
    assert "Saved p1" in host.ask(f"+remember {FACT}")[-1]
    memory = world.memory()
    memory.capture(RULE, kind="redline", on="run:touch shipped", block=True)
    memory.capture("The zebra report takes ten minutes", on="run:touch zebra")
    memory.capture(TASK_FACT)
    start, *_ = host.delegation(TASK)
    requests = host.ask(
        PROMPT,
        host.shell("touch shipped"),
        host.shell("touch zebra"),
        Step(f"{SERVER}__memory_remember", {"text": "Refunds take a week"}),
        Step(start.tool, {**start.arguments, "run_in_background": False}),
    )
    first = next(request for request in requests if PROMPT in request)
    assert (first.count(RULE), first.count(FACT)) == (1, 1)
    assert [path.name for path in world.app.iterdir()] == ["zebra"]
    assert requests[-1].count("takes ten minutes") == 1
    assert "Refunds take a week" in texts(memory.list())
    subagent = next(request for request in requests if TASK in request and PROMPT not in request)
    assert (subagent.count(RULE), subagent.count(TASK_FACT)) == (1, 1)
    assert {run["host"] for run in world.ok("log")} == {host.name}
    doctor = finished([world.home / "bin/memcore", "doctor"])
    assert doctor.status == 0, doctor.out
    assert "the plugin memcore@memcore is on" in doctor.out


@on("claude", "codebuddy")
def test_nothing_happens_twice_as_an_ordinary_install_comes_and_goes(world, host):
    world.ok("install", host.name)
    sent = host.ask(f"+remember {FACT}")[-1]
    assert sent.count("[memcore] The user's saved memory") == 1
    assert [run["event"] for run in world.ok("log")].count("prompt") == 1
    assert tools_for_saving(host) == ["mcp__memcore__memory_remember"]
    assert "/plugin uninstall" in world.run("uninstall", host.name).err
    assert host.ask(PROMPT)[-1].count(FACT) == 1
    assert tools_for_saving(host) == [f"{SERVER}__memory_remember"]


@on("claude", "codebuddy")
def test_an_update_reaches_the_home_and_keeps_the_memory(world, repository, host):
    host.ask(f"+remember {FACT}")
    source_copy.set_version(repository, "99.0.0")
    source_copy.commit(repository)
    manage(host, "marketplace", "update", "memcore")
    manage(host, "update", "memcore@memcore")
    assert host.ask(PROMPT)[-1].count(FACT) == 1
    assert finished([world.home / "bin/memcore", "--version"]).out == "memcore 99.0.0\n"


@pytest.mark.parametrize("name", ["marketplace.json", "plugin.json"])
def test_claude_finds_the_manifests_valid(world, model, repository, name):
    host = Host("claude", world, model, installs=False)
    report = manage(host, "validate", repository / ".claude-plugin" / name)
    assert "Validation passed" in report
