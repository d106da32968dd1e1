"""Which projects a sync takes for the same one, and which it keeps apart."""

import pytest
from support import delete, git, needs_git, sync, texts

from memcore import Memory

pytestmark = needs_git


def test_two_names_for_clones_of_one_starter_stay_apart(world, a):
    a.memory.capture("Acme's first")
    sync(a)
    a.memory.anchor("acme")
    globex = Memory(world.repository("globex", a.origin), a.home)
    globex.capture("Globex's own")
    globex.anchor("globex")
    a.memory.capture("Acme's second")
    sync(a, a)
    assert texts(globex.list()) == ["Globex's own"]
    assert a.in_force() == ["Acme's first", "Acme's second"]


@pytest.mark.parametrize("hears_of_the_name", [False, True])
def test_two_names_on_two_machines_stay_apart(a, b, hears_of_the_name):
    a.memory.capture("From the starter")
    sync(a, b)
    a.memory.anchor("acme")
    a.memory.capture("Acme's own")
    sync(a)
    if hears_of_the_name:
        sync(b)
        assert b.memory.where()["name"] == "acme"
    b.memory.anchor("globex")
    b.memory.capture("Globex's own")
    sync(b, a, b)
    assert "Acme's own" not in b.in_force()
    assert "Globex's own" not in a.in_force()


def test_a_new_clone_is_told_the_name_and_given_nothing(a, b):
    a.memory.capture("Acme's own")
    sync(a)
    a.memory.anchor("acme")
    sync(a)
    b.memory.capture("For another client")
    assert "`anchor acme` joins it" in b.run("sync", b.remote, "--everything").out
    assert b.in_force() == ["For another client"]


@pytest.mark.parametrize("synced_before", [False, True])
def test_two_unnamed_clones_on_one_machine_stay_apart(world, a, synced_before):
    a.memory.capture("The main clone's")
    if synced_before:
        sync(a)
    scratch = world.repository("scratch", a.origin)
    Memory(scratch, a.home).capture("The scratch clone's")
    assert str(scratch) in a.ok("sync", a.remote, "--everything", "--cwd", scratch)["not_synced"]
    Memory(scratch, a.home).purge_project()
    sync(a)
    assert a.in_force() == ["The main clone's"]


@pytest.mark.parametrize(
    "setup",
    [
        [("remote", "set-url", "origin", "ssh://git@example.com:2222/team/app.git")],
        [("remote", "rename", "origin", "upstream")],
        [
            ("remote", "set-url", "origin", "work:app"),
            ("config", "--global", "url.git@example.com:team/.insteadOf", "work:"),
        ],
        [("config", "url.https://mirror.example.org/.insteadOf", "https://example.com/")],
    ],
    ids=["ssh port", "upstream", "shorthand", "mirror"],
)
@pytest.mark.parametrize("respelt_goes_first", [True, False])
def test_every_spelling_of_one_origin_is_one_project(a, b, setup, respelt_goes_first):
    for command in setup:
        git(a.folder, *command)
    first, second = (a, b) if respelt_goes_first else (b, a)
    first.memory.capture("Shared")
    sync(first, second)
    assert second.in_force() == ["Shared"]


def test_memory_that_arrives_for_an_unseen_repository_is_named(a, b):
    git(b.folder, "remote", "set-url", "origin", "https://example.com/team/other")
    a.memory.capture("Shared")
    sync(a)
    [waiting] = sync(b)["awaiting"]
    assert b.memory.migrate(waiting["folder"])["copied"] == 1


NEW_ORIGIN = "https://example.com/acme/shop"


def repoint(machine, origin=NEW_ORIGIN):
    git(machine.folder, "remote", "set-url", "origin", origin)


def test_memory_follows_a_new_origin_and_leaves_nothing_for_the_old_one(world, a, b):
    a.memory.capture("Acme's own")
    sync(a)
    repoint(a)
    report = sync(a)
    assert report["awaiting"] == []
    assert Memory(world.repository("starter", a.origin), a.home).list() == []
    sync(b)
    assert b.in_force() == []
    assert texts(Memory(world.repository("shop", NEW_ORIGIN), b.home).list()) == ["Acme's own"]


def test_memory_that_waits_for_a_clone_follows_a_new_origin(world, a, b):
    elsewhere = Memory(world.folder("elsewhere"), b.home)
    a.memory.capture("Acme's own")
    sync(a)
    elsewhere.sync(b.remote, "everything")
    repoint(a)
    sync(a)
    elsewhere.sync()
    assert b.in_force() == []
    assert texts(Memory(world.repository("shop", NEW_ORIGIN), b.home).list()) == ["Acme's own"]


def test_a_clone_of_the_old_origin_is_told_of_the_new_one_and_can_join(a, b):
    a.memory.capture("From the start")
    sync(a, b)
    b.memory.capture("Written meanwhile")
    repoint(a)
    a.memory.capture("After the move")
    report = sync(a, b)
    assert "example.com/acme/shop" in report["apart"][str(b.folder)]
    assert b.in_force() == ["From the start", "Written meanwhile"]
    repoint(b)
    sync(b, a)
    assert sorted(a.in_force()) == ["After the move", "From the start", "Written meanwhile"]


def test_an_origin_can_be_changed_back(a, b):
    a.memory.capture("From the start")
    sync(a, b)
    repoint(a)
    a.memory.capture("While away")
    sync(a)
    repoint(a, a.origin)
    sync(a, b)
    assert b.in_force() == ["From the start", "While away"]


def test_a_second_clone_does_not_take_the_memory_of_one_that_is_leaving_the_origin(world, a):
    a.memory.capture("Acme's own")
    sync(a)
    starter = Memory(world.repository("starter", a.origin), a.home)
    starter.capture("The starter's own")
    repoint(a)
    sync(a, a)
    assert texts(starter.list()) == ["The starter's own"]
    assert a.in_force() == ["Acme's own"]


def test_the_clone_in_which_the_sync_runs_is_not_told_to_wait_for_a_clone(a, b):
    a.memory.capture("A fact")
    report = sync(a, b)
    assert report["awaiting"] == []
    assert b.in_force() == ["A fact"]


def test_a_sync_says_when_a_project_takes_a_name(a, b):
    a.memory.capture("A fact")
    sync(a, b, b)
    a.memory.anchor("acme")
    report = sync(a, b)
    assert report["named"] == [{"folder": str(b.folder), "name": "acme"}]


def test_a_mistyped_origin_does_not_merge_two_projects(a, b):
    repoint(b)
    a.memory.capture("The app's own")
    b.memory.capture("The shop's own")
    sync(a, b, a)
    repoint(a)
    [note] = sync(a)["notes"]
    assert "has other memory" in note
    repoint(a, a.origin)
    report = sync(a, b)
    assert a.in_force() == ["The app's own"]
    assert b.in_force() == ["The shop's own"]
    assert report["apart"] == {}


def test_another_machines_backup_does_not_stop_the_sync_of_a_project(world, a, b):
    a.memory.capture("Synced")
    sync(a, b, b)
    a.memory.capture("Only in the backup")
    a.memory.create_backup(world.root / "backup.zip")
    delete(a.folder)
    b.memory.restore_backup(world.root / "backup.zip")
    assert sync(b)["apart"] == {}
    assert b.in_force() == ["Synced", "Only in the backup"]
    assert len(b.memory.projects()) == 1
