import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, ids, texts

from memcore.recall.index import bitmaps
from memcore.recall.text import lexicon

NOTES = [
    "The staging database listens on port 6543",
    "上线前先跑db-check脚本",
    "Money is stored as integer cents, never as floats",
    "List endpoints use cursor pagination",
    "Sessions expire after 30 minutes of inactivity",
    "parseInvoiceTotals must run before the ledger export",
    "退款必须走原支付渠道",
    "デプロイの前にテストを実行する",
    "배포 전에 테스트를 실행한다",
    "Резервные копии хранятся тридцать дней",
    "Le déploiement se fait le mardi",
    "KeyError in tenant_lookup means that the cache was not warmed",
]
TRACE = (
    "Traceback (most recent call last):\n"
    '  File "app/views.py", line 8, in get\n'
    "    tenant_lookup(request)\n"
    "KeyError: 7"
)
RAMBLING = (
    "Sorry, long morning and the train was late. Which port is staging on? "
    "No rush, I am off for a sandwich."
)


@pytest.fixture(autouse=True)
def notes(memory):
    memory.capture_many(
        {"text": text, "created_at": f"2026-03-{day:02}"} for day, text in enumerate(NOTES, 1)
    )


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("which port does staging use?", 0),
        ("上线", 1),
        ("db-check", 1),
        ("where is dbCheck", 1),
        ("ｄｂ－ｃｈｅｃｋ", 1),
        ("add a price column", 2),
        ("add paginaton to the orders", 3),
        ("会话多久过期", 4),
        ("parse_invoice_totals is slow", 5),
        ("how do refunds work", 6),
        ("帮我看下 refund 的逻辑", 6),
        ("デプロイ", 7),
        ("배포", 8),
        ("где резервная копия", 9),
        ("deploiement", 10),
        (TRACE, 11),
        (RAMBLING, 0),
    ],
)
def test_a_prompt_finds_its_entry(memory, prompt, wanted):
    assert texts(memory.replay(prompt).recalled)[:1] == [NOTES[wanted]]


@pytest.mark.parametrize(
    "prompt",
    [
        "ok",
        "继续",
        "",
        "go ahead, thanks",
        "好的，就这样吧",
        "what is the use of it",
        "no need to ask",
        "write a poem about autumn",
        "!!! ???",
    ],
)
def test_chatter_and_other_topics_get_nothing(memory, prompt):
    assert memory.replay(prompt).recalled == []


def test_one_good_hit_brings_no_weak_ones(memory):
    memory.capture_many(
        {"text": f"The {thing} is listed in the handbook, chapter on port operations and freight"}
        for thing in ("crane", "tug")
    )
    assert ids(memory.replay("staging database port 6543").recalled) == ["p1"]


def test_near_copies_take_one_place_but_a_differing_figure_is_shown(memory):
    copies = [NOTES[0] + ending for ending in (".", "!", " now")]
    differing = NOTES[0].replace("6543", "7654")
    memory.capture_many({"text": text} for text in copies)
    memory.capture(differing)
    recalled = texts(memory.replay("staging database port").recalled)
    assert len(recalled) == 2
    assert differing in recalled
    assert set(recalled) & {NOTES[0], *copies}


def test_a_date_in_the_prompt_favours_entries_of_that_date(memory):
    memory.capture_many(
        {"text": f"Rotated the signing certificate, run {run}", "created_at": date}
        for run, date in (("a", "2025-06-03"), ("b", "2025-09-01"))
    )
    assert memory.search("certificate in June")[0].date == "2025-06-03"
    assert memory.search("certificate 2025-09-01")[0].date == "2025-09-01"
    assert memory.search("certificate 6月3日")[0].date == "2025-06-03"


def test_only_the_latest_turn_of_a_resent_conversation_counts(memory):
    block = memory.replay("staging database port").text
    earlier = f"<user_query>staging database port</user_query>\n{block}\n" * 1500
    result = memory.replay(earlier + "<user_query>cursor pagination</user_query>")
    assert ids(result.recalled) == ["p4"]
    assert memory.replay(block + "\ncontinue").recalled == []


@pytest.mark.parametrize("layout", ["{question}\n{pasted}", "{pasted}\n{question}"])
def test_a_question_beside_a_megabyte_of_pasted_text_is_found(memory, layout):
    pasted = "\n".join(f"worker{number} emitted sample{number * 7}" for number in range(40_000))
    prompt = layout.format(question="which port does the staging database use?", pasted=pasted)
    assert "p1" in ids(memory.replay(prompt).recalled)


def test_an_entry_is_not_resent_for_several_turns_but_redlines_are(memory):
    memory.capture("Never push to main", kind="redline")
    prompts = ["so staging database port", "and staging database port"] * 6
    turns = [memory.replay(prompt, "one") for prompt in prompts]
    assert [number for number, turn in enumerate(turns) if turn.recalled] == [0, 9]
    assert all("Never push to main" in turn.text for turn in turns)
    assert memory.replay("staging database port", "another").recalled


def test_the_retirement_of_something_shown_is_said_once(memory):
    memory.capture("Never push to main", kind="redline")
    memory.replay("staging database port", "one")
    memory.supersede("p1")
    memory.supersede("g1")
    first = memory.replay("continue", "one").text
    second = memory.replay("continue", "one").text
    assert "now retired: g1" in first
    assert "now retired: p1" in first
    assert second == ""


def test_explain_gives_scores_terms_and_verdicts(world, memory):
    memory.replay("staging database port", "one")
    arguments = ("replay", "--prompt", "stagign database port", "--explain")
    best = world.ok(*arguments)["candidates"][0]
    assert best["id"] == "p1"
    assert best["verdict"] == "selected"
    assert best["score"] > 1
    assert {"port", "stagign~stage"} <= set(best["matched"])
    assert "just sent" in world.run(*arguments, "--session", "one").out


def test_the_policy_is_set_globally_and_for_a_project(world, memory):
    prompt = "staging database port, and cursor pagination"
    assert len(memory.replay(prompt).recalled) == 2
    world.ok("config", "top_k", "1", "--global")
    assert len(memory.replay(prompt).recalled) == 1
    assert world.ok("config", "top_k", "2")["top_k"] == 2
    assert len(memory.replay(prompt).recalled) == 2
    assert world.ok("config", "top_k", "--unset")["top_k"] == 1
    assert world.run("config", "top_k", "many").status == 1


@given(st.lists(st.tuples(st.integers(1, 500), st.sets(st.integers(0, 300))), max_size=12))
def test_the_tally_orders_entries_by_their_sums(awards):
    tally, sums = bitmaps.Tally(), {}
    for points, holders in awards:
        tally.add([(points, bitmaps.of(holders))])
        for position in holders:
            sums[position] = sums.get(position, 0) + points
    expected = sorted(sums.items(), key=lambda item: (item[1], item[0]), reverse=True)
    assert list(tally.best_first(bitmaps.of(sums))) == expected


@pytest.mark.parametrize("name", ["glossary", "language"])
def test_every_row_of_the_word_data_can_be_found(name):
    table = (ROOT / f"memcore/recall/text/data/{name}.tsv").read_bytes().decode()
    for line in table.splitlines()[1:]:
        row = line.split("\t")
        assert lexicon.rows(name, row[0] + "\t") == [row]


def test_the_word_data_is_small_and_the_glossary_is_built_from_its_sources(world):
    data = ROOT / "memcore/recall/text/data"
    assert sum(path.stat().st_size for path in data.iterdir()) < 2_000_000
    command = [sys.executable, ROOT / "scripts/build_words.py", "glossary", world.app]
    subprocess.run(command, check=True, capture_output=True)
    assert (world.app / "glossary.tsv").read_bytes() == (data / "glossary.tsv").read_bytes()


def test_the_log_holds_ids_and_no_prompt_and_is_capped(world, memory, monkeypatch):
    monkeypatch.setattr("memcore.storage.injection_log.CAP", 1000)
    for _ in range(40):
        memory.replay("staging database port zebra")
    assert ids(memory.list())[0] == world.ok("log")[0]["ids"][0]
    assert b"zebra" not in world.everything_stored()
    assert sum(path.stat().st_size for path in world.home.glob("*.jsonl")) < 2500
    assert world.ok("stats")["most_recalled"][0]["count"] == 40
