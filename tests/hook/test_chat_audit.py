import re

import pytest
from support import texts

from memcore import Memory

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


def window(world, day):
    folder = world.folder(f"user/WorkBuddy/202701{day:02}090000")
    return world.conversation(folder, "workbuddy")


@pytest.fixture
def party(world):
    other = world.memory(world.folder("party"))
    other.anchor("年会")
    other.capture_many({"text": text} for text in PAIR)
    return other


def test_an_audit_in_an_empty_window_names_the_projects_with_items(world, party):
    quiet = world.memory(world.folder("quiet"))
    quiet.anchor("采购")
    quiet.capture("Paper comes on Mondays")
    Memory(project="alice").capture_many({"text": text} for text in PAIR)
    window(world, 1)("+规则 先问我")
    answer = window(world, 2)("+盘点")
    assert "还需审计的项目：年会。" in answer.message
    assert "20270101090000" in answer.message
    assert "审计完成" not in answer.message
    assert "staging" not in answer.text
    assert party.audit()["audited_at"] is None


def test_the_way_that_it_gives_audits_the_project_and_repeats_no_redline(world, memory, party):
    memory.capture("One", kind="redline")
    first, second = window(world, 1), window(world, 2)
    for prompt in ("+盘点", "+好"):
        first(prompt)
    second("+项目 年会")
    assert "1/1 这两条" in second("+盘点").message
    assert "审计完成" in second("+跳过").message
    assert party.audit()["audited_at"]
    assert "审计完成" in first("+盘点").message


def test_a_project_does_not_take_on_the_audit_of_a_folder_that_joins_it(memory, party):
    memory.capture("Lunch is at noon")
    memory.finish_audit()
    memory.anchor("年会")
    assert party.audit()["audited_at"] is None


@pytest.fixture
def expired(memory):
    memory.capture("The freeze is on", expires_at="2020-01-01")


@pytest.mark.parametrize("answer", ["+until 30d", "+until 2099-01-31", "+延期 30天"])
def test_keeping_an_expired_entry_asks_for_its_end(chat, memory, expired, answer):
    chat("+audit")
    assert "Until when" in chat("+yes").message
    assert memory.get("p1").expired
    chat(answer)
    assert memory.get("p1").in_force
    assert memory.get("p1").expires_at


def test_rewording_an_expired_entry_asks_for_its_end_too(chat, memory, expired):
    chat("+audit")
    assert "until when" in chat("+reword The thaw is on").message
    chat("+until never")
    assert texts(memory.list(status="active")) == ["The thaw is on"]


def test_a_new_end_can_be_undone(chat, memory, expired):
    for prompt in ("+audit", "+until never", "+undo"):
        chat(prompt)
    assert memory.get("p1").expired


def test_skipped_items_make_way_for_postponed_ones(chat, memory):
    memory.capture_many({"text": f"Note{number}", "propose": True} for number in range(21))
    for prompt in ("+audit", *["+skip"] * 19):
        chat(prompt)
    assert "still open: 21" in chat("+skip").message
    assert "Note20" in chat("+audit").message
    chat("+yes")
    assert "Note0" in chat("+audit").message


def test_a_proposal_that_came_too_late_is_not_offered_for_approval(chat, memory, agent):
    memory.capture("Never push", kind="redline")
    agent.supersede("g1", "Push when asked")
    memory.supersede("g1", "Never push to main")
    chat("+audit")
    assert chat("+yes").message.endswith("Do you reject it?\n+reject · +skip · +stop")
