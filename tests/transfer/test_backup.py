import zipfile

import pytest
from support import delete, texts

from memcore import Memory
from memcore.util import files


@pytest.fixture
def backup(world, memory):
    memory.capture("A rule", kind="redline")
    memory.capture_many([{"text": "Kept"}, {"text": "Retired"}])
    memory.supersede("p2")
    memory.add_source("raw", "Decision: keep sources")
    Memory(project="shop").capture("In the shop")
    world.ok("backup", "create", world.root / "all.zip")
    return world.root / "all.zip"


def test_a_lost_home_comes_back_whole(world, memory, backup):
    before = memory.list(all=True)
    delete(world.home)
    assert world.ok("backup", "verify", backup)["ok"]
    world.ok("backup", "restore", backup)
    assert memory.list(all=True) == before
    assert memory.flush_sources()["cursor_after"] == 1
    assert texts(Memory(project="shop").search("shop")) == ["In the shop"]


def test_a_restore_destroys_nothing_and_revives_no_purged_text(world, memory, backup):
    memory.capture("Written later")
    memory.purge("p1")
    assert world.ok("backup", "restore", backup)["stay_purged"] == 1
    assert texts(memory.list()) == ["A rule", "Written later"]


def test_a_backup_merges_with_the_same_projects_in_a_new_home(world, memory, backup):
    delete(world.home)
    memory.capture("New here")
    Memory(project="shop").capture("New in the shop")
    for _ in range(2):
        world.ok("backup", "restore", backup)
    assert texts(memory.list()) == ["A rule", "New here", "Kept"]
    assert texts(Memory(project="shop").list(kind="fact")) == ["New in the shop", "In the shop"]


def test_a_restore_of_many_stores_reads_the_registry_a_few_times_and_builds_no_index(
    world, monkeypatch
):
    for number in range(30):
        Memory(project=f"tenant {number}").capture("A fact")
    world.ok("backup", "create", world.root / "all.zip")
    delete(world.home)
    reads = []
    read = files.read

    def noted_read(path):
        reads.append(path)
        return read(path)

    monkeypatch.setattr(files, "read", noted_read)
    world.ok("backup", "restore", world.root / "all.zip")
    assert sum(path.endswith("registry.json") for path in reads) < 15
    assert not list(world.home.rglob("index.sqlite"))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-50])


def alter_an_entry(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data.replace(b"Kept", b"Lost"))


def add_a_file_outside_the_home(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("../outside", b"x")


@pytest.mark.parametrize("spoil", [cut_short, alter_an_entry, add_a_file_outside_the_home])
def test_a_spoilt_backup_is_refused_before_any_change(world, backup, spoil):
    spoil(backup)
    delete(world.home)
    assert world.run("backup", "verify", backup).status == 1
    assert world.run("backup", "restore", backup).status == 1
    assert world.everything_stored() == b""


def test_an_existing_file_is_not_overwritten(world, backup):
    assert "exists already" in world.run("backup", "create", backup).err


def test_a_restore_brings_back_no_pause_and_no_text_purged_after_an_anchor(world, memory):
    memory.capture("Quokka")
    Memory(project="shop").capture("In the shop")
    world.ok("pause", "--global")
    world.ok("backup", "create", world.root / "all.zip")
    world.ok("resume", "--global")
    memory.anchor("shop")
    memory.purge("p2")
    world.ok("backup", "restore", world.root / "all.zip")
    assert memory.where()["paused"] is False
    assert b"Quokka" not in world.everything_stored()


def test_a_restore_leaves_dropped_settings_off_and_brings_back_lost_sources(world, memory):
    memory.capture("Quokka")
    memory.add_source("raw", "Decision: keep sources. Quokka")
    world.ok("source", "extractor", "--url", "https://example.com/v1", "--model", "m")
    world.ok("backup", "create", world.root / "all.zip")
    world.ok("source", "extractor", "--off")
    memory.purge("p1")
    world.store().with_name("sources.json").unlink()
    world.ok("backup", "restore", world.root / "all.zip")
    stored = world.everything_stored()
    assert world.ok("source", "extractor") is None
    assert b"keep sources" in stored
    assert b"Quokka" not in stored


def test_an_entry_purged_here_takes_no_other_entry_out_of_a_case_on_restore(world, memory):
    memory.capture("Quokka")
    world.ok("export", "--output", world.root / "out.json")
    world.ok("backup", "create", world.root / "all.zip")
    delete(world.home)
    memory.capture("Staging listens on port 6543")  # p1 here, as the quokka is in the backup
    world.ok("case", "add", "--prompt", "staging port", "--expect", "p1")
    world.ok("import", world.root / "out.json")
    memory.purge("p2")
    world.ok("backup", "restore", world.root / "all.zip")
    assert [case["expect"] for case in world.ok("case", "list")] == [["p1"]]


def restored_beside_a_clone(world, machine, old, is_gone):
    old.memory.create_backup(world.root / "old.zip")
    if is_gone:
        delete(old.folder)
    new = machine("new")
    new.memory.restore_backup(world.root / "old.zip")
    return new


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_clone_is_told_the_name_to_join_after_a_restore(world, machine, is_gone):
    old = machine("old")
    old.memory.capture("Deploys go out on Tuesday")
    old.memory.anchor("shop")
    new = restored_beside_a_clone(world, machine, old, is_gone)
    assert "anchor shop" in new.run("where").out
    new.ok("anchor", "shop")
    assert new.in_force() == ["Deploys go out on Tuesday"]


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_clone_is_told_to_migrate_an_unnamed_project_after_a_restore(world, machine, is_gone):
    old = machine("old")
    old.memory.capture("Deploys go out on Tuesday")
    new = restored_beside_a_clone(world, machine, old, is_gone)
    new.ok("migrate", "--from", new.ok("where")["migrate_from"])
    assert new.in_force() == ["Deploys go out on Tuesday"]


def test_a_named_subfolder_is_joined_at_that_subfolder_after_a_restore(world, machine):
    old = machine("old")
    world.memory(world.folder("clone-old/web"), home=old.home).anchor("site")
    new = restored_beside_a_clone(world, machine, old, is_gone=False)
    world.folder("clone-new/web")
    assert new.ok("where")["to_join"].rstrip("'\"").endswith("web")
