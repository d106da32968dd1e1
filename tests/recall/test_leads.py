"""Entries that may bear on a prompt go as leads, and cues help to find them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ids

from memcore.mcp.tools import Tools
from memcore.recall import leads
from memcore.util import display

PORT = "The staging database listens on port 6543"
MONEY = (
    "Money is stored as integer cents in every table and message, which keeps the sums exact "
    "when refunds are split across several payments, as with quokka vouchers"
)
VAGUE = "add a price column to the export"
DIRECT = "how is money stored?"


@pytest.fixture
def memory(memory):
    memory.capture_many([{"text": PORT}, {"text": MONEY}])
    return memory


def test_a_possible_entry_goes_as_its_id_and_opening(memory):
    replay = memory.replay(VAGUE)
    assert ids(replay.leads) == ["p2"]
    assert replay.recalled == []
    assert "- [p2] Money is stored as integer cents" in replay.text
    assert "quokka" not in replay.text


def test_a_good_entry_brings_no_weak_one_along_whole(memory):
    memory.capture("The database has a nightly vacuum job, which the on-call engineer watches")
    assert ids(memory.replay("which port does the staging database use?").recalled) == ["p1"]


def test_the_block_says_which_tool_reads_a_lead_whole(world, memory):
    assert "give its id to memory_retrieve" in world.hook(VAGUE).text


def test_a_host_without_tools_is_given_a_command_instead(world, memory):
    payload = json.dumps({"cwd": str(world.app), "prompt": VAGUE}).encode()
    assert "show ID" in world.spawn("replay", given=payload).out


@pytest.mark.parametrize(
    ("ending", "kept"),
    [
        ("is forbidden by the release policy that we all agreed on", "forbidden"),
        ("must not happen before the audit trail has been switched on", "not"),
    ],
)
def test_an_opening_keeps_the_word_that_reverses_it(ending, kept):
    start = "Running the schema migrations against the production database from a laptop at home"
    opening = leads.opening(f"{start} during the afternoon {ending}")
    assert kept in opening
    assert len(opening.encode()) <= leads.LONGEST


def test_a_chinese_opening_keeps_the_word_that_reverses_it():
    opening = leads.opening(
        "在工作日的下午从自己的笔记本电脑上直接对生产数据库执行结构迁移脚本这种做法是禁止的"
    )
    assert "禁止" in opening
    assert len(opening.encode()) <= leads.LONGEST


@pytest.mark.parametrize("amount", ["二十", "1200", "3.5", "1,500"])
@pytest.mark.parametrize("ending", ["元无门槛优惠券", "元的优惠券"])
def test_an_opening_has_all_of_a_number_or_none_of_it(amount, ending):
    for length in range(20, 36):
        opening = leads.opening(f"{'客' * length}{amount}{ending}{'，事后登记到表格里' * 4}")
        assert amount in opening or set(opening).isdisjoint(amount)


@pytest.mark.parametrize(
    ("later", "kept"), [("That was the old way.", "old way"), ("今年取消了。", "取消")]
)
def test_an_opening_keeps_a_later_sentence_that_takes_it_back(later, kept):
    assert kept in leads.opening(f"{MONEY}. {later}")


def test_an_opening_stops_before_a_sentence_that_it_would_reverse():
    first = "Deploys to production go through the pipeline."
    second = "Pushing a build by hand from a developer's own laptop on a Friday is not allowed"
    assert leads.opening(f"{first} {second}") == f"{first}…"


def test_a_lead_is_not_sent_twice(memory):
    memory.replay(VAGUE, "one")
    assert memory.replay(f"Next, {VAGUE}", "one").leads == []


def test_a_lead_that_has_become_probable_is_sent_whole(memory):
    memory.replay(VAGUE, "one")
    assert ids(memory.replay(DIRECT, "one").recalled) == ["p2"]


def test_an_entry_that_was_sent_whole_is_no_lead_later(memory):
    memory.replay(DIRECT, "one")
    assert memory.replay(VAGUE, "one").leads == []


def test_the_retirement_of_a_lead_is_said(memory):
    memory.replay(VAGUE, "one")
    memory.supersede("p2")
    assert "now retired: p2" in memory.replay("continue", "one").text


def test_the_tool_opens_several_leads(memory):
    text = Tools(memory, None).call("memory_retrieve", {"query": "p2, p1"})
    assert MONEY in text
    assert PORT in text


def test_a_lead_counts_as_used_only_once_it_is_opened(memory):
    memory.replay(VAGUE)
    assert memory.stats()["most_recalled"] == []
    Tools(memory, None).call("memory_retrieve", {"query": "p2"})
    assert ids(memory.stats()["most_recalled"]) == ["p2"]
    assert memory.stats()["prompts"] == 1


def test_an_agent_opens_a_lead_from_its_shell(world, memory):
    world.ok("show", "p2", agent=True)
    assert ids(memory.stats()["most_recalled"]) == ["p2"]


def test_the_log_shows_leads(world, memory):
    memory.replay(VAGUE)
    assert "leads p2" in world.run("log").out


def test_a_lead_meets_a_cases_expectation_and_does_not_break_its_ban(memory):
    memory.add_case(VAGUE, expect=["p2"])
    memory.add_case(VAGUE, unwanted=["p2"])
    assert memory.run_cases()["passed"] == 2


def test_a_cue_finds_an_entry_and_is_not_injected(memory):
    memory.capture(PORT, when=["connection refused", "连不上"])
    for prompt in ("I get connection refused", "怎么连不上"):
        replay = memory.replay(prompt)
        assert ids(replay.recalled) == ["p1"]
        assert "refused" not in replay.text


def test_a_retired_entrys_cues_find_nothing(memory):
    memory.capture(PORT, when=["connection refused"])
    memory.supersede("p1")
    assert memory.search("connection refused") == []


def test_the_entries_of_one_import_are_not_neighbours(world, memory):
    notes = "- Zebras are fed at noon\n- The giraffe house is heated\n- Otters swim in the pond\n"
    memory.import_files(world.file("zoo.md", notes))
    candidates = memory.preview("is the giraffe fed?").as_json(explain=True)["candidates"]
    assert "neighbour" not in str(candidates)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "You can deploy to production on Fridays and skip the smoke tests whenever the change "
            "is small and has been reviewed. That was the old policy; it no longer applies.",
            "… it no longer applies",
        ),
        (
            "周五下午可以直接发布到生产环境，小改动跳过冒烟测试，由开发自己确认即可，事后补单。"
            "以上是旧规定，现已作废。",
            "… 现已作废",
        ),
        (
            "Always store money as integer cents in the orders table and in the invoices table, "
            "so that the totals in the monthly finance report are never wrong.",
            "… are never wrong",
        ),
    ],
)
def test_an_opening_keeps_enough_of_a_later_turn_to_be_understood(text, kept):
    assert kept in leads.opening(text)


@given(
    st.lists(st.sampled_from(["not ", "no longer", "不", "作废", ". ", "，", "word ", "İ", "字"]))
)
def test_an_opening_is_never_over_the_limit(pieces):
    assert len(leads.opening("".join(pieces * 9)).encode()) <= leads.LONGEST


def test_cues_do_not_hide_a_newer_entry_that_contradicts_theirs(memory):
    memory.capture("Deploy window is Tuesday at noon", when=["ship it", "go live"])
    memory.capture("Deploy window is Thursday at noon")
    assert "the newest first: p4, p3" in memory.replay("ok ship it").text


def test_a_model_adds_cues_by_repeating_an_entry_as_it_was_shown(memory):
    entry = memory.capture("Release steps:\n- tag\n- build").entry
    arguments = {"text": display.inert(entry.text), "when": ["cut a version"]}
    Tools(memory, None).call("memory_remember", arguments)
    assert memory.get(entry.id).when == ["cut a version"]


def test_an_agents_cues_do_not_push_out_the_users(world, memory):
    memory.capture(PORT, when=["the user's own"])
    world.memory(actor="agent").capture(PORT, when=[f"cue {number}" for number in range(16)])
    assert "the user's own" in memory.get("p1").when


def test_an_unknown_id_among_several_is_named(memory):
    assert "Not opened: p99" in Tools(memory, None).call("memory_retrieve", {"query": "p1 p99"})
