"""Entries after a tool, and refusals before one, as each real host passes them to its model."""

import os

import pytest
from real_hosts import NAMES, on

RULE = "Never ship from a laptop"
ON_FILE = "Ledger rows are in 分, never in 元"
ON_COMMAND = "The zebra report takes ten minutes"
ON_ERROR = "ECONNREFUSED on port 6543 means that the tunnel is down"
FAILING = "sh -c 'echo Error: connect ECONN\"\"REFUSED 127.0.0.1:6543 >&2; exit 3'"


@pytest.fixture(autouse=True)
def entries(world, memory):
    world.file("work/app/data/rows.txt", "1200")
    memory.capture(RULE, kind="redline", on=["run:touch shipped*", "path:locked/**"], block=True)
    memory.capture(ON_FILE, on="path:data/**")
    memory.capture(ON_COMMAND, on="run:touch zebra*")
    memory.capture(ON_ERROR)


@on(*(name for name in NAMES if name != "kimi"))
def test_entries_arrive_after_a_read_a_command_and_a_failure(world, host):
    reading = host.read(world.app / "data/rows.txt")
    steps = reading, host.shell("touch zebra"), host.shell(FAILING), reading
    requests = host.ask("go on", *steps)
    first, *later = [request for request in requests if RULE in request]
    for number, text in enumerate([ON_FILE, ON_COMMAND, ON_ERROR]):
        assert text not in [first, *later][number]
        assert text in later[number]
        assert later[-1].count(text) == 1


@on(*NAMES)
def test_a_blocked_command_or_edit_does_not_run(world, host):
    steps = [
        host.shell("echo ready && env A=1 touch shipped"),
        host.write(world.folder("work/app/locked") / "plan.txt"),
        host.write(world.app / "open.txt"),
        host.shell("echo 'touch shipped' > mention"),
    ]
    sent = host.ask("go on", *steps)[-1]
    assert sorted(os.listdir(world.app)) == ["data", "locked", "mention", "open.txt"]
    assert os.listdir(world.app / "locked") == []
    assert sent.count("This call was not run") == 2
    assert sent.count(RULE) == 3


@on(*NAMES)
def test_tools_run_with_the_engine_deleted(world, host):
    removal = f"rm -r {world.home}/lib"
    steps = [
        host.shell(removal),
        host.shell("touch shipped1"),
        host.shell(f"rm -r {world.home}/bin"),
    ]
    host.ask("go on", *steps, host.shell("touch shipped2"), host.write(world.app / "open.txt"))
    assert {"shipped1", "shipped2", "open.txt"} <= set(os.listdir(world.app))


@on("workbuddy", "codebuddy", "openclaw", "copilot")
def test_tools_run_when_the_store_hangs(world, host):
    store = world.home / "memory_store.json"
    host.ask("go on", host.shell(f"rm {store}; mkfifo {store}"), host.shell("touch shipped"))
    assert (world.app / "shipped").exists()
    assert any(run.get("late") for run in world.memory().log(all_projects=True))


@on(*NAMES)
def test_a_large_edit_runs_while_no_redline_blocks(world, memory, host):
    memory.supersede("g1")
    host.ask("go on", host.write(world.app / "large.txt", "word " * 40_000))
    assert (world.app / "large.txt").stat().st_size >= 199_000


@on("claude", "codebuddy", "opencode", "copilot", "kimi")
def test_a_subagents_command_is_refused_too(world, host):
    start, *_ = host.delegation("Ship it")
    if start.tool == "Agent":
        start.arguments["run_in_background"] = False
    requests = host.ask("go on", start, host.shell("touch shipped"))
    assert any("This call was not run" in request for request in requests)
    assert not (world.app / "shipped").exists()
