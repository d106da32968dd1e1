"""What was saved in one WorkBuddy window is offered in the next."""

import json

import pytest
from support import texts

from memcore import Memory
from memcore.mcp.tools import Tools

FACT = "年会场地定在香格里拉，预算八万"
PROMPT = "年会场地定在哪里？"


class Window:
    def __init__(self, world, day):
        self.world = world
        self.folder = world.folder(f"user/WorkBuddy/2027-01-{day:02}-09-30-00")
        self.memory = world.memory(self.folder)

    def say(self, prompt):
        return self.world.hook(prompt, "workbuddy", cwd=self.folder, session_id=self.folder.name)

    def call(self, tool, **arguments):
        return Tools(self.memory, "workbuddy").call(f"memory_{tool}", arguments)


@pytest.fixture
def monday(world):
    return Window(world, 4)


@pytest.fixture
def tuesday(world):
    return Window(world, 5)


def test_an_earlier_window_is_offered_by_its_date_and_without_its_text(monday, tuesday):
    monday.say(f"+记住 {FACT}")
    answer = tuesday.say(PROMPT)
    assert "2027-01-04 09:30" in answer.message
    assert "+好" in answer.text
    assert "香格里拉" not in answer.text + answer.message


def test_a_named_project_is_offered_by_its_name_and_only_once(monday, tuesday):
    monday.memory.anchor("团建")
    monday.memory.capture(FACT)
    assert "团建" in tuesday.say(PROMPT).message
    assert tuesday.say(f"再问一次，{PROMPT}").message == ""


def test_one_word_joins_it_and_brings_the_entries(monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.memory.capture("报销单每月五号前交")
    tuesday.say(PROMPT)
    assert FACT in tuesday.say("+好").text
    assert texts(monday.memory.list()) == [FACT, "报销单每月五号前交"]


def test_an_entry_that_was_retired_since_the_offer_is_not_brought(monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.say(PROMPT)
    monday.memory.supersede("p1")
    assert FACT not in tuesday.say("+好").text


@pytest.mark.parametrize("prompt", ["帮我写一封请假邮件", "好的，谢谢", "+1"])
def test_an_unrelated_prompt_is_offered_nothing(monday, tuesday, prompt):
    monday.memory.capture(FACT)
    assert tuesday.say(prompt).message == ""


def test_no_tenant_plain_folder_or_paused_project_is_offered(memory, monday, tuesday):
    for holder in (Memory(project="年会"), memory, monday.memory):
        holder.capture(FACT)
    monday.memory.pause()
    assert tuesday.say(PROMPT).message == ""


def test_what_is_saved_while_a_window_is_open_is_offered_there(monday, tuesday):
    monday.memory.capture("报销单每月五号前交")
    tuesday.say("你好")
    monday.memory.capture(FACT)
    assert "+好" in tuesday.say(PROMPT).message


@pytest.mark.parametrize("content", [b"", b"{}\n", b'[["x", 1]]\nabc', b"\xff\n"])
def test_a_damaged_term_file_is_made_again(world, monday, tuesday, content):
    monday.memory.capture(FACT)
    (world.home / "terms.index").write_bytes(content)
    assert "+好" in tuesday.say(PROMPT).message


def test_a_purge_leaves_no_checksum_of_its_words(world, monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.say(PROMPT)
    monday.memory.purge("p1")
    assert not (world.home / "terms.index").exists()


def test_a_search_that_finds_nothing_makes_the_offer_too(monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.say("你好")
    found = tuesday.call("retrieve", query="年会场地")
    assert "+好" in found
    assert "香格里拉" not in found
    assert FACT in tuesday.say("+好").text


def test_the_first_save_can_name_the_window(monday, tuesday):
    assert "topic" in monday.say("你好").text
    monday.call("remember", text=FACT, topic="年会筹备")
    monday.call("remember", text="主持人是小王", topic="别的")
    assert "年会筹备" in tuesday.say(PROMPT).message


@pytest.mark.parametrize("topic", ["Party", "party", "x" * 41, "a\nb"])
def test_a_topic_never_joins_a_project(monday, tuesday, topic):
    monday.memory.anchor("Party")
    monday.memory.capture(FACT)
    assert "not taken" in tuesday.call("remember", text="主持人是小王", topic=topic)
    assert texts(tuesday.memory.list()) == ["主持人是小王"]


def test_entries_come_along_from_a_window_that_only_the_model_has_named(monday, tuesday):
    monday.memory.anchor("年会")
    tuesday.call("remember", text="主持人是小王", topic="主持")
    tuesday.say("+项目 年会")
    assert texts(monday.memory.list()) == ["主持人是小王"]


def test_joining_a_window_can_be_undone(monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.say(PROMPT)
    tuesday.say("+好")
    tuesday.say("+撤销")
    assert tuesday.memory.list() == []


def test_an_offer_lapses_when_the_user_joins_another_project(monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.say(PROMPT)
    tuesday.say("+项目 招聘")
    assert FACT not in tuesday.say("+好").text


def test_a_request_after_a_misspelt_name_gets_its_entries_on_yes(monday, tuesday):
    monday.memory.anchor("年会筹备")
    monday.memory.capture(FACT)
    tuesday.say(f"+项目 年会，{PROMPT}")
    assert FACT in tuesday.say("+好").text


def test_a_projects_name_in_the_prompt_brings_its_offer(monday, tuesday):
    monday.memory.anchor("周会")
    monday.memory.capture("每周三下午两点在三楼")
    assert "周会" in tuesday.say("帮我发个周会通知").message


def test_yes_asks_again_before_it_takes_along_what_was_saved_since(monday, tuesday):
    monday.memory.capture(FACT)
    tuesday.say(PROMPT)
    tuesday.call("remember", text="裁员名单下月公布")
    assert "无法撤销" in tuesday.say("+好").message
    assert texts(monday.memory.list()) == [FACT]
    assert FACT in tuesday.say("+好").text


def test_yes_asks_again_after_other_prompts(monday, tuesday):
    monday.memory.capture(FACT)
    for prompt in (PROMPT, "写请假条", "再短一点", "改成英文"):
        tuesday.say(prompt)
    assert FACT not in tuesday.say("+好").text


def test_a_correction_in_another_window_is_offered_the_first_and_warned_of(monday, tuesday):
    monday.memory.capture("出差住宿标准：一线城市450一晚")
    assert "+好" in tuesday.say("+记住 出差住宿标准改了，一线城市500一晚").message
    assert "+退役 p1" in tuesday.say("+好").message


def test_of_two_windows_on_one_subject_the_newer_is_offered(world, monday, tuesday):
    monday.memory.capture("出差住宿标准：一线城市450一晚", created_at="2026-01-04")
    tuesday.memory.capture("出差住宿标准改了，一线城市500一晚")
    assert "01-05" in Window(world, 6).say("出差住宿标准是多少").message


def test_a_search_in_the_chat_makes_the_offer(monday, tuesday):
    monday.memory.capture("赵磊负责签到")
    assert "+好" in tuesday.say("+搜索 赵磊").message


def test_a_window_that_has_joined_one_project_is_only_told_of_another(monday, tuesday):
    monday.memory.anchor("团建")
    monday.memory.capture(FACT)
    tuesday.say("+项目 招聘")
    assert "团建" in tuesday.say("+搜索 年会场地").message
    assert FACT not in tuesday.say("+好").text


@pytest.mark.parametrize("prompt", ["接着上次", "+继续"])
def test_a_request_to_continue_is_offered_the_last_project(world, monday, tuesday, prompt):
    transcript = world.file("monday.jsonl", "")
    world.hook(f"+记住 {FACT}", "workbuddy", cwd=monday.folder, transcript_path=transcript)
    content = [{"type": "input_text", "text": "写一份年会通知"}]
    transcript.write_text(
        json.dumps({"type": "message", "role": "user", "content": content}) + "\n"
    )
    assert "年会通知" not in tuesday.say(prompt).text
    assert "年会通知" in tuesday.say("+好").text
