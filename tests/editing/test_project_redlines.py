"""A redline that holds in one project."""

import pytest
from support import ids, texts

from memcore import MemcoreError, Memory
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
