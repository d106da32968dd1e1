"""The transcripts that the real hosts write, and work that moves from one host to another."""

import re
import time
from pathlib import Path

import pytest
from mock_model import Step
from real_hosts import Host, on

from memcore.storage import conversations

HOOK_HOSTS = ("workbuddy", "codebuddy", "claude", "codex", "gemini", "qwen")
REQUEST, ANSWER = "Move the ledger to cents, 不要用元", "Refunds are still to do."


def pointers(memory):
    return conversations.of(memory.caller.home, memory.caller.project().marks)


def recorded(memory):
    messages = [message for pointer in pointers(memory)[::-1] for message in pointer.messages()]
    return [(message.role, message.text or message.edited) for message in messages]


@on(*HOOK_HOSTS)
def test_a_real_transcript_is_read_right(world, memory, host):
    memory.capture("Leave it locked", kind="redline", on="path:locked/**", block=True)
    world.file("work/app/notes.txt", "The body of a file")
    ledger, locked = world.app / "ledger.txt", world.folder("work/app/locked") / "plan.txt"
    steps = host.write(ledger), host.write(locked), host.shell("echo out"), Step(text=ANSWER)
    host.ask("Read @notes.txt <b>first</b>", *steps)
    host.ask("+remember The safe is behind the clock", Step(text="Saved"), more=host.resuming)
    memory.pause()
    host.ask("Something private", Step(text="In private"), more=host.resuming)
    memory.resume()
    host.ask(REQUEST, Step(text="Done"), more=host.resuming)
    assert recorded(memory) == [
        ("user", "Read @notes.txt <b>first</b>"),
        ("assistant", [str(ledger)]),
        ("assistant", ANSWER),
        ("user", REQUEST),
        ("assistant", "Done"),
    ]
    assert memory.handoff()["host"] == host.name
    assert world.ok("import", pointers(memory)[0].transcript)["sources"] == 6


@on("claude")
@pytest.mark.parametrize("name", ["codex", "opencode", "copilot", "kimi"])
def test_work_begun_in_claude_code_is_continued_in_another_host(world, model, host, name):
    other = Host(name, world, model)
    host.ask(REQUEST, host.write(world.app / "ledger.txt"), Step(text=ANSWER))
    sent = other.ask("continue where we left off")[0]
    assert f"The user asked: {REQUEST}" in sent
    assert f"Last answer: {ANSWER}" in sent
    assert "Files edited: ledger.txt" in sent


@on("claude")
def test_the_model_gets_one_line_and_can_ask_for_the_rest(world, host):
    host.ask(REQUEST, Step(text=ANSWER))
    asking = Step("mcp__memcore__memory_retrieve", {"query": "handoff"})
    first, *_, last = host.ask("Add a chart", asking)
    assert re.search(f"The last conversation here .* began ..{REQUEST}", first)
    assert ANSWER not in first
    assert ANSWER in last


@on("claude", "codebuddy")
def test_a_turn_that_the_model_scheduled_is_left_out(memory, host):
    job = {"cron": "* * * * *", "prompt": "Poll the queue", "recurring": False}
    deferred = Step("DeferExecuteTool", {"toolName": "CronCreate", "params": job})
    with host.conversation() as say:
        say(REQUEST, Step("CronCreate", job) if host.name == "claude" else deferred)
        host.model.script, host.model.requests = [Step(text="Polled")], []
        host.wait_for_a_request_with("Poll the queue")
        transcript = Path(pointers(memory)[0].transcript)
        deadline = time.monotonic() + 30
        while b"Polled" not in transcript.read_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.2)
    assert "Poll" not in str(recorded(memory))


@on("claude", "codebuddy", "qwen")
def test_a_fork_does_not_bring_in_paused_turns(memory, host):
    memory.pause()
    host.ask("Something private", Step(text="In private"))
    memory.resume()
    host.ask(REQUEST, Step(text=ANSWER), more=["-c", "--fork-session"])
    assert recorded(memory) == [("user", REQUEST), ("assistant", ANSWER)]


@on("claude")
def test_a_fork_does_not_bring_in_another_projects_turns(world, memory, host):
    other = world.folder("work/other")
    host.ask("Plan the party", Step(text="Two venues"))
    session = Path(pointers(memory)[0].transcript).stem
    forking = ["--resume", session, "--fork-session"]
    sent = host.ask(REQUEST, Step(text=ANSWER), cwd=other, more=forking)
    assert "Two venues" in sent[0]
    assert recorded(world.memory(other)) == [("user", REQUEST), ("assistant", ANSWER)]
