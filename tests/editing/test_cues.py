"""Cues: how they are checked, inherited, added to, imported, shown and purged."""

import json

import pytest
from support import ids

from memcore import MemcoreError, harness
from memcore.transfer.sources import extractor

FACT = "The staging database listens on port 6543"
NEWER = "The staging database listens on port 7654"


def numbered(count, word="cue"):
    return [f"{word} {number}" for number in range(count)]


def edit(world, old, new):
    store = world.store()
    store.write_bytes(store.read_bytes().replace(old.encode(), new.encode()))


def test_cues_are_tidied_and_keep_their_order(memory):
    given = [" psql\n timeout ", "", "连不上", "PSQL timeout", "  "]
    assert memory.capture(FACT, when=given).entry.when == ["psql timeout", "连不上"]


def test_one_string_is_one_cue(memory):
    assert memory.capture(FACT, when="slow, then fails").entry.when == ["slow, then fails"]


def test_an_empty_list_stores_no_field(memory):
    assert "when" not in memory.capture(FACT, when=[]).entry


@pytest.mark.parametrize(
    ("when", "code"),
    [
        (numbered(17), "entry.too_many_cues"),
        (["word " * 50], "entry.too_long"),
        (7, "entry.bad_cues"),
        ({"psql": 1}, "entry.bad_cues"),
        (["psql", None], "entry.bad_cues"),
        (["\ud800"], "entry.not_unicode"),
        (["DB_PASS=Xk9mP2qL"], "entry.credential"),
        (["db password", "hunter2"], "entry.credential"),
    ],
)
def test_bad_cues_are_refused(memory, when, code):
    with pytest.raises(MemcoreError) as refusal:
        memory.capture(FACT, when=when)
    assert refusal.value.code == code


def test_cues_may_speak_of_credentials(memory):
    when = ["reset password", "login fails", "API key", "secrets", ".env.local", "密码", "登录"]
    assert memory.capture(FACT, when=when).entry.when == when


def test_a_batch_takes_cues(memory):
    [receipt] = memory.capture_many([{"text": FACT, "when": ["psql"]}])
    assert receipt.entry.when == ["psql"]


@pytest.mark.parametrize(("given", "kept"), [(None, ["psql"]), ([], ["psql"]), ("new", ["new"])])
def test_a_correction_inherits_cues_unless_it_has_others(world, memory, given, kept):
    memory.capture(FACT, when=["psql"])
    assert harness.do_supersede(world.app, "p1", NEWER, when=given).entry.when == kept


def test_a_correction_to_a_stored_text_adds_its_cues_there(memory):
    memory.capture(FACT)
    memory.capture(NEWER, when=["psql"])
    assert memory.supersede("p1", NEWER, when=["timeout"]).entry.when == ["psql", "timeout"]


def test_cues_without_a_text_retire_nothing(world, memory):
    memory.capture(FACT)
    assert world.run("supersede", "p1", "--when", "psql").status != 0
    assert memory.get("p1").status == "active"


def test_a_repeat_adds_its_cues(memory):
    memory.capture(FACT, when=["psql"])
    assert memory.capture(FACT, when=["timeout"]).decision == "updated"
    assert memory.capture(FACT, when=["Timeout", "psql"]).decision == "unchanged"
    assert ids(memory.list(all=True)) == ["p1"]
    assert memory.get("p1").when == ["psql", "timeout"]


def test_the_oldest_cue_that_is_not_repeated_makes_room(memory):
    memory.capture(FACT, when=numbered(16))
    when = memory.capture(FACT, when=["cue 0", "psql"]).entry.when
    assert when == ["cue 0", *numbered(16)[2:], "psql"]


def test_an_agent_adds_cues_to_what_the_user_approved(memory, agent):
    memory.capture(FACT, propose=True)
    memory.approve("p1")
    assert agent.capture(FACT, when=["psql"]).decision == "updated"
    assert memory.get("p1").source == "user"
    assert agent.supersede("p1", NEWER).decision == "proposed"


def test_an_agent_adds_no_cues_to_a_redline(memory, agent):
    memory.capture("Never push to main", "redline")
    assert agent.capture("Never push to main", "redline", when=["git"]).entry.when is None


def test_only_the_user_puts_back_a_cue_that_was_removed_by_hand(world, memory, agent):
    memory.capture(FACT, when=["psql", "timeout"])
    edit(world, '"psql", ', "")
    assert agent.capture(FACT, when=["psql", "tunnel"]).entry.when == ["timeout", "tunnel"]
    assert agent.capture(FACT, when=["PSQL"]).decision == "unchanged"
    assert memory.capture(FACT, when=["psql"]).entry.when == ["timeout", "tunnel", "psql"]


def test_editing_one_entry_is_no_change_to_the_cues_of_another(world, memory):
    memory.capture(FACT, when=["psql (staging)"])
    memory.capture("Use pnpm")
    edit(world, "pnpm", "yarn")
    assert memory.get("p1").changes is None


@pytest.mark.parametrize(("written", "read"), [('"tunnel"', ["tunnel"]), ("[]", None), ("7", None)])
def test_cues_written_by_hand_are_given_their_shape(world, memory, written, read):
    memory.capture(FACT, when=["psql"])
    edit(world, '["psql"]', written)
    assert memory.get("p1").when == read


def test_the_commands_take_and_show_cues(world, memory):
    world.ok("capture", FACT, "--when", "psql", "--when", "timeout")
    assert "psql; timeout" in world.run("show", "p1").out
    assert world.ok("supersede", "p1", "--with", NEWER, "--when", "<b>")["entry"]["when"] == ["<b>"]
    assert "Cues: &lt;b>" in memory.export("markdown").decode()


@pytest.mark.parametrize(
    ("name", "content", "when"),
    [
        ("a.json", [{"text": FACT, "when": ["psql", "slow, late"]}], ["psql", "slow, late"]),
        ("a.jsonl", json.dumps({"text": FACT, "when": "psql"}), ["psql"]),
        ("a.csv", f"text,when\n{FACT},psql; timeout\n", ["psql", "timeout"]),
        ("a.csv", f"text,when\n{FACT},2026-03-01\n", None),
    ],
)
def test_imported_records_bring_cues(world, memory, name, content, when):
    world.ok("import", world.file(name, content))
    assert memory.get("p1").when == when


def import_record(world, when):
    world.ok("import", world.file("a.json", [{"text": FACT, "when": when}]))


def test_importing_again_does_not_push_out_cues_added_since(world, memory):
    import_record(world, numbered(16))
    added = memory.capture(FACT, when=numbered(16, "new")).entry.when
    import_record(world, numbered(16))
    assert memory.get("p1").when == added


def test_importing_again_adds_new_cues_but_not_removed_ones(world, memory):
    import_record(world, ["psql", "timeout"])
    edit(world, '"psql", ', "")
    import_record(world, ["psql", "timeout", "tunnel"])
    assert memory.get("p1").when == ["timeout", "tunnel"]


def test_an_extractor_gives_cues(memory):
    memory.add_source("notes", "Some notes")
    [proposal] = memory.flush_sources(lambda _: [{"text": FACT, "when": ["psql"]}])["proposals"]
    assert proposal.when == ["psql"]


def test_a_models_surplus_cues_do_not_cost_its_statement():
    item = {"text": FACT, "when": ["too long " * 30, *numbered(20)]}
    assert extractor.statement_in(item)["when"] == numbered(16)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_purge_leaves_no_cue(world, memory, encoding):
    memory.capture(FACT, when=["zebra crossing", "active"])
    memory.capture(FACT, when=["斑马线"])
    memory.capture("Use pnpm")
    copy = world.store().with_name("memory_store.json.bak")
    reformatted = json.dumps(json.loads(world.store().read_bytes()), indent=2, ensure_ascii=False)
    copy.write_bytes(reformatted.encode(encoding))
    memory.purge("p1")
    assert "zebra".encode(encoding) not in world.everything_stored()
    assert "斑马".encode(encoding) not in world.everything_stored()
    assert '"status": "active"'.encode(encoding) in copy.read_bytes()


@pytest.mark.parametrize(("text", "cue"), [("Zebra", "zebra"), (FACT, f"why {FACT.lower()}")])
def test_a_purge_reports_an_entry_that_has_the_text_as_a_cue(memory, text, cue):
    memory.capture(text)
    memory.capture("Use pnpm", when=[cue])
    assert "p2, which has it as a cue" in memory.purge("p1")["out_of_reach"]
