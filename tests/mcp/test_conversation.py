"""What a tool has done is known to the conversation in which the model called it."""

import re

import pytest
from support import texts

from memcore.mcp.tools import Tools

LIKING = "通知落款写行政部"


class Window:
    def __init__(self, world, name="one"):
        folder = world.folder("user/WorkBuddy/20270102090000")
        self.memory = world.memory(folder)
        self.transcript = world.file(f"chats/{name}.jsonl", "{}\n")
        self.send = world.conversation(folder, "workbuddy", transcript_path=self.transcript)
        self.handle = re.search('handle "(.*?)"', self.send("写个通知").text)[1]

    def say(self, prompt):
        self.transcript.write_text(self.transcript.read_text() + "{}\n")
        return self.send(prompt).message

    def call(self, tool, **arguments):
        arguments.setdefault("handle", self.handle)
        return Tools(self.memory, "workbuddy").call(f"memory_{tool}", arguments)

    def propose(self, text=LIKING, **arguments):
        return self.call("remember", text=text, scope="personal", kind="preference", **arguments)


@pytest.fixture
def window(world):
    return Window(world)


def test_what_is_relayed_is_in_the_conversations_language(window):
    result = window.propose("Sign as HR")
    assert "尚未生效：“Sign as HR”" in result
    assert "+批准 u1" in result
    assert "+approve" not in result


def test_without_a_conversation_it_is_in_the_texts_language(memory):
    result = Tools(memory, "claude").call("memory_remember", {"text": LIKING, "kind": "redline"})
    assert "+批准 g1" in result
    assert "+好" not in result


@pytest.mark.parametrize("arguments", [{}, {"handle": None}])
def test_yes_approves_what_the_model_has_just_proposed(window, arguments):
    window.propose(**arguments)
    assert f"u1 生效：{LIKING}" in window.say("+好")
    window.say("+撤销")
    assert window.memory.get("u1").status == "proposed"


def test_it_takes_the_place_of_an_older_offer(window, agent):
    agent.capture("Older", kind="redline")
    window.say("嗯")
    window.propose()
    window.propose("通知用宋体")
    window.say("+好")
    assert texts(window.memory.list()) == [LIKING, "通知用宋体"]


def test_the_handle_tells_two_conversations_in_a_folder_apart(world, window):
    other = Window(world, "two")
    window.propose()
    assert "没有等待确认" in other.say("+好")


def test_the_receipt_has_the_whole_of_a_long_text(window):
    text = "年会的安排很长，" * 40 + "到此为止"
    window.say("+记住 旧的安排")
    window.say("+退役 p1")
    assert "proposed" in window.call("remember", text="旧的安排")
    window.say("+恢复 p1")
    assert "proposed" in window.call("supersede", id="p1", text=text)
    assert text in window.say("+好")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("remember", {"text": "不要删", "kind": "redline", "on": ["run:rm *"], "block": True}),
        ("supersede", {"id": "g1", "text": "随便推送"}),
        ("supersede", {"id": "g1", "text": "不要推送", "on": ["none"]}),
        ("supersede", {"id": "g1"}),
    ],
)
def test_a_change_to_what_is_forbidden_is_shown_first(window, tool, arguments):
    window.memory.capture("不要推送", kind="redline", on=["run:git push *"], block=True)
    window.call(tool, **arguments)
    assert "提议 g2" in window.say("+好")
    window.send("+好")  # the host sends the same prompt again
    assert window.memory.get("g2").status == "proposed"
    assert "已批准" in window.say("+好")


@pytest.mark.parametrize("question", ["+删除 p1", "+盘点"])
def test_a_yes_that_may_be_for_memcores_question_decides_nothing(window, question):
    window.say("+规则 先问我")
    window.say(question)
    window.propose()
    assert LIKING in window.say("+好")
    assert texts(window.memory.list()) == ["先问我"]


def test_too_many_proposals_are_not_approved_unseen(window):
    for text in ("One", "Two", "Three", "Four"):
        window.propose(text)
    assert "+列表" in window.say("+好")
    assert window.memory.list() == []


def test_a_retirement_says_how_the_user_deletes(window):
    window.call("remember", text="手机号是私事")
    assert "+删除 p1" in window.call("supersede", id="p1")


@pytest.fixture
def corrected(window):
    window.memory.capture("每箱118元")
    window.say("+项目 采购")
    window.call("supersede", id="p1", text="每箱125元")
    return window


def test_undo_names_what_reverses_the_models_change(corrected):
    assert "+恢复 p1" in corrected.say("+撤销")
    assert corrected.memory.where()["name"] == "采购"
    corrected.say("+恢复 p1")
    assert texts(corrected.memory.list()) == ["每箱118元"]
    assert "已撤销" in corrected.say("+撤销")


def test_undo_reaches_past_the_models_change_after_a_yes(corrected):
    assert "退出项目 采购" in corrected.say("+撤销")
    corrected.say("+好")
    assert corrected.memory.where()["name"] is None


def test_that_offer_lapses(corrected):
    for prompt in ("+撤销", "算了", "+好"):
        corrected.say(prompt)
    assert corrected.memory.where()["name"] == "采购"


def test_undo_with_no_command_before_it_names_the_way_too(window):
    window.call("remember", text="每箱118元")
    assert "+退役 p1" in window.say("+撤销")


def test_a_repeat_by_the_model_does_not_hold_up_undo(window):
    window.say("+记住 每箱118元")
    window.call("remember", text="每箱118元", when=["纸价"])
    assert "已撤销" in window.say("+撤销")
