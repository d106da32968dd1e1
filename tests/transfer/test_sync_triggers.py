"""Triggers and blocks travel between the user's machines, and nobody else changes a redline's."""

import pytest
from support import ids, needs_git, sync

pytestmark = needs_git
RULE = "Never push to main"
PUSH, ENV = "run:git push", "path:.env"


def save(machine, **fields):
    return machine.memory.capture(RULE, "redline", scope="project", **fields)


def rule_on(machine):
    [entry] = machine.memory.list()
    return entry


@pytest.fixture
def a(machine):
    made = machine("a")
    save(made, on=PUSH, block=True)
    return made


def joined(machine, a, name, extent):
    made = machine(name)
    a.sync(extent)
    made.sync(extent)
    made.memory.approve("p1")
    return made


@pytest.fixture
def b(machine, a):
    return joined(machine, a, "b", "--everything")


@pytest.fixture
def colleague(machine, a):
    return joined(machine, a, "colleague", "--project")


def test_a_block_arrives_as_a_proposal_that_shows_it(machine, a):
    a.sync()
    b = machine("b")
    assert "If approved, it blocks" in b.run("sync", b.remote, "--everything").out


def test_the_users_change_reaches_their_other_machine(a, b):
    save(a, block=False)
    sync(a, b)
    assert not rule_on(b).blocks


def test_a_hand_edit_reaches_the_other_machine(a, b):
    a.edit_by_hand('"block": true', '"block": false')
    sync(a, b)
    assert not rule_on(b).blocks


def test_a_removal_and_an_addition_on_two_machines_both_hold(a, b):
    a.memory.supersede("p1", RULE, on=ENV)
    save(b, on="run:make")
    sync(a, b, a)
    assert sorted(rule_on(a).on) == [ENV, "run:make"]
    assert rule_on(b).on == rule_on(a).on


@pytest.mark.parametrize("fields", [{"block": False}, {"on": ENV}, {"on": []}])
def test_a_colleague_changes_no_block(a, colleague, fields):
    before = rule_on(a)
    save(colleague, **fields)
    colleague.sync("--project")
    assert ids(a.sync("--project")["kept"]) == ["p1"]
    assert rule_on(a) == before


def test_a_colleague_switches_no_block_on_and_their_tag_arrives(a, colleague):
    save(a, block=False)
    a.sync("--project")
    colleague.sync("--project")
    save(colleague, block=False)
    save(colleague, block=True, tags=["git"])
    colleague.sync("--project")
    a.sync("--project")
    assert not rule_on(a).blocks
    assert rule_on(a).tags == ["git"]


def test_a_colleagues_rewording_says_what_it_lifts(a, colleague):
    colleague.memory.supersede("p1", "Main is protected", block=False)
    colleague.sync("--project")
    assert [entry["lifts"] for entry in a.sync("--project")["redlines"]] == [[PUSH]]


def test_a_backup_carries_a_change_of_block(world, machine):
    old, new = machine("old"), machine("new")
    for number, fields in enumerate([{}, {"on": ENV, "block": True}]):
        old.memory.capture(RULE, "redline", **fields)
        old.memory.create_backup(world.root / f"{number}.zip")
        new.memory.restore_backup(world.root / f"{number}.zip")
    assert rule_on(new).blocks


def test_an_old_backup_undoes_no_change(world, a):
    a.memory.create_backup(world.root / "a.zip")
    save(a, block=False)
    a.memory.restore_backup(world.root / "a.zip")
    assert not rule_on(a).blocks


@pytest.mark.parametrize(
    "change",
    [
        lambda b: save(b, block=False),
        lambda b: save(b, on=ENV),
        lambda b: save(b, expires_at="2001-01-01"),
        lambda b: b.memory.supersede("p1"),
    ],
)
def test_an_export_changes_no_block(world, a, b, change):
    before = rule_on(a)
    change(b)
    report = a.memory.import_files(world.file("export.json", b.memory.export()))
    assert rule_on(a) == before
    assert "p1 stays" in report["files"][0]["skipped"][0]["reason"]


def test_an_export_changes_no_block_by_way_of_another_machine(world, machine, a):
    stranger, b = machine("stranger"), machine("b")
    stranger.memory.import_files(world.file("ours.json", a.memory.export()))
    stranger.memory.approve("p1")
    save(stranger, block=False)
    b.memory.import_files(world.file("theirs.json", stranger.memory.export()))
    sync(b, a)
    assert rule_on(a).blocks
