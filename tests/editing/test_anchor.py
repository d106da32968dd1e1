"""Giving a folder a project's name, and what then moves with it."""

import pytest
from support import needs_git, texts

from memcore import MemcoreError, Memory

FACT = "The staging database listens on port 6543"


def knows(folder):
    return FACT in Memory(folder).replay("which port does the staging database use?").text


@needs_git
def test_an_anchor_splits_a_package_off_a_monorepo_and_moves_with_it(world):
    repository = world.repository("mono")
    Memory(repository).capture("For the whole repository")
    assert Memory(world.folder("mono/web")).anchor("web")["left"] == str(repository)
    Memory(world.folder("mono/web/src")).capture(FACT)
    moved = repository.rename(world.root / "moved")
    assert texts(Memory(moved / "web").list()) == [FACT]
    assert texts(Memory(moved).list()) == ["For the whole repository"]


def test_window_folders_are_apart_until_anchored_or_migrated(world):
    first = world.folder("user/WorkBuddy/2027-01-02-09-00-00")
    second = world.folder("user/WorkBuddy/2027-01-02-09-00-01")
    third = world.folder("user/WorkBuddy/2027-01-02-09-00-02")
    Memory(first).capture(FACT)
    Memory(second).capture("Saved in the second window")
    assert not knows(second)
    assert Memory(third).migrate(first)["copied"] == 1
    assert knows(third)
    Memory(first).anchor("商城")
    assert Memory(second).anchor("商城")["copied"] == 1
    assert texts(Memory(first).list()) == [FACT, "Saved in the second window"]
    assert texts(Memory(project="商城").list()) == [FACT, "Saved in the second window"]
    assert len(list((world.home / "projects").iterdir())) == 2


def test_anchoring_away_from_a_shared_project_leaves_its_entries(world):
    first, second = world.folder("first"), world.folder("second")
    for folder in (first, second):
        Memory(folder).anchor("shop")
    Memory(first).capture(FACT)
    assert Memory(second).anchor("blog")["left"] == "shop"
    assert knows(first)
    assert not knows(second)


def test_switching_to_another_name_never_takes_a_named_projects_entries(world, memory):
    Memory(project="first").capture(FACT)
    Memory(project="second").capture("The second's own")
    memory.anchor("first")
    assert memory.anchor("second")["left"] == "first"
    assert texts(Memory(project="first").list()) == [FACT]
    assert texts(Memory(project="second").list()) == ["The second's own"]


def test_joining_a_project_loses_no_entry_or_tombstone_and_brings_no_pause(world, memory):
    Memory(project="shop").capture(FACT, expires_at="2020-01-01")
    memory.capture(FACT)
    world.ok("import", world.file("notes.md", "To be purged."))
    memory.purge("p2")
    world.ok("pause")
    memory.anchor("shop")
    assert knows(world.app)
    assert world.ok("import", world.root / "notes.md")["created"] == 0


def test_cases_follow_their_entries_into_another_project(world, memory):
    Memory(project="shop").capture("Already in the shop")
    memory.capture(FACT)
    world.ok("case", "add", "--prompt", "staging database port", "--expect", "p1")
    memory.anchor("shop")
    assert world.ok("case", "run")["cases"][0]["expect"] == ["p2"]


def test_a_write_that_an_anchor_overtakes_is_refused_and_not_lost(memory, monkeypatch):
    Memory(project="shop").capture("In the shop")
    assert memory.capture(FACT).decision == "created"

    def overtake(home):
        monkeypatch.setattr("memcore.storage.deploy.refresh", lambda home: None)
        memory.anchor("shop")

    monkeypatch.setattr("memcore.storage.deploy.refresh", overtake)
    with pytest.raises(MemcoreError, match="try again"):
        memory.capture("Overtaken")


@pytest.mark.parametrize(
    "command",
    [
        ("source", "add", "--id", "raw", "Text"),
        ("case", "add", "--prompt", "port", "--expect", "p1"),
        ("pause",),
    ],
)
def test_nothing_beside_a_store_is_acknowledged_into_a_project_that_has_just_moved(
    world, memory, monkeypatch, command
):
    Memory(project="shop").capture("In the shop")
    memory.capture(FACT)

    def overtake(home):
        monkeypatch.setattr("memcore.storage.deploy.refresh", lambda home: None)
        memory.anchor("shop")

    monkeypatch.setattr("memcore.storage.deploy.refresh", overtake)
    assert "try again" in world.run(*command).err
