"""Personal preferences start every conversation, and an agent can only propose one."""

import pytest
from support import ids, texts

from memcore import MemcoreError, Memory
from memcore.mcp.tools import Tools
from memcore.model.block_words import PREFERENCES, RECALLED
from memcore.recall import block, preferences
from memcore.storage import injection_log
from memcore.storage.home import Home

NAME = "Call me Chen"
STYLE = "Conclusions first"


@pytest.fixture(autouse=True)
def saved(memory):
    memory.capture(NAME, scope="personal")


def fill_the_budget(memory):
    items = [{"text": f"Filler number {number} " + "x" * 20} for number in range(30)]
    memory.capture_many([{**item, "scope": "personal"} for item in items])


def test_they_have_their_own_heading(memory):
    text = memory.replay("rotate the certificate").text
    assert text.splitlines()[1] == PREFERENCES
    assert NAME in text
    assert RECALLED not in text


def test_one_that_matches_the_prompt_is_sent_once(memory):
    assert memory.replay("what do you call me, Chen?").text.count(NAME) == 1


def test_without_a_session_every_replay_is_a_start(memory):
    assert [ids(memory.replay(prompt).preferences) for prompt in ("a", "b")] == [["u1"], ["u1"]]


def test_a_later_prompt_gets_nothing(memory):
    memory.replay("hello", "s")
    assert memory.replay("what do you call me, Chen?", "s").text == ""


def test_one_saved_in_mid_conversation_arrives_once(memory):
    memory.replay("hello", "s")
    memory.capture(STYLE, scope="personal")
    assert texts(memory.replay("go on", "s").preferences) == [STYLE]
    assert memory.replay("and then", "s").text == ""


def test_a_retired_one_is_taken_back(memory):
    memory.replay("hello", "s")
    memory.supersede("u1")
    assert "now retired: u1" in memory.replay("go on", "s").text


def test_an_expired_one_is_not_sent(memory):
    memory.capture(STYLE, scope="personal", expires_at="2020-01-01")
    assert texts(memory.replay("hello").preferences) == [NAME]


def test_the_latest_fill_the_budget(memory):
    fill_the_budget(memory)
    sent = memory.replay("hello").preferences
    assert sum(block.cost(block.line(entry)) for entry in sent) <= preferences.BUDGET
    assert sent[-1].id == "u31"


def test_the_rest_do_not_trickle_in(memory):
    fill_the_budget(memory)
    memory.replay("hello", "s")
    assert memory.replay("go on", "s").text == ""


def test_the_rest_go_by_relevance(memory):
    memory.capture("I prefer tabs for indentation, in every language and file", scope="personal")
    fill_the_budget(memory)
    assert ids(memory.replay("tabs for indentation?").recalled) == ["u2"]


def test_one_that_is_too_long_does_not_keep_the_others_out(memory):
    memory.capture("word " * 300, scope="personal")
    assert texts(memory.replay("hello").preferences) == [NAME]


def test_full_redlines_leave_the_block_within_its_limit(world, memory):
    for letter in "abcdefghi":
        memory.capture(f"{letter} " * 480, kind="redline")
    fill_the_budget(memory)
    assert len(world.hook().text.encode()) <= block.LIMIT


def test_a_tenant_gets_none():
    assert Memory(project="tenant").replay("who is Chen?").text == ""


def test_none_is_sent_while_paused(memory):
    memory.pause()
    assert memory.replay("hello").text == ""


def test_explain_names_them(world):
    [row] = world.ok("replay", "--prompt", "hello", "--explain")["candidates"]
    assert (row["id"], row["verdict"]) == ("u1", "preference")


def test_they_are_logged_and_counted(memory):
    memory.replay("hello")
    assert memory.log()[0]["ids"] == ["u1"]
    assert injection_log.recall_counts(Home(), [Home().personal.id]) == {"u1": 1}


def restart(world, source, host="claude"):
    return world.hook("", host, hook_event_name="SessionStart", source=source, session_id="s")


def test_a_compaction_brings_them_back_once(world):
    world.hook("first", session_id="s")
    assert NAME in restart(world, "compact").text
    assert NAME not in world.hook("second", session_id="s").text


def test_a_host_that_refires_gets_them_back_with_the_next_firing(world):
    world.hook("first", "qwen", session_id="s")
    restart(world, "compact", "qwen")
    assert NAME in world.hook("", "qwen", session_id="s").text


def test_the_prompt_after_a_clear_gets_them(world):
    world.hook("first", session_id="s")
    restart(world, "clear")
    assert NAME in world.hook("second", session_id="s").text


def test_a_host_that_keeps_no_context_gets_them_each_time(world):
    world.hook("first", "openclaw", session_id="s")
    assert NAME in world.hook("second", "openclaw", session_id="s").text


def test_a_subagent_is_not_given_them_unasked(world):
    assert NAME not in world.hook("list the files", "codex", agent_id="a").text


def test_a_delegated_task_is_not_given_them_unasked(world):
    task = {"prompt": "list the files"}
    answer = world.hook(hook_event_name="PreToolUse", tool_name="Agent", tool_input=task)
    assert NAME not in str(answer)


def test_an_agents_preference_waits_for_approval(memory, agent):
    assert agent.capture(STYLE, source="user", scope="personal").decision == "proposed"
    assert texts(memory.replay("hello", "s").preferences) == [NAME]
    memory.approve("u2")
    assert texts(memory.replay("go on", "s").preferences) == [STYLE]


def test_the_model_proposes_one_through_its_tool(memory):
    answer = Tools(memory, None).call("memory_remember", {"text": STYLE, "scope": "personal"})
    assert "proposed u2" in answer


@pytest.mark.parametrize(
    "arguments",
    [
        ["supersede", "u1"],
        ["supersede", "u1", "--with", "Call me Li"],
        ["capture", NAME, "--scope", "personal", "--expires", "1d"],
        ["capture", NAME, "--scope", "personal", "--when", "name", "--tag", "t", "--key", "k"],
        ["capture", NAME, "--scope", "personal", "--on", "run:ls"],
    ],
)
def test_an_agent_changes_none(world, memory, arguments):
    before = memory.list()
    world.ok(*arguments, agent=True)
    assert memory.list() == before


def test_a_tenants_agent_cannot_propose_one():
    with pytest.raises(MemcoreError, match="personal scope"):
        Memory(project="tenant", actor="agent").capture(STYLE, scope="personal")
