"""What the user decided stays decided, whatever another home, an import or a backup brings."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from support import ids, needs_git, sync, texts

from memcore import Memory
from memcore.util import clock

pytestmark = needs_git
NOTES = (
    "## Redlines\n\n- Never push to main.\n\n"
    "## Staging\n\n- The staging database listens on port 6543.\n"
)


def import_notes(machine, notes=NOTES):
    (machine.folder / "CLAUDE.md").write_text(notes)
    return machine.ok("import", machine.folder / "CLAUDE.md")


def rule_on_both(a, b, text="First wording"):
    a.memory.capture(text, kind="redline")
    sync(a, b)
    b.ok("approve", "--all")


def a_day_passes(monkeypatch):
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)


def test_a_later_import_elsewhere_undoes_no_approval_or_correction(a, b, monkeypatch):
    import_notes(a)
    a.memory.approve("g1")
    a.memory.supersede("p1", "Staging is on port 7654")
    sync(a)
    a_day_passes(monkeypatch)
    import_notes(b)
    sync(b, a)
    assert a.in_force() == [a.memory.show("g1").text, "Staging is on port 7654"]
    assert b.in_force() == ["Staging is on port 7654"]


def test_a_second_clone_that_imports_and_then_joins_undoes_no_correction(world, a, monkeypatch):
    import_notes(a)
    a.memory.anchor("shop")
    a.memory.supersede("p1", "Staging is on port 7654")
    second = world.repository("second")
    a_day_passes(monkeypatch)
    a.ok("import", a.folder / "CLAUDE.md", "--cwd", second)
    a.ok("anchor", "shop", "--cwd", second)
    assert a.in_force() == ["Staging is on port 7654"]


def test_an_import_elsewhere_does_not_bring_back_what_was_typed_and_retired(a, b):
    a.memory.capture("Deploys go out on Friday.")
    a.memory.supersede("p1")
    import_notes(b, "Deploys go out on Friday.")
    sync(a, b, a)
    assert a.in_force() == []
    assert b.in_force() == []


def test_an_edit_of_the_file_only_proposes_to_replace_what_the_user_restored(a):
    import_notes(a, "The staging database listens on port 6543.")
    a.memory.supersede("p1")
    a.memory.restore("p1")
    assert import_notes(a, "The staging database listens on port 7654.")["proposed"] == 1
    assert a.in_force() == ["The staging database listens on port 6543."]


def test_an_approval_elsewhere_does_not_outrank_an_approval_and_retirement_here(a, b):
    for machine in (a, b):
        import_notes(machine)
    a.memory.approve("g1")
    a.memory.supersede("g1")
    b.memory.approve("g1")
    sync(a, b, a)
    assert a.memory.list(kind="redline") == []
    assert b.memory.list(kind="redline") == []
    assert a.memory.list(status="proposed") == []


def test_a_clock_that_runs_fast_does_not_make_an_old_change_win(a, b, monkeypatch):
    a.memory.capture("A fact")
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: clock.parse("2090-01-01"))
        a.memory.supersede("p1")
    sync(a, b)
    b.memory.restore("p1")
    assert sync(b, a)["rivals"] == []
    assert a.in_force() == ["A fact"]


@pytest.mark.parametrize("edited", ["Aaa", "Zzz"])
def test_a_hand_edit_stays_here_and_arrives_there(a, b, edited):
    a.memory.capture("Mmm is the fact")
    rule_on_both(a, b, "Mmm is the rule")
    a.edit_by_hand("Mmm", edited)
    sync(a, b, a)
    assert a.in_force() == [f"{edited} is the rule", f"{edited} is the fact"]
    assert a.memory.show("p1").text == f"{edited} is the fact"
    assert b.in_force() == ["Mmm is the rule", f"{edited} is the fact"]
    b.ok("approve", "--all")
    sync(b, a)
    assert a.in_force() == b.in_force()


@pytest.mark.parametrize("written_since", [False, True])
def test_a_hand_edit_outlasts_a_restore(world, a, written_since):
    rule = {"text": "Mmm is the rule", "kind": "redline"}
    a.memory.capture_many([rule, {"text": "Mmm is the fact"}])
    a.ok("backup", "create", world.root / "old.zip")
    a.edit_by_hand("Mmm", "Aaa")
    if written_since:
        a.memory.feedback("p1", "helpful")
    a.ok("backup", "restore", world.root / "old.zip")
    assert a.in_force() == ["Aaa is the rule", "Aaa is the fact"]


def test_a_hand_edit_in_a_backup_does_not_undo_what_was_decided_since(world, a):
    a.memory.capture("A fact")
    a.edit_by_hand('"status": "active"', '"status": "retired"')
    a.ok("backup", "create", world.root / "old.zip")
    a.memory.restore("p1")
    a.ok("backup", "restore", world.root / "old.zip")
    assert a.in_force() == ["A fact"]


def test_a_hand_edit_outlasts_another_import_of_its_file(a):
    import_notes(a)
    a.edit_by_hand("6543", "7654")
    assert import_notes(a)["created"] == 0
    assert "6543" not in "".join(a.in_force())


def test_other_fields_that_are_edited_by_hand_travel_too(a, b):
    a.memory.capture("A fact", tags=["old"], expires_at="2090-01-01")
    sync(a, b)
    store = Path(a.memory.where()["store"])
    document = json.loads(store.read_bytes())
    del document["entries"][0]["expires_at"]
    document["entries"][0] |= {"tags": ["new"], "kind": "lesson"}
    store.write_text(json.dumps(document, indent=2))
    b.memory.supersede("p1")
    sync(b, a, b)
    for machine in (a, b):
        entry = machine.memory.show("p1")
        assert entry.tags == ["new"]
        assert entry.kind == "lesson"
        assert entry.expires_at is None
        assert entry.status == "retired"


def test_a_line_that_is_deleted_by_hand_is_retired_everywhere_and_can_be_restored(a, b):
    a.memory.capture_many([{"text": "Deleted"}, {"text": "Kept"}])
    sync(a, b)
    store = Path(a.memory.where()["store"])
    lines = store.read_bytes().splitlines(keepends=True)
    store.write_bytes(b"".join(line for line in lines if b"Deleted" not in line))
    sync(a, b)
    assert a.in_force() == ["Kept"]
    assert b.in_force() == ["Kept"]
    b.memory.restore("p1")
    sync(b, a)
    assert sorted(a.in_force()) == ["Deleted", "Kept"]


def test_what_damage_takes_is_not_taken_for_a_deletion(a, b):
    a.memory.capture_many([{"text": "Broken"}, {"text": "Kept"}])
    sync(a, b)
    a.edit_by_hand('"Broken"', "Broken")
    a.run("sync")
    assert sorted(a.in_force()) == ["Broken", "Kept"]


def test_rival_hand_edits_are_both_kept_and_raised(a, b):
    a.memory.capture("Mmm")
    sync(a, b)
    a.edit_by_hand("Mmm", "Use the socket")
    b.edit_by_hand("Mmm", "The port is 1")
    [rivals] = sync(a, b)["rivals"]
    assert sorted(texts(rivals)) == ["The port is 1", "Use the socket"]
    sync(a)
    for machine in (a, b):
        assert sorted(machine.in_force()) == ["The port is 1", "Use the socket"]
        assert len(machine.ok("audit")["pairs"]) == 1


@pytest.mark.parametrize(("answer", "expected"), [("keep", ["Corrected"]), ("retire", [])])
def test_a_retirement_against_a_correction_is_raised_until_the_audit_settles_it(
    a, b, answer, expected
):
    a.memory.capture("A fact")
    sync(a, b)
    a.memory.supersede("p1", "Corrected")
    b.memory.supersede("p1")
    sync(a, b, a)
    [disputed] = a.ok("audit")["disputed"]
    assert disputed["text"] == "Corrected"
    a.memory.answer_audit("disputed", answer, [disputed["id"]])
    sync(a, b)
    assert b.ok("audit")["disputed"] == []
    assert b.in_force() == expected


def test_the_old_wording_holds_until_the_one_named_by_supersede_is_approved(a, b):
    rule_on_both(a, b)
    a.memory.capture("Second wording", kind="redline")
    a.memory.supersede("g1", by="g2")
    assert texts(sync(a, b)["kept"]) == ["First wording"]
    assert b.in_force() == ["First wording"]
    assert ids(b.memory.approve("g2").replaced) == ["g1"]
    sync(b, a)
    assert a.in_force() == ["Second wording"]
    assert b.in_force() == ["Second wording"]


def test_two_homes_that_each_prefer_the_other_wording_do_not_end_with_neither(a, b):
    rule_on_both(a, b)
    rule_on_both(a, b, "Second wording")
    a.memory.supersede("g1", by="g2")
    b.memory.supersede("g2", by="g1")
    sync(a, b, a)
    assert a.in_force() == ["Second wording"]
    assert b.in_force() == ["First wording"]


def test_a_redline_that_is_purged_elsewhere_is_named(a, b):
    a.memory.capture("A rule", kind="redline")
    sync(a, b)
    b.memory.reject("g1")
    b.memory.purge("g1")
    sync(b)
    out = a.run("sync").out
    assert "Redline g1 (redlines) was purged on another machine, and is no longer in force" in out


def test_a_purge_of_a_rewording_leaves_nobody_with_neither(a, b):
    rule_on_both(a, b)
    a.memory.supersede("g1", "Second wording")
    sync(a, b)
    b.memory.purge("g2")
    sync(b, a, b)
    assert a.in_force() == ["First wording"]
    assert b.in_force() == ["First wording"]


def test_a_purge_reaches_a_copy_that_was_migrated_on_another_machine(world, a, b):
    a.memory.capture("Quokka merger closes in March")
    sync(a, b)
    other = Memory(world.folder("other"), b.home)
    other.anchor("other")
    other.migrate(b.folder)
    sync(b)
    a.memory.purge("p1")
    sync(a)
    assert b"Quokka" not in a.everything_stored()
    sync(b)
    assert b"Quokka" not in b.everything_stored()


def test_a_late_correction_by_an_import_only_proposes_to_undo_a_retirement(a, b):
    for machine in (a, b):
        import_notes(machine, "The staging database listens on port 6543.")
    a.memory.supersede("p1")
    import_notes(b, "The staging database listens on port 7654.")
    sync(a, b, a)
    assert a.in_force() == []
    assert b.in_force() == []
    assert texts(a.memory.proposals()) == ["The staging database listens on port 7654."]


def test_a_late_correction_by_an_agent_does_not_stand_beside_the_users(a, b):
    a.memory.capture("Staging is on port 6543")
    sync(a, b)
    a.memory.supersede("p1", "Staging is on port 7000")
    Memory(b.folder, b.home, actor="agent").supersede("p1", "Staging is on port 8000")
    sync(a, b, a)
    assert a.in_force() == ["Staging is on port 7000"]
    assert b.in_force() == ["Staging is on port 7000"]


def test_purging_an_old_wording_keeps_it_in_force_elsewhere_until_the_new_one_is_approved(a, b):
    rule_on_both(a, b)
    a.memory.supersede("g1", "Second wording")
    a.memory.purge("g1")
    sync(a, b)
    assert b.in_force() == ["First wording"]
    b.ok("approve", "--all")
    sync(b)
    assert b.in_force() == ["Second wording"]
    assert b"First wording" not in b.everything_stored()


def test_a_redline_that_is_made_a_fact_elsewhere_is_named(a, b):
    a.memory.capture("Squash every merge", kind="redline", scope="project")
    sync(a, b)
    b.ok("approve", "--all")
    b.edit_by_hand('"kind": "redline"', '"kind": "fact"')
    assert texts(sync(b, a)["redlines"]) == ["Squash every merge"]
