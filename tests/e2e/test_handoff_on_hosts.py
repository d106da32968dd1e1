"""The transcripts that the real hosts write, and work that moves from one host to another."""

import re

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
def test_work_begun_in_claude_code_is_continued_in_codex(world, model, host):
    codex = Host("codex", world, model)
    host.ask(REQUEST, host.write(world.app / "ledger.txt"), Step(text=ANSWER))
    sent = codex.ask("continue where we left off")[0]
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
