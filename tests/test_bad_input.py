"""The library takes one value for a list of one, and names what is wrong with any other input."""

import pytest
from support import texts

from memcore import MemcoreError

FACT = "Refunds take five days"


@pytest.mark.parametrize("found", [FACT, {"text": FACT}])
def test_an_extractor_may_return_one_statement(memory, found):
    memory.add_source("ticket", "Some raw material")
    assert texts(memory.flush_sources(lambda _: found)["proposals"]) == [FACT]


def test_a_case_may_name_one_id(memory):
    memory.capture(FACT)
    assert memory.add_case("refunds", expect="p1")["expect"] == ["p1"]
    assert memory.add_case("deploys", unwanted="p1")["not"] == ["p1"]


@pytest.mark.parametrize("number", ["nan", "inf", "-inf"])
def test_evidence_holds_only_numbers_that_json_has(memory, number):
    with pytest.raises(MemcoreError, match="NaN or Infinity"):
        memory.capture(FACT, evidence={"scores": [float(number)]})


def test_an_unknown_format_is_answered_with_the_formats(world, memory):
    with pytest.raises(MemcoreError, match="markdown, text"):
        memory.import_files(world.file("notes.md", FACT), format="md")


def test_an_unknown_setting_is_answered_with_the_settings(memory):
    with pytest.raises(MemcoreError, match="top_k, budget"):
        memory.preview("refunds", policy={"topk": 0})


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("redline", "keep", ["p1"]), "review.bad_section"),
        (("unused", "drop", ["p1"]), "review.bad_answer"),
        (("pairs", "keep", "p1"), "review.bad_ids"),
        (("unused", "keep", []), "review.bad_ids"),
    ],
)
def test_an_audits_answer_is_refused_for_the_part_that_is_wrong(memory, arguments, code):
    with pytest.raises(MemcoreError) as refusal:
        memory.answer_audit(*arguments)
    assert refusal.value.code == code
