import pytest
from support import ids, texts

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
    replay = memory.replay(prompt)
    assert texts(replay.recalled + replay.leads)[:1] == [NOTES[wanted]]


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


@pytest.mark.parametrize(
    ("note", "question", "order"),
    [
        ("The HTTP client retries 3 times", "How many retries?", "can you retry?"),
        ("Only Dana can approve a refund", "Who can approve?", "approve"),
        ("订单付款后不能取消", "什么时候能取消？", "取消吧"),
    ],
)
def test_a_word_that_steers_is_a_topic_only_when_asked_about(world, note, question, order):
    memory = world.memory(world.folder("shop"))
    memory.capture(note)
    assert texts(memory.replay(question).recalled) == [note]
    assert memory.replay(order).recalled == []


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


def test_explain_gives_scores_terms_and_verdicts(world, memory):
    memory.replay("staging database port", "one")
    arguments = ("replay", "--prompt", "stagign database port", "--explain")
    best = world.ok(*arguments)["candidates"][0]
    assert best["id"] == "p1"
    assert best["verdict"] == "selected"
    assert best["score"] > 1
    assert {"port", "stagign~stage"} <= set(best["matched"])
    assert "already sent" in world.run(*arguments, "--session", "one").out


def test_the_policy_is_set_globally_and_for_a_project(world, memory):
    prompt = "staging database port, and cursor pagination"
    assert len(memory.replay(prompt).recalled) == 2
    world.ok("config", "top_k", "1", "--global")
    assert len(memory.replay(prompt).recalled) == 1
    assert world.ok("config", "top_k", "2")["top_k"] == 2
    assert len(memory.replay(prompt).recalled) == 2
    assert world.ok("config", "top_k", "--unset")["top_k"] == 1
    assert world.run("config", "top_k", "many").status == 1


def test_a_large_store_is_ranked_by_a_long_prompts_rarest_words(memory, monkeypatch):
    monkeypatch.setattr("memcore.recall.rank._MOST_WORK", 0)
    monkeypatch.setattr("memcore.recall.rank._FEWEST_WORDS", 2)
    memory.capture_many({"text": f"The ledger has table {number}"} for number in range(200, 240))
    candidates = memory.preview("ledger table: cursor pagination").candidates
    assert [found.entry.text for found in candidates] == ["List endpoints use cursor pagination"]


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("年会是哪天", "年会定在1月23日，地点是西湖国宾馆。"),
        ("多少钱包邮", "满199包邮，新疆除外。"),
    ],
)
def test_a_chinese_word_that_the_lists_lack_is_learnt_from_the_entries(memory, prompt, answer):
    memory.capture(answer)
    assert texts(memory.replay(prompt).recalled) == [answer]
