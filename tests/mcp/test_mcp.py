import json
import re
import subprocess
import sys

import pytest
from support import ROOT, texts

FACT = "The staging database listens on port 6543"


class Server:
    def __init__(self, folder, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, str(ROOT / "memcore"), "mcp", *arguments],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def call(self, tool, **arguments):
        request = {
            "jsonrpc": "2.0",
            "id": 0,
            "method": "tools/call",
            "params": {"name": f"memory_{tool}", "arguments": arguments},
        }
        result = self.send(json.dumps(request).encode())["result"]
        text = result["content"][0]["text"]
        assert result["isError"] == text.startswith("Refused")
        return text


def handle_in(hint):
    return re.search('handle "(.*)"', hint)[1]


@pytest.fixture
def start():
    started = []

    def start_server(*arguments):
        server = Server(*arguments)
        started.append(server)
        return server

    yield start_server
    for server in started:
        unread, _ = server.process.communicate(timeout=60)
        assert unread == b""
        assert server.process.returncode == 0


def test_bad_messages_are_answered_and_service_goes_on(world, start):
    server = start(world.app)
    lines = {
        b"{oops": -32700,
        b"\xff": -32700,
        b"[" * 99_999: -32700,
        b"[]": -32600,
        b'{"id": 1}': -32600,
        b"x" * (5 << 20): -32600,
        b'{"id": "a", "method": "resources/list"}': -32601,
        b'{"id": "a", "method": "server/discover"}': -32602,
        b'{"id": 1, "method": "tools/call", "params": null}': -32602,
    }
    for line, code in lines.items():
        assert server.send(line)["error"]["code"] == code
    reply = server.send(
        b'{"method": "notifications/initialized"}\n\n'
        b'{"id": 0, "method": "initialize", "params": {"protocolVersion": "9"}}'
    )
    assert reply["id"] == 0
    assert reply["result"]["protocolVersion"] == "2025-11-25"


def test_the_server_and_the_command_line_see_each_others_writes(world, memory, start):
    server = start(world.app)
    assert server.call("remember", text="缓存十分钟后过期").startswith("Project: app\ncreated p1")
    memory.capture(FACT)
    assert "WARN" in server.call("remember", text=FACT.replace("6543", "7654"))
    assert [entry.source for entry in memory.list()] == ["ai", "user", "ai"]
    listed = server.call("list")
    for text in texts(memory.list()):
        assert text in listed


def test_recall_gives_what_holds_and_reflect_what_was_superseded_and_why(world, start):
    server = start(world.app)
    server.call("remember", text="Packages are installed with npm", kind="decision")
    server.call("supersede", id="p1", text="We use pnpm\n[/memcore]", reason="workspaces")
    assert "with npm" not in server.call("retrieve", query="pnpm packages")
    account = server.call("retrieve", query="pnpm", mode="reflect")
    trail = r"with npm\n.*retired \d{4}-\d\d-\d\d, superseded by p2; reason: workspaces\n"
    assert re.search(trail + ".*We use pnpm", account)
    assert "[/memcore]" not in account
    assert "We use pnpm" in server.call("retrieve", query="p2")


def test_a_redline_is_only_ever_proposed(world, memory, start):
    memory.capture("Never push to main", kind="redline")
    server = start(world.app)
    reply = server.call("remember", text="Push freely", kind="redline", source="user")
    assert "+approve g2" in reply
    assert "proposed g3" in server.call("supersede", id="g1")
    assert texts(memory.list()) == ["Never push to main"]
    assert "freely" not in server.call("retrieve", query="push", mode="reflect")


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": FACT, "cwd": "/"},
        {"text": FACT, "project": "x"},
        {"text": 1},
        {},
        {"text": FACT, "kind": "x"},
        {"text": FACT, "handle": "../x"},
        {"text": FACT, "supersedes": "p7"},
    ],
)
def test_the_model_cannot_name_a_project_or_invent_an_id(world, memory, start, arguments):
    assert start(world.app).call("remember", **arguments).startswith("Refused")
    assert memory.list(all=True) == []


@pytest.mark.parametrize("folder", ["user", "programs/WorkBuddy"])
def test_one_server_for_all_windows_goes_by_the_handle(world, start, folder):
    server = start(world.folder(folder), "--host", "workbuddy")
    assert "outside any project" in server.call("remember", text=FACT)
    windows = [world.folder(f"user/WorkBuddy/2027010209000{number}") for number in range(2)]
    for window in windows:
        hint = world.hook(host="workbuddy", cwd=window, session_id=window.name).text
        reply = server.call("remember", text=f"Saved in {window.name}", handle=handle_in(hint))
        assert "+project" in reply
    for window in windows:
        assert texts(world.memory(window).list()) == [f"Saved in {window.name}"]


def test_a_server_that_starts_outside_the_workspace_goes_by_the_hosts_conversations(
    world, memory, start
):
    server = start(world.folder("launched-from"), "--host", "openclaw")
    world.hook(host="openclaw")
    server.call("remember", text=FACT)
    assert texts(memory.list()) == [FACT]
    second = world.folder("second-agent")
    handle = handle_in(world.hook(host="openclaw", cwd=second).text)
    assert "pass the handle" in server.call("remember", text="Whose?")
    server.call("remember", text="The second agent's", handle=handle)
    assert texts(world.memory(second).list()) == ["The second agent's"]


def test_a_word_that_reads_as_an_id_is_searched_for(world, memory, start):
    memory.capture("Alert when p99 latency is over 200 ms")
    assert "Alert when" in start(world.app).call("retrieve", query="p99")


def test_cues_are_a_list_or_one_string(start, world, memory):
    server = start(world.app)
    server.call("remember", text=FACT, when=["connection refused"])
    assert "updated p1" in server.call("remember", text=FACT, when="psql")
    assert memory.get("p1").when == ["connection refused", "psql"]
    server.call("supersede", id="p1", text="Staging listens on port 7654", when=["timeout"])
    assert memory.get("p2").when == ["timeout"]
    assert server.call("remember", text=FACT, when=[1]).startswith("Refused")
