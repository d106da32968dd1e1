"""Traditional Chinese has the effect of Simplified Chinese, and is stored as it was written."""

import json
import re

import pytest
from support import texts

from memcore.editing import loose_ends
from memcore.model import continuing, credentials
from memcore.recall import leads, worth_saving
from memcore.recall.actions import output
from memcore.util import chinese, date_spellings


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("红线", ["红线", "紅線", "紅线"], ["红", "绿线"]),
        ("已经?发", ["已發", "已經發", "已髮"], ["已經經發"]),
        ("[废弃-]用", ["廢用", "棄用", "-用"], ["[用", "停用"]),
        ("[^吗]", ["好"], ["吗", "嗎"]),
        (r"\[决\]", ["[決]"], ["決"]),
        ("[\u4e00-\u9fff]{2}(?<!后)", ["以前"], ["以後", "ab"]),
    ],
)
def test_a_pattern_matches_either_script(pattern, matched, unmatched):
    compiled = chinese.either_script(pattern)
    assert list(filter(compiled.fullmatch, matched + unmatched)) == matched


def test_a_lead_keeps_the_words_that_take_it_back():
    text = (
        "茶葉供應商的付款條件是月結三十天，由財務在每月五號統一匯款，"
        "匯款前要先核對送貨單與發票金額是否一致。這個做法已經作廢，現在一律貨到付款。"
    )
    assert re.fullmatch("茶葉供應商.*已經作廢…", leads.opening(text))


@pytest.mark.parametrize(
    "text",
    [
        "郵箱的授權碼是 qwhdkzmxncbvgfts",
        "私鑰是 9fK2mQ7xLp4Zr8Tn3Vb6Yc1Wd5Hs0Ja",
        "通行碼是 Zx82mmq1",
        "存取權杖是 9fK2mQ7xLp4Rt8Vw3Zb6Nc1Hd5",
    ],
)
def test_a_credential_is_recognised(text):
    assert credentials.find(text)


def test_prompts_and_entries_are_understood():
    assert worth_saving.sounds_lasting("從現在開始，回覆都用繁體")
    assert continuing.asks_to_continue("上次說到哪了", is_at_start=False)
    assert loose_ends.day_in("下週五要交另一份簡報") == "下週五"
    assert loose_ends.reference_in("剛才說的供應商太貴") == "剛才說的"
    assert output.error_lines("開始\n連線失敗\n結束", has_failed=False) == ["連線失敗"]
    assert date_spellings.span("2小時") == date_spellings.span("2h")


def test_chat_commands_are_carried_out(chat, memory):
    chat("+記住週二發布新版")
    chat("+紅線 不要動正式資料庫")
    assert memory.get("p1").text == "週二發布新版"
    assert "不要動正式資料庫" in texts(memory.list(kind="redline", status="active"))
    chat("+撤銷")
    assert "不要動正式資料庫" not in texts(memory.list(kind="redline", status="active"))


def test_notes_have_their_kind_and_status(world, memory):
    notes = "## 紅線\n\n- 不准刪除訂單。\n\n## 郵購\n\n- 狀態：已下線\n- 接受郵寄訂單。\n"
    memory.import_files(world.file("notes.md", notes))
    found = {entry.text: (entry.kind, entry.status) for entry in memory.list(all=True)}
    assert found["紅線: 不准刪除訂單。"] == ("redline", "proposed")
    assert found["郵購: 接受郵寄訂單。"] == ("fact", "retired")


def test_records_have_their_fields(world, memory):
    rows = [
        {"內容": "運費滿千免運", "類型": "決策", "線索詞": "郵資", "日期": "2026年3月14號"},
        {"內容": "週末不出貨", "狀態": "已廢棄"},
    ]
    memory.import_files(world.file("rows.json", json.dumps({"門市規定": rows})))
    first, second = memory.list(all=True)
    assert (first.text, first.kind) == ("門市規定: 運費滿千免運", "decision")
    assert (first.when, first.date) == (["郵資"], "2026-03-14")
    assert (second.text, second.status) == ("門市規定: 週末不出貨", "retired")


def test_a_marked_decision_is_proposed(world, memory):
    world.ok("source", "add", "--id", "a", "決定：發票每月寄一次")
    world.ok("source", "flush")
    assert texts(memory.list(status="proposed")) == ["發票每月寄一次"]
