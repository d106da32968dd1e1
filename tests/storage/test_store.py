import errno
import json
import os

import pytest
from support import ids, posix_only

from memcore import MemcoreError

NOTES = ["Deploys go out on Tuesday", "缓存十分钟后过期", "Invoices are numbered per tenant"]


@pytest.fixture
def store(world, memory):
    memory.capture_many({"text": text} for text in NOTES)
    return world.store()


def test_a_store_is_versioned_json_with_one_entry_on_each_line(store):
    document = json.loads(store.read_bytes())
    assert document["format"] == 2
    entry_lines = store.read_bytes().splitlines()[1:-1]
    assert [json.loads(line.rstrip(b",")) for line in entry_lines] == document["entries"]
    assert "缓存".encode() in store.read_bytes()


@posix_only
def test_everything_in_the_home_is_for_the_owner_alone(world, memory, store):
    memory.replay("deploys", "session")
    for path in (world.home, *world.home.rglob("*")):
        assert path.stat().st_mode & 0o077 == 0, path


def test_an_entry_added_by_hand_needs_only_its_text_and_unknown_fields_survive(memory, store):
    document = json.loads(store.read_bytes())
    document["owner"] = "ops"
    document["entries"][0]["ticket"] = {"n": [1]}
    document["entries"] += [
        {"text": "The queue is RabbitMQ", "created_at": "soon"},
        document["entries"][0] | {"text": "A pasted line"},
    ]
    store.write_bytes(json.dumps(document, indent=4).replace("\n", "\r\n").encode("utf-8-sig"))
    assert ids(memory.replay("which queue do we use").recalled) == ["p4"]
    assert memory.capture("One more").entry.id == "p6"
    saved = json.loads(store.read_bytes())
    assert saved["owner"] == "ops"
    assert saved["entries"][0]["ticket"] == {"n": [1]}
    assert saved["entries"][3]["created_at_unread"] == "soon"
    assert len({entry["uid"] for entry in saved["entries"]}) == 6


def test_an_id_is_not_given_again_after_its_line_is_deleted(memory, store):
    document = json.loads(store.read_bytes())
    store.write_text(json.dumps(document | {"entries": document["entries"][:1]}))
    assert memory.capture("New").entry.id == "p4"


@pytest.mark.parametrize("ending", [b"\n]}\n", b""])
def test_a_store_of_a_newer_format_is_refused_untouched(memory, store, ending):
    whole = store.read_bytes().replace(b'"format": 2', b'"format": 3')
    newer = whole.rpartition(b"\n]")[0] + ending
    store.write_bytes(newer)
    with pytest.raises(MemcoreError, match="newer format"):
        memory.capture("New")
    with pytest.raises(MemcoreError, match="newer format"):
        memory.list()
    assert store.read_bytes() == newer


def test_a_store_that_cannot_be_read_is_not_taken_for_empty(memory, store):
    store.unlink()
    store.mkdir()
    with pytest.raises(MemcoreError, match="cannot read"):
        memory.capture("New")


def test_a_full_disk_leaves_the_old_store_and_no_temporary_file(world, store, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = store.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        done = world.run("capture", "The queue is RabbitMQ")
    assert done.status == 1
    assert "No space left" in done.err
    assert store.read_bytes() == before
    assert not list(store.parent.glob("*tmp"))
    assert world.ok("search", "RabbitMQ") == []


def test_every_id_is_found_after_the_lines_were_moved_by_hand(memory, store):
    document = json.loads(store.read_bytes())
    document["entries"].reverse()
    store.write_text(json.dumps(document), encoding="utf-8")
    assert [memory.get(entry_id).text for entry_id in ("p1", "p2", "p3")] == NOTES
