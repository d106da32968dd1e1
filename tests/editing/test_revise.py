"""A correction from a form replaces each field that it gives, and can be taken back."""

import pytest
from support import ids

from memcore import MemcoreError

TEXT = "Staging listens on port 6543"


@pytest.fixture(autouse=True)
def entry(memory):
    return memory.capture(TEXT, source="doc", tags=["ops"], when=["database"]).entry


@pytest.mark.parametrize("text", [TEXT, "Staging listens on port 7654"])
def test_an_empty_list_removes_the_tags_and_the_cues(memory, text):
    memory.revise("p1", text, kind="decision", tags=[], when=[])
    [revised] = memory.list()
    assert (revised.kind, revised.tags, revised.when) == ("decision", None, None)


def test_the_same_text_keeps_its_source_and_its_date(memory, entry):
    revised = memory.revise("p1", TEXT, tags=["infra"]).entry
    assert (revised.source, revised.created_at) == ("doc", entry.created_at)


def test_a_form_without_a_change_makes_no_version(memory):
    assert memory.revise("p1", TEXT, tags=["ops"], on=[], block=False).decision == "unchanged"


def test_a_fact_does_not_become_a_redline(memory):
    with pytest.raises(MemcoreError) as refusal:
        memory.revise("p1", TEXT, kind="redline")
    assert refusal.value.code == "editing.other_kind"


def test_an_agent_only_proposes_to_lift_a_block(memory, agent):
    memory.capture("Never push", kind="redline", on="run:git push", block=True)
    agent.revise("g1", "Never push", on=[], block=False)
    assert memory.get("g1").blocks


def test_it_is_taken_back(memory):
    _, steps = memory.undoable(lambda watched: watched.revise("p1", TEXT, tags=[]))
    memory.take_back(steps)
    assert ids(memory.list(tag="ops")) == ["p1"]


def test_an_agent_cannot_purge_the_versions(agent):
    with pytest.raises(MemcoreError) as refusal:
        agent.purge("p1", versions=True)
    assert refusal.value.code == "caller.not_the_user"
