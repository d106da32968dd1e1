import os
import select
import subprocess

import pytest
from support import posix_only, windows_only

from memcore import MemcoreError
from memcore.client import host

TEXT = '数据 "quoted" & $(echo x) ' * 10_000


def test_the_text_goes_on_stdin_to_a_host_in_an_empty_folder(hosts):
    hosts.install("claude", "Hi")
    assert host.named("claude").ask("Be brief.", TEXT).strip() == "Hi"
    [call] = hosts.calls
    assert call["stdin"] == f"Be brief.\n\n{TEXT}"
    assert call["arguments"] == ["-p", "--safe-mode", "--tools", "", "--no-session-persistence"]
    assert call["files"] == []
    assert not os.path.exists(call["cwd"])
    assert call["variables"]["MEMCORE_DISABLE"] == "1"


@pytest.mark.parametrize("name", ["CLAUDECODE", "CODEX_THREAD_ID", "CLAUDE_PROJECT_DIR"])
def test_the_outer_conversations_variables_are_left_out(hosts, monkeypatch, name):
    monkeypatch.setenv(name, "1")
    hosts.install("gemini")
    host.named("gemini").ask("", "")
    assert name not in hosts.calls[0]["variables"]


def test_codex_is_told_to_start_none_of_its_servers(hosts):
    hosts.install("codex")
    host.named("codex").ask("", "")
    assert 'mcp_servers={"tickets"={enabled=false}}' in hosts.calls[0]["arguments"]


def test_a_host_that_only_complains_has_failed_whatever_its_status(hosts):
    hosts.install("codebuddy", does="print('Please log in', file=sys.stderr)")
    with pytest.raises(MemcoreError, match="Please log in"):
        host.named("codebuddy").ask("", "")


def test_workbuddy_uses_codebuddys_program(hosts):
    assert host.named("workbuddy") is None
    hosts.install("codebuddy")
    assert host.named("workbuddy").title == "WorkBuddy (codebuddy)"


@posix_only
def test_a_host_that_reads_no_stdin_gets_an_argument(hosts):
    hosts.install("openclaw")
    host.named("openclaw").ask("Be brief.", "Hello")
    assert hosts.calls[0]["arguments"][-1] == "Be brief.\n\nHello"


@windows_only
def test_no_text_is_passed_through_cmd(hosts):
    hosts.install("openclaw")
    assert host.named("openclaw") is None


@pytest.mark.parametrize(
    ("said", "shown"), [("Not logged in", "Not logged in"), ("Refused password: hunter2", "-")]
)
def test_a_failure_quotes_the_host_but_no_credential(hosts, said, shown):
    hosts.install("claude", does=f"sys.exit({said!r})")
    with pytest.raises(MemcoreError, match=f"status 1, and said: {shown}$"):
        host.named("claude").ask("", "")


@posix_only
@pytest.mark.parametrize(
    ("stop", "raised"),
    [(subprocess.TimeoutExpired("", 1), MemcoreError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_timeout_or_ctrl_c_kills_the_hosts_children_too(world, hosts, monkeypatch, stop, raised):
    pipe = world.root / "pipe"
    os.mkfifo(pipe)
    holding = f"held = open({str(pipe)!r}, 'wb', 0)\nif not os.fork(): held.write(b'x')\n"
    hosts.install("claude", does=holding + "import signal; signal.alarm(60); signal.pause()")
    wait, ends = subprocess.Popen.wait, []

    def give_up(process, timeout=None):
        if timeout is None:
            return wait(process)
        ends.append(os.open(pipe, os.O_RDONLY))
        os.read(ends[0], 1)  # the child is there
        raise stop

    monkeypatch.setattr(subprocess.Popen, "wait", give_up)
    with pytest.raises(raised):
        host.named("claude").ask("", "")
    has_closed = select.select(ends, [], [], 20)[0]
    os.close(ends[0])
    assert has_closed
