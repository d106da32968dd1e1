import time
from pathlib import Path

import pytest
from support import git, needs_git, texts

from memcore import Memory
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store
from memcore.transfer.sync.exchange import Exchange

pytestmark = needs_git


@pytest.fixture
def remote(world):
    git(world.root, "init", "-q", "--bare", "remote.git")
    return str(world.root / "remote.git")


@pytest.fixture
def machines(world):
    origins = (
        "git@example.com:team/app.git",
        "https://example.com/team/app",
        "ssh://git@EXAMPLE.com/team/app.git",
    )
    return [
        Memory(world.repository(f"clone{number}", origin), world.root / f"home{number}")
        for number, origin in enumerate(origins)
    ]


def everyone_syncs(machines, remote):
    for memory in machines + machines[:-1]:
        memory.sync(remote, "everything")


def named(memory, text):
    return next(entry for entry in memory.list(all=True) if entry.text == text)


def shared_state(memory):
    store = Store(memory.caller.project_scope())
    return vars(Snapshot.of(store))


def test_three_homes_converge_after_offline_edits(machines, remote):
    a, b, c = machines
    notes = ("Corrected twice", "Purged", "Retired, then restored", "Restored, then retired")
    a.capture_many({"text": text} for text in notes)
    b.capture("Only from b")
    everyone_syncs(machines, remote)
    a.supersede("p1", "The port is 1")
    b.supersede(named(b, "Corrected twice").id, "Use the socket")
    c.purge(named(c, "Purged").id)
    a.feedback("p2", "helpful")
    b.supersede(named(b, "Retired, then restored").id)
    c.supersede(named(c, "Restored, then retired").id)
    c.restore(named(c, "Restored, then retired").id)
    time.sleep(0.05)
    a.supersede("p3")
    a.restore("p3")
    a.supersede("p4")
    everyone_syncs(machines, remote)
    in_force = ["Only from b", "Retired, then restored", "The port is 1", "Use the socket"]
    for memory in machines:
        assert sorted(texts(memory.list())) == in_force
        assert named(memory, "The port is 1").supersedes == named(memory, "Corrected twice").id
        [pair] = memory.audit()["pairs"]
        assert sorted(texts(pair)) == ["The port is 1", "Use the socket"]
        assert shared_state(memory) == shared_state(a)
        assert memory.sync()["sent"] == 0
    for path in Path(a.caller.home.path).rglob("*.*"):
        assert b"Purged" not in path.read_bytes()


def test_a_redline_that_arrives_is_a_proposal_here_and_stays_in_force_there(
    world, machines, remote
):
    a, b, c = machines
    a.capture("Never push to main", kind="redline")
    a.sync(remote, "everything")
    world.monkeypatch.setenv("MEMCORE_HOME", b.caller.home.path)
    printed = world.run("sync", remote, "--everything").out
    assert "Never push to main" in printed
    assert "approve g1" in printed
    assert "git history keeps" in printed
    c.sync(remote, "everything")
    assert b.list() == []
    assert c.list() == []
    b.approve("g1")
    c.reject("g1")
    everyone_syncs(machines, remote)
    assert len(a.list()) == 1
    assert len(b.list()) == 1
    assert c.list() == []
    assert c.list(status="proposed") == []


def test_a_project_is_matched_by_name_or_origin_and_never_by_path(world, remote):
    first, second = world.root / "home0", world.root / "home1"
    Memory(world.folder("here"), first).anchor("shop")
    Memory(world.root / "here", first).capture("By name")
    Memory(world.app, first).capture("By path")
    report = Memory(home=first).sync(remote, "everything")
    assert report["not_synced"] == [str(world.app)]
    Memory(home=second).sync(remote, "everything")
    assert Memory(world.app, second).list() == []
    assert Memory(world.root / "here", second).list() == []
    Memory(world.folder("there"), second).anchor("shop")
    assert texts(Memory(world.root / "there", second).list()) == ["By name"]


def test_a_push_that_loses_the_race_is_merged_and_tried_again(machines, remote, monkeypatch):
    a, b, _ = machines
    a.capture("From a")
    b.capture("From b")
    exchange = Exchange.run

    def overtaken(*arguments):
        monkeypatch.setattr(Exchange, "run", exchange)
        b.sync(remote, "everything")
        return exchange(*arguments)

    monkeypatch.setattr(Exchange, "run", overtaken)
    a.sync(remote, "everything")
    b.sync()
    assert sorted(texts(a.list())) == ["From a", "From b"]
    assert sorted(texts(b.list())) == ["From a", "From b"]


def test_a_bad_remote_is_a_clear_refusal_and_is_not_remembered(world):
    assert "git ls-remote failed" in world.run("sync", world.root / "nowhere", "--everything").err
    assert "name a git remote" in world.run("sync").err


def test_a_redline_stays_in_force_until_its_rewording_is_accepted(machines, remote):
    a, b, _ = machines
    a.capture("First wording", kind="redline")
    everyone_syncs([a, b], remote)
    b.approve("g1")
    a.supersede("g1", "Second wording")
    a.supersede("g2", "Third wording")
    everyone_syncs([a, b], remote)
    assert texts(a.list()) == ["Third wording"]
    assert texts(b.list()) == ["First wording"]
    b.approve("g3")
    everyone_syncs([b, a], remote)
    assert texts(a.list()) == ["Third wording"]
    assert texts(b.list()) == ["Third wording"]


def test_a_later_tag_does_not_undo_a_correction(machines, remote):
    a, b, _ = machines
    a.capture("Five minutes")
    everyone_syncs([a, b], remote)
    a.supersede("p1", "One hour")
    b.capture("Five minutes", tags=["ops"])
    everyone_syncs([a, b], remote)
    assert texts(a.list()) == ["One hour"]
    assert texts(b.list()) == ["One hour"]


def test_anchoring_a_synced_repository_makes_no_second_copy(world, machines, remote):
    a, b, _ = machines
    a.capture("Before the name")
    everyone_syncs([a, b], remote)
    a.anchor("shop")
    b.capture("From the unnamed clone")
    everyone_syncs([b, a], remote)
    assert texts(a.list()) == ["Before the name", "From the unnamed clone"]
    assert len(list(world.root.glob("home0/projects/*"))) == 1
