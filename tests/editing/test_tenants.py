"""What one tenant can see and change of another's memory, or of the home's."""

import os

import pytest
from support import ids, texts

from memcore import MemcoreError, Memory

RULE = "Never touch the billing tables"


@pytest.fixture
def alice():
    return Memory(project="alice")


@pytest.fixture
def bob():
    return Memory(project="bob")


def test_one_tenants_redline_and_proposal_reach_no_other(world, alice, bob, agent):
    alice.capture(RULE, kind="redline")
    Memory(project="alice", actor="agent").capture("Proposed for Alice", kind="redline")
    alice.add_source("raw", "text")
    alice.flush_sources(lambda _: [{"text": "Extracted for Alice", "kind": "redline"}])
    assert texts(alice.replay("").redlines) == [RULE]
    for other in (bob, agent):
        assert RULE not in other.replay(RULE).text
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


def test_a_missing_name_is_refused_and_not_taken_for_the_working_folder():
    with pytest.raises(MemcoreError, match="name is None"):
        Memory(project=None)


def test_a_tenant_undoes_only_its_own_import(world, alice, bob):
    batch = alice.import_files(world.file("notes.md", "- The staging port is 6543"))["batch"]
    with pytest.raises(MemcoreError, match="another project"):
        bob.undo_import(batch)
    assert alice.undo_import(batch)["retired"] == 1


def test_a_batch_of_global_redlines_is_the_owners_in_any_folder(world, memory, bob):
    batch = memory.import_files(world.file("rules.md", f"## Redlines\n\n- {RULE}"))["batch"]
    with pytest.raises(MemcoreError, match="whole home"):
        bob.undo_import(batch)
    assert world.memory(world.folder("other")).undo_import(batch)["retired"] == 1


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("pause", {"everywhere": True}),
        ("resume", {"everywhere": True}),
        ("policy", {"everywhere": True}),
        ("set_policy", {"name": "top_k", "value": 1, "everywhere": True}),
        ("projects", {}),
        ("other_projects", {}),
        ("log", {"all_projects": True}),
        ("extractor", {}),
        ("set_extractor", {"url": None}),
        ("create_backup", {"path": "backup.zip"}),
        ("verify_backup", {"path": "backup.zip"}),
        ("restore_backup", {"path": "backup.zip"}),
        ("sync", {"remote": "remote.git", "extent": "everything"}),
    ],
)
def test_a_tenant_is_refused_what_concerns_the_whole_home(bob, method, arguments):
    with pytest.raises(MemcoreError, match="opened on a folder"):
        getattr(bob, method)(**arguments)


def test_a_tenants_audit_is_dated_for_it_alone(memory, alice, bob):
    bob.finish_audit()
    assert bob.audit()["audited_at"]
    assert memory.audit()["audited_at"] is None
    memory.finish_audit()
    assert alice.audit()["audited_at"] is None


@pytest.mark.parametrize(
    "read",
    [
        lambda memory: memory.show("g1"),
        lambda memory: memory.get("g1"),
        lambda memory: memory.list(),
        lambda memory: memory.search("billing"),
        lambda memory: memory.with_versions(memory.list()),
        lambda memory: memory.export(),
        lambda memory: memory.replay("billing").as_json(explain=True),
        lambda memory: memory.preview("billing").as_json(explain=True),
    ],
)
def test_a_tenant_does_not_see_the_feedback_on_a_global_redline(memory, alice, bob, read):
    memory.capture(RULE, kind="redline")
    alice.feedback("g1", "overruled", "for the merger", scope="global")
    assert "merger" in str(read(memory))
    assert "merger" not in str(read(bob))


def test_a_tenant_imports_an_export_without_its_global_redlines(world, memory, alice, bob):
    memory.capture("For every project", kind="redline")
    memory.purge(memory.capture("Purged since", kind="redline").entry.id)
    alice.capture("The staging port is 6543")
    report = bob.import_files(world.file("alice.json", alice.export()))
    [skipped] = report["files"][0]["skipped"]
    assert report["ok"]
    assert "global redline" in skipped["reason"]
    assert texts(bob.list(all=True)) == ["For every project", "The staging port is 6543"]


@pytest.mark.parametrize("origin", ["alice", ".", "her store's folder", "nobody"])
def test_a_tenant_copies_no_other_project_and_learns_of_none(memory, alice, bob, origin):
    memory.capture("The owner's")
    folder = os.path.dirname(alice.capture("Alice's").store)
    with pytest.raises(MemcoreError, match="other projects' memory"):
        bob.migrate(folder if "folder" in origin else origin)
    assert bob.list(all=True) == []


def test_a_tenant_is_given_a_copy_by_naming_the_scope(alice, bob):
    alice.capture("Alice's")
    bob.migrate("alice", scope="global")
    assert texts(bob.list()) == ["Alice's"]


def test_a_tenant_joins_a_workspace_only_by_naming_the_scope_and_leaves_freely(alice, bob):
    alice.set_workspace("team", scope="global")
    alice.capture("The team's", scope="workspace")
    with pytest.raises(MemcoreError, match="other projects' memory"):
        bob.set_workspace("team")
    assert bob.list() == []
    alice.set_workspace(None)
    assert alice.list() == []


@pytest.mark.parametrize("scope", ["project", "personal", "global"])
@pytest.mark.parametrize("format", [None, "text"])
def test_a_tenant_imports_no_store_of_the_home(memory, agent, bob, scope, format):
    kind = "redline" if scope == "global" else "fact"
    store = agent.capture("Not for Bob", kind=kind, scope=scope).store
    [report] = bob.import_files(store, format=format)["files"]
    assert "other projects' memory" in report["error"]
    assert bob.list(all=True) == []


def test_a_name_and_a_conversations_id_do_not_run_together():
    first, second = Memory(project="ann lee"), Memory(project="lee")
    for tenant in (first, second):
        tenant.capture("The staging port is 6543")
    first.replay("staging port", "chat")
    second.replay("staging port", "chat ann")
    assert first.replay("which staging port", "chat").recalled == []
