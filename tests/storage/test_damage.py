"""What is saved, and what the user is told, when a file is damaged or deleted."""

import json

import pytest
from support import delete, texts

NOTES = ["Deploys go out on Tuesday", "缓存十分钟后过期", "Invoices are numbered per tenant"]
FACT = "The staging database listens on port 6543"
PROMPT = "which port does staging use?"


@pytest.fixture
def store(world, memory):
    memory.capture_many({"text": text} for text in NOTES)
    return world.store()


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


def test_salvage_keeps_the_tombstones_and_takes_no_field_for_an_entry(memory, store):
    memory.capture("Outer", evidence={"text": "Inner"})
    uid = memory.show("p1").uid
    memory.purge("p1")
    store.with_name("index.sqlite").unlink()
    store.write_bytes(indented(store.read_bytes()).replace(b'"Outer"', b"Outer"))
    memory.capture("After")
    assert texts(memory.list()) == [*NOTES[1:], "After"]
    assert json.loads(store.read_bytes())["purged"] == [uid]


def test_a_damaged_registry_loses_no_project(world, memory, store):
    registry = world.home / "registry.json"
    registry.write_bytes(registry.read_bytes()[:-3])
    assert texts(memory.list()) == NOTES


@pytest.mark.parametrize("damage", [b"", b"{}", b'{"entries": [{"te'])
def test_what_damage_took_is_recovered_from_the_index(world, memory, damage):
    memory.capture("Never run migrations on prod", kind="redline", scope="project")
    world.store().write_bytes(damage)
    for _ in range(2):
        assert "Never run migrations" in world.hook().text
    assert memory.capture("After").entry.id == "p2"


def test_a_last_line_that_is_deleted_with_its_comma_left_behind_stays_deleted(world, memory):
    memory.capture_many([{"text": "Kept"}, {"text": "Deleted"}])
    lines = world.store().read_bytes().splitlines(keepends=True)
    world.store().write_bytes(b"".join(line for line in lines if b"Deleted" not in line))
    assert texts(world.ok("list")) == ["Kept"]


@pytest.mark.parametrize("kind", ["redline", "fact"])
def test_a_deleted_store_is_reported_and_recovered_from_its_index(world, memory, kind):
    memory.capture_many({"text": text, "kind": kind} for text in (FACT, "Purged"))
    memory.purge(memory.list()[1].id)
    store = world.store() if kind == "fact" else world.home / "memory_store.json"
    before = json.loads(store.read_bytes())
    store.unlink()
    answer = world.hook(PROMPT)
    assert "has been deleted" in answer.message
    assert FACT in answer.text
    assert "has been deleted" in world.run("doctor").out
    world.run("doctor", "--fix")
    after = json.loads(store.read_bytes())
    assert after["entries"] == before["entries"]
    assert after["purged"] == before["purged"]
    assert after["next_id"] == 3


def test_the_ids_of_a_store_that_was_deleted_with_its_index_are_not_given_again(world, memory):
    memory.capture(FACT)
    world.store().with_name("index.sqlite").unlink()
    world.store().unlink()
    receipt = memory.capture("After")
    assert receipt.entry.id == "p2"
    assert "has been deleted" in receipt.warnings[0]


@pytest.mark.parametrize("lost", ["the registry", "the project's folder"])
def test_the_user_is_told_of_a_deleted_registry_or_project_folder(world, memory, lost):
    memory.capture(FACT)
    if lost == "the registry":
        (world.home / "registry.json").unlink()
    else:
        delete(world.store().parent)
    assert "has been deleted" in world.hook().message
    assert "has been deleted" in world.run("doctor").out
