"""A redline that holds in one project."""

import pytest
from support import ids, texts

from memcore import MemcoreError, Memory
from memcore.recall.index import writer as index_writer

RULE = "Never touch the billing tables"


@pytest.fixture
def alice():
    return Memory(project="alice")


@pytest.fixture
def bob():
    return Memory(project="bob")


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


def test_one_tenants_redline_and_proposal_reach_no_other(world, alice, bob, agent):
    alice.capture(RULE, kind="redline")
    Memory(project="alice", actor="agent").capture("Proposed for Alice", kind="redline")
    alice.add_source("raw", "text")
    alice.flush_sources(lambda _: [{"text": "Extracted for Alice", "kind": "redline"}])
    assert texts(alice.replay("").redlines) == [RULE]
    for other in (bob, agent):
        assert other.replay(RULE).text == ""
        assert other.list(all=True) == []
        assert other.search("Alice billing", all=True) == []


def test_a_tenant_is_given_the_homes_redlines_and_sees_none_of_its_proposals(memory, agent, bob):
    memory.capture("For every project", kind="redline")
    agent.supersede("g1", "A proposed rewording")
    assert ids(bob.replay("").redlines) == ["g1"]
    assert ids(bob.list(all=True)) == ["g1"]
    assert ids(bob.show("g1")["history"]) == ["g1"]
    assert bob.search("proposed rewording", all=True) == []
    with pytest.raises(MemcoreError, match="no entry"):
        bob.show("g2")


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("supersede", ["g1"]),
        ("supersede", ["g1", "Reworded"]),
        ("approve", ["g2"]),
        ("reject", ["g2"]),
        ("restore", ["g1"]),
        ("feedback", ["g1", "overruled"]),
        ("purge", ["g1"]),
    ],
)
def test_a_tenant_changes_one_of_the_homes_only_by_naming_the_scope(
    world, memory, agent, bob, method, arguments
):
    memory.capture("For every project", kind="redline")
    agent.capture("Proposed", kind="redline")
    before = world.everything_stored()
    with pytest.raises(MemcoreError, match='scope="global"'):
        getattr(bob, method)(*arguments)
    assert world.everything_stored() == before
    assert getattr(bob, method)(*arguments, scope="global")


def test_a_batch_reaches_the_home_only_with_the_items_that_name_it(memory, bob):
    memory.capture("For every project", kind="redline")
    named, unnamed = bob.capture_many(
        [
            {"text": "Another", "kind": "redline", "scope": "global"},
            {"text": "Reworded", "supersedes": "g1"},
        ]
    )
    assert named.decision == "created"
    assert unnamed.decision == "refused"


def test_two_tenants_conversations_of_one_id_are_apart(alice, bob):
    for tenant in (alice, bob):
        tenant.capture("The staging port is 6543")
    alice.replay("staging port", "chat-1")
    bob.replay("staging port", "chat-1")
    assert alice.replay("which staging port", "chat-1").recalled == []


def test_an_agent_can_only_propose_what_the_user_has_retired(memory, agent):
    memory.capture("Use npm")
    memory.supersede("p1", "Use pnpm")
    assert agent.capture("Use npm").decision == "proposed"
    assert agent.supersede("p2", "Use npm").decision == "proposed"
    assert texts(memory.list()) == ["Use pnpm"]
    assert agent.capture("use npm.").decision == "proposed"


@pytest.mark.parametrize("decision", ["correction", "restoration", "hand edit"])
def test_an_agent_can_only_propose_to_end_what_the_user_has_decided_on(
    world, memory, agent, decision
):
    memory.capture("The port is 1111")
    if decision == "correction":
        memory.supersede("p1", "The port is 2222")
    elif decision == "restoration":
        agent.supersede("p1")
        memory.restore("p1")
    else:
        world.store().write_bytes(world.store().read_bytes().replace(b"is 1111", b"is 2222"))
    [decided] = memory.list()
    agent.supersede(decided.id)
    agent.supersede(decided.id, "The port is 3333")
    agent.capture("The port is 1111")
    assert texts(memory.list()) == [decided.text]


@pytest.mark.parametrize(
    ("ends", "agents_end"), [("2d", "never"), ("2d", "2020-01-01"), ("2020-01-01", None)]
)
def test_an_agent_can_only_propose_to_change_when_the_users_entry_ends(
    memory, agent, ends, agents_end
):
    entry = memory.capture("Bob has access", expires_at=ends).entry
    assert agent.capture("Bob has access", expires_at=agents_end).decision == "proposed"
    assert memory.list() == [entry]


def test_a_missing_name_is_refused_and_not_taken_for_the_working_folder():
    with pytest.raises(MemcoreError, match="name is None"):
        Memory(project=None)
