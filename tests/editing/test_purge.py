import json

import pytest
from support import needs_git, sync, texts

from memcore import MemcoreError, Memory
from memcore.util import lock

TEXT = "Quokka merger closes in 三月"


@pytest.mark.parametrize("command", [["p1"], ["--project"]])
def test_purging_needs_confirmation(world, memory, command):
    memory.capture(TEXT)
    assert "--yes" in world.run("purge", *command).err
    assert texts(memory.list()) == [TEXT]


@pytest.mark.parametrize("cut", [3, 215])
def test_a_purged_entry_leaves_its_uid_and_nothing_else(world, memory, cut):
    memory.capture("An unrelated note")
    uid = memory.capture(TEXT, tags=["quokka"]).entry.uid
    whole = world.store().read_bytes()
    world.store().with_name("memory_store.json.corrupt-1").write_bytes(whole[:-cut])
    other_records = json.dumps([{"text": TEXT}, {"text": "Unsalvaged"}])
    world.store().with_name("memory_store.json.corrupt-2").write_text(other_records)
    world.store().with_name("memory_store.json.memcore-tmp").write_bytes(whole)
    memory.add_source("chat", f"Decision: {TEXT}")
    world.ok("case", "add", "--prompt", TEXT, "--expect", "p2")
    Memory(world.folder("copy")).migrate(world.app)
    memory.replay("when does the merger close", "session")
    receipt = world.ok("purge", "p2", "--yes")
    stored = world.everything_stored().lower()
    assert b"quokka" not in stored
    assert b"merger" not in stored
    assert "三月".encode() not in stored
    assert uid.encode() in stored
    assert b"unsalvaged" in stored
    assert receipt["purged"] == ["p2"]
    assert "exports" in receipt["out_of_reach"][0]
    assert memory.capture("Next").entry.id == "p3"
    assert texts(memory.search("unrelated")) == ["An unrelated note"]


def test_purging_a_redline_takes_the_proposal_that_quotes_it(world, memory, agent):
    memory.capture(TEXT, kind="redline")
    agent.supersede("g1")
    assert memory.purge("g1")["purged"] == ["g1", "g2"]
    assert b"uokka" not in world.everything_stored()


def test_purging_a_project_spares_the_redlines_and_other_projects(world, memory):
    memory.capture("A rule", kind="redline")
    memory.capture("Shared before")
    other = Memory(world.folder("other"))
    other.migrate(world.app)
    memory.capture(TEXT)
    memory.add_source("raw", TEXT)
    assert "another project's copies" in world.run("purge", "--project", "--yes").out
    assert b"uokka" not in world.everything_stored()
    assert texts(memory.list(all=True)) == ["A rule"]
    assert texts(other.list()) == ["A rule", "Shared before"]


def test_a_purge_spares_an_active_twin_and_another_projects_own_import(world, memory, agent):
    memory.capture("A rule", kind="redline")
    agent.supersede("g1")
    memory.purge("g2")
    other = world.folder("other")
    for folder in (world.app, other):
        world.ok("import", world.file("notes.md", TEXT), "--cwd", folder)
    assert any("another project" in place for place in memory.purge("p1")["out_of_reach"])
    assert texts(Memory(other).list()) == ["A rule", TEXT]


def test_a_purge_follows_an_imported_entry_through_migrations(world, memory):
    world.ok("import", world.file("notes.md", TEXT))
    Memory(world.folder("second")).migrate(world.app)
    Memory(world.folder("third")).migrate(world.root / "second")
    memory.purge("p1")
    assert b"uokka" not in world.everything_stored()


def test_a_redline_is_purged_from_the_source_that_it_came_from(world, memory):
    memory.add_source("chat", f"They said: {TEXT}")
    memory.flush_sources(lambda _: [{"text": TEXT, "kind": "redline"}])
    memory.purge("g1")
    assert b"uokka" not in world.everything_stored()


def test_a_purge_that_fails_part_way_can_be_run_again(world, memory, monkeypatch):
    memory.capture(TEXT)
    Memory(world.folder("zcopy")).migrate(world.app)
    monkeypatch.setattr(lock, "PATIENCE", 0.05)
    with lock.locked(str(world.store(world.root / "zcopy"))):
        assert world.run("purge", "p1", "--yes").status == 1
    world.ok("purge", "p1", "--yes")
    assert b"uokka" not in world.everything_stored()


@pytest.mark.parametrize(
    "name",
    [
        "memory_store.json~",
        "memory_store (conflicted copy 2027-01-02).json",
        ".memory_store.json.swp",
    ],
)
def test_a_copy_that_an_editor_left_is_cleaned(world, memory, name):
    memory.capture(TEXT)
    world.store().with_name(name).write_bytes(world.store().read_bytes())
    assert any(name in path for path in memory.purge("p1")["cleaned"])
    assert b"uokka" not in world.everything_stored()


def test_whatever_else_still_holds_the_text_is_named(world, memory):
    memory.capture("An earlier wording")
    memory.supersede("p1", TEXT)
    memory.capture("A note", evidence={"see": TEXT})
    world.file("user/.memcore/notes.txt", TEXT)
    named = "\n".join(memory.purge("p2")["out_of_reach"])
    assert "p1, another version" in named
    assert "p3, which quotes it" in named
    assert "notes.txt" in named


def test_a_restore_does_not_bring_back_a_repeat_that_an_anchor_left_out(world, memory):
    memory.capture(TEXT)
    Memory(project="shop").capture(TEXT)
    world.ok("backup", "create", world.root / "all.zip")
    memory.anchor("shop")
    memory.purge("p1")
    world.ok("backup", "restore", world.root / "all.zip")
    assert b"uokka" not in world.everything_stored()


def test_a_file_that_was_imported_over_a_typed_entry_does_not_bring_it_back(world, memory):
    memory.capture(TEXT)
    world.ok("import", world.file("notes.md", TEXT))
    memory.purge("p1")
    assert world.ok("import", world.root / "notes.md")["created"] == 0


@pytest.mark.parametrize(
    "step",
    [
        "memcore.editing.side_files.take_along",
        "memcore.storage.home.Scope.remove_store",
        "shutil.rmtree",
    ],
)
def test_a_purge_finds_what_a_killed_anchor_left(world, memory, monkeypatch, step):
    def killed(*_, **__):
        raise KeyboardInterrupt

    Memory(project="shop").capture("In the shop")
    world.ok("import", world.file("notes.md", TEXT))
    memory.add_source("raw", TEXT)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(step, killed)
        memory.anchor("shop")
    memory.purge(memory.search("quokka")[0].id)
    assert b"uokka" not in world.everything_stored()


@pytest.mark.parametrize("id_spells_the_name", [False, True])
def test_a_purged_tenant_leaves_no_trace_and_no_restore_brings_her_back(world, id_spells_the_name):
    if id_spells_the_name:  # as in format 1
        project = {"id": "carol-example-com-0a", "name": "carol@example.com"}
        world.file("user/.memcore/registry.json", {"entries": [project]})
    carol = Memory(project="carol@example.com")
    carol.replay("hello", "carol's first chat")
    carol.capture(TEXT, external_id="carol-1")
    carol.add_source("carol-2", TEXT)
    carol.replay("the quokka merger", "carol's second chat")
    world.ok("backup", "create", world.root / "all.zip")
    carol.purge_project()
    for _ in range(2):
        assert b"carol" not in world.everything_stored()
        assert b"uokka" not in world.everything_stored()
        assert not list(world.home.rglob("*carol*"))
        assert world.ok("projects") == []
        assert world.ok("log") == []
        world.ok("backup", "restore", world.root / "all.zip")
    assert carol.capture("She is back").entry.id == "p2"
    assert world.ok("projects")[0]["name"] == "carol@example.com"


@needs_git
def test_a_purged_tenant_does_not_come_back_by_sync(machine):
    a, b = machine("a"), machine("b")
    Memory(home=a.home, project="carol").capture(TEXT)
    for each in (a, b):
        each.sync()
    Memory(home=a.home, project="carol").purge_project()
    for each in (a, b, a):
        each.sync()
    for each in (a, b):
        assert b"carol" not in each.everything_stored()
        assert b"uokka" not in each.everything_stored()


def test_a_tenants_receipt_tells_nothing_of_another(world):
    alice, bob = Memory(project="alice"), Memory(project="bob")
    bob.capture_many([{"text": TEXT}, {"text": "Another"}])
    alone = bob.purge("p2")
    alice.capture(TEXT)
    assert bob.purge("p1")["out_of_reach"] == alone["out_of_reach"]
    assert texts(alice.list()) == [TEXT]


def test_purged_text_does_not_come_back_under_a_new_heading_or_by_a_retry(world, memory):
    world.ok("import", world.file("notes.md", f"# Deals\n\n{TEXT}"))
    memory.capture("Sent twice", external_id="message-1")
    memory.purge("p1")
    memory.purge("p2")
    assert world.ok("import", world.file("notes.md", f"# Notes\n\n{TEXT}"))["created"] == 0
    with pytest.raises(MemcoreError, match="purged"):
        memory.capture("Sent twice", external_id="message-1")


def test_a_tenant_hears_of_its_own_migrated_copies():
    Memory(project="old").capture(TEXT)
    Memory(project="new").migrate("old", scope="global")
    receipt = Memory(project="new").purge_project()
    assert any("migrate" in place for place in receipt["out_of_reach"])
    assert Memory(project="never seen").purge_project()["purged"] == []


SAID = "We buy the quokka firm in spring"
UNRELATED = "Decision: invoices go out monthly"


def extracted(memory, **fields):
    memory.add_source("standup", SAID)
    memory.flush_sources(lambda said: [{"text": TEXT, **fields}] if said == SAID else [])


def test_a_purge_spares_another_projects_source_with_the_same_id(world, memory):
    Memory(world.folder("other")).add_source("standup", UNRELATED)
    extracted(memory, kind="redline")
    memory.purge("g1")
    assert UNRELATED.encode() in world.everything_stored()
    assert b"uokka" not in world.everything_stored()


def test_a_purge_spares_another_machines_source_with_the_same_id(machine):
    a, b = machine("a"), machine("b")
    b.memory.add_source("standup", UNRELATED)
    extracted(a.memory)
    sync(a, b)
    a.memory.purge("p1")
    sync(a, b)
    assert UNRELATED.encode() in b.everything_stored()


def test_a_purge_finds_the_source_that_an_anchor_gave_another_id(world, memory):
    shop = Memory(world.folder("shop"))
    shop.anchor("shop")
    shop.add_source("standup", UNRELATED)
    extracted(memory)
    memory.anchor("shop")
    memory.purge("p1")
    assert b"uokka" not in world.everything_stored()
    assert UNRELATED.encode() in world.everything_stored()


def test_a_purge_empties_a_cited_source_that_an_earlier_purge_has_changed(world, memory):
    extracted(memory)
    memory.purge(memory.capture("in spring").entry.id)
    memory.purge("p1")
    assert b"uokka" not in world.everything_stored()


@pytest.mark.parametrize("carrier", ["sync", "export"])
def test_a_purge_that_arrives_takes_a_redline_out_of_its_source(world, machine, carrier):
    a, b = machine("a"), machine("b")
    extracted(a.memory, kind="redline")
    sync(a, b)
    b.memory.purge("g1")
    if carrier == "sync":
        sync(b, a)
    else:
        a.ok("import", world.file("export.json", b.run("export").out))
    assert b"uokka" not in a.everything_stored()


def test_an_agent_only_proposes_a_text_that_was_purged_on_another_machine(machine):
    a, b = machine("a"), machine("b")
    a.memory.capture(TEXT)
    sync(a, b)
    b.memory.purge("p1")
    sync(b, a)
    assert Memory(a.folder, a.home, actor="agent").capture(TEXT).entry.status == "proposed"


def test_a_purge_spares_the_cases_of_another_workspace(world):
    for name in ("one", "two"):
        folder = world.folder(name)
        member = Memory(folder)
        member.anchor(name)
        member.set_workspace(name)
        member.capture(f"Workspace {name} ships on Friday", scope="workspace")
        member.add_case("when do we ship", expect=["w1"])
    Memory(world.folder("one")).purge("w1")
    assert Memory(world.folder("one")).cases() == []
    assert len(Memory(world.folder("two")).cases()) == 1
