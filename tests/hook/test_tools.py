"""The hook before and after a tool, with each host's payloads."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import finished, posix_only

RULE = "Never push to main"
NOTE = "Migrations must be reversible"
LESSON = "ECONNREFUSED on port 6543 means that the tunnel is down; open it with bin/tunnel"
ERROR = "Error: connect ECONNREFUSED 127.0.0.1:6543"
PATCH = "*** Begin Patch\n*** Update File: db/1.sql\n@@\n-a\n+b\n*** End Patch"


@pytest.fixture(autouse=True)
def entries(memory):
    memory.capture(RULE, kind="redline", on=["run:git push * main", "path:.env"], block=True)
    memory.capture(NOTE, on="path:db/**")
    memory.capture(LESSON)


def before(world, tool, host="claude", event="PreToolUse", **given):
    return world.hook(None, host, hook_event_name=event, tool_name=tool, tool_input=given)


def after(world, tool, given, host="claude", event="PostToolUse", **payload):
    return world.hook(
        None, host, hook_event_name=event, tool_name=tool, tool_input=given, **payload
    )


def denial(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def test_a_blocked_command_is_denied_with_the_redline_as_the_reason(world):
    answer = before(world, "Bash", command="make && sudo git push origin main")
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert RULE in denial(answer)
    assert RULE in answer.message


def test_gemini_takes_a_denial_in_its_own_shape(world):
    answer = before(world, "run_shell_command", "gemini", "BeforeTool", command="git push o main")
    assert answer["decision"] == "deny"
    assert RULE in answer["reason"]


@pytest.mark.parametrize(
    ("host", "tool", "given"),
    [
        ("claude", "Write", {"file_path": ".env"}),
        ("workbuddy", "Edit", {"file_path": "sub/../.env"}),
        ("qwen", "edit", {"file_path": ".env"}),
        ("openclaw", "write", {"path": ".env"}),
        ("openclaw", "apply_patch", {"input": PATCH.replace("db/1.sql", ".env")}),
        ("opencode", "edit", {"filePath": ".env"}),
        ("opencode", "apply_patch", {"patchText": PATCH.replace("db/1.sql", ".env")}),
        ("copilot", "Edit", {"path": ".env"}),
        ("kimi", "Edit", {"path": ".env"}),
        ("kimi", "Bash", {"command": "echo A=1 >> ../.env", "cwd": "sub"}),
        ("codex", "apply_patch", {"command": PATCH.replace("db/1.sql", ".env")}),
        ("codex", "Bash", {"command": "echo A=1 >> .env"}),
    ],
)
def test_an_edit_of_a_guarded_path_is_denied(world, host, tool, given):
    assert RULE in denial(before(world, tool, host, **given))


def test_copilot_calls_a_patch_an_edit_and_sends_it_as_bare_text(world):
    patch = PATCH.replace("db/1.sql", ".env")
    assert RULE in denial(after(world, "Edit", patch, "copilot", "PreToolUse"))


@pytest.mark.parametrize(("code", "has_lesson"), [(3, True), (0, False)])
def test_copilot_gives_the_exit_code_in_the_results_last_line(world, code, has_lesson):
    result = {"text_result_for_llm": f"{ERROR}\n<shellId: 0 completed with exit code {code}>"}
    answer = after(world, "Bash", {"command": "make"}, "copilot", tool_result=result)
    assert (LESSON in answer.text) == has_lesson


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Bash", {"command": "git commit -m 'never git push origin main'"}),
        ("Bash", {"command": "cat .env"}),
        ("Read", {"file_path": ".env"}),
        ("TodoWrite", {"file_path": ".env"}),
        ("Bash", {"command": 7}),
    ],
)
def test_any_other_call_gets_no_answer_and_is_not_logged(world, tool, given):
    assert before(world, tool, **given) == {}
    assert world.ok("log") == []


def test_a_refusal_is_logged_without_the_command(world):
    before(world, "Bash", command="git push zebra main")
    assert [(run["event"], run["ids"]) for run in world.ok("log")] == [("refusal", ["g1"])]
    assert b"zebra" not in world.everything_stored()


def test_the_audit_counts_refusals(world):
    before(world, "Bash", command="git push origin main")
    assert world.ok("audit")["redlines"][0]["refused"] == 1
    assert "refused 1" in world.run("audit").out


@pytest.mark.parametrize("switch", [["pause"], ["config", "actions", "off"]])
def test_it_can_be_switched_off(world, switch):
    world.ok(*switch)
    assert before(world, "Bash", command="git push origin main") == {}
    assert after(world, "Read", {"file_path": "db/1.sql"}) == {}


def test_an_entry_comes_after_its_file_is_read_and_without_the_redlines(world):
    answer = after(world, "Read", {"file_path": str(world.app / "db/1.sql")})
    assert answer["hookSpecificOutput"]["hookEventName"] == "PostToolUse"
    assert NOTE in answer.text
    assert RULE not in answer.text


def test_a_relative_path_starts_where_the_agent_is(world):
    variables = {"CLAUDE_PROJECT_DIR": str(world.app)}
    folder = world.folder("work/app/db")
    assert (
        NOTE in after(world, "Bash", {"command": "cat 1.sql"}, cwd=folder, variables=variables).text
    )


@pytest.mark.parametrize(
    ("host", "tool", "event", "result"),
    [
        ("claude", "Bash", "PostToolUseFailure", {"error": f"Exit code 1\n{ERROR}"}),
        ("codebuddy", "Bash", "PostToolUse", {"tool_response": {"exitCode": 1, "stderr": ERROR}}),
        ("codex", "Bash", "PostToolUse", {"tool_response": ERROR}),
        (
            "gemini",
            "run_shell_command",
            "AfterTool",
            {"tool_response": {"llmContent": f"Output: {ERROR}\nExit Code: 1"}},
        ),
    ],
)
def test_a_failed_command_brings_the_entry_on_its_error(world, host, tool, event, result):
    assert LESSON in after(world, tool, {"command": "make seed"}, host, event, **result).text
    assert b"127.0.0.1" not in world.everything_stored()


@pytest.mark.parametrize(
    ("host", "command", "response"),
    [("claude", "make seed", {"stdout": ERROR}), ("codex", "tail old.log", ERROR)],
)
def test_the_output_of_a_command_that_worked_brings_nothing(world, host, command, response):
    assert after(world, "Bash", {"command": command}, host, tool_response=response) == {}


def test_a_failure_that_a_pipe_hides_brings_its_entry(world):
    piped = {"command": "make seed 2>&1 | tail -20"}
    assert LESSON in after(world, "Bash", piped, tool_response={"stdout": ERROR}).text


def test_an_entry_is_kept_back_where_the_host_would_drop_it(world):
    reading = world, "read_file", {"file_path": "db/1.sql"}, "gemini", "AfterTool"
    assert after(*reading, session_id="s", tool_response={"error": {"type": "x"}}) == {}
    assert NOTE in after(*reading, session_id="s").text


def test_an_entry_that_came_with_a_tool_is_not_sent_again(world):
    assert NOTE in after(world, "Read", {"file_path": "db/1.sql"}, session_id="s").text
    assert after(world, "Read", {"file_path": "db/2.sql"}, session_id="s") == {}
    assert NOTE not in world.hook("must migrations be reversible?", session_id="s").text


def test_after_a_compaction_it_is_sent_once_more(world):
    reading = world, "Read", {"file_path": "db/1.sql"}
    world.hook(session_id="s")
    after(*reading, session_id="s")
    world.hook(None, hook_event_name="SessionStart", source="compact", session_id="s")
    assert NOTE in after(*reading, session_id="s").text
    assert after(*reading, session_id="s") == {}


def test_openclaw_keeps_what_came_with_a_tool_into_the_next_turn(world):
    reading = world, "read", {"path": "db/1.sql"}, "openclaw"
    after(*reading, session_id="s")
    world.hook(host="openclaw", session_id="s")
    assert after(*reading, session_id="s") == {}


def test_parallel_calls_neither_lose_nor_repeat_an_entry(world, memory):
    notes = [f"Invoice rule number {number}." for number in range(12)]
    memory.capture_many({"text": note, "on": "path:billing/**"} for note in notes)

    def read(number):
        return after(world, "Read", {"file_path": f"billing/{number}.py"}, session_id="s").text

    with ThreadPoolExecutor(7) as pool:
        sent = "".join(pool.map(read, range(7)))
    assert [sent.count(note) for note in notes] == [1] * 12


@posix_only
def test_a_store_that_hangs_lets_the_tool_run(world):
    store = world.home / "memory_store.json"
    store.unlink()
    os.mkfifo(store)
    call = {"tool_name": "Bash", "tool_input": {"command": "git push origin main"}}
    assert world.hook(None, hurried=True, hook_event_name="PreToolUse", **call) == {}


def test_a_damaged_registry_leaves_the_homes_redlines_blocking(world):
    (world.home / "registry.json").write_bytes(b"{")
    assert RULE in denial(before(world, "Bash", command="git push origin main"))


def guard_of(world):
    """Runs the registered command. Gives its output, and whether it started Python."""
    world.ok("install", "claude")
    settings = json.loads((world.user / ".claude/settings.json").read_bytes())
    command = settings["hooks"]["PreToolUse"][-1]["hooks"][0]["command"]
    if os.name == "nt":
        command = f'"{world.home}\\bin\\memcore-hook.cmd" claude guard'
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(world.app)}
    payload["tool_input"] = {"command": "git push origin main"}

    def run():
        refusal = finished(command, json.dumps(payload).encode(), shell=True).out
        runs = len(world.ok("log"))
        finished(command, b"not JSON, which Python would log", shell=True)
        return refusal, len(world.ok("log")) > runs

    return run


def test_python_is_started_before_a_tool_only_while_a_redline_blocks(world, memory):
    guard = guard_of(world)
    assert RULE in guard()[0]
    memory.supersede("g1")
    assert guard() == ("", False)
    memory.capture(RULE, kind="redline", scope="project", on="run:git push", block=True)
    assert RULE in guard()[0]
    memory.anchor("shop")
    assert RULE in guard()[0]
    memory.purge_project()
    assert guard() == ("", False)


def test_a_block_that_is_set_by_hand_holds_from_the_next_prompt(world, memory):
    memory.purge("g1")
    memory.capture("Never push", kind="redline", on="run:git push")
    guard = guard_of(world)
    store = world.home / "memory_store.json"
    store.write_bytes(store.read_bytes().replace(b'"on": [', b'"block": true, "on": [', 1))
    world.hook()
    assert "Never push" in guard()[0]
