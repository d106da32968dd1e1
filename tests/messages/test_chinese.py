"""What a Chinese user reads, and may type."""

import json
import re
from pathlib import Path

import pytest
from support import ids

from memcore import messages
from memcore.util import clock

FACT = "测试库的端口是 6543"
WORDINGS = [
    wordings["zh"]
    for path in Path(messages.FOLDER).glob("*.json")
    for wordings in json.loads(path.read_bytes()).values()
]


@pytest.fixture(autouse=True)
def chinese_locale(world, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")


def test_each_concept_has_one_term():
    other_terms = "条目|提示词|清除|素材|会话|撤回|后继|待批准"
    assert [wording for wording in WORDINGS if re.search(other_terms, wording)] == []


def test_no_half_width_punctuation_follows_a_chinese_word():
    assert [wording for wording in WORDINGS if re.search("[一-鿿][,;:?!(]", wording)] == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("show --help", "用法： memcore show"),
        ("show --help", "\n参数：\n"),
        ("show --help", "\n选项：\n"),
        ("show", "用法： memcore show"),
        ("show", "memcore show：错误：缺少必需的参数：ID"),
        ("show p1 p2", "无法识别的参数：p2"),
        ("list --kind 规矩", "参数 --kind：不能是 '规矩'（可选："),
        ("list --limit x", "参数 --limit：不是整数：'x'"),
        ("list --limit", "参数 --limit：需要一个值"),
        ("list --all=1", "参数 --all：不能带值 '1'"),
        ("capture 测试库的端口是7654", "已保存 p2（事实，用户，"),
        ("capture 已经过期 --expires 2020-01-01", "警告："),
        ("list", "事实  用户"),
        ("stats", "\n事实 "),
        ("show p1", "状态      生效"),
        ("resume", "已恢复注入"),
    ],
)
def test_what_is_printed(world, memory, command, expected):
    memory.capture(FACT)
    done = world.run(*command.split())
    assert expected in done.out + done.err


def test_an_imports_counts(world):
    notes = world.file("notes.md", f"- {FACT}\n\n## 红线\n\n- 不要直接推送主干分支")
    assert "notes.md：markdown；新增 1 条，待批 1 条" in world.run("import", notes).out


def test_a_kind_by_its_chinese_name(world, memory):
    assert world.ok("capture", "不要强制推送", "--kind", "红线")["entry"]["kind"] == "redline"
    assert memory.capture(FACT, kind="决定").entry.kind == "decision"
    assert ids(memory.list(kind="决定")) == ["p1"]
    assert ids(world.ok("search", "端口", "--kind", "决定")) == ["p1"]


@pytest.mark.parametrize(("period", "hours"), [("12小时", 12), ("30天", 720), ("２周", 336)])
def test_a_period_in_chinese(memory, period, hours):
    end = clock.parse(memory.capture(FACT, expires_at=period).entry.expires_at)
    assert round((end - clock.now()).total_seconds() / 3600) == hours


def test_an_id_in_full_width(world, memory):
    memory.capture(FACT)
    assert world.ok("show", "Ｐ１")["id"] == "p1"
    assert "已退役 p1" in world.hook("+退役 ｐ１").message


@pytest.mark.parametrize("command", ["+退役 p9", "+批准 p1"])
def test_a_refusal_in_the_chat_names_a_chat_command(world, memory, command):
    memory.supersede(memory.capture(FACT).entry.id)
    assert "+列表" in world.hook(command).message


def test_a_chat_in_a_deleted_folder_is_not_told_of_an_option(world):
    assert "新开一个对话" in world.hook(f"+记住 {FACT}", cwd=world.root / "gone").message
