import re

import pytest
from support import texts

PAIR = ["The staging database listens on port 6543", "The staging database listens on port 7654"]


@pytest.fixture
def rules(memory):
    memory.capture_many({"text": text, "kind": "redline"} for text in ("One", "Two", "Three"))


def test_the_audit_goes_item_by_item_and_is_recorded(chat, memory, rules):
    assert "Does it still hold? Have you had to act against it" in chat("+audit").message
    assert "2/3" in chat("+yes").message
    assert "Noted" in chat("+overruled in a hurry").message
    assert "3/3" in chat("+retire").message
    assert memory.audit()["audited_at"] is None
    assert "The audit is finished" in chat("+reword Four").message
    assert memory.audit()["audited_at"]
    assert texts(memory.list()) == ["One", "Four"]
    assert memory.get("g2").feedback[0]["note"] == "in a hurry"


def test_a_stopped_audit_is_resumed_in_another_conversation(world, chat, memory, rules):
    for prompt in ("+audit", "+yes", "+stop"):
        chat(prompt)
    assert "none is open" in chat("+skip").message
    assert "1/2 Redline\ng2 Two" in world.hook("+audit").message


def test_other_messages_leave_the_question_open(chat, memory, rules):
    for prompt in ("+audit", "what does that mean?", "+retire g2", "+reword g3 Five"):
        chat(prompt)
    assert "Retired g1" in chat("+retire").message
    assert texts(memory.list()) == ["Five"]


def test_undo_asks_again(chat, memory, rules):
    for prompt in ("+audit", "+reword Four"):
        chat(prompt)
    assert "1/3" in chat("+undo").message
    assert texts(memory.list()) == ["One", "Two", "Three"]
    assert len(memory.audit_agenda()["items"]) == 3


@pytest.mark.parametrize("answer", ["+yes", "+retire", "+skip", "+reword Four"])
def test_an_answer_that_is_sent_twice_counts_once(world, rules, answer):
    transcript = world.file("chats/now.jsonl", "{}\n")
    chat = world.conversation(transcript_path=transcript)
    chat("+audit")
    chat(answer)
    assert "dealt with already" in chat(answer).message
    transcript.write_text("{}\n{}\n")
    assert "3/3" in chat(answer).message


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("+yes", PAIR),
        ("+retire", PAIR),
        ("+retire p1", PAIR[1:]),
        ("+retire p2", PAIR[:1]),
        ("+reword Both ports work", ["Both ports work"]),
    ],
)
def test_the_answers_to_a_pair(chat, memory, answer, left):
    memory.capture_many({"text": text} for text in PAIR)
    chat("+audit")
    chat(answer)
    assert texts(memory.list()) == left


@pytest.mark.parametrize(("answer", "left"), [("+yes", 1), ("+approve", 1), ("+reject", 0)])
def test_the_answers_to_a_proposal(chat, memory, agent, answer, left):
    agent.capture("Rule", kind="redline")
    assert "NOT in force" in chat("+audit").text
    assert "finished" in chat(answer).message
    assert len(memory.list()) == left


def test_an_item_that_has_changed_is_not_decided(chat, memory, rules):
    chat("+audit")
    memory.supersede("g1", "Five")
    assert "has changed since" in chat("+retire").message
    assert "Five" in texts(memory.list())


def test_an_audit_does_not_run_on_in_another_project(world, chat, rules):
    world.memory(world.folder("shop")).anchor("shop")
    for prompt in ("+audit", "+project shop"):
        chat(prompt)
    assert "project has changed" in chat("+yes").message


def test_a_day_in_chinese_shows_no_english(world):
    window = world.folder("user/WorkBuddy/20270102090000")
    world.memory(world.folder("采购")).anchor("采购")
    chat = world.conversation(window, "workbuddy")
    chat("你好")
    world.memory(window, actor="agent").capture("数字要注明来源", kind="redline")
    prompts = (
        "1|+好|+项目 年会|+记住 年会预算是 8 万元|+记住 年会预算是 9 万元|+盘点|+否定 太急|+好"
        "|+退役|+退役 p1|+撤销|+停止|+搜索 预算|+移动 p2 采购|+撤销|+删除 p1|+好|+撤销|+列表|+项目"
    )
    said = "\n".join(chat(prompt).message for prompt in prompts.split("|"))
    assert set(re.findall("[A-Za-z]{3,}", said)) == {"memcore"}
