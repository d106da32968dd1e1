"""Triggers and blocks travel between the user's machines, and nobody else changes a redline's."""

from unittest.mock import ANY

import pytest
from support import git, ids, needs_git, sync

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
    assert rule_on(a) == before | {"contested": ANY}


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


def after(change, colleague, a):
    """What a's sync says of a colleague's change."""
    change(colleague)
    colleague.sync("--project")
    return a.run("sync", a.remote, "--project").out


def unblock(machine):
    save(machine, block=False)


CHANGES = {
    "its block was lifted": unblock,
    "it gained the triggers `path:.env`": lambda other: save(other, on=ENV),
    "it lost the triggers `run:git push`": lambda other: save(other, on=[]),
    "it was set to expire on 2999": lambda other: save(other, expires_at="2999-06-01"),
    "it was retired": lambda other: other.memory.supersede("p1"),
    "it was purged": lambda other: other.memory.purge("p1"),
}
ANSWERS = {
    "audit": lambda a: a.memory.answer_audit("contested", "keep", "p1"),
    "repeat": lambda a: a.memory.capture(RULE, "redline"),
}


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize("words", CHANGES)
def test_a_colleagues_change_is_named_until_it_is_declined(a, colleague, words, answer):
    assert words in after(CHANGES[words], colleague, a)
    assert words in a.run("audit").out
    assert ids(a.sync("--project")["kept"]) == ["p1"]
    ANSWERS[answer](a)
    assert a.sync("--project")["kept"] == []
    assert a.memory.audit()["contested"] == []
    assert a.memory.refusal("git push").id == "p1"


def test_a_further_change_is_reported_again(a, colleague):
    after(unblock, colleague, a)
    save(a)
    said = after(CHANGES["it was retired"], colleague, a)
    assert "Elsewhere, it was retired." in said


def test_the_same_change_made_anew_is_reported_again(a, colleague):
    after(unblock, colleague, a)
    save(a)
    save(colleague, block=True)
    assert "its block was lifted" in after(unblock, colleague, a)


def test_a_change_that_is_taken_back_leaves_the_audit(a, colleague):
    after(unblock, colleague, a)
    after(lambda other: save(other, block=True), colleague, a)
    assert a.memory.audit()["contested"] == []


def test_following_a_change_settles_it(a, colleague):
    after(unblock, colleague, a)
    unblock(a)
    assert a.memory.audit()["contested"] == []
    assert a.sync("--project")["kept"] == []


def test_declining_changes_nothing_for_the_colleague(a, colleague):
    after(unblock, colleague, a)
    save(a)
    assert a.sync("--project")["sent"] == 0


def test_an_agent_declines_nothing(world, a, colleague):
    after(unblock, colleague, a)
    world.memory(a.folder, home=a.home, actor="agent").capture(RULE, "redline")
    assert ids(a.memory.audit()["contested"]) == ["p1"]


@pytest.mark.parametrize("words", ["its block was lifted", "it was purged"])
def test_the_users_own_remote_undoes_neither_question_nor_answer(world, a, colleague, words):
    git(world.root, "init", "-q", "--bare", "own.git")
    after(CHANGES[words], colleague, a)
    a.ok("sync", world.root / "own.git", "--everything")
    assert ids(a.memory.audit()["contested"]) == ["p1"]
    save(a)
    a.ok("sync", world.root / "own.git", "--everything")
    assert a.sync("--project")["kept"] == []


def test_rejecting_a_rewording_settles_it(a, colleague):
    said = after(lambda other: other.memory.supersede("p1", "Main is protected"), colleague, a)
    assert "it was reworded as p2" in said
    a.memory.reject("p2")
    assert a.sync("--project")["kept"] == []


def test_a_spoilt_note_of_a_change_breaks_no_list(a, colleague):
    after(CHANGES["it was set to expire on 2999"], colleague, a)
    a.edit_by_hand('"to": "2999', '"to": "soon')
    assert a.run("list").status == 0
