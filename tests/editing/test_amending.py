"""The same text stays one entry, whose other fields can be corrected."""

import pytest
from support import ids

from memcore import MemcoreError

FACT = "Deploys go out on Tuesday"


@pytest.fixture(autouse=True)
def entry(memory):
    return memory.capture(FACT, tags=["ops"]).entry


def test_restoring_retires_a_later_entry_of_the_same_text(world, memory):
    memory.supersede("p1")
    memory.capture(FACT)
    receipt = memory.restore("p1")
    assert ids(memory.list()) == ["p1"]
    world.ok(*receipt.undo)
    assert ids(memory.list()) == ["p2"]


def test_a_repeat_under_another_kind_says_so(memory):
    [warning] = memory.capture(FACT, kind="lesson").warnings
    assert warning.endswith("amend p1 --kind lesson")


def test_a_correction_with_the_same_text_changes_the_kind(memory):
    assert memory.supersede("p1", FACT, kind="lesson").entry.kind == "lesson"


@pytest.mark.parametrize(
    ("field", "value", "stored"),
    [("kind", "lesson", "lesson"), ("tags", ["ci"], ["ci"]), ("tags", [], None)],
)
def test_a_field_is_corrected_in_place(memory, field, value, stored):
    memory.amend("p1", **{field: value})
    assert memory.get("p1").get(field) == stored


@pytest.mark.parametrize("field", ["kind", "tags", "expires_at"])
def test_it_can_be_undone(world, memory, entry, field):
    receipt = world.ok("amend", "p1", "--kind", "lesson", "--no-tags", "--expires", "30d")
    world.ok(*receipt["undo"])
    assert memory.get("p1").get(field) == entry.get(field)


def test_no_entry_becomes_a_redline(memory):
    with pytest.raises(MemcoreError):
        memory.amend("p1", kind="redline")


def test_an_agent_is_refused(agent):
    with pytest.raises(MemcoreError):
        agent.amend("p1", kind="lesson")
