"""Cues travel with their entry, and those of two machines add up."""

import pytest
from support import needs_git, sync

from memcore import Memory
from memcore.model import changes

pytestmark = needs_git
FACT = "The staging database listens on port 6543"


@pytest.fixture
def a(machine):
    made = machine("a")
    made.memory.capture(FACT, when=["psql", "timeout"])
    return made


@pytest.fixture
def b(machine, a):
    made = machine("b")
    sync(a, made)
    return made


def cues_on(machine):
    [entry] = machine.memory.list()
    return entry.when


def test_cues_added_on_two_machines_both_survive(a, b):
    a.memory.capture(FACT, when=["tunnel"])
    b.memory.capture(FACT, when=["连不上"])
    sync(a, b, a)
    assert cues_on(a) == ["psql", "timeout", "tunnel", "连不上"]
    assert cues_on(b) == cues_on(a)
    assert changes.disputed(a.memory.get("p1")) == []


@pytest.mark.parametrize("cue_goes_first", [True, False])
def test_a_cue_reaches_a_correction_that_was_made_elsewhere(a, b, cue_goes_first):
    a.memory.supersede("p1", "Staging listens on port 7000", when=["psql"])
    a.memory.supersede("p2", "Staging listens on port 7001")
    b.memory.amend("p1", when=["连不上"])
    sync(*((b, a, b) if cue_goes_first else (a, b, a)))
    assert cues_on(a) == cues_on(b) == ["psql", "连不上"]


def test_a_cue_that_was_passed_on_can_be_removed_for_good(a, b):
    a.memory.supersede("p1", "Staging listens on port 7000", when=["port"])
    b.memory.amend("p1", when=["tunnel"])
    sync(b, a)
    a.edit_by_hand('"port", "tunnel"', '"port"')
    sync(a, b, a)
    assert cues_on(a) == cues_on(b) == ["port"]


def test_past_the_limit_the_cues_that_both_had_make_room(a, b):
    ours, theirs = ([f"{word} {number}" for number in range(8)] for word in ("ours", "theirs"))
    a.memory.capture(FACT, when=ours)
    b.memory.capture(FACT, when=theirs)
    sync(a, b)
    assert sorted(cues_on(b)) == ours + theirs


def test_a_removed_cue_stays_removed_while_another_machine_adds_one(a, b):
    a.edit_by_hand('"psql", ', "")
    b.memory.capture(FACT, when=["tunnel"])
    sync(a, b, a)
    assert cues_on(a) == ["timeout", "tunnel"]
    assert cues_on(b) == cues_on(a)


def test_removing_every_cue_reaches_the_other_machine(a, b):
    a.edit_by_hand('"psql", "timeout"', "")
    sync(a, b)
    assert cues_on(b) is None


def test_the_user_can_put_a_removed_cue_back_from_another_machine(a, b):
    a.edit_by_hand('"psql", ', "")
    sync(a, b)
    b.memory.capture(FACT, when=["psql"])
    sync(b, a)
    assert cues_on(a) == ["timeout", "psql"]


def test_adding_a_cue_does_not_undo_a_retirement(a, b):
    a.memory.supersede("p1")
    b.memory.capture(FACT, when=["tunnel"])
    sync(a, b)
    assert b.in_force() == []


def test_a_cue_does_not_let_an_agents_correction_overrule_the_user(a, b):
    a.memory.supersede("p1")
    agent = Memory(b.folder, b.home, actor="agent")
    agent.supersede("p1", "Staging listens on port 7654")
    agent.capture("Staging listens on port 7654", when=["tunnel"])
    sync(a, b)
    assert b.in_force() == []


def test_a_purge_takes_the_cues_off_the_other_machine(a, b):
    b.memory.capture(FACT, when=["zebra crossing"])
    a.memory.purge("p1")
    sync(a, b)
    assert b"zebra" not in b.everything_stored()


def test_an_older_backup_undoes_no_change_of_cues(world, a):
    a.memory.create_backup(world.root / "backup.zip")
    a.edit_by_hand('"psql"', '"tunnel"')
    a.memory.restore_backup(world.root / "backup.zip")
    assert cues_on(a) == ["tunnel", "timeout"]


def test_an_export_carries_more_cues_than_a_write_may(world, memory, a):
    many = [f"cue {number}" for number in range(17)]
    a.edit_by_hand('"psql", "timeout"', ", ".join(f'"{cue}"' for cue in many))
    memory.import_files([world.file("export.json", a.memory.export())])
    assert memory.get("p1").when == many


def test_migration_copies_cues(world, memory):
    other = world.folder("work/other")
    world.memory(other).capture(FACT, when=["psql"])
    memory.migrate(other)
    assert memory.get("p1").when == ["psql"]


def test_a_migrated_repeat_gives_its_cues_to_the_entry_that_is_there(world, memory):
    other = world.memory(world.folder("work/other"))
    other.capture(FACT, when=["psql"])
    other.capture(FACT, when=["tunnel"])
    memory.capture(FACT, when=["timeout"])
    assert memory.migrate(other.cwd)["updated"] == 1
    assert [entry.when for entry in memory.list()] == [["timeout", "psql", "tunnel"]]
    assert memory.migrate(other.cwd)["updated"] == 0
