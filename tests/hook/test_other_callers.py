"""Payloads that differ from Claude Code's, and programs that run the hooks in its settings."""

import json

import pytest
from support import texts

RULE = "Never push to main"
PUSH = {"command": "git push origin main"}


@pytest.fixture(autouse=True)
def redline(memory):
    memory.capture(RULE, kind="redline", on="run:git push * main", block=True)


def from_cursor(world, **fields):
    """It starts the hook outside the project, and on Windows puts a BOM before the payload."""
    payload = {
        "conversation_id": "c1",
        "cursor_version": "3.20.17",
        "workspace_roots": [str(world.app)],
        "transcript_path": None,
        **fields,
    }
    world.monkeypatch.chdir(world.folder("user/.claude"))
    return world.hook(given=json.dumps(payload).encode("utf-8-sig"))


@pytest.mark.parametrize("spelling", [0, 1], ids=["Cursor's names", "Claude's names"])
@pytest.mark.parametrize(
    ("names", "fields"),
    [
        (("beforeSubmitPrompt", "UserPromptSubmit"), {"prompt": "push it"}),
        (("beforeSubmitPrompt", "UserPromptSubmit"), {"prompt": "+retire g1"}),
        (("beforeSubmitPrompt", "UserPromptSubmit"), {"prompt": "+记住 发票按租户编号"}),
        (("sessionStart", "SessionStart"), {"session_id": "c1"}),
        (("subagentStart", "SubagentStart"), {"task": "Check"}),
        (("preToolUse", "PreToolUse"), {"tool_name": "Bash", "tool_input": PUSH, "cwd": ""}),
        (("preToolUse", "PreToolUse"), {"tool_name": "Agent", "tool_input": {"prompt": "Check"}}),
        (("postToolUse", "PostToolUse"), {"tool_name": "Shell", "tool_input": PUSH}),
    ],
)
def test_under_cursor_the_hook_says_and_stores_nothing(world, names, fields, spelling):
    stored = world.everything_stored()
    assert from_cursor(world, hook_event_name=names[spelling], **fields) == {}
    assert world.everything_stored() == stored


def test_under_cursor_an_unreadable_payload_gets_no_answer(world):
    """Cursor blocks a tool if the answer does not fit the event."""
    assert world.hook(given=b"", variables={"CURSOR_VERSION": "3.20.17"}) == {}


def test_under_copilot_claudes_hook_obeys_no_command(world, memory):
    assert world.hook("+retire g1", variables={"COPILOT_PROJECT_DIR": str(world.app)}) == {}
    assert texts(memory.list()) == [RULE]


def test_claude_code_in_cursors_terminal_is_served(world):
    transcript = world.root / "transcript.jsonl"
    answer = world.hook(variables={"CURSOR_VERSION": "3.20.17"}, transcript_path=transcript)
    assert RULE in answer.text


def test_install_in_cursors_terminal_can_try_the_hook(world, monkeypatch):
    monkeypatch.setenv("CURSOR_VERSION", "3.20.17")
    assert RULE in world.ok("install", "claude")["preview"]


@pytest.mark.parametrize(("agent", "is_obeyed"), [("main", True), ("agent-0", False)])
def test_kimi_sends_parts_and_names_even_the_main_agent(world, memory, agent, is_obeyed):
    parts = [{"type": "image_url"}, {"type": "text", "text": "+remember Rows are in cents"}, 7]
    answer = world.hook(parts, "kimi", agent_id=agent)
    assert ("Rows are in cents" in texts(memory.list())) == is_obeyed
    assert ("Saved p1" in answer.get("message", "")) == is_obeyed


@pytest.mark.parametrize("prompt", ["[Scheduled prompt #1]\nPoll", "<system_notification>\nDone"])
def test_what_copilot_sends_by_itself_is_not_the_users_next_prompt(world, memory, prompt):
    memory.capture("Rows are in cents")
    say = world.conversation(host="copilot")
    say("+forget p1")
    say(prompt)
    say("+yes")
    assert texts(memory.list(all=True)) == [RULE]
