import pytest
from support import ids, sync, texts

from memcore import MemcoreError, Memory

OLD, NEW = "The venue is the Hilton", "The venue is the Lakeside Hall"


@pytest.fixture
def party(world):
    other = world.memory(world.folder("party"))
    other.anchor("party")
    other.capture("The budget is 80,000")
    return other


@pytest.fixture
def corrected(memory):
    memory.capture(OLD, when=["where to meet"], on=["path:venue/**"])
    memory.supersede("p1", NEW)


def refusal(action, *arguments):
    with pytest.raises(MemcoreError) as raised:
        action(*arguments)
    return raised.value.code


def test_history_cues_and_triggers_go_along(memory, party, corrected):
    assert memory.move("p2", "party")["moved"] == ["p1", "p2"]
    moved = party.show("p3")
    assert texts(moved["history"]) == [OLD, NEW]
    assert moved.when == ["where to meet"]
    assert moved.on == ["path:venue/**"]
    assert memory.list(all=True) == []


def test_the_versions_stay_linked_through_an_export(world, memory, party, corrected):
    memory.move("p2", "party")
    other = Memory(world.folder("other"), world.root / "other-home")
    other.import_files(world.file("export.json", party.export()))
    assert other.get("p2").superseded_by == "p3"


def test_a_later_purge_leaves_no_copy(world, memory, party, corrected):
    memory.add_source("minutes", f"We agreed: {NEW}. Lunch is at noon.")
    memory.move("p2", "party")
    party.purge("p3")
    assert NEW.encode() not in world.everything_stored()
    assert b"Lunch is at noon" in world.everything_stored()


def test_no_import_or_restore_brings_it_back(world, memory, party):
    notes = world.file("notes.md", f"- {NEW}\n")
    memory.import_files(notes)
    export = world.file("export.json", memory.export())
    memory.create_backup(world.root / "backup.zip")
    memory.move("p1", "party")
    memory.import_files([notes, export])
    memory.restore_backup(world.root / "backup.zip")
    assert memory.list(all=True) == []
    assert NEW in texts(party.list())


def test_a_sync_carries_the_move_out_elsewhere(machine, world):
    first, second = machine("first"), machine("second")
    Memory(world.folder("party"), first.home).anchor("party")
    first.memory.capture(NEW)
    sync(first, second)
    first.memory.move("p1", "party")
    sync(second, first, second, first)
    assert first.in_force() == []
    assert second.in_force() == []
    assert texts(Memory(home=second.home, project="party").list()) == [NEW]


def test_it_survives_when_its_old_project_joins_the_new_one(memory, party, corrected):
    memory.move("p2", "party")
    memory.anchor("party")
    assert NEW in texts(party.list())


def test_a_move_that_was_cut_short_is_finished_by_the_next(memory, party, corrected, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("memcore.editing.purge.drop", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            memory.move("p2", "party")
    memory.move("p2", "party")
    assert ids(party.list(all=True)) == ["p1", "p2", "p3"]
    assert memory.list(all=True) == []


def test_a_redline_blocks_in_its_new_project_only(memory, party):
    memory.capture("No pushes", "redline", "user", scope="project", on=["run:git push"], block=True)
    memory.move("p1", "party")
    assert party.refusal("git push")
    assert memory.refusal("git push") is None


def test_an_entry_that_only_covers_it_stays(memory, party):
    memory.capture_many([{"text": OLD}, {"text": NEW}])
    memory.supersede("p1", by="p2")
    memory.restore("p1")
    memory.move("p1", "party")
    assert texts(memory.list()) == [NEW]


def test_what_cannot_be_moved(memory, agent, party, corrected):
    tenant = Memory(project="alice")
    tenant.capture("Hers")
    memory.capture("Be brief", scope="personal")
    memory.capture("The budget is 80,000")
    assert refusal(memory.move, "p2", "alice") == "move.no_such_project"
    assert refusal(memory.move, "p2", "nowhere") == "move.no_such_project"
    assert refusal(party.move, "p1", "party") == "move.already_there"
    assert refusal(memory.move, "u1", "party") == "move.not_the_projects"
    assert refusal(memory.move, "p1", "party") == "editing.already_replaced"
    assert refusal(memory.move, "p3", "party") == "move.has_a_twin"
    assert refusal(agent.move, "p2", "party") == "caller.not_the_user"
    assert refusal(tenant.move, "p1", "party") == "caller.whole_home"
