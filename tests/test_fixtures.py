"""A home that a released version wrote must open whole in every later one."""

import json
import os
import shutil

import pytest
from support import ROOT, texts

from memcore import Memory, cases, catalog, log


@pytest.fixture(params=sorted((ROOT / "tests/fixtures").iterdir()), ids=lambda path: path.name)
def fixture(request, world):
    shutil.copytree(request.param / "home", world.home, copy_function=shutil.copyfile)
    return request.param


def holds(found, expected):
    return len(found) == len(expected) and all(old.items() <= new.items() for old, new in zip(expected, found))


def test_every_entry_source_case_and_setting_is_there_before_and_after_a_write(world, fixture):
    expected = json.loads((fixture / "expected.json").read_bytes())
    memory = Memory(project="商城")
    assert holds(memory.list(all=True), expected["named"])
    assert holds(Memory(world.app).list(all=True), expected["anywhere"])
    assert texts(memory.replay("上线前要做什么").recalled) == ["上线前先跑 db-check 脚本"]
    assert memory.show("p7")["cited"]["text"] == "Decision: invoices go out monthly"
    assert (memory.flush_sources()["cursor_before"], cases.run(memory.context)["passed"]) == (1, 1)
    assert (world.ok("config")["top_k"], log.recall_counts(memory.context.home, [memory.where()["id"]])["p3"]) == (4, 2)
    assert sorted(project["entries"] for project in catalog.projects(memory.context.home)) == [1, 4]
    assert os.name == "nt" or Memory(world.app).migrate("/srv/notes")["copied"] == 1  # a POSIX path
    assert memory.capture("Written by a later version").entry.id == "p8"
    assert holds([entry for entry in memory.list(all=True) if entry.id != "p8"], expected["named"])


def test_its_backup_restores(world, fixture):
    world.monkeypatch.setenv("MEMCORE_HOME", str(world.root / "empty"))
    world.ok("backup", "restore", fixture / "backup.zip")
    assert holds(Memory(project="商城").list(all=True), json.loads((fixture / "expected.json").read_bytes())["named"])
