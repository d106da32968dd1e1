"""A save warns of a text that will not keep, and of a figure that it changes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, ids

from memcore.editing import loose_ends
from memcore.mcp.tools import Tools
from memcore.recall.text import numerals, revisions

EXAMPLES = json.loads((ROOT / "benchmarks/data/saves.json").read_bytes())["development"]


@pytest.mark.parametrize("text", EXAMPLES["dependent"])
def test_a_reference_to_the_conversation_is_found(text):
    assert loose_ends.reference_in(text)


@pytest.mark.parametrize("text", EXAMPLES["dated"])
def test_a_relative_day_is_found(text):
    assert loose_ends.day_in(text)


@pytest.mark.parametrize("text", EXAMPLES["sound"])
def test_a_sound_text_gets_no_warning(memory, text):
    assert memory.capture(text).warnings == []


@pytest.mark.parametrize(("old", "new"), EXAMPLES["changed"])
def test_a_changed_figure_is_warned_of(memory, old, new):
    memory.capture(old)
    receipt = memory.capture(new)
    assert ids(receipt.similar) == ["p1"]
    assert "p1" in receipt.warnings[0]


@pytest.mark.parametrize(("old", "new"), EXAMPLES["unrelated"])
def test_another_subject_or_the_same_figure_is_not(memory, old, new):
    memory.capture(old)
    assert memory.capture(new).warnings == []


@pytest.mark.parametrize(
    ("numeral", "value"),
    [("十二", 12), ("九万五", 95000), ("一百零五", 105), ("9.5万", 95000), ("一亿两千万", 1.2e8)],
)
def test_chinese_numerals(numeral, value):
    assert numerals.value_of(numeral) == value


PIECES = st.sampled_from([*"0159.,:- 万十两零点半月号年周日kſİ٣", "may", "at ", "in ", "pm", "v"])


@given(st.lists(PIECES).map("".join), st.lists(PIECES).map("".join))
def test_any_text_can_be_compared(old, new):
    revisions.change(revisions.Statement(old), revisions.Statement(new))


def test_the_terminal_says_what_changed_and_offers_to_retire(world):
    world.run("capture", "The budget is 80k")
    shown = world.run("capture", "Budget raised to 95k").out
    assert "95k where p1 says 80k" in shown
    assert "supersede p1 --by p2" in shown


def test_the_chat_warns(world):
    assert "“明天”" in world.hook("+记住 明天下午三点开会").message


def test_the_tool_warns_in_the_language_of_the_text(memory):
    memory.capture("周会在周三")
    answer = Tools(memory, None).call("memory_remember", {"text": "周会改到周四了"})
    assert "“周三”改成了“周四”" in answer


def test_a_chinese_name_does_not_change_the_language(memory):
    assert "another day" in memory.capture("Call 张三 about it tomorrow").warnings[0]


def test_a_correction_is_not_warned_of_what_it_corrects(memory):
    memory.capture("The budget is 80k")
    assert memory.capture("The budget is 95k", supersedes="p1", propose=True).warnings == []


def test_a_batch_is_not_checked(memory):
    assert memory.capture_many([{"text": "The call is tomorrow"}])[0].warnings == []


def test_a_count_of_something_else_is_no_change(memory):
    memory.capture("The API listens on 8080")
    assert memory.capture("The API has 12 endpoints").warnings == []


def test_a_version_that_names_a_thing_changes_no_figure(memory):
    memory.capture("The UPS API rate limit is 50 requests per minute per account.")
    assert memory.capture("The v1 API is switched off on 2027-06-30.").warnings == []


@pytest.mark.parametrize("text", ["試用期是兩週", "站會在週日", "Standup is on Ｍｏｎｄａｙ"])
def test_the_quick_test_for_a_figure_reads_every_form_of_writing(text):
    assert revisions.may_have_a_figure(text)
