import pytest
from support import ids, texts

from memcore import MemcoreError, harness


def test_an_entry_has_its_source_and_an_exact_repeat_is_unchanged(memory):
    first = memory.capture("Use pnpm", kind="decision")
    assert first.decision == "created"
    assert first.entry.id == "p1"
    assert first.entry.source == "user"
    assert first["entry"]["kind"] == "decision"
    assert {memory.capture(" Use pnpm\r\n").decision for _ in range(50)} == {"unchanged"}
    assert len(memory.list(all=True)) == 1


@pytest.mark.parametrize(
    ("label", "source"), [("用户", "user"), ("[AI推断]", "ai"), ("【文档】", "doc"), ("AI", "ai")]
)
def test_a_source_may_be_named_in_chinese(memory, label, source):
    assert memory.capture("A note", source=label).entry.source == source


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("port 6543", "port 7654"),
        ("Use npm", "Use pnpm"),
        ("Deploy on Fridays", "Do not deploy on Fridays"),
        ("The API uses cursor pagination.", "the api uses cursor pagination"),
        ("测试库端口是6543", "测试库端口是7654"),
        ("周五可以上线", "周五不可以上线"),
    ],
)
def test_a_near_repeat_or_contradiction_is_kept_and_named(world, memory, first, second):
    memory.capture(first)
    printed = world.run("capture", second).out
    assert "WARN p1" in printed
    assert "supersede p1 --by p2" in printed
    assert texts(memory.list()) == [first, second]


def test_entries_on_one_topic_draw_no_warning(memory):
    memory.capture("The staging database listens on port 6543")
    assert memory.capture("Back up the production database every night to S3").similar == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": "字" * 5462}, "over the limit"),
        ({"text": "half \ud83d"}, "not valid Unicode"),
        ({"text": 7}, "string"),
        ({"text": "x", "kind": "idea"}, "kind"),
        ({"text": "x", "source": "me"}, "source"),
        ({"text": "x", "created_at": "01/02/2024"}, "not a date"),
        ({"text": "x", "colour": "red"}, "not a field"),
        ({"text": "x", "supersedes": "p9"}, "no entry"),
        ({"text": "x", "scope": "global"}, "only redlines"),
    ],
)
def test_bad_input_is_refused_with_its_cause(memory, fields, cause):
    with pytest.raises(MemcoreError, match=cause):
        memory.capture(**fields)
    assert memory.list(all=True) == []


def test_the_longest_text_is_stored_whole(memory):
    memory.capture("x" * 16384)
    assert texts(memory.list()) == ["x" * 16384]


def test_the_injected_block_and_its_lines_are_refused(memory):
    memory.capture("Deploys go out on Tuesday")
    block = memory.replay("when do deploys go out").text
    for echo in (block, f"Context was:\n{block}", block.splitlines()[2]):
        with pytest.raises(MemcoreError, match="own injected"):
            memory.capture(echo)


def test_superseding_is_one_step_and_keeps_the_trail(memory):
    memory.capture("Install with npm", kind="decision", tags=["tools"])
    new = memory.supersede("p1", "Install with pnpm", "faster").entry
    old = memory.show("p1")
    assert new.kind == "decision"
    assert new.tags == ["tools"]
    assert old.status == "retired"
    assert old.superseded_by == "p2"
    assert old.reason == "faster"
    assert ids(memory.search("install npm")) == ["p2"]
    assert ids(memory.replay("how do I install with npm").recalled) == ["p2"]
    assert ids(old.history) == ["p1", "p2"]


@pytest.mark.parametrize("entry_id", ["p9", "p1", "g1", "w1", "nonsense"])
def test_superseding_an_unknown_retired_or_foreign_id_changes_nothing(world, memory, entry_id):
    other = world.memory(world.folder("other"))
    other.capture_many({"text": f"Other {number}"} for number in range(9))
    memory.capture("Old")
    memory.supersede("p1")
    before = world.store().read_bytes()
    with pytest.raises(MemcoreError):
        memory.supersede(entry_id, "New")
    assert world.store().read_bytes() == before


def test_times_are_stored_as_utc_and_shown_as_local_dates(world, memory, in_shanghai):
    timed = memory.capture("Just after midnight", created_at="2027-01-02T00:05").entry
    assert timed.created_at == "2027-01-01T16:05:00Z"
    dated = memory.capture("A bare date", created_at="2026/5/8").entry
    assert dated.created_at == "2026-05-07T16:00:00Z"
    assert "[p1 2027-01-02 user]" in memory.replay("just after midnight").text
    assert "p1  2027-01-02" in world.run("list").out
    assert ids(memory.list(since="2027-01-02", until="2027-01-02")) == ["p1"]


def test_a_batch_gives_a_receipt_for_each_item_refusals_too(memory):
    items = [
        {"text": "One"},
        {"text": ""},
        {"text": "One"},
        "no dict",
        {"text": "A rule", "kind": "redline"},
        {"text": "Two", "source": "doc"},
    ]
    receipts = memory.capture_many(items)
    decisions = [receipt.decision for receipt in receipts]
    assert decisions == ["created", "refused", "unchanged", "refused", "created", "created"]
    assert "empty" in receipts[1].error
    assert ids(memory.list()) == ["g1", "p1", "p2"]


def test_more_than_twelve_redlines_draw_a_warning(memory):
    for number in range(12):
        assert not memory.capture(f"Rule {number}", kind="redline").warnings
    assert memory.capture("Rule 12", kind="redline").warnings


def test_a_redline_that_would_not_fit_is_refused_at_capture_and_at_approval(memory, agent):
    memory.capture("规" * 2900, kind="redline")
    proposal = agent.capture("则" * 200, kind="redline").entry
    with pytest.raises(MemcoreError, match="too long to send whole"):
        memory.capture("x" * 600, kind="redline")
    with pytest.raises(MemcoreError, match="too long to send whole"):
        memory.approve(proposal.id)
    assert memory.supersede("g1", "矩" * 2950).decision == "updated"


def test_a_new_value_under_a_key_supersedes_the_old(memory):
    assert memory.capture("The port is 1", key="port").decision == "created"
    assert memory.capture("The port is 1", key="port").decision == "unchanged"
    assert memory.capture("The port is 2", key="port").decision == "updated"
    assert memory.capture("The port is 1", key="port").decision == "updated"
    assert ids(memory.list()) == ["p3"]


def test_an_external_id_makes_a_retry_harmless_and_other_text_a_refusal(memory):
    memory.capture("Sent once", external_id="job-1")
    memory.supersede("p1")
    assert memory.capture("Sent once", external_id="job-1").decision == "unchanged"
    with pytest.raises(MemcoreError, match="external id"):
        memory.capture("Something else", external_id="job-1")


def test_an_entry_expires_by_itself_and_a_bare_date_lasts_that_whole_day(memory):
    today = memory.capture("The release freeze is on", expires_at="30d").entry.date
    memory.capture("The release freeze covers hotfixes", expires_at=today)
    memory.capture("The release freeze covers docs", expires_at="2020-01-01")
    result = memory.preview("release freeze")
    assert sorted(ids(result.recalled)) == ["p1", "p2"]
    expired = [candidate.entry for candidate in result.candidates if candidate.verdict == "expired"]
    assert ids(expired) == ["p3"]
    assert memory.capture("The release freeze covers docs").decision == "updated"


def test_a_repeat_that_brings_a_tag_adds_it(memory):
    memory.capture("A note", tags=["a"])
    assert memory.capture("A note", tags=["b"]).entry.tags == ["a", "b"]


def test_list_and_search_filter_before_they_limit(world, memory):
    memory.capture_many({"text": f"cache note {number}", "source": "ai"} for number in range(60))
    remark = "A much longer remark about the cache and others"
    memory.capture(remark, source="doc", tags=["ops"], created_at="2025-03-01")
    for options in (["--tag", "ops"], ["--source", "文档"], ["--until", "2025-03-01"]):
        assert ids(world.ok("search", "cache", *options)) == ["p61"]
        assert ids(world.ok("list", *options)) == ["p61"]


def test_restore_undoes_a_retirement_and_leaves_one_version_in_force(memory):
    memory.capture("Version one")
    memory.supersede("p1", "Version two")
    memory.supersede("p2", "Version three")
    assert memory.restore("p1").undo == ["restore", "p3"]
    assert ids(memory.list()) == ["p1"]
    memory.restore("p3")
    assert ids(memory.list()) == ["p3"]


def test_restore_keeps_an_entry_that_was_only_named_as_successor(memory):
    memory.capture_many([{"text": "First"}, {"text": "Second"}])
    memory.supersede("p1", by="p2")
    memory.restore("p1")
    assert ids(memory.list()) == ["p1", "p2"]


def test_the_harness_functions_do_what_the_library_does(world):
    other = world.folder("other")
    harness.do_capture(other, "Install with npm")
    harness.do_supersede(other, "p1", "Install with pnpm")
    assert harness.do_migrate(world.app, other)["copied"] == 2
    assert texts(harness.do_list(world.app)) == ["Install with pnpm"]
    assert "pnpm" in harness.do_replay(world.app, "how do I install it")
    assert harness.do_replay(None, None) == ""
    assert harness.do_replay("\0", "x") == ""


def test_an_external_id_that_met_a_repeat_is_taken_too(memory):
    assert memory.capture("One", external_id="e").decision == "created"
    assert memory.capture("One", external_id="f").decision == "unchanged"
    with pytest.raises(MemcoreError, match="external id"):
        memory.capture("Other", external_id="f")
