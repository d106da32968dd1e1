import sys

import pytest
from support import ROOT, ids, posix_only, texts

from memcore.review.audit import decide


@pytest.fixture(autouse=True)
def a_month_of_use(memory, agent):
    rules = ("Never push to main", "Write in English", "Ask before deleting")
    memory.capture_many({"text": text, "kind": "redline"} for text in rules)
    agent.capture("Name your sources", kind="redline")
    memory.capture_many({"text": f"Staging listens on port {port}"} for port in (6543, 7654))
    memory.capture("The release freeze is on", expires_at="2020-01-01")
    old_notes = ("The fax line is in the basement", "Invoices are numbered per tenant")
    memory.capture_many({"text": text, "created_at": "2020-01-01"} for text in old_notes)
    memory.replay("how are invoices numbered")
    memory.feedback("g2", "overruled", "wanted Chinese")


def at_a_terminal(*arguments):
    import pexpect

    command = [str(ROOT / "memcore"), *arguments]
    return pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60)


def audit(world, language="C.UTF-8"):
    world.monkeypatch.setenv("LANG", language)
    return at_a_terminal("audit")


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


@posix_only
def test_at_a_terminal_a_redline_needs_no_flag_and_purge_asks(memory):
    at_a_terminal("capture", "Typed by hand", "--kind", "redline").expect("created g5")
    terminal = at_a_terminal("purge", "g1")
    terminal.expect("Never push to main.*y/N")
    terminal.sendline("y")
    terminal.expect("purged g1")
    assert ids(memory.list(kind="redline")) == ["g2", "g3", "g5"]


def test_a_pair_that_was_kept_is_not_raised_again(world, memory):
    decide(memory.caller, "pairs", "keep", ["p1", "p2"])
    assert world.ok("audit")["pairs"] == []


def test_stats_count_entries_and_prompts(world):
    figures = world.ok("stats")
    assert figures["entries"]["redline"] == {"active": 3, "proposed": 1, "retired": 0}
    assert figures["prompts"] == 1
    assert ids(figures["most_recalled"]) == ["p5"]
    assert figures["bytes"]["median"] > 200
    assert figures["days"][-1]["recalled"] == 1
    assert "Most recalled" in world.run("stats").out


def test_a_case_follows_its_entry_and_compares_a_candidate_policy(world, memory):
    prompt = "how are invoices numbered"
    world.ok("case", "add", "--prompt", prompt, "--expect", "p5", "--not", "p1", "p4")
    memory.supersede("p5", "Invoices are numbered per year")
    assert world.ok("case", "run")["cases"][0]["expect"] == ["p6"]
    policy = world.file("policy.json", b'\xef\xbb\xbf{"top_k": 0}')
    compared = world.run("case", "run", "--policy", policy, "--json")
    assert compared.status == 1
    assert compared.json["passed"] == 1
    assert compared.json["cases"][0]["change"] == "worse"
    memory.supersede("p6", "Something else entirely")
    failed = world.run("case", "run")
    assert failed.status == 1
    assert failed.out == "c1  FAIL: missing p7  how are invoices numbered\n0 passed, 1 failed\n"
    world.ok("case", "remove", "c1")
    assert world.ok("case", "list") == []
