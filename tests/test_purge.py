import json

import pytest
from support import texts

from memcore import Memory, lock

TEXT = "Quokka merger closes in 三月"


@pytest.mark.parametrize("command", [["p1"], ["--project"]])
def test_purging_needs_confirmation(world, memory, command):
    memory.capture(TEXT)
    assert "--yes" in world.run("purge", *command).err
    assert texts(memory.list()) == [TEXT]


@pytest.mark.parametrize("cut", [3, 215])
def test_a_purged_entry_leaves_its_uid_and_nothing_else(world, memory, cut):
    memory.capture("An unrelated note")
    uid = memory.capture(TEXT, tags=["quokka"]).entry.uid
    whole = world.store().read_bytes()
    world.store().with_name("memory_store.json.corrupt-1").write_bytes(whole[:-cut])
    world.store().with_name("memory_store.json.corrupt-2").write_text(
        json.dumps([{"text": TEXT}, {"text": "Unsalvaged"}])
    )
    world.store().with_name("memory_store.json.memcore-tmp").write_bytes(whole)
    memory.add_source("chat", f"Decision: {TEXT}")
    world.ok("case", "add", "--prompt", TEXT, "--expect", "p2")
    Memory(world.folder("copy")).migrate(world.app)
    memory.replay("when does the merger close", "session")
    receipt = world.ok("purge", "p2", "--yes")
    stored = world.everything_stored().lower()
    assert (b"quokka" in stored, b"merger" in stored, "三月".encode() in stored) == (False, False, False)
    assert (uid.encode() in stored, b"unsalvaged" in stored) == (True, True)
    assert (receipt["purged"], "exports" in receipt["out_of_reach"][0]) == (["p2"], True)
    assert memory.capture("Next").entry.id == "p3"
    assert texts(memory.search("unrelated")) == ["An unrelated note"]


def test_purging_a_redline_takes_the_proposal_that_quotes_it(world, memory, agent):
    memory.capture(TEXT, kind="redline")
    agent.supersede("g1")
    assert memory.purge("g1")["purged"] == ["g1", "g2"]
    assert b"uokka" not in world.everything_stored()


def test_purging_a_project_spares_the_redlines_and_other_projects(world, memory):
    memory.capture("A rule", kind="redline")
    memory.capture("Shared before")
    other = Memory(world.folder("other"))
    other.migrate(world.app)
    memory.capture(TEXT)
    memory.add_source("raw", TEXT)
    assert "another project's copies" in world.run("purge", "--project", "--yes").out
    assert b"uokka" not in world.everything_stored()
    assert (texts(memory.list(all=True)), texts(other.list())) == (["A rule"], ["A rule", "Shared before"])


def test_a_purge_spares_an_active_twin_and_another_projects_own_import(world, memory, agent):
    memory.capture("A rule", kind="redline")
    agent.supersede("g1")
    memory.purge("g2")
    other = world.folder("other")
    for folder in (world.app, other):
        world.ok("import", world.file("notes.md", TEXT), "--cwd", folder)
    assert any("another project" in place for place in memory.purge("p1")["out_of_reach"])
    assert texts(Memory(other).list()) == ["A rule", TEXT]


def test_a_purge_follows_an_imported_entry_through_migrations(world, memory):
    world.ok("import", world.file("notes.md", TEXT))
    Memory(world.folder("second")).migrate(world.app)
    Memory(world.folder("third")).migrate(world.root / "second")
    memory.purge("p1")
    assert b"uokka" not in world.everything_stored()


def test_a_redline_is_purged_from_the_source_that_it_came_from(world, memory):
    memory.add_source("chat", f"They said: {TEXT}")
    memory.flush_sources(lambda _: [{"text": TEXT, "kind": "redline"}])
    memory.purge("g1")
    assert b"uokka" not in world.everything_stored()


def test_a_purge_that_fails_part_way_can_be_run_again(world, memory, monkeypatch):
    memory.capture(TEXT)
    Memory(world.folder("zcopy")).migrate(world.app)
    monkeypatch.setattr(lock, "PATIENCE", 0.05)
    with lock.locked(str(world.store(world.root / "zcopy"))):
        assert world.run("purge", "p1", "--yes").status == 1
    world.ok("purge", "p1", "--yes")
    assert b"uokka" not in world.everything_stored()
