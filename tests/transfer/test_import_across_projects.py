from support import texts

from memcore import Memory

FACT = "The staging database listens on port 6543"


def test_an_import_is_undone_only_in_its_own_project(world):
    notes = world.file("notes.md", FACT)
    first, second = world.folder("first"), world.folder("second")
    batch = world.ok("import", notes, "--cwd", first)["batch"]
    world.ok("import", notes, "--cwd", second)
    Memory(project="shop").capture("In the shop")
    Memory(first).anchor("shop")
    assert "another project" in world.run("approve", "--batch", batch, "--cwd", second).err
    assert "another project" in world.run("import", "--undo", batch, "--cwd", second).err
    world.ok("import", "--undo", batch, "--cwd", first)
    assert texts(Memory(first).list()) == ["In the shop"]
    assert texts(Memory(second).list()) == [FACT]
