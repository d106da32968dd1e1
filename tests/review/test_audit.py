import sys

import pytest
from support import ROOT, ids, posix_only, texts

from memcore import MemcoreError

pytestmark = pytest.mark.usefixtures("a_month_of_use")


def audit(world, language="C.UTF-8"):
    import pexpect

    world.monkeypatch.setenv("LANG", language)
    command = [str(ROOT / "memcore"), "audit"]
    return pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60)


def test_without_a_terminal_the_report_is_printed_and_nothing_changes(world):
    before = world.everything_stored()
    report = world.ok("audit")
    assert ids(report["redlines"]) == ["g1", "g2", "g3"]
    assert ids(report["proposals"]) == ["g4"]
    assert ids(report["expired"]) == ["p3"]
    assert ids(report["unused"]) == ["p4"]
    assert [ids(pair) for pair in report["pairs"]] == [["p1", "p2"]]
    assert report["redlines"][1]["overruled"] == 1
    assert report["redlines"][1]["tokens"] > 5
    assert "wanted Chinese" in world.run("audit").out
    assert world.everything_stored() == before


@posix_only
def test_a_person_is_walked_through_every_item_with_one_key_each(world, memory):
    terminal = audit(world)
    for shown, typed in [
        ("Never push.*still hold.*uit", "\x1bOR"),
        ("", "k"),
        ("wanted Chinese.*uit", "e"),
        ("New wording", "用中文回答\n"),
        ("Ask before.*uit", "o"),
        ("What happened", "twice\n"),
        ("candidate.*uit", "r"),
        ("Name your.*uit", "k"),
        ("7654.*uit", "1"),
        ("freeze.*uit", "s"),
        ("fax.*uit", "k"),
    ]:
        terminal.expect(shown)
        terminal.send(typed)
    terminal.expect("finished")
    redlines = memory.replay("").redlines
    assert texts(redlines) == ["Never push to main", "Name your sources", "用中文回答"]
    report = world.ok("audit")
    assert report["audited_at"]
    assert report["pairs"] == []
    assert report["unused"] == []
    assert ids(report["expired"]) == ["p3"]


@posix_only
def test_stopping_early_loses_nothing_and_the_audit_resumes_in_chinese(world, memory):
    terminal = audit(world)
    for key in "kr\x03":
        terminal.expect("uit")
        terminal.send(key)
    terminal.expect("saved")
    assert memory.show("g2").status == "retired"
    assert world.ok("audit")["audited_at"] is None
    terminal = audit(world, "zh_CN.UTF-8")
    terminal.expect("Ask before deleting.*它仍然成立吗")
    assert "Never push" not in terminal.before
    terminal.close()


def test_a_pair_that_was_kept_is_not_raised_again(world, memory):
    memory.answer_audit("pairs", "keep", ["p1", "p2"])
    assert world.ok("audit")["pairs"] == []


def item_of(memory, section):
    return next(item for item in memory.audit_agenda()["items"] if item["section"] == section)


def test_an_expired_entry_is_kept_until_a_date(world, memory):
    assert item_of(memory, "expired")["asks_until"]
    receipt = memory.answer_audit("expired", "keep", "p3", until="2099-06-15")
    assert receipt.entry.expires_at.startswith("2099-06")
    world.ok(*receipt.undo)
    assert memory.get("p3").expired


def test_without_a_date_it_loses_its_end_and_the_receipt_says_so(memory):
    receipt = memory.answer_audit("expired", "keep", "p3")
    assert receipt.entry.expires_at is None
    assert "no longer has an end date" in receipt.warnings[0]


@pytest.mark.parametrize(
    ("answer", "until"), [("keep", "2020-02-02"), ("keep", "soon"), ("reword", "never")]
)
def test_a_refused_answer_leaves_it_expired(memory, answer, until):
    with pytest.raises(MemcoreError):
        memory.answer_audit("expired", answer, "p3", "", until=until)
    assert memory.get("p3").expired


@pytest.mark.parametrize("section", ["expired", "disputed"])
def test_an_entry_that_was_retired_meanwhile_is_not_revived(memory, section):
    memory.supersede("p3")
    with pytest.raises(MemcoreError) as refusal:
        memory.answer_audit(section, "keep", "p3", until="never")
    assert refusal.value.code == "review.item_changed"


def test_an_answer_names_the_version_that_was_seen(memory):
    item = item_of(memory, "redlines")
    memory.capture("Never push to main", kind="redline", on="run:git push*", block=True)
    with pytest.raises(MemcoreError):
        memory.answer_audit("redlines", "retire", "g1", version=item["version"])


def test_nothing_that_was_kept_is_asked_again(memory):
    for item in memory.audit_agenda()["items"]:
        memory.answer_audit(item["section"], "keep", ids(item["entries"]), version=item["version"])
    assert memory.audit_agenda()["items"] == []
    assert memory.finish_audit()["remaining"] == 0
    assert memory.audit_agenda()["items"] == []


def test_the_end_says_what_changed_and_when_the_next_is_due(memory):
    memory.answer_audit("redlines", "keep", "g1")
    memory.answer_audit("redlines", "reword", "g2", "Write in Chinese")
    memory.answer_audit("redlines", "retire", "g3")
    memory.answer_audit("proposals", "retire", "g4")
    outcome = memory.finish_audit()
    expected = {"kept": ["g1"], "reworded": ["g2"], "retired": ["g3"], "rejected": ["g4"]}
    assert outcome["changed"] == expected
    assert outcome["remaining"] == 3
    assert outcome["next_due"] == memory.stats()["next_due"]


def test_the_third_of_a_contradiction_remains(memory):
    memory.capture("Staging listens on port 8765")
    memory.answer_audit("pairs", "reword", ["p2", "p1"], "Staging listens on port 9876")
    assert ids(item_of(memory, "pairs")["entries"]) == ["p6", "p7"]


@posix_only
def test_the_terminal_asks_for_an_end_and_goes_on_past_twenty(world, memory):
    for item in memory.audit_agenda()["items"]:
        if item["section"] != "expired":
            memory.answer_audit(item["section"], "keep", ids(item["entries"]))
    memory.capture_many({"text": f"Note{number}", "propose": True} for number in range(21))
    terminal = audit(world)
    for shown, typed in [
        *[("uit", "s")] * 20,
        ("expired on.*uit", "k"),
        ("Until when", "30d\n"),
        ("still open: 21.*uit", "c"),
        ("Note20.*uit", "r"),
    ]:
        terminal.expect(shown)
        terminal.send(typed)
    terminal.expect("still open: 20")
    assert memory.get("p3").in_force
