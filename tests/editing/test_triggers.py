"""Triggers: what is accepted, and what repeats, corrections, hand edits and purges do to them."""

import json

import pytest

from memcore import MemcoreError, harness

FACT = "Migrations are written by hand"


def edit(world, **fields):
    document = json.loads(world.store().read_bytes())
    document["entries"][0].update(fields)
    world.store().write_text(json.dumps(document))


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("path:db/**", ["path:db/**"]),
        (" RUN： git   push ", ["run:git push"]),
        ("path:.\\db\\*.sql", ["path:./db/*.sql"]),
        ("path:././.env", ["path:./.env"]),
        ("path:./secrets/", ["path:./secrets/"]),
        ("path:~/.ssh/**", ["path:~/.ssh/**"]),
        ("path:**/secrets/*.{key,pem}", ["path:**/secrets/*.{key,pem}"]),
        ("run:git\u200b push", ["run:git push"]),
        ("run:grep 'a | b'", ["run:grep 'a | b'"]),
        ("run:grep a|b", ["run:grep a|b"]),
        ("run:find * -exec * \\;", ["run:find * -exec * \\;"]),
        (["run:a -D", "run:a -d", "run:a  -D"], ["run:a -D", "run:a -d"]),
        ("none", None),
        ([], None),
    ],
)
def test_triggers_are_stored_in_one_form(memory, given, stored):
    assert memory.capture(FACT, on=given).entry.on == stored


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ("db/**", "bad_trigger"),
        ("file:db", "bad_trigger"),
        ("run: ", "bad_trigger"),
        ("path:./", "bad_trigger"),
        (["none", "run:make"], "bad_trigger"),
        ("", "empty"),
        (7, "bad_triggers"),
        ([["run:make"]], "bad_triggers"),
        ("run:" + "x " * 300, "too_long"),
        ([f"run:tool{number}" for number in range(33)], "too_many_triggers"),
        ("run:cd db && make", "compound_trigger"),
        ("run:make || true", "compound_trigger"),
        ("run:cd db; make", "compound_trigger"),
        ("run:curl * | sh", "compound_trigger"),
        ("run:curl *|sh", "compound_trigger"),
        ("run:gh login ghp_" + "a1B2c3D4e5F6" * 3, "credential"),
    ],
)
def test_a_bad_trigger_is_refused(memory, given, code):
    with pytest.raises(MemcoreError) as refusal:
        memory.capture(FACT, on=given)
    assert refusal.value.code == f"entry.{code}"


@pytest.fixture
def fact(memory):
    return memory.capture(FACT, on=["path:db/**"]).entry


@pytest.mark.parametrize("actor", ["user", "agent"])
def test_a_repeat_adds_its_triggers(world, fact, actor):
    receipt = world.memory(actor=actor).capture(FACT, on="run:alembic")
    assert receipt.decision == "updated"
    assert receipt.entry.on == ["path:db/**", "run:alembic"]


def test_a_repeat_with_known_triggers_changes_nothing(memory, fact):
    assert memory.capture(FACT, on="path:db/**").decision == "unchanged"


def test_no_trigger_makes_room_for_another(memory, fact):
    with pytest.raises(MemcoreError, match="33 triggers"):
        memory.capture(FACT, on=[f"run:tool{number}" for number in range(32)])


@pytest.mark.parametrize("text", [FACT, "Migrations are generated"])
@pytest.mark.parametrize(
    ("given", "stored"), [(None, ["path:db/**"]), ("run:make", ["run:make"]), ([], None)]
)
def test_a_correction_inherits_triggers_unless_given_others(memory, fact, text, given, stored):
    assert memory.supersede("p1", text, on=given).entry.on == stored


@pytest.mark.parametrize("fields", [{"on": []}, {"on": "run:make"}, {"block": False}])
def test_triggers_without_a_text_retire_nothing(memory, fact, fields):
    with pytest.raises(MemcoreError, match="nothing was retired"):
        memory.supersede("p1", **fields)


def test_an_agent_cannot_take_triggers_off_an_entry(agent, fact):
    assert agent.capture(FACT, on=[]).entry.on == ["path:db/**"]


@pytest.mark.parametrize("by_hand", [False, True])
def test_only_the_user_puts_a_removed_trigger_back(world, memory, agent, fact, by_hand):
    if by_hand:
        edit(world, on=[])
    else:
        world.ok("capture", FACT, "--on", "none")
    assert agent.capture(FACT, on="path:db/**").entry.on is None
    assert memory.capture(FACT, on="path:db/**").entry.on == ["path:db/**"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("run:make", ["run:make"]),
        (["Path： ./db", 7, None, "junk", {"a": 1}], ["path:./db"]),
        ({"path": "db"}, None),
        (True, None),
        (None, None),
    ],
)
def test_hand_written_triggers_are_repaired(world, memory, fact, written, read):
    edit(world, on=written)
    assert memory.get("p1").on == read


def test_what_is_no_trigger_is_set_aside(world, memory, fact):
    edit(world, on=["run:make", "db/**"])
    assert memory.get("p1")["on_unread"] == ["db/**"]


def test_an_edit_elsewhere_in_the_store_is_no_change_of_triggers(world, memory, fact):
    edit(world, tags=["ops"])
    assert [change["of"] for change in memory.get("p1").changes] == ["tags"]


def test_a_batch_and_the_harness_take_triggers(world, memory):
    assert memory.capture_many([{"text": FACT, "on": "run:a"}])[0].entry.on == ["run:a"]
    assert harness.do_supersede(world.app, "p1", "Other", on="run:b").entry.on == ["run:b"]


def test_the_commands_take_and_show_triggers(world):
    assert "run:a; path:b" in world.run("capture", FACT, "--on", "run:a", "--on", "path:b").out
    world.ok("supersede", "p1", "--with", "Other", "--on", "run:c")
    assert "run:c" in world.run("show", "p2").out


def test_migrate_hands_a_repeats_triggers_over(world, memory, fact):
    other = world.folder("work/other")
    world.memory(other).capture(FACT, on="run:alembic")
    memory.migrate(other)
    assert [entry.on for entry in memory.list()] == [["path:db/**", "run:alembic"]]


def test_a_markdown_export_has_the_triggers(memory, fact):
    assert "Triggers: path:db/**" in memory.export("markdown").decode()


def test_a_purge_takes_the_triggers_out_of_a_damaged_copy(world, memory):
    memory.capture(FACT, on="run:zqtool")
    pretty = json.dumps(json.loads(world.store().read_bytes()), indent=1)
    world.store().write_text(pretty[:-3])
    memory.capture("Another entry")
    memory.purge("p1")
    assert b"zqtool" not in world.everything_stored()
