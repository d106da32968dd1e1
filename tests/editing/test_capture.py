import pytest
from support import ids, texts

from memcore import MemcoreError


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


def test_times_are_stored_as_utc_and_shown_as_local_dates(world, memory, in_shanghai):
    timed = memory.capture("Just after midnight", created_at="2027-01-02T00:05").entry
    assert timed.created_at == "2027-01-01T16:05:00Z"
    dated = memory.capture("A bare date", created_at="2026/5/8").entry
    assert dated.created_at == "2026-05-08"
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


def test_an_external_id_that_met_a_repeat_is_taken_too(memory):
    assert memory.capture("One", external_id="e").decision == "created"
    assert memory.capture("One", external_id="f").decision == "unchanged"
    with pytest.raises(MemcoreError, match="external id"):
        memory.capture("Other", external_id="f")
