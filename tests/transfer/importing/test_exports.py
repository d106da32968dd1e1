import json

from support import texts


def test_export_then_import_gives_back_every_field(world, memory):
    memory.capture("A rule", kind="redline", tags=["t"])
    memory.capture(
        "Old <b>",
        key="k",
        tags=["a"],
        external_id="x",
        expires_at="30d",
        evidence={"url": "u"},
        created_at="2020-02-02",
    )
    memory.supersede("p1", "New", "why")
    memory.feedback("p2", "helpful", "note")
    world.store().write_bytes(
        world.store().read_bytes().replace(b'"text": "New"', b'"mine": [1], "text": "New"')
    )
    before = memory.list(all=True)
    world.ok("export", "--output", world.root / "out.json")
    assert "&lt;b>" in world.run("export", "--format", "markdown").out
    world.monkeypatch.setenv("MEMCORE_HOME", str(world.root / "second"))
    batch = world.ok("import", world.root / "out.json")["batch"]
    assert world.ok("list", "--kind", "redline") == []
    world.ok("approve", "--batch", batch)
    assert world.ok("list", "--all") == json.loads(json.dumps(before))
    assert "only the user" in world.run("import", world.root / "out.json", agent=True).err


def test_an_export_brings_back_purged_entries_only_when_asked_and_deletes_no_redline(world, memory):
    uid = memory.capture("A rule", kind="redline").entry.uid
    memory.capture("A fact")
    path = world.file("out.json", world.ok("export") | {"purged_redlines": [uid]})
    memory.purge_project()
    assert "was purged" in world.run("import", path).out
    world.ok("import", path, "--include-purged")
    assert texts(memory.list()) == ["A rule", "A fact"]
