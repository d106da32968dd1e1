"""A home that a released version wrote must open whole in every later one."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import ROOT, git, needs_git, texts

from memcore import Memory
from memcore.storage import injection_log
from memcore.transfer.sync.exchange import Exchange
from memcore.transfer.sync.reporting import Reporter


@pytest.fixture(params=sorted((ROOT / "tests/fixtures").iterdir()), ids=lambda path: path.name)
def fixture(request, world):
    shutil.copytree(request.param / "home", world.home, copy_function=shutil.copyfile)
    return request.param


def assert_holds(found, expected):
    """The same entries, each with every field that it had; a later version may add more."""
    assert len(found) == len(expected)
    for old, new in zip(expected, found):
        assert old.items() <= new.items()


def for_a_tenant(entries):
    """Of the global redlines it sees only the active ones, without their feedback."""
    seen = []
    for entry in entries:
        if entry["id"][0] != "g":
            seen.append(entry)
        elif entry["status"] == "active":
            seen.append({name: value for name, value in entry.items() if name != "feedback"})
    return seen


def test_every_entry_source_case_and_setting_is_there_before_and_after_a_write(world, fixture):
    expected = json.loads((fixture / "expected.json").read_bytes())
    expected["named"] = for_a_tenant(expected["named"])
    memory = Memory(project="商城")
    assert_holds(memory.list(all=True), expected["named"])
    assert_holds(Memory(world.app).list(all=True), expected["anywhere"])
    assert texts(memory.replay("上线前要做什么").recalled) == ["上线前先跑 db-check 脚本"]
    assert memory.show("p7")["cited"]["text"] == "Decision: invoices go out monthly"
    assert memory.flush_sources()["cursor_before"] == 1
    assert memory.run_cases()["passed"] == 1
    assert world.ok("config")["top_k"] == 4
    counts = injection_log.recall_counts(memory.caller.home, [memory.where()["id"]])
    assert counts["p3"] == 2
    projects = Memory(world.app).projects()
    assert sorted(project["entries"] for project in projects) == [1, 4]
    if os.name != "nt":  # the fixture holds a POSIX path
        assert Memory(world.app).migrate("/srv/notes")["copied"] == 1
    assert memory.capture("Written by a later version").entry.id == "p8"
    earlier = [entry for entry in memory.list(all=True) if entry.id != "p8"]
    assert_holds(earlier, expected["named"])


def test_its_backup_restores(world, fixture):
    world.monkeypatch.setenv("MEMCORE_HOME", str(world.root / "empty"))
    world.ok("backup", "restore", fixture / "backup.zip")
    expected = json.loads((fixture / "expected.json").read_bytes())
    assert_holds(Memory(project="商城").list(all=True), for_a_tenant(expected["named"]))
    assert_holds(Memory(world.app).list(all=True), expected["anywhere"])


def test_a_remote_of_format_2_opens_whole(world):
    files = (ROOT / "tests/fixtures/format-2/remote").iterdir()
    choice = {"remote": "fixture", "extent": "everything"}
    reporter = Reporter([choice], dry_run=False)
    exchange = Exchange(world.memory().caller, choice, reporter)
    assert exchange.run({path.name: path.read_bytes() for path in files}) == {}
    assert reporter.report["problems"] == []
    assert "Edited by hand" in texts(Memory(project="商城").list())


SYNCED = ROOT / "tests/fixtures/format-1/synced"
SHARED = ["Edited by hand later", "Expired, then kept", "Retired, then restored", "Use pnpm"]


def facts(memory):
    return sorted(entry.text for entry in memory.list(kind="fact") if entry.in_force)


@pytest.fixture
def first_remote(world, machine):
    """A remote of format 1, and a home of that format that has yet to hear of its last changes."""
    files = shutil.copytree(SYNCED / "remote", world.root / "files", copy_function=shutil.copyfile)
    git(files, "init", "-q")
    git(files, "add", ".")
    git(files, "commit", "-q", "-m", "Sync memory")
    git(files, "push", "-q", world.root / "remote.git", "HEAD:refs/heads/memcore")
    behind = machine("behind")
    shutil.copytree(SYNCED / "home", behind.home, copy_function=shutil.copyfile)
    settings = behind.home / "settings.json"
    redirected = settings.read_text().replace('"/srv/f1/remote.git"', json.dumps(behind.remote))
    settings.write_text(redirected)
    return behind


@needs_git
def test_a_remote_of_format_1_opens_whole_in_a_new_home(first_remote, machine):
    new = machine("new")
    git(new.folder, "remote", "set-url", "origin", "ssh://git@example.com:2222/team/app.git")
    assert new.sync()["problems"] == []
    assert facts(new.memory) == ["Found by its origin", "I prefer tabs"]
    assert facts(Memory(home=new.home, project="shop")) == SHARED
    assert texts(new.memory.list(status="proposed")) == ["Declined there", "Second wording"]


@needs_git
def test_a_home_of_format_1_goes_on_syncing_with_its_remote(first_remote):
    report = first_remote.ok("sync")
    assert report["rivals"] == []
    assert report["problems"] == []
    shop = Memory(home=first_remote.home, project="shop")
    assert facts(shop) == sorted([*SHARED, "Not yet synced"])
    assert texts(first_remote.memory.list(kind="redline")) == ["First wording"]
    assert texts(first_remote.memory.approve("g3").replaced) == ["First wording"]
    assert first_remote.memory.list(status="proposed") == []


@needs_git
@pytest.mark.parametrize("edited", ["Aaa", "Zzz"])
def test_a_hand_edit_of_format_1_stays_and_the_other_wording_is_a_proposal(first_remote, edited):
    shop = Memory(home=first_remote.home, project="shop")
    store = Path(shop.where()["store"])
    store.write_bytes(store.read_bytes().replace(b"Edited by hand later", edited.encode()))
    for _ in range(2):
        first_remote.ok("sync")
        assert edited in facts(shop)
        assert texts(shop.list(status="proposed")) == ["Edited by hand later"]


def test_an_export_of_format_1_is_imported_whole(world, memory):
    world.ok("import", SYNCED / "export.json")
    exported = json.loads((SYNCED / "export.json").read_bytes())["entries"]
    assert texts(memory.list(all=True)) == texts(exported)
    assert facts(memory) == SHARED
