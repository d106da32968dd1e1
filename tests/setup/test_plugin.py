"""The plugin's scripts, run as its manifests say. tests/e2e has the real hosts."""

import json
import os
import runpy
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import source_copy
from support import ROOT, delete, finished, posix_only, texts

from memcore.storage import deploy
from memcore.version import VERSION

SEED = "Only the user sets or retires redlines"
ENABLED = {"enabledPlugins": {"memcore@memcore": True}}


class Plugin:
    def __init__(self, world, version=VERSION):
        self.world = world
        self.root = source_copy.copy_to(world.folder(f"插件 it's $cache/{version}"))
        source_copy.set_version(self.root, version)

    def manifest(self, host):
        return json.loads((self.root / f".{host}-plugin/plugin.json").read_bytes())

    def fire(self, event, payload, host="claude", **variables):
        [hook] = self.manifest(host)["hooks"][event][-1]["hooks"]
        payload = json.dumps({"hook_event_name": event, "cwd": str(self.world.app), **payload})
        variables["CLAUDE_PLUGIN_ROOT"] = str(self.root)
        done = finished(hook["command"], payload.encode(), shell=True, **variables)
        assert (done.status, done.err) == (0, "")
        return done.out

    def prompt(self, text="hello", **options):
        return self.fire("UserPromptSubmit", {"prompt": text}, **options)

    def tools(self, host="claude"):
        return self.ask_server({"method": "tools/list"}, host)["tools"]

    def ask_server(self, request, host, **variables):
        server = self.manifest(host)["mcpServers"]["memcore"]
        command = server["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(self.root))
        if os.name == "nt":  # a host tries the extensions in PATHEXT
            command = os.path.normpath(f"{command}.cmd")
        line = json.dumps({"jsonrpc": "2.0", "id": 1, **request}).encode() + b"\n"
        return finished([command, *server["args"]], line, **variables).json["result"]


@pytest.fixture
def plugin(world, monkeypatch):
    monkeypatch.delenv("MEMCORE_HOME")
    found = world.folder("path")
    for name in ("sh", "cat", "grep", "awk", "sleep"):
        (found / name).symlink_to(shutil.which(name))
    (found / "python3").symlink_to(deploy.real_interpreter())
    monkeypatch.setenv("PATH", str(found))
    return Plugin(world)


def installed(world):
    return json.loads((world.home / "bin/installed.json").read_bytes())


def findings(world):
    found = world.run("doctor", "--json").json["findings"]
    return [(it["status"], it["detail"]) for it in found if it["check"] in ("Claude Code", "hosts")]


def test_the_manifests_are_as_the_script_writes_them(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    manifests = runpy.run_path(str(ROOT / "scripts/plugin_manifests.py"))["manifests"]()
    committed = {name: json.loads((ROOT / name).read_bytes()) for name in manifests}
    assert committed == manifests, "run scripts/plugin_manifests.py"


@posix_only
def test_windows_that_start_at_once_make_one_home_and_all_get_the_redlines(world, plugin):
    with ThreadPoolExecutor() as pool:
        tools = pool.submit(plugin.tools)
        answers = list(pool.map(plugin.prompt, ["hello", "hi"]))
    assert [answer.count(SEED) for answer in answers] == [1, 1]
    assert tools.result()
    assert len(world.memory().list()) == 1
    assert sorted(os.listdir(world.home / "lib")) == [
        installed(world)["build"],
        f"plugin-{VERSION}",
    ]
    assert os.listdir(world.user) == [".memcore"]


@posix_only
def test_once_set_up_it_neither_looks_for_python_nor_runs_its_own_copy(world, plugin):
    plugin.prompt()
    (world.root / "path/python3").unlink()
    world.file("path/python3", f"#!/bin/sh\n: >'{world.root}/searched'\n").chmod(0o700)
    delete(plugin.root / "memcore/hook")
    assert SEED in plugin.prompt()
    assert not (world.root / "searched").exists()


@posix_only
def test_an_update_replaces_the_copy_and_an_older_plugin_leaves_it(world, plugin):
    plugin.prompt("+redline Never push to main")
    assert "Never push to main" in Plugin(world, "99.0.0").prompt()
    updated = installed(world)
    assert updated["version"] == "99.0.0"
    assert "Never push to main" in plugin.prompt()
    assert installed(world) == updated


@posix_only
@pytest.mark.parametrize("lost", ["lib", "bin", "place", "python"])
def test_a_home_that_has_lost_something_is_set_up_again(world, plugin, monkeypatch, lost):
    plugin.prompt("+redline Never push to main")
    if lost == "place":
        world.home = world.home.rename(world.user / "记忆 home")
        monkeypatch.setenv("MEMCORE_HOME", "~/记忆 home")
    elif lost == "python":
        pinned = installed(world)["python"].encode()
        for path in [*world.home.glob("bin/*"), *world.home.glob("lib/*/ready")]:
            path.write_bytes(path.read_bytes().replace(pinned, b"/gone/python"))
    else:
        delete(world.home / lost)
    assert "Never push to main" in plugin.prompt()
    assert os.path.exists(installed(world)["python"])


@posix_only
def test_without_python_the_user_is_told_and_nothing_is_blocked(world, plugin):
    (world.root / "path/python3").unlink()
    assert "Python 3.9" in json.loads(plugin.prompt())["systemMessage"]
    assert plugin.fire("PreToolUse", {"tool_name": "Bash"}) == ""
    assert not world.home.exists()


@posix_only
def test_a_set_up_that_hangs_is_not_waited_for(world, plugin):
    sleep = os.path.realpath(world.root / "path/sleep")
    hanging = f"while [ ! -e '{world.root}/answered' ]; do {sleep} 0.1; done; exit 1"
    for name, script in {"python3": hanging, "sleep": ":"}.items():
        (world.root / "path" / name).unlink()
        world.file(f"path/{name}", f"#!/bin/sh\n{script}\n").chmod(0o700)
    try:
        assert "not set up yet" in plugin.prompt()
    finally:
        world.file("answered", "")


@posix_only
@pytest.mark.parametrize("host", ["claude", "codebuddy"])
def test_it_yields_to_an_ordinary_install_for_as_long_as_that_is_there(world, plugin, host):
    world.ok("install", host)
    assert plugin.prompt("+remember Once", host=host) == ""
    assert plugin.tools(host) == []
    assert "Once" not in texts(world.memory().list())
    other = "claude" if host == "codebuddy" else "codebuddy"
    assert SEED in plugin.prompt(host=other)
    world.ok("uninstall", host)
    assert SEED in plugin.prompt(host=host)
    assert plugin.tools(host)


@posix_only
def test_only_a_live_hook_in_the_settings_counts_as_an_ordinary_install(world, plugin):
    world.ok("install", "codebuddy")
    path = world.user / ".codebuddy/settings.json"
    ordinary = path.read_text()
    rule = {"permissions": {"allow": ["Bash(sh ~/.memcore/bin/memcore-hook *)", "Read(/a/*)"]}}
    live = [
        json.dumps(rule | json.loads(ordinary), separators=(",", ":")),
        "\ufeff/* mine */\r\n" + ordinary.replace("\n", "\r\n"),
    ]
    dead = [json.dumps(rule), f"/*\n{ordinary}*/\n{{}}", "{}\n//" + ordinary.replace("\n", "\n//")]
    for settings in live + dead:
        path.write_bytes(settings.encode())
        assert (SEED in plugin.prompt(host="codebuddy")) == (settings in dead), settings


@posix_only
def test_workbuddy_is_told_from_codebuddy(world, plugin):
    world.ok("install", "codebuddy")
    folder = str(world.folder("user/.workbuddy"))
    assert "with handle" in plugin.prompt(host="codebuddy", CODEBUDDY_CONFIG_DIR=folder)
    assert world.ok("log")[0]["host"] == "workbuddy"


@pytest.mark.parametrize(
    ("settings", "is_workbuddy"),
    [(None, False), (".codebuddy", False), (".workbuddy", True), ("elsewhere", True)],
)
def test_the_server_sets_up_the_home_and_tells_workbuddy_from_codebuddy(
    world, settings, is_workbuddy
):
    variables = {"WORKBUDDY_CONFIG_DIR": str(world.user / "elsewhere")}
    variables["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    if settings:
        variables["CODEBUDDY_CONFIG_DIR"] = str(world.user / settings)
    call = {"method": "tools/call", "params": {"name": "memory_list"}}
    [answer] = Plugin(world).ask_server(call, "codebuddy", **variables)["content"]
    assert ("handle" if is_workbuddy else SEED) in answer["text"]


@posix_only
def test_doctor_follows_the_plugin_from_before_its_first_run(world, plugin):
    world.file("user/.claude/settings.json", ENABLED)
    [(status, detail)] = findings(world)
    assert status == "problem"
    assert "has not set up this home yet" in detail
    plugin.prompt()
    assert findings(world)[0] == ("ok", "the plugin memcore@memcore is on")
    assert world.run("doctor").status == 0
    world.ok("install", "claude")
    assert "leaves the work to the ordinary install" in findings(world)[0][1]


def test_a_plugin_that_a_project_switches_off_does_not_count(world):
    world.file("user/.claude/settings.json", ENABLED)
    off = {"enabledPlugins": {"memcore@memcore": False}}
    world.file("work/app/.claude/settings.local.json", off)
    assert findings(world)[-1] == ("problem", "memcore is registered with no host")


def test_uninstall_says_that_the_plugin_still_runs(world):
    path = world.file("user/.claude/settings.json", ENABLED)
    world.ok("install", "claude")
    done = world.run("uninstall", "claude")
    assert done.status == 1
    assert "/plugin uninstall memcore@memcore" in done.err
    assert "memcore-hook" not in path.read_text()


def test_a_blocking_redline_needs_no_install_beside_the_plugin(world):
    saving = ("capture", "--kind", "redline", "--source", "user", "--on", "run:ship", "--block")
    assert "hook before a tool" in world.run(*saving, "Never ship").out
    world.file("user/.claude/settings.json", ENABLED)
    assert "hook before a tool" not in world.run(*saving, "Ask before a release").out
