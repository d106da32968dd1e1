import json
import re
import sys
from pathlib import Path

import pytest
from support import ROOT, needs_git, posix_only

from memcore.cli import columns, progress_line
from memcore.util import progress

# The command line without its quiet time, so that a small job shows what a long one would.
EAGER = """
import sys, time
sys.path.insert(0, sys.argv.pop(1))
from memcore import cli
from memcore.cli import progress_line
from memcore.util import progress
progress_line.QUIET_SECONDS, progress_line.REDRAW_SECONDS = 0, 0.001
counting = progress._counting
progress._counting = lambda *given: (time.sleep(0.01) or item for item in counting(*given))
"""
MAIN = "sys.exit(cli.main())"


def on_a_terminal(*arguments, script=EAGER + MAIN, width=200):
    import pexpect

    command = ["-c", script, *map(str, (ROOT, *arguments))]
    terminal = pexpect.spawn(
        sys.executable, command, encoding="utf-8", timeout=60, dimensions=(24, width)
    )
    return terminal.read()


def screen(output):
    """The lines that are left to see."""
    lines = []
    for written in output.split("\n"):
        line = ""
        for part in written.split("\r"):
            line = part + line[len(part) :]
        lines.append(line.rstrip())
    return lines


@pytest.fixture
def notes(world):
    rows = [json.dumps({"text": f"Service {number} has its own queue"}) for number in range(20)]
    return world.file("一些很长很长的笔记.jsonl", "\n".join(rows))


@posix_only
def test_the_line_moves_during_one_file_and_is_then_cleared(notes):
    output = on_a_terminal("import", notes)
    assert len(set(re.findall(r"\rstoring 20 entries of \S+  (\d+)/20", output))) > 1
    assert screen(output)[0] == f"{notes}: jsonl; 20 created"


@posix_only
def test_the_line_is_in_the_users_language_and_fits_the_terminal(world, notes):
    world.monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    drawn = re.findall(r"\r(正在[^\r]*)", on_a_terminal("import", notes, width=40))
    assert 30 < max(map(columns.width, drawn)) < 40


@posix_only
def test_any_command_shows_that_it_rebuilds_the_index(world, memory, notes):
    memory.import_files(notes)
    Path(memory.caller.project_scope().index).unlink()
    assert "\rbuilding the search index" in on_a_terminal("search", "queue")


@posix_only
def test_a_restore_shows_progress(world, memory, notes):
    memory.import_files(notes)
    memory.create_backup(world.root / "all.zip")
    assert "\rmerging entries" in on_a_terminal("backup", "restore", world.root / "all.zip")


@posix_only
@needs_git
def test_a_sync_shows_progress(world, memory, notes):
    memory.import_files(notes)
    memory.anchor("shop")
    output = on_a_terminal("sync", world.repository("remote"), "--everything")
    assert "\rmerging entries" in output
    assert "\rsending to the remote" in output


@posix_only
def test_short_work_shows_nothing(notes):
    script = f"{EAGER}progress_line.QUIET_SECONDS = 60\n{MAIN}"
    assert "\r" not in on_a_terminal("import", notes, script=script).replace("\r\n", "")


def during_a_step(work, may_prompt=False):
    script = f"""{EAGER}
call = cli.Invocation(None)
with call.showing_progress(), progress.step("progress.syncing", may_prompt={may_prompt}):
    time.sleep(0.2)
    {work}
    time.sleep(0.2)
"""
    return on_a_terminal(script=script)


@posix_only
def test_a_warning_gets_a_line_of_its_own():
    assert screen(during_a_step("call.tell('Oh')")) == ["Oh", ""]


@posix_only
def test_an_interruption_clears_the_line():
    assert screen(during_a_step("sys.exit()")) == [""]


@posix_only
def test_the_line_stands_still_while_git_may_ask_for_a_password():
    output = during_a_step("print('Password:', end='', flush=True); time.sleep(1)", may_prompt=True)
    assert "syncing" not in output.partition("Password:")[2]


def test_nothing_is_shown_without_a_terminal(world, notes):
    world.monkeypatch.setattr(progress_line, "QUIET_SECONDS", 0)
    world.monkeypatch.setattr(progress_line, "REDRAW_SECONDS", 0)
    assert world.run("import", notes).err == ""


def test_a_loop_pays_nothing_when_nobody_listens():
    items = [1, 2]
    with progress.step("progress.syncing"):
        assert progress.counted(items) is items


def test_the_library_still_tells_of_each_step_of_an_import(memory, notes):
    told = []
    memory.import_files(notes, on_progress=told.append)
    assert told == [f"reading {notes}", f"storing 20 entries of {notes}", "writing"]
