"""Only the user makes a redline block, and is always told what a proposal would do to a block."""

import json

import pytest

from memcore import MemcoreError
from memcore.console.api import Api
from memcore.mcp.tools import Tools
from memcore.model import blocking

RULE = "Never push to main"
PUSH, ENV = "run:git push * main", "path:.env"
WOULD_BLOCK = "If approved, it blocks commands that match `git push * main`."
WOULD_LIFT = "If approved, it lifts the block on edits of files that match `.env`."


@pytest.fixture
def plain(memory):
    return memory.capture(RULE, "redline").entry


@pytest.fixture
def guard(memory):
    return memory.capture(RULE, "redline", on=[PUSH, ENV], block=True).entry


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"on": PUSH, "block": True}, "block_needs_a_redline"),
        ({"kind": "redline", "block": True}, "block_needs_triggers"),
        ({"kind": "redline", "on": PUSH, "block": "false"}, "bad_block"),
    ],
)
@pytest.mark.parametrize("is_repeat", [False, True])
def test_only_a_redline_with_triggers_can_block(memory, fields, code, is_repeat):
    if is_repeat:
        memory.capture(RULE, fields.get("kind"))
    with pytest.raises(MemcoreError) as refusal:
        memory.capture(RULE, **fields)
    assert refusal.value.code == f"entry.{code}"


def test_the_user_switches_a_block_on_and_off_in_place(memory, plain):
    memory.capture(RULE, "redline", on=PUSH, block=True)
    assert memory.get("g1").blocks
    assert memory.capture(RULE, "redline", block=False).lifted == [PUSH]
    assert "block" not in memory.get("g1")


@pytest.mark.parametrize(
    ("fields", "blocks"),
    [({}, True), ({"on": ENV}, True), ({"block": False}, False), ({"on": []}, False)],
)
def test_a_rewording_inherits_the_block_unless_told_otherwise(memory, guard, fields, blocks):
    assert memory.supersede("g1", "Main is protected", **fields).entry.blocks == blocks


def test_a_rewording_into_another_redlines_text_keeps_the_block(memory, guard):
    memory.capture("Main is protected", "redline")
    assert memory.supersede("g1", "Main is protected").entry.blocks


def test_an_agents_draft_for_a_redline_is_a_proposal_to_replace_it(memory, agent, plain):
    receipt = agent.capture(RULE, "redline", "user", on=PUSH, block=True)
    assert receipt.decision == "proposed"
    assert memory.get("g1") == plain
    memory.approve(receipt.entry.id)
    assert [entry.blocks for entry in memory.list()] == [True]


@pytest.mark.parametrize("fields", [{"block": False}, {"on": []}, {"on": "run:ls"}])
def test_an_agent_changes_no_blocking_redline(memory, agent, guard, fields):
    assert agent.capture(RULE, "redline", **fields).decision == "proposed"
    assert memory.get("g1") == guard


def test_an_agents_repeat_of_what_holds_changes_nothing(agent, guard):
    assert agent.capture(RULE, "redline", on=PUSH, block=True).decision == "unchanged"


def test_the_same_draft_twice_is_one_proposal(memory, agent, plain):
    for _ in range(2):
        agent.capture(RULE, "redline", on=PUSH, block=True)
    assert len(memory.proposals()) == 1


def test_a_waiting_proposal_never_gains_a_block(memory, agent):
    agent.capture(RULE, "redline")
    agent.capture(RULE, "redline", on=PUSH, block=True)
    assert not memory.approve("g1").entry.blocks
    memory.approve("g2")
    assert [entry.blocks for entry in memory.list()] == [True]


def test_saving_a_proposals_text_does_not_take_its_block(memory, agent):
    agent.capture(RULE, "redline", on=PUSH, block=True)
    assert not memory.capture(RULE, "redline").entry.blocks


def test_a_proposal_to_retire_says_what_it_lifts(agent, guard):
    assert agent.supersede("g1").entry.lifts == [PUSH, ENV]


def test_a_proposal_says_what_it_lifts_by_taking_a_key(memory, agent, plain):
    memory.capture("Leave secrets alone", "redline", key="env", on=ENV, block=True)
    assert agent.supersede("g1", "Push anywhere", key="env").entry.lifts == [ENV]


def test_a_proposal_says_when_its_block_would_end(agent, guard):
    proposal = agent.supersede("g1", "Main is protected", expires_at="2999-01-01").entry
    assert "until 2999-01-0" in blocking.sentence(proposal)


def test_a_block_that_was_set_after_a_proposal_shows_in_it(memory, agent, plain):
    agent.supersede("g1", "Main is protected")
    memory.capture(RULE, "redline", on=ENV, block=True)
    assert memory.get("g2").lifts == [ENV]


def test_what_a_proposal_lifts_is_not_stored(world, memory, agent, guard):
    agent.supersede("g1", RULE, on=PUSH)
    memory.approve("g2")
    assert b"lifts" not in world.everything_stored()


PLACES = {
    "list": lambda world: world.run("list", "--all").out,
    "show": lambda world: world.run("show", "g2").out,
    "audit": lambda world: world.run("audit").out,
    "chat": lambda world: world.hook("+list").message,
    "console": lambda world: json.dumps(Api(world.memory()).call("show", {"id": "g2"})),
    "console audit": lambda world: json.dumps(Api(world.memory()).call("audit", {})),
    "tool": lambda world: Tools(world.memory(), None).call(
        "memory_supersede", {"id": "g1", "text": RULE, "on": [PUSH]}
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_proposal_is_shown_with_what_it_blocks_and_lifts(world, agent, guard, place):
    agent.supersede("g1", RULE, on=PUSH)
    assert f"{WOULD_BLOCK} {WOULD_LIFT}" in PLACES[place](world)


@pytest.mark.parametrize("in_chat", [False, True])
def test_the_approval_says_what_is_blocked_and_lifted(world, agent, guard, in_chat):
    agent.supersede("g1", RULE, on=PUSH)
    said = world.hook("+approve g2").message if in_chat else world.run("approve", "g2").out
    assert "Blocks commands that match `git push * main`." in said
    assert "lifts the block on edits of files that match `.env`" in said


def test_a_chinese_chat_is_told_in_chinese(world, agent):
    agent.capture("不要推送到 main", "redline", on=PUSH, block=True)
    assert "批准后将拦截：运行匹配 `git push * main` 的命令。" in world.hook("+列表").message


def test_an_active_block_shows_in_the_list(world, guard):
    assert "Blocks commands that match" in world.run("list").out


def test_the_tool_drafts_a_block(memory, plain):
    arguments = {"text": RULE, "kind": "redline", "on": [PUSH], "block": True}
    assert WOULD_BLOCK in Tools(memory, None).call("memory_remember", arguments)
    assert not memory.get("g1").blocks


def test_a_tools_empty_list_removes_no_triggers(memory, guard):
    Tools(memory, None).call("memory_supersede", {"id": "g1", "text": "Reworded", "on": []})
    assert memory.get("g2").on == [PUSH, ENV]


@pytest.mark.parametrize(("agent", "status"), [(False, "active"), (True, "proposed")])
def test_the_flag_is_the_users(world, agent, status):
    options = ("--kind", "redline", "--source", "user", "--on", PUSH, "--block")
    assert world.ok("capture", RULE, *options, agent=agent)["entry"]["status"] == status


def test_no_block_lifts_it(world, memory, guard):
    world.ok("supersede", "g1", "--with", RULE, "--source", "user", "--no-block")
    assert not memory.get("g1").blocks


def test_no_block_without_the_kind_saves_no_fact(world, guard):
    assert "only a redline" in world.run("capture", RULE, "--no-block").err


def test_the_console_sets_triggers_and_block(memory, guard):
    answer = Api(memory).call("correct", {"id": "g1", "text": RULE, "on": [ENV], "block": True})
    assert [entry.on for entry in memory.list()] == [[ENV]]
    assert "lifts the block on commands" in answer["blocking"]


def test_a_proposal_reworded_in_the_audit_keeps_its_block(memory, agent):
    agent.capture(RULE, "redline", on=PUSH, block=True)
    assert memory.answer_audit("proposals", "reword", "g1", "Main is protected").entry.blocks


@pytest.mark.parametrize(
    ("written", "blocks"),
    [
        ('"true"', True),
        ("1", True),
        ('"false"', False),
        ("false", False),
        ("[7]", False),
        ("null", False),
    ],
)
def test_a_hand_written_block_is_repaired(world, memory, guard, written, blocks):
    store = world.home / "memory_store.json"
    store.write_text(store.read_text().replace('"block": true', f'"block":  {written}'))
    assert memory.get("g1").blocks == blocks
