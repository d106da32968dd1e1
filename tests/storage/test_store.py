import errno
import json
import os
import sqlite3
import threading

import pytest
from support import ids, posix_only, texts, windows_only

from memcore import MemcoreError
from memcore.errors import BusyError
from memcore.util import files, lock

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


def test_an_entry_retired_by_hand_is_never_served_from_the_index(memory, store):
    assert ids(memory.search("deploys")) == ["p1"]
    store.write_bytes(store.read_bytes().replace(b'"active"', b'"retired"', 1))
    assert memory.search("deploys") == []
    assert memory.replay("when do deploys go out").recalled == []


@posix_only
def test_an_edit_that_keeps_size_and_time_is_noticed(memory, store):
    before = store.stat()
    memory.search("deploys")
    store.write_bytes(store.read_bytes().replace(b"Tuesday", b"Sundays"))
    os.utime(store, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert texts(memory.search("deploys")) == ["Deploys go out on Sundays"]


def cut_short(data):
    return data[: data.rindex(b"created_at")]


def indented(data):
    return json.dumps(json.loads(data), indent=2).encode()


DAMAGE = {
    "cut short": (cut_short, NOTES[:2]),
    "empty": (lambda data: b"", []),
    "a list": (lambda data: json.dumps(json.loads(data)["entries"]).encode(), NOTES),
    "a broken line": (lambda data: data.replace(b'"Deploys', b"Deploys"), NOTES[1:]),
    "indented and cut": (lambda data: cut_short(indented(data)), NOTES[:2]),
    "saved as GBK": (lambda data: data.decode().encode("gbk"), NOTES[::2]),
    "an entry without text": (lambda data: data.replace(b'"text"', b'"txt"', 1), NOTES[1:]),
    "too deep": (lambda data: b"[" * 200_000, []),
}


@pytest.mark.parametrize(("damage", "salvaged"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_store_is_salvaged_and_set_aside_by_the_next_write(
    world, store, damage, salvaged
):
    damaged = damage(store.read_bytes())
    store.with_name("index.sqlite").unlink()
    store.write_bytes(damaged)
    listed = world.run("list", "--json")
    assert texts(listed.json) == salvaged
    assert "damaged" in listed.err
    assert store.read_bytes() == damaged
    receipt = world.ok("capture", "After the damage")
    [aside] = store.parent.glob("*.corrupt-*")
    assert aside.read_bytes() == damaged
    assert aside.name in receipt["warnings"][0]
    assert texts(world.ok("list")) == [*salvaged, "After the damage"]
    assert receipt["entry"]["id"] == "p4"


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


def test_a_damaged_registry_loses_no_project(world, memory, store):
    registry = world.home / "registry.json"
    registry.write_bytes(registry.read_bytes()[:-3])
    assert texts(memory.list()) == NOTES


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


@pytest.mark.parametrize("damage", [b"not a database" * 100, b""])
def test_a_damaged_index_is_rebuilt_unasked(memory, store, damage):
    store.with_name("index.sqlite").write_bytes(damage)
    memory.capture("The queue is RabbitMQ")
    assert sorted(ids(memory.search("deploys RabbitMQ"))) == ["p1", "p4"]


def test_a_write_updates_the_index_to_what_a_rebuild_would_give(memory, store):
    def contents():
        memory.search("anything")
        connection = sqlite3.connect(store.with_name("index.sqlite"))
        queries = ("* FROM postings ORDER BY term", "* FROM entries", "size, length FROM shelves")
        found = [connection.execute(f"SELECT {query}").fetchall() for query in queries]
        connection.close()
        return found

    memory.capture_many({"text": f"Shared word in note {number}"} for number in range(202))
    for entry_id in ("p10", "p11", "p12", "p2"):
        memory.supersede(entry_id)
    memory.restore("p11")
    memory.supersede("p1", "Deploys go out on Friday")
    updated = contents()
    store.with_name("index.sqlite").unlink()
    assert contents() == updated


def test_a_held_lock_stops_writers_at_their_deadline_and_no_reader(memory, store, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE", 0.1)
    with lock.locked(str(store)):
        assert ids(memory.replay("when do deploys go out").recalled) == ["p1"]
        with pytest.raises(BusyError):
            memory.capture("Blocked")


def test_threads_that_share_a_memory_lose_no_write(memory):
    notes = [f"Note {number}" for number in range(20)]
    threads = [threading.Thread(target=memory.capture, args=[note]) for note in notes]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(set(ids(memory.list()))) == 20
    assert len(set(texts(memory.list()))) == 20


@windows_only
def test_a_write_waits_for_a_reader_and_gives_up_clearly_on_one_that_stays(
    memory, store, monkeypatch
):
    reader = store.open("rb")
    threading.Timer(0.3, reader.close).start()
    assert memory.capture("After the reader").decision == "created"
    monkeypatch.setattr(files.patiently, "__defaults__", (0.1,))
    with store.open("rb"), pytest.raises(MemcoreError, match="unchanged"):
        memory.capture("Never written")
    assert not list(store.parent.glob("*tmp"))
    assert "Never written" not in texts(memory.list())


def test_salvage_keeps_the_tombstones_and_takes_no_field_for_an_entry(memory, store):
    memory.capture("Outer", evidence={"text": "Inner"})
    uid = memory.show("p1").uid
    memory.purge("p1")
    store.with_name("index.sqlite").unlink()
    store.write_bytes(indented(store.read_bytes()).replace(b'"Outer"', b"Outer"))
    memory.capture("After")
    assert texts(memory.list()) == [*NOTES[1:], "After"]
    assert json.loads(store.read_bytes())["purged"] == [uid]
