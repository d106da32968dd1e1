"""Hosts whose hooks are not in a JSON file: Kimi's TOML, and OpenCode's module."""

import json
import re
import shutil
import sys

import pytest
from support import posix_only

KIMIS = """\
# 我的设置
default_model = "k2" # mine

[[hooks]]
event = "Stop"
command = 'say done' # unlike bin/memcore-hook

[models.k2]
capabilities = [
  "thinking",
]
# the end
"""
MODULE = "user/.config/opencode/plugins/memcore.js"


@pytest.fixture(autouse=True)
def no_host_on_path(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name, **options: None)


@pytest.fixture
def config(world):
    path = world.file("user/.kimi-code/config.toml", KIMIS)
    world.ok("install", "kimi")
    return path


@pytest.mark.parametrize(
    "saved",
    [
        KIMIS.encode(),
        KIMIS.rstrip().encode(),
        (KIMIS + "\n\n").encode(),
        KIMIS.replace("\n", "\r\n").encode("utf-8-sig"),
        b"",
    ],
    ids=["plain", "no final line break", "blank lines", "as on Windows", "empty"],
)
def test_uninstall_gives_kimis_file_back(world, saved):
    config = world.file("user/.kimi-code/config.toml", saved)
    world.ok("install", "kimi")
    assert config.read_bytes().startswith(saved)
    assert config.read_bytes().count(b'event = "PreToolUse"') == 2
    assert world.ok("install", "kimi")["hosts"][0]["changed"] == []
    world.ok("uninstall", "kimi")
    assert config.read_bytes() == saved


def test_kimis_tables_have_only_the_keys_that_it_accepts(config):
    hooks = pytest.importorskip("tomllib").loads(config.read_text("utf-8"))["hooks"]
    assert set(hooks[-1]) == {"event", "matcher", "command", "timeout"}
    assert hooks[-1]["matcher"] == "^(Bash|Write|Edit)$"


def test_what_follows_memcores_tables_stays(world, config):
    later = '\n# about this one\n[[hooks]]\nevent = "SessionEnd"\ncommand = "true"\n'
    config.write_bytes(config.read_bytes() + later.encode())
    assert world.ok("install", "kimi")["hosts"][0]["changed"] == []
    world.ok("uninstall", "kimi")
    assert config.read_bytes().decode() == KIMIS + later


def test_the_tables_of_another_home_are_replaced(world):
    old = "\n[[ hooks ]]\ncommand = 'sh /old/bin/memcore-hook kimi'\nevent = 'UserPromptSubmit'\n"
    config = world.file("user/.kimi-code/config.toml", KIMIS + old)
    world.ok("install", "kimi")
    assert b"/old/" not in config.read_bytes()
    assert config.read_bytes().count(b"UserPromptSubmit") == 1


def test_doctor_mends_a_table_that_was_changed(world, config):
    whole = config.read_bytes()
    assert world.ok("doctor")["ok"]
    config.write_bytes(whole.replace(b"Bash|Write", b"Bash"))
    assert world.run("doctor").status == 1
    world.ok("doctor", "--fix")
    assert config.read_bytes() == whole


@pytest.mark.parametrize("own", ["hooks = []\n", '[hooks]\nevent = "Stop"\n'])
def test_hooks_in_another_form_are_left_alone(world, own):
    config = world.file("user/.kimi-code/config.toml", own)
    assert "needs [[hooks]] tables" in world.run("install", "kimi").err
    assert [path.name for path in config.parent.iterdir()] == ["config.toml"]
    assert config.read_bytes() == own.encode()


@pytest.mark.skipif(sys.version_info < (3, 11), reason="needs tomllib")
def test_broken_toml_is_left_alone(world):
    config = world.file("user/.kimi-code/config.toml", "model = \n")
    assert "not valid TOML" in world.run("install", "kimi").err
    assert config.read_bytes() == b"model = \n"


def test_opencodes_own_settings_are_never_touched(world):
    own = b'{\n  // mine\n  "plugin": ["other",],\n}\n'
    settings = world.file("user/.config/opencode/opencode.jsonc", own)
    assert world.ok("install")["hosts"][0]["changed"] == [str(world.root / MODULE)]
    assert world.ok("install")["hosts"][0]["changed"] == []
    assert world.ok("doctor")["ok"]
    world.ok("uninstall")
    assert [path for path in settings.parent.rglob("*") if path.is_file()] == [settings]
    assert settings.read_bytes() == own


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_module_of_the_users_with_the_same_name_stays(world, command):
    module = world.file(MODULE, "export default async () => ({});")
    assert "not the module that memcore writes" in world.run(command, "opencode").err
    assert module.read_bytes() == b"export default async () => ({});"


def test_xdg_config_home_moves_opencodes_folder_and_is_no_sign_of_it(world, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(world.folder("elsewhere")))
    assert world.ok("install")["hosts"] == []
    world.ok("install", "opencode")
    assert (world.root / "elsewhere/opencode/plugins/memcore.js").exists()


@posix_only
@pytest.mark.parametrize("host", ["opencode", "openclaw"])
def test_each_plugin_gets_the_file_that_calls_the_hook(world, host):
    world.ok("install", host)
    caller = (world.home / host / "hook.js").read_text("utf-8")
    assert re.search('const bin = "(.*?)"', caller)[1] == str(world.home / "bin")


def test_a_hook_that_copilot_would_set_against_memcores_is_reported(world):
    path = world.file("user/.copilot/hooks/mine.json", {"hooks": {"userPromptTransformed": []}})
    assert f"{path}: it has a hook for" in world.run("install", "copilot").err


def test_kimis_list_of_servers_loses_the_mark_that_kimi_cannot_read(world):
    path = world.file("user/.kimi-code/mcp.json", "\ufeff{}")
    world.ok("install", "kimi")
    assert "memcore" in json.loads(path.read_text(encoding="utf-8"))["mcpServers"]


def test_comments_in_kimis_list_of_servers_are_reported(world):
    world.file("user/.kimi-code/mcp.json", "// mine\n{}")
    assert "starts no MCP server" in world.run("install", "kimi").err
