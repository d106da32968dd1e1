import sys

from support import ROOT, ids, posix_only


def at_a_terminal(*arguments):
    import pexpect

    command = [str(ROOT / "memcore"), *arguments]
    return pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60)


@posix_only
def test_at_a_terminal_a_redline_needs_no_flag_and_purge_asks(memory):
    memory.capture("Never push to main", kind="redline")
    memory.capture("Write in English", kind="redline")
    at_a_terminal("capture", "Typed by hand", "--kind", "redline").expect("created g3")
    terminal = at_a_terminal("purge", "g1")
    terminal.expect("Never push to main.*y/N")
    terminal.sendline("y")
    terminal.expect("purged g1")
    assert ids(memory.list(kind="redline")) == ["g2", "g3"]


@posix_only
def test_a_proposal_that_came_too_late_is_not_offered_for_approval(memory, agent):
    memory.capture("Never push", kind="redline")
    agent.supersede("g1", "Push when asked")
    memory.supersede("g1", "Never push to main")
    terminal = at_a_terminal("audit")
    terminal.expect_exact("[q]uit")
    terminal.sendline("k")
    terminal.expect(r"Do you reject it\?\s+\[r\]eject  \[s\]kip")
