from support import texts

from memcore import Memory

FACT = "The staging database listens on port 6543"


def test_migrate_keeps_both_stores_remaps_links_and_is_repeatable(world, memory):
    gone = world.folder("gone")
    Memory(gone).capture("Use npm")
    Memory(gone).supersede("p1", "Use pnpm")
    source = world.store(gone)
    before = source.read_bytes()
    gone.rmdir()
    memory.capture(FACT)
    assert memory.migrate(gone)["copied"] == 2
    successors = [(entry.id, entry.superseded_by) for entry in memory.list(all=True)]
    assert successors == [("p1", None), ("p2", "p3"), ("p3", None)]
    after = world.store().read_bytes()
    assert memory.migrate(gone)["copied"] == 0
    assert source.read_bytes() == before
    assert world.store().read_bytes() == after


def test_a_new_value_replaces_every_one_that_a_migration_left_under_its_key(world, memory):
    Memory(world.folder("other")).capture("Port 1", key="port")
    memory.capture("Port 2", key="port")
    memory.migrate(world.root / "other")
    memory.capture("Port 3", key="port")
    assert texts(memory.list()) == ["Port 3"]


def test_purging_a_copy_leaves_the_original(world):
    original = world.memory(world.folder("original"))
    original.capture("Staging is on port 6543")
    copy = world.memory()
    copy.migrate(original.cwd)
    copy.purge("p1")
    assert texts(original.list()) == ["Staging is on port 6543"]
