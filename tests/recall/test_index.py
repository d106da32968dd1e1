"""The index is derived from the store, and never disagrees with it."""

import os
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ids, posix_only, texts

from memcore.recall.index import bitmaps

NOTES = ["Deploys go out on Tuesday", "缓存十分钟后过期", "Invoices are numbered per tenant"]


@pytest.fixture
def store(world, memory):
    memory.capture_many({"text": text} for text in NOTES)
    return world.store()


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


@given(st.lists(st.tuples(st.integers(1, 500), st.sets(st.integers(0, 300))), max_size=12))
def test_the_tally_orders_entries_by_their_sums(awards):
    tally, sums = bitmaps.Tally(), {}
    for points, holders in awards:
        tally.add([(points, bitmaps.of(holders))])
        for position in holders:
            sums[position] = sums.get(position, 0) + points
    expected = sorted(sums.items(), key=lambda item: (item[1], item[0]), reverse=True)
    assert list(tally.best_first(bitmaps.of(sums))) == expected
