import json
import os
import subprocess
import time

import pytest
from support import HOOK, finished

from memcore.recall.index import writer as index_writer
from memcore.util import lock

RULE, FACT, PROMPT = (
    "永远不要直接推送 main 🚫",
    "The staging database listens on port 6543",
    "which port does staging use?",
)


@pytest.fixture(autouse=True)
def saved(memory):
    memory.capture(RULE, kind="redline")
    memory.capture(FACT)


@pytest.mark.parametrize(
    ("host", "event"),
    [(host, "UserPromptSubmit") for host in ("workbuddy", "codebuddy", "claude", "codex", "qwen")]
    + [("gemini", "BeforeAgent")],
)
def test_the_answer_has_the_shape_that_hosts_expect(world, host, event):
    answer = world.hook(PROMPT, host, hook_event_name=event)
    assert answer == {
        "hookSpecificOutput": {"hookEventName": event, "additionalContext": answer.text}
    }
    assert RULE in answer.text
    assert FACT in answer.text
    run = world.ok("log")[0]
    assert run["host"] == host
    assert run["ids"] == ["g1", "p1"]
    assert run["bytes"] == len(answer.text.encode())
    assert run["error"] is None


def test_replay_answers_a_payload_as_the_hook_does(world):
    done = world.spawn(
        "replay", given=json.dumps({"cwd": str(world.app), "prompt": PROMPT}).encode()
    )
    assert FACT in done.json["hookSpecificOutput"]["additionalContext"]
    assert " capture TEXT" in done.json["hookSpecificOutput"]["additionalContext"]


BAD = [
    b"",
    b"[]",
    b"\xff\xfe\x00",
    b'{"prompt": null, "cwd": 3}',
    b'{"prompt": "staging port"}',
    b'{"cwd": "\\u0000"}',
    b"[" * 100_000,
    b'{"hook_event_name": []}',
]


@pytest.mark.parametrize("given", BAD, ids=range(len(BAD)))
def test_a_bad_payload_gets_the_redlines_and_no_guessed_project(world, given):
    text = world.hook(given=given).text
    assert RULE in text
    assert FACT not in text
    assert world.ok("log")[0]["error"]


@pytest.mark.parametrize("share", [1, 0.5, 0])
def test_the_hook_ends_by_itself_while_stdin_stays_open(world, share):
    payload = json.dumps({"cwd": str(world.app), "prompt": PROMPT}).encode()
    with subprocess.Popen(
        world.hook_arguments(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write(payload[: int(len(payload) * share)])
        process.stdin.flush()
        assert process.wait(60) == 0
        text = json.loads(process.stdout.read())["hookSpecificOutput"]["additionalContext"]
    assert RULE in text
    assert (FACT in text) == (share == 1)
    assert ("out of time" in (world.ok("log")[0]["error"] or "")) == (share < 1)


def test_the_redlines_arrive_when_recall_hangs(world):
    arguments = world.hook_arguments()
    arguments[4] = HOOK.replace(
        "; main(",
        "; import memcore.recall.query as q, time; q.parse = lambda _: time.sleep(99); main(",
    )
    done = finished(arguments, json.dumps({"cwd": str(world.app), "prompt": PROMPT}).encode())
    assert done.status == 0
    assert RULE in done.json["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("content", [b"{broken", b'{"format": 99, "entries": []}'])
def test_the_redlines_arrive_when_the_project_store_is_unusable(world, content):
    world.store().write_bytes(content)
    answer = world.hook(PROMPT)
    assert RULE in answer.text
    assert "memory_store.json" in answer.message
    assert world.ok("log")[0]["error"]


def test_a_writer_that_holds_the_locks_does_not_hold_up_the_hook(world):
    with lock.locked(str(world.store())), lock.locked(str(world.home / "memory_store.json")):
        assert FACT in world.hook(PROMPT).text
        assert "failed" in world.hook("+remember Something").message


@pytest.mark.parametrize(
    "variables",
    [{"LANG": "C", "LC_ALL": "C"}, {"PYTHONIOENCODING": "cp936"}, {"PYTHONIOENCODING": "cp1252"}],
)
def test_text_is_utf8_both_ways_in_any_locale(world, variables):
    note = "缓存十分钟后过期 😀"
    assert note in world.spawn("capture", "-", given=note.encode("utf-8-sig"), **variables).out
    payload = json.dumps({"cwd": str(world.app), "prompt": "缓存多久过期 \ud83d"}).replace(
        "\\u7f13", "缓"
    )
    assert note in world.hook(given=payload.encode("utf-8-sig"), variables=variables).text


def test_a_large_store_with_a_stale_index_heals_itself(world, memory):
    memory.capture_many({"text": f"Filler note {number} " + "pad " * 200} for number in range(1200))
    store = world.store()
    assert store.stat().st_size > index_writer.QUICK_TO_REBUILD
    store.write_bytes(store.read_bytes().replace(b"6543", b"7654", 1))
    first = world.hook(PROMPT).text
    assert RULE in first
    assert "6543" not in first
    assert any("7654" in world.hook(PROMPT).text or time.sleep(0.3) for _ in range(100))


def test_injection_is_switched_off_for_a_run_or_a_project(world):
    assert world.hook(variables={"MEMCORE_DISABLE": "1"}) == {}
    world.ok("pause")
    assert world.hook() == {}
    assert RULE in world.hook(cwd=world.folder("other")).text
    world.ok("resume")
    assert RULE in world.hook().text


@pytest.mark.parametrize("source", ["compact", "clear", "resume"])
@pytest.mark.parametrize("host", ["workbuddy", "codebuddy", "claude", "codex", "qwen"])
def test_an_entry_is_sent_again_only_when_the_model_has_lost_it(world, host, source):
    assert FACT in world.hook(PROMPT, host, session_id="s").text
    world.hook(None, host, hook_event_name="SessionStart", source=source, session_id="s")
    is_lost = source != "resume" or host in ("workbuddy", "codebuddy")
    assert (FACT in world.hook(f"again, {PROMPT}", host, session_id="s").text) == is_lost


@pytest.mark.parametrize("trigger", ["manual", "auto"])
def test_only_geminis_manual_compression_is_taken_for_a_loss(world, trigger):
    turn = {"host": "gemini", "hook_event_name": "BeforeAgent", "session_id": "s"}
    world.hook(PROMPT, **turn)
    assert world.hook(None, **turn | {"hook_event_name": "PreCompress"}, trigger=trigger) == {}
    assert (FACT in world.hook(f"again, {PROMPT}", **turn).text) == (trigger == "manual")


@pytest.mark.parametrize("source", ["compact", "clear", "resume"])
def test_only_a_compaction_is_answered_with_the_redlines(world, source):
    variables = {"CODEBUDDY_PROJECT_DIR": str(world.app)}
    start = {"hook_event_name": "SessionStart", "source": source, "cwd": None}
    answer = world.hook(None, "codebuddy", None, variables, **start)
    assert (RULE in answer.text) == (source == "compact")


def test_a_subagent_gets_the_redlines_and_its_own_record(world):
    world.hook(PROMPT, "codex", session_id="s")
    answer = world.hook(None, hook_event_name="SubagentStart", session_id="s", agent_id="a")
    assert answer["hookSpecificOutput"]["hookEventName"] == "SubagentStart"
    assert RULE in answer.text
    assert FACT in world.hook(PROMPT, "codex", session_id="s", agent_id="a").text
    assert FACT not in world.hook(f"again, {PROMPT}", "codex", session_id="s").text


def test_codebuddy_subagents_get_memory_through_the_tool_input(world):
    call = {"hook_event_name": "PreToolUse", "tool_input": {"prompt": PROMPT, "description": "d"}}
    updated = world.hook(None, "codebuddy", tool_name="Agent", **call)["hookSpecificOutput"][
        "updatedInput"
    ]
    assert updated["description"] == "d"
    assert RULE in updated["prompt"]
    assert updated["prompt"].endswith(PROMPT)
    assert world.hook(None, "codebuddy", tool_name="AgentOutput", **call) == {}


def delegated(world, host, tool, task=PROMPT):
    event = "BeforeTool" if host == "gemini" else "PreToolUse"
    call = {"hook_event_name": event, "tool_name": tool, "tool_input": {"prompt": task}}
    return world.hook(None, host, session_id="s", **call).get("hookSpecificOutput")


def test_a_claude_task_gets_entries_and_leaves_the_redlines_to_the_start(world):
    output = delegated(world, "claude", "Agent")
    assert set(output) == {"hookEventName", "updatedInput"}
    assert FACT in output["updatedInput"]["prompt"]
    assert RULE not in output["updatedInput"]["prompt"]
    assert world.ok("log")[0]["ids"] == ["p1"]


def test_a_claude_task_on_which_nothing_bears_is_left_alone(world):
    assert delegated(world, "claude", "Agent", "Count the zebras") is None


def test_a_gemini_task_gets_entries_and_redlines(world):
    output = delegated(world, "gemini", "invoke_agent")
    assert set(output) == {"hookEventName", "tool_input"}
    assert FACT in output["tool_input"]["prompt"]
    assert RULE in output["tool_input"]["prompt"]


@pytest.mark.parametrize(
    ("host", "tool"), [("claude", "Agent"), ("codebuddy", "Agent"), ("gemini", "invoke_agent")]
)
def test_a_task_and_the_parents_record_do_not_affect_each_other(world, host, tool):
    delegated(world, host, tool)
    assert FACT in world.hook(PROMPT, host, session_id="s").text
    assert FACT in str(delegated(world, host, tool))


@pytest.mark.parametrize("has_started", [True, False])
def test_a_codex_subagents_task_has_the_redlines_unless_its_start_had(world, has_started):
    subagent = {"host": "codex", "session_id": "s", "agent_id": "a"}
    if has_started:
        world.hook(None, hook_event_name="SubagentStart", **subagent)
    first = world.hook(PROMPT, **subagent).text
    assert FACT in first
    assert (RULE in first) != has_started
    assert RULE in world.hook("carry on", **subagent).text


def test_qwens_refire_injects_nothing_but_once_after_compaction(world):
    assert world.hook("", "qwen", session_id="s") == {}
    assert (
        world.hook(None, "qwen", session_id="s", hook_event_name="SessionStart", source="compact")
        == {}
    )
    assert RULE in world.hook("", "qwen", session_id="s").text
    assert world.hook("", "qwen", session_id="s") == {}


def test_an_overdue_audit_is_mentioned_once_a_day(world, memory):
    assert world.hook().message == ""
    memory.capture("An old rule", kind="redline", created_at="2020-01-01")
    assert "audit is overdue; it takes five minutes: send +audit" in world.hook().message
    assert world.hook().message == ""


def test_a_plain_prompt_reads_no_catalogue(world, agent):
    agent.capture("Proposed rule", kind="redline")
    world.hook(session_id="s")  # the reminder is given once
    arguments = world.hook_arguments()
    arguments[4] = HOOK.replace("; main(", "; import memcore.messages as m; m.FOLDER = ''; main(")
    payload = {"cwd": str(world.app), "prompt": PROMPT, "session_id": "s"}
    assert FACT in finished(arguments, json.dumps(payload).encode()).out
    assert world.ok("log")[0]["error"] is None


OWN_MODULES = """
errors
hook hook.handlers hook.handlers.prompt hook.protocols hook.protocols.claude hook.reminders
hook.continuity
hook.run hook.tables hook.user_input
hosts hosts.adapter
messages
model model.block_words model.continuing model.entry model.wrappers
precompiled
projects projects.caller projects.folders projects.git projects.identity projects.project
projects.registry
recall recall.alike recall.block recall.features recall.gate recall.groundwork recall.index
recall.index.bitmaps recall.index.reader recall.leads recall.pipeline recall.query recall.rank
recall.recording recall.replay recall.selection recall.session recall.text recall.text.cutting
recall.text.dates recall.text.foreign recall.text.grammar recall.text.lexicon
recall.text.likeness recall.text.stem recall.text.terms recall.text.typos recall.weights
recall.worth_saving
storage storage.home storage.injection_log storage.record_file storage.settings storage.store
util util.chinese util.clock util.display util.files util.lock
version
"""
STANDARD_MODULES = (
    "__future__, contextlib, contextvars, datetime, json, math, mmap, os, sqlite3, "
    "unicodedata, zlib"
)


def test_the_hook_imports_only_what_is_pinned(world):
    def imported(arguments, given=b""):
        lines = finished([arguments[0], "-X", "importtime", *arguments[1:]], given).err.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    used = imported(
        world.hook_arguments(),
        json.dumps(
            {"cwd": str(world.app), "prompt": PROMPT + " 数据库", "session_id": "s"}
        ).encode(),
    )
    locking = "msvcrt" if os.name == "nt" else "fcntl"
    allowed = imported([*world.hook_arguments()[:4], f"import {STANDARD_MODULES}, {locking}"])
    assert used - allowed == {"memcore", *(f"memcore.{name}" for name in OWN_MODULES.split())}


def test_a_start_that_sends_nothing_is_not_logged_as_a_prompt_without_redlines(world, memory):
    world.hook(hook_event_name="SessionStart", source="startup")
    assert memory.log(all_projects=True) == []
