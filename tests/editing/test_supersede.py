"""Replacing an entry with a new version, and restoring an old one."""

import json

import pytest
from support import ids

from memcore import MemcoreError


def test_superseding_is_one_step_and_keeps_the_trail(memory):
    memory.capture("Install with npm", kind="decision", tags=["tools"])
    new = memory.supersede("p1", "Install with pnpm", "faster").entry
    old = memory.show("p1")
    assert new.kind == "decision"
    assert new.tags == ["tools"]
    assert old.status == "retired"
    assert old.superseded_by == "p2"
    assert old.reason == "faster"
    assert ids(memory.search("install npm")) == ["p2"]
    assert ids(memory.replay("how do I install with npm").recalled) == ["p2"]
    assert ids(old.history) == ["p1", "p2"]


@pytest.mark.parametrize("entry_id", ["p9", "p1", "g1", "w1", "nonsense"])
def test_superseding_an_unknown_retired_or_foreign_id_changes_nothing(world, memory, entry_id):
    other = world.memory(world.folder("other"))
    other.capture_many({"text": f"Other {number}"} for number in range(9))
    memory.capture("Old")
    memory.supersede("p1")
    before = world.store().read_bytes()
    with pytest.raises(MemcoreError):
        memory.supersede(entry_id, "New")
    assert world.store().read_bytes() == before


def test_a_new_value_under_a_key_supersedes_the_old(memory):
    assert memory.capture("The port is 1", key="port").decision == "created"
    assert memory.capture("The port is 1", key="port").decision == "unchanged"
    assert memory.capture("The port is 2", key="port").decision == "updated"
    assert memory.capture("The port is 1", key="port").decision == "updated"
    assert ids(memory.list()) == ["p3"]


def test_a_correction_keeps_the_expiry_key_and_tags_unless_given_others(memory, agent):
    first = memory.capture("Freeze deploys", expires_at="1w", key="freeze", tags=["ops"]).entry
    memory.supersede("p1", "Freeze all deploys")
    agent.capture("Freeze every deploy", key="freeze", propose=True)
    last = memory.answer_audit("proposals", "reword", ["p3"], "Freeze each deploy").entry
    assert last.expires_at == first.expires_at
    assert last.key == "freeze"
    assert last.tags == ["ops"]
    assert memory.supersede(last.id, "Never deploy", expires_at="never").entry.expires_at is None


def test_a_reworded_proposal_keeps_its_own_fields(memory):
    memory.capture("Freeze deploys", expires_at="2090-01-01", tags=["ops"], propose=True)
    receipt = memory.answer_audit("proposals", "reword", ["p1"], "Freeze all deploys")
    reworded = receipt.entry
    assert reworded.expires_at == memory.show("p1").expires_at
    assert reworded.tags == ["ops"]


def test_restore_undoes_a_retirement_and_leaves_one_version_in_force(memory):
    memory.capture("Version one")
    memory.supersede("p1", "Version two")
    memory.supersede("p2", "Version three")
    assert memory.restore("p1").undo == ["restore", "p3"]
    assert ids(memory.list()) == ["p1"]
    memory.restore("p3")
    assert ids(memory.list()) == ["p3"]


def test_restore_keeps_an_entry_that_was_only_named_as_successor(memory):
    memory.capture_many([{"text": "First"}, {"text": "Second"}])
    memory.supersede("p1", by="p2")
    memory.restore("p1")
    assert ids(memory.list()) == ["p1", "p2"]


def test_restoring_in_a_long_chain_reads_each_version_a_few_times(memory, monkeypatch):
    memory.capture_many({"text": f"Version {number}", "key": "k"} for number in range(300))
    reads = []
    loads = json.loads

    def noted_loads(text):
        reads.append(text)
        return loads(text)

    monkeypatch.setattr(json, "loads", noted_loads)
    assert ids(memory.restore("p1").replaced) == ["p300"]
    assert len(reads) < 10 * 300
