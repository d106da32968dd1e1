"""A redline that holds in one project."""

import json

import pytest
from support import ids, texts

from memcore import MemcoreError, Memory
from memcore.console.api import Api
from memcore.mcp.tools import Tools
from memcore.recall.index import writer as index_writer

RULE = "Never touch the billing tables"


def test_it_is_sent_with_every_prompt_in_its_project_and_once(world, memory):
    memory.capture("For every project", kind="redline")
    options = ("--kind", "redline", "--scope", "project", "--source", "user")
    receipt = world.ok("capture", RULE, *options)
    assert receipt["entry"]["id"] == "p1"
    assert ids(memory.replay("hello").redlines) == ["g1", "p1"]
    assert memory.replay("the billing tables").text.count(RULE) == 1
    assert RULE in world.hook(None, hook_event_name="SubagentStart").text
    assert RULE not in world.hook(cwd=world.folder("other")).text
    assert ids(world.ok("audit")["redlines"]) == ["g1", "p1"]
    assert world.ok("stats")["most_recalled"] == []


def test_an_agent_can_only_propose_to_set_change_or_retire_one(memory, agent):
    memory.capture(RULE, kind="redline", scope="project", key="billing")
    attempts = [
        agent.capture("Another rule", kind="redline", scope="project", source="user"),
        agent.supersede("p1", "Weaker", source="user"),
        agent.supersede("p1"),
        agent.capture("Weaker still", kind="redline", scope="project", key="billing"),
    ]
    assert {receipt.decision for receipt in attempts} == {"proposed"}
    agent.capture("A fact under its key", key="billing")
    agent.capture(RULE, expires_at="2020-01-01")
    with pytest.raises(MemcoreError, match="is a redline"):
        agent.capture("A fact in its place", kind="fact", supersedes="p1")
    with pytest.raises(MemcoreError, match="only the user"):
        agent.feedback("p1", "overruled")
    assert texts(memory.replay("").redlines) == [RULE]


def test_without_a_terminal_a_rewording_needs_its_source(world, memory):
    memory.capture(RULE, kind="redline", scope="project")
    assert world.ok("supersede", "p1", "--with", "Weaker")["decision"] == "proposed"


def test_it_shares_the_size_limit_with_the_homes(world, memory):
    memory.capture("a" * 5000, kind="redline", scope="project")
    for scope in ("project", "global"):
        with pytest.raises(MemcoreError, match="too long"):
            memory.capture("b" * 5000, kind="redline", scope=scope)
    other = Memory(world.folder("other"))
    assert other.capture("b" * 5000, kind="redline", scope="project").decision == "created"


def test_it_arrives_while_a_large_index_is_being_rebuilt(world, memory):
    memory.capture(RULE, kind="redline", scope="project", evidence={"from": {"a": "meeting"}})
    memory.capture_many({"text": f"Filler note {number} " + "pad " * 200} for number in range(1200))
    assert world.store().stat().st_size > index_writer.QUICK_TO_REBUILD
    world.store().write_bytes(world.store().read_bytes().replace(b"billing", b"invoice", 1))
    assert "Never touch the invoice tables" in world.hook().text


def test_it_keeps_its_scope_through_an_anchor_and_an_export(world, memory):
    Memory(project="shop").capture("In the shop")
    memory.capture(RULE, kind="redline", scope="project")
    memory.anchor("shop")
    assert texts(memory.replay("").redlines) == [RULE]
    world.ok("export", "--output", world.root / "out.json")
    other = world.folder("other")
    [proposal] = world.ok("import", world.root / "out.json", "--cwd", other)["entries"]
    assert proposal["id"][0] == "p"


@pytest.fixture
def rule(memory):
    return memory.capture(RULE, "redline", scope="project").entry


def test_an_agents_repeat_without_a_scope_proposes_to_replace_it(world, memory):
    world.hook("+rule 绝不删除 data 目录")
    draft = {"text": "绝不删除 data 目录", "kind": "redline", "on": ["path:data/"], "block": True}
    assert "It would replace p1" in Tools(memory, None).call("memory_remember", draft)
    memory.approve("p2")
    assert ids(memory.replay("").redlines) == ["p2"]
    assert Memory(world.folder("other")).refusal(path="data/a") is None


def test_the_users_repeat_without_a_scope_changes_it(world, memory, rule):
    done = world.run("capture", RULE, "--kind", "redline", "--source", "user", "--on", "path:a")
    assert "for this project alone" in done.out
    assert [entry.on for entry in memory.list()] == [["path:a"]]


def test_a_repeat_in_a_batch_is_the_projects(memory, rule):
    assert memory.capture_many([{"text": RULE, "kind": "redline"}])[0].entry.id == "p1"


def test_an_imported_repeat_is_no_global_proposal(world, memory, rule):
    memory.import_files(world.file("rules.json", [{"text": RULE, "kind": "redline"}]))
    assert memory.proposals() == []


def test_a_later_rule_takes_nothing_from_an_imported_redline(world, memory):
    file = world.file("rules.json", [{"text": RULE, "kind": "redline"}])
    memory.import_files(file)
    memory.approve("g1")
    memory.capture(RULE, "redline", scope="project")
    memory.import_files(file)
    assert ids(memory.list(all=True)) == ["g1", "p1"]
    assert memory.get("g1").in_force


def test_a_scope_widens_it(memory, rule):
    assert memory.capture(RULE, "redline", scope="global").entry.id == "g1"


def test_the_chats_word_for_every_project_widens_it(world, rule):
    assert "g1, for every project" in world.hook(f"+redline {RULE}").message


def test_a_proposal_narrows_only_an_agents_repeat(memory, agent):
    agent.capture(RULE, "redline", scope="project")
    assert agent.capture(RULE, "redline").entry.id == "p1"
    assert memory.capture(RULE, "redline").entry.id == "g1"


SHOWN = {
    "list": lambda world, _: world.run("list", "--all").out,
    "show": lambda world, id: world.run("show", id).out,
    "audit": lambda world, _: world.run("audit").out,
    "chat": lambda world, _: world.hook("+list").message,
    "console": lambda world, id: json.dumps(Api(world.memory()).call("show", {"id": id})),
    "tool": lambda world, _: Tools(world.memory(), None).call(
        "memory_remember", {"text": RULE, "kind": "redline"}
    ),
    "approval": lambda world, id: world.run("approve", id).out,
    "chat approval": lambda world, id: world.hook(f"+approve {id}").message,
    "console approval": lambda world, id: json.dumps(
        Api(world.memory()).call("approve", {"id": id})
    ),
}


@pytest.mark.parametrize("place", SHOWN)
@pytest.mark.parametrize(
    ("scope", "words"), [("global", "for every project"), ("project", "for this project alone")]
)
def test_a_proposal_and_its_approval_say_which_projects(world, agent, place, scope, words):
    proposal = agent.capture(RULE, "redline", scope=scope).entry
    assert words in SHOWN[place](world, proposal.id)


def test_a_scripts_change_of_triggers_keeps_the_id_only_with_its_source(world, rule):
    change = ("supersede", "p1", "--with", RULE, "--on", "path:a")
    assert world.ok(*change)["entry"]["id"] == "p2"
    assert world.ok(*change, "--source", "user")["entry"]["id"] == "p1"
