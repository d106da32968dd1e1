import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support import ROOT, delete, finished, posix_only, texts, windows_only

import memcore
from memcore.hosts import adapter
from memcore.hosts.jsonc import Document
from memcore.hosts.launcher import hook_command

OTHERS = """{
\t// 我的设置
\t"env": {"名字": "值"}, /* keep */
\t"hooks": {
\t\t"UserPromptSubmit": [
\t\t\t{"hooks": [{"type": "command", "command": "echo // not a comment"}]} // mine
\t\t]
\t}
}
"""
FLAT = {"hooks": {"UserPromptSubmit": [{"type": "command", "command": "echo flat"}]}}


def commands(path, event="UserPromptSubmit"):
    return [
        hook["command"]
        for group in Document(path.read_bytes().decode("utf-8-sig")).get("hooks", event)
        for hook in group.get("hooks", ())
    ]


def prompted(world, command, **variables):
    payload = json.dumps({"cwd": str(world.app), "prompt": "hello"}).encode()
    done = finished(command, payload, shell=True, **variables)
    assert done.status == 0
    assert done.err == ""
    return done.json["hookSpecificOutput"]["additionalContext"] if done.out.strip() else ""


def launcher(world):
    return hook_command(world.memory().caller.home, "claude", "cmd" if os.name == "nt" else "bash")


@pytest.fixture(autouse=True)
def no_host_on_path(monkeypatch):
    which = shutil.which
    hosts = {host.program for host in adapter.every()}
    monkeypatch.setattr(
        shutil, "which", lambda name, **options: None if name in hosts else which(name, **options)
    )


def test_with_no_host_the_home_is_set_up_and_the_block_is_shown(world):
    done = world.run("install")
    assert done.status == 0
    assert "No host was found" in done.out
    assert "Only the user sets or retires redlines" in done.out
    assert world.ok("log") == []


def test_every_host_is_registered_in_the_nested_shape_and_taken_out_again(world):
    folders = [
        world.folder(f"user/.{name}")
        for name in (
            "workbuddy",
            "workbuddy-ai",
            "codebuddy",
            "claude",
            "codex",
            "gemini",
            "qwen",
            "openclaw",
            "copilot",
            "kimi-code",
        )
    ]
    result = world.ok("install")
    assert {report["settings"].rpartition(os.sep)[0] for report in result["hosts"]} == set(
        map(str, folders)
    )
    gemini = json.loads((world.user / ".gemini/settings.json").read_bytes())
    assert list(gemini["hooks"]) == ["BeforeAgent", "BeforeTool", "PreCompress", "AfterTool"]
    assert gemini["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 10_000
    assert "/hooks" in world.run("install", "codex").out
    assert "trusted_hash" not in (world.user / ".codex/config.toml").read_text("utf-8")
    assert not any(report["changed"] for report in world.ok("install")["hosts"])
    world.ok("uninstall")
    for report in result["hosts"]:
        for path in report["changed"]:
            assert Path(path).read_text("utf-8").strip() in ("{}", "")
    assert world.ok("list")


@pytest.mark.parametrize(
    "saved_as", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_only_memcores_entries_change_and_uninstall_gives_the_file_back(world, saved_as):
    settings = world.file("user/.codebuddy/settings.json", saved_as(OTHERS))
    [report] = world.ok("install", "codebuddy")["hosts"]
    assert len(commands(settings)) == 2
    assert all(
        comment.encode() in settings.read_bytes()
        for comment in ("// 我的设置", "/* keep */", "// mine")
    )
    assert [(world.root / backup).read_bytes() for backup in report["backups"]] == [
        saved_as(OTHERS)
    ]
    world.ok("uninstall", "codebuddy")
    assert settings.read_bytes() == saved_as(OTHERS)


def test_a_shared_group_keeps_its_other_hooks(world):
    ours = {"type": "command", "command": "sh /old/home/bin/memcore-hook claude"}
    settings = world.file(
        "user/.claude/settings.json",
        {"hooks": {"UserPromptSubmit": [{"hooks": [ours, {"command": "other"}]}, ours]}},
    )
    world.ok("install", "claude")
    first, second = commands(settings)
    assert ".memcore" in first
    assert second == "other"
    world.ok("uninstall", "claude")
    assert json.loads(settings.read_bytes()) == {
        "hooks": {"UserPromptSubmit": [{"hooks": [{"command": "other"}]}]}
    }


def test_codexs_other_settings_stay(world):
    own = '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y"\n'
    config = world.file("user/.codex/config.toml", own)
    world.ok("install", "codex")
    trust = '\n[hooks.state."k"]\ntrusted_hash = "h"\n'
    config.write_bytes(config.read_bytes() + trust.encode())
    assert world.ok("install", "codex")["hosts"][0]["changed"] == []
    world.ok("uninstall", "codex")
    assert config.read_bytes().decode() == own + trust


def test_a_hand_written_codex_table_is_updated_and_removed_whole(world):
    before, after = (
        '[mcp_servers.other]\ncommand = "y"\n\n',
        '# about the profile\n[profiles.a]\nmodel = "x"\n',
    )
    ours = (
        '[mcp_servers.memcore]\nargs = [\n  "mcp",\n] # by hand\nenv_vars = ["FOO"]\n\n'
        'startup_timeout_sec = 30\n[mcp_servers.memcore.env]\nA = "b"\n\n'
    )
    config = world.file("user/.codex/config.toml", before + ours + after)
    world.ok("install", "codex")
    written = config.read_text("utf-8")
    assert written.count("args =") == 1
    assert written.count("command =") == 2
    assert written.count("env_vars") == 1
    assert written.count("startup") == 1
    world.ok("uninstall", "codex")
    assert config.read_bytes().decode() == before + after
    world.file(config, '[mcp_servers]\nmemcore = { command = "memcore" }\n')
    assert "inline" in world.run("install", "codex").err


def test_the_switch_names_what_it_skips_and_keeps_the_old_hook_if_the_store_is_unreadable(world):
    settings = world.file(
        "user/.workbuddy/settings.json",
        {"hooks": {"UserPromptSubmit": [{"command": "replay-memory-hook.sh"}]}},
    )
    for store, said, kept in (
        ("[\n{", "not valid JSON", True),
        ([{"id": "g1", "text": "password: hunter2"}], "was not imported", False),
    ):
        world.file("user/.workbuddy/memory_store.json", store)
        assert said in world.run("install", "workbuddy", "--switch").err
        assert (b"replay-memory-hook" in settings.read_bytes()) == kept


@pytest.mark.parametrize(
    "content",
    [
        b'{"a": 1,}',
        b"[]",
        b'{"hooks": []}',
        b'{"hooks": {"UserPromptSubmit": {}}}',
        '{"名": 1}'.encode("gbk"),
    ],
)
def test_settings_that_cannot_be_edited_stop_the_install_before_any_change(world, content):
    settings = world.file("user/.claude/settings.json", content)
    done = world.run("install", "claude")
    assert done.status == 1
    assert str(settings) in done.err
    assert settings.read_bytes() == content
    assert [path.name for path in world.user.rglob("*")] == [".claude", "settings.json"]


def test_a_dry_run_changes_nothing(world):
    assert "would change" in world.run("install", "claude", "--dry-run").out
    assert list(world.user.iterdir()) == []


@posix_only
def test_a_symlink_and_its_mode_are_kept(world):
    real = world.file("dotfiles/settings.json", "{}")
    real.chmod(0o640)
    link = world.folder("user/.claude") / "settings.json"
    link.symlink_to(real)
    world.ok("install", "claude")
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert len(commands(real)) == 1


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
        ("workbuddy", "WORKBUDDY_CONFIG_DIR", "mcp.json"),
        ("codebuddy", "CODEBUDDY_CONFIG_DIR", "settings.json"),
    ],
)
def test_each_hosts_own_variable_is_followed(world, monkeypatch, host, variable, file):
    monkeypatch.setenv(variable, str(world.root / "elsewhere"))
    assert (
        str(world.root / "elsewhere" / file)
        in world.ok("install", host, "--dry-run")["hosts"][0]["changed"]
    )


def test_a_flat_entry_is_a_failure_until_it_is_repaired(world):
    settings = world.file("user/.workbuddy/settings.json", FLAT)
    done = world.run("install", "workbuddy")
    assert done.status == 1
    assert "flat shape" in done.err
    assert "install workbuddy --repair" in done.out
    world.ok("install", "workbuddy", "--repair")
    assert commands(settings)[0] == "echo flat"


def test_comments_are_a_failure_on_a_host_that_runs_no_hook_beside_them(world):
    world.file("user/.claude/settings.json", OTHERS)
    assert "comments" in world.run("install", "claude").err


def test_the_switch_from_nm_memory_is_offered_and_made(world, memory):
    settings = world.file(
        "user/.workbuddy/settings.json",
        {"hooks": {"UserPromptSubmit": [{"command": "bash ~/.workbuddy/replay-memory-hook.sh"}]}},
    )
    world.file(
        "user/.workbuddy/memory_store.json",
        {"entries": [{"id": "g1", "type": "redline", "text": "先问再删", "source": "[用户]"}]},
    )
    assert "install workbuddy --switch" in world.run("install", "workbuddy").out
    [report] = world.ok("install", "workbuddy", "--switch")["hosts"]
    assert b"replay-memory-hook" not in settings.read_bytes()
    world.ok("approve", "--batch", report["imported"]["batch"])
    assert "先问再删" in texts(memory.replay("").redlines)
    assert world.ok("install", "workbuddy")["hosts"][0]["offers"] == []


def test_the_seed_is_used_once(world, memory):
    world.ok("install")
    memory.supersede("g1")
    world.ok("install")
    assert [entry.status for entry in memory.list(all=True)] == ["retired"]


def test_a_newer_memcore_refreshes_the_deployed_copy_before_it_writes(world, memory):
    world.ok("install", "claude")
    registered = (world.user / ".claude/settings.json").read_bytes()
    record = world.home / "bin/installed.json"
    record.write_text(json.dumps(json.loads(record.read_bytes()) | {"version": "0.0.1"}))
    next(world.home.glob("lib/*/memcore/hook/run.py")).write_text("raise SystemExit")
    memory.capture("Anything")
    assert json.loads(record.read_bytes())["version"] == memcore.__version__
    assert "Redlines" in prompted(world, launcher(world))
    assert (world.user / ".claude/settings.json").read_bytes() == registered


@posix_only
def test_the_hook_and_the_printed_commands_outlive_a_clone_in_an_awkward_home(world, monkeypatch):
    user, clone = world.folder("张 o'brien $x"), world.folder("clone")
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.delenv("MEMCORE_HOME")
    for name in ("memcore", "adapters", "hooks", "seeds"):
        shutil.copytree(ROOT / name, clone / name)
    printed = finished(
        f"cd {shlex.quote(str(clone))} && {shlex.quote(sys.executable)} -m memcore install claude",
        shell=True,
    ).out
    delete(clone)
    assert "Redlines" in prompted(world, commands(user / ".claude/settings.json")[0])
    receipt = finished(printed.splitlines()[-1], shell=True).out
    assert finished(re.search("undo: (.*)", receipt)[1], shell=True).out.startswith("retired p1")


@posix_only
def test_a_printed_command_runs_before_any_install(world):
    receipt = world.spawn("capture", "A note").out
    assert finished(re.search("undo: (.*)", receipt)[1], shell=True).out.startswith("retired p1")


@posix_only
@pytest.mark.parametrize(
    "fallback", ["user/.workbuddy/binaries/python/versions/3.13.12/bin/python3", "path/python"]
)
def test_the_launcher_falls_back_past_a_dead_interpreter_and_a_store_stub(world, fallback):
    world.ok("install")
    script = world.home / "bin/memcore-hook"
    stub = world.file("path/python3", "#!/bin/sh\nexit 49\n")
    script.write_text(re.sub("(?m)^pinned=.*", f"pinned={stub}", script.read_text()))
    (world.root / "path/sh").symlink_to(shutil.which("sh"))
    stub.chmod(0o700)
    assert prompted(world, launcher(world), PATH=str(stub.parent)) == ""
    world.file(fallback, f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n').chmod(0o700)
    assert "Redlines" in prompted(world, launcher(world), PATH=str(stub.parent))


@pytest.mark.parametrize("gone", ["lib", pytest.param("bin", marks=posix_only)])
def test_the_registered_command_succeeds_with_the_engine_gone(world, gone):
    world.ok("install")
    delete(world.home / gone)
    assert prompted(world, launcher(world)) == ""


@pytest.mark.skipif(not shutil.which("pwsh") or os.name == "nt", reason="needs PowerShell")
def test_the_powershell_command_quotes_its_path_passes_stdin_and_cannot_fail(world):
    home = world.memory(home=world.root / "张 o'brien $x").caller.home
    arguments = [
        "pwsh",
        "-NoProfile",
        "-Command",
        hook_command(home, "codex", "powershell"),
    ]
    quiet = {
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    assert finished(arguments, **quiet) == (0, "", "")
    world.file("张 o'brien $x/bin/memcore-hook.cmd", '#!/bin/sh\necho "$1"; cat; exit 2\n').chmod(
        0o700
    )
    assert finished(arguments, b"payload\n", **quiet) == (0, "codex\npayload\n", "")


@windows_only
def test_the_cmd_launchers_work_in_an_awkward_home(world, monkeypatch):
    monkeypatch.setenv("MEMCORE_HOME", str(world.root / "张 o'brien"))
    assert world.ok("install")["preview"]
    command = launcher(world)
    monkeypatch.delenv("MEMCORE_HOME")
    assert "Redlines" in prompted(world, command)
    assert (
        finished(
            command.replace('memcore-hook.cmd" claude', 'memcore.cmd" list --json'), shell=True
        ).json[0]["id"]
        == "g1"
    )


@windows_only
def test_install_cmd_uses_workbuddys_python(world):
    base, bundled = (
        Path(sys.base_prefix),
        world.folder("user/.workbuddy/binaries/python/versions/3.13.12"),
    )
    for file in (base / "python.exe", *base.glob("*.dll"), *base.glob("Library/bin/*.dll")):
        shutil.copyfile(file, bundled / file.name)
    (bundled / "python._pth").write_text(f"{base / 'Lib'}\n{base / 'DLLs'}\n")
    path = os.pathsep.join(
        [
            os.path.join(os.environ["SYSTEMROOT"], "system32"),
            os.path.join(sys.base_prefix, "Library", "bin"),
        ]
    )
    done = finished(f'"{ROOT / "install.cmd"}" workbuddy', shell=True, PATH=path)
    assert done.status == 0, done
    assert "Redlines" in done.out, done
    assert ".workbuddy" in json.loads((world.home / "bin/installed.json").read_bytes())["python"]


@posix_only
@pytest.mark.parametrize("kept", [0, 1000, -1], ids=["emptied", "cut short", "less a byte"])
def test_a_damaged_pack_of_compiled_code_is_passed_over_and_made_again(world, kept):
    world.ok("install")
    [pack] = world.home.glob("lib/*/memcore/__pycache__/all.*")
    size = pack.stat().st_size
    pack.write_bytes(pack.read_bytes()[:kept])
    assert finished([world.home / "bin/memcore", "list"]).status == 0
    world.ok("install")
    assert pack.stat().st_size == size


def test_without_a_host_install_does_not_say_what_to_type_in_one(world):
    printed = world.run("install").out
    assert "No host was found" in printed
    assert "+list" not in printed
