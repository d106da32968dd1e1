import threading

import pytest
from support import ids, texts, windows_only

from memcore import MemcoreError
from memcore.errors import BusyError
from memcore.util import files, lock

NOTES = ["Deploys go out on Tuesday", "缓存十分钟后过期", "Invoices are numbered per tenant"]


@pytest.fixture
def store(world, memory):
    memory.capture_many({"text": text} for text in NOTES)
    return world.store()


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
