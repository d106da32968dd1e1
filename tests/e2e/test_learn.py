"""`learn` through each real host's one-shot command, which is all that its PATH holds."""

import json
import os
import shutil
import time

import pytest
from real_hosts import on
from support import finished, texts
from transcript_rows import Transcript

RULE = "Never ship from a laptop"
SAID = "From now on 金额 are in cents"
LEARNED = "Amounts (金额) are in cents"
REPLY = json.dumps({"memories": [{"text": LEARNED, "quote": SAID}]}, ensure_ascii=False)
CODEX_SETTINGS = """model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {{plugins = false, apps = false}}
model_providers.mock = {{name="mock",base_url="{url}/v1",wire_api="responses",env_key="MOCK_KEY"}}
"""
# What the host offers whatever it is told. Qwen offers all, and stops at the first call.
TOOLS_LEFT = {"codex": {"message_user"}}


@pytest.fixture
def environment(world, memory, host):
    """That of a user who has this one host, logged in to the mock."""
    memory.capture(RULE, kind="redline")
    (program, *_), variables = host._command("")
    folder = world.folder("programs")
    (folder / os.path.basename(program)).symlink_to(program)
    (folder / "node").symlink_to(host.tools / "node/bin/node")
    for name in ("sh", "bash", "dirname"):
        (folder / name).symlink_to(shutil.which(name, path="/usr/bin:/bin"))
    if host.name == "codex":
        path = world.user / ".codex/config.toml"
        path.write_text(CODEX_SETTINGS.format(url=host.model.url) + path.read_text())
    return variables | {"PATH": str(folder), "GEMINI_MODEL": "gemini-2.5-flash"}


def tools_in(request):
    tools = request.get("tools") or []
    tools = [one for tool in tools for one in tool.get("functionDeclarations", [tool])]
    return {tool.get("function", tool).get("name") or tool.get("type") for tool in tools} - {None}


@on("workbuddy", "codebuddy", "claude", "codex", "gemini", "qwen", "openclaw")
def test_learn_asks_the_host_once_with_no_hook_tool_or_file(world, memory, host, environment):
    private = world.file("private.txt", "Not for the model")
    Transcript(world).turn(f"{SAID}, see @{private}")
    runs = memory.log(all_projects=True)
    host.model.text = REPLY
    environment.pop("GEMINI_CLI_TRUST_WORKSPACE", None)
    done = world.spawn("learn", "--host", host.name, **environment)
    assert done.status == 0, done.err
    assert texts(memory.proposals()) == [LEARNED]
    [sent] = host.sent()
    assert SAID in sent
    assert "[memcore]" not in sent
    assert "Not for the model" not in sent
    assert memory.log(all_projects=True) == runs
    tools = tools_in(host.model.requests[0])
    assert [tool for tool in tools if "memcore" in tool] == []
    if host.name != "qwen":
        assert tools <= TOOLS_LEFT.get(host.name, set())


@on("workbuddy", "codebuddy", "claude", "codex", "gemini", "qwen")
def test_the_hook_has_the_hosts_own_conversation_learned(world, memory, host, environment):
    host.ask(SAID)
    memory.set_policy("learn", "auto")
    host.model.text = REPLY
    arguments, _ = host._command("Hello again")
    done = finished(arguments, **environment)
    deadline = time.monotonic() + 150
    while not (runs := [run for run in memory.log() if run.get("event") == "learn"]):
        assert time.monotonic() < deadline, done.out + done.err
        time.sleep(0.2)
    assert runs[0]["error"] is None
    assert texts(memory.proposals()) == [LEARNED]
