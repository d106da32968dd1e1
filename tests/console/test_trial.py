"""What a trial of the console found, through the calls that its page makes."""

import pytest
from support import ids

from memcore import MemcoreError
from memcore.console.api import Api


@pytest.fixture
def call(memory):
    api = Api(memory)
    return lambda name, **request: api.call(name, request)


@pytest.fixture
def outdated_proposal(memory, agent):
    """g2 would replace g1, which has been corrected to g3 since."""
    memory.capture("Never push", kind="redline", on="run:git push", block=True)
    agent.supersede("g1", "Push when asked")
    memory.supersede("g1", "Never push to main")


@pytest.mark.parametrize("is_rejected", [False, True])
def test_a_proposal_is_deleted_alone(call, memory, outdated_proposal, is_rejected):
    if is_rejected:
        memory.reject("g2")
    assert ids(call("wordings", id="g2")) == ["g2"]
    assert call("purge", id="g2")["purged"] == ["g2"]
    assert memory.get("g3").blocks


def test_an_old_wording_can_be_deleted_alone(call, outdated_proposal):
    assert call("purge", id="g1", alone=True)["purged"] == ["g1"]


def test_a_deletion_says_that_it_lifted_a_block(call, outdated_proposal):
    assert "`git push` was lifted" in call("purge", id="g1")["blocking"]


WEDNESDAY, THURSDAY = "周会在周三下午", "周会改到周四下午了"


@pytest.mark.parametrize("order", [["p1", "p2"], ["p2", "p1"]])
@pytest.mark.parametrize("text", [WEDNESDAY, THURSDAY, "周会在周四下午"])
def test_a_merge_keeps_the_details_of_both(memory, order, text):
    memory.capture(WEDNESDAY, kind="decision", key="k", tags="a", when="例会", on="run:cal")
    memory.capture(THURSDAY, tags="b", when="开会", on="run:date", expires_at="2999-01-01")
    memory.answer_audit("pairs", "reword", order, text)
    [merged] = memory.list()
    assert merged.kind == "decision"
    assert merged.key == "k"
    assert merged.tags == ["a", "b"]
    assert set(merged.when) == {"例会", "开会"}
    assert set(merged.on) == {"run:cal", "run:date"}
    assert merged.expires_at is None


def test_a_merge_keeps_a_block(memory):
    memory.capture("Never push", kind="redline", on="run:git push", block=True)
    memory.capture("Never push to main", kind="redline")
    assert memory.answer_audit("pairs", "reword", ["g2", "g1"], "Do not push").entry.blocks


def test_a_merge_names_both_as_replaced_and_neither_as_in_force(memory):
    memory.capture_many({"text": text} for text in (WEDNESDAY, THURSDAY))
    receipt = memory.answer_audit("pairs", "reword", ["p2", "p1"], "周会在周四下午")
    assert ids(receipt.replaced) == ["p2", "p1"]
    assert receipt.warnings == []
    assert receipt.similar == []


def test_undo_refuses_after_an_amendment(call, memory):
    memory.capture("The index is rebuilt nightly")
    token = call("correct", id="p1", text="The index is rebuilt hourly")["token"]
    memory.amend("p2", tags="search", when="indexing")
    with pytest.raises(MemcoreError) as refusal:
        call("undo", token=token)
    assert refusal.value.code == "undo.changed_since"


@pytest.mark.parametrize("section", ["redlines", "pairs"])
def test_a_second_tab_does_not_override_a_keep(call, memory, section):
    memory.capture("Never push", kind="redline")
    memory.capture_many({"text": f"Staging listens on port {port}"} for port in (6543, 7654))
    [item] = [item for item in call("audit")["items"] if item["section"] == section]
    asked = {"section": section, "ids": ids(item["entries"]), "version": item["version"]}
    call("decide", action="keep", **asked)
    assert call("decide", action="retire", **asked) == {"stale": asked["ids"]}


def test_the_audit_asks_about_a_changed_weekday(memory):
    memory.capture_many({"text": text} for text in (WEDNESDAY, "发布在周五", THURSDAY))
    assert [ids(pair) for pair in memory.audit()["pairs"]] == [["p1", "p3"]]


def test_a_proposal_whose_target_was_replaced_is_marked(call, outdated_proposal):
    assert call("show", id="g2")["outdated"] == "g1"
    assert "no longer be approved" in call("audit")["items"][1]["question"]


def test_a_correction_to_a_known_text_keeps_its_tags_and_says_so(call, memory):
    memory.capture("Deploys go out on demand", tags="ops")
    memory.capture("The fax is downstairs")
    receipt = call("correct", id="p2", text="Deploys go out on demand", tags=["release"])
    assert receipt["entry"]["tags"] == ["ops", "release"]
    assert "p1 already had this text" in receipt["warnings"][0]


def test_a_search_says_when_the_status_hides_a_match(call, memory):
    memory.capture("The fax is downstairs")
    memory.supersede("p1")
    assert call("memories", query="fax")["hidden_by_status"]
    assert not call("memories", query="printer")["hidden_by_status"]


def test_a_correction_with_a_past_expiry_says_that_it_is_not_sent(call, memory):
    memory.capture("The freeze is on")
    receipt = call("correct", id="p1", text="The freeze is on", expires_at="2020-01-01")
    assert "will not be injected" in receipt["warnings"][0]


def test_a_past_date_in_the_audit_asks_for_what_a_picker_can_give(call, memory):
    memory.capture("The freeze is on", expires_at="2020-01-01")
    with pytest.raises(MemcoreError) as refusal:
        call("decide", section="expired", action="keep", ids=["p1"], until="2021-01-01")
    assert refusal.value.code == "console.endHasPassed"


@pytest.mark.parametrize("entry_id", ["g1", "g2"])
def test_the_chat_forgets_a_proposal_or_an_old_wording_alone(
    chat, memory, outdated_proposal, entry_id
):
    chat(f"+forget {entry_id}")
    assert f"Deleted for good: {entry_id}." in chat("+yes").message
    assert memory.get("g3").blocks


def test_the_chat_does_not_override_a_keep(chat, memory):
    memory.capture("Never push", kind="redline")
    chat("+audit")
    memory.answer_audit("redlines", "keep", "g1")
    chat("+retire")
    assert memory.get("g1").in_force
