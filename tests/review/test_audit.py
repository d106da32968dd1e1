import sys

import pytest
from support import ROOT, ids, posix_only, texts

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
