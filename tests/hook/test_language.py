"""A chat is answered in the language of its command, or else of its prompt."""

import json
import re

import pytest
from support import HOOK, finished

from memcore.hook.chat.syntax import CHINESE

CHINESE_LOCALE = {"LANG": "zh_CN.UTF-8"}


def english_words(message):
    return re.findall(r"[A-Za-z]{3,}", message.removeprefix("memcore: "))


@pytest.mark.parametrize(
    "prompt",
    [
        *(f"+{word}" for name, word in CHINESE.items() if name != "continue"),
        *("+个人中心", "+记住 [Image #1]", "+忘掉 p1", "+恢复 p9", "+删除 p9", "+移动 p1 年会"),
        *("+搜索 场地", "+撤销 p1", "+规则 总则\n+适用于所有部门", "+项目 帮我比较一下两个场地"),
    ],
)
def test_a_chinese_command_is_answered_wholly_in_chinese(world, prompt):
    message = world.hook(prompt, cwd=world.folder("文档")).message
    assert message
    assert english_words(message.replace("[Image #1]", "")) == []


def test_the_command_decides_and_not_its_text_or_the_locale(world):
    assert "已保存 p1" in world.hook("+记住 The port is 6543").message
    assert "Saved p2" in world.hook("+remember 周二发布", variables=CHINESE_LOCALE).message


@pytest.mark.parametrize(
    ("prompt", "variables", "said"),
    [
        ("帮我看看 README", {}, "尚未生效"),
        ("hello", CHINESE_LOCALE, "not in force"),
        ("123", CHINESE_LOCALE, "尚未生效"),
        ("p3", CHINESE_LOCALE, "尚未生效"),
    ],
)
def test_a_reminder_follows_the_prompt_or_else_the_locale(world, agent, prompt, variables, said):
    agent.capture("Proposed rule", kind="redline")
    assert said in world.hook(prompt, variables=variables).message


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("123", "尚未生效"),
        ("p3", "尚未生效"),
        ("ok", "尚未生效"),
        ("now write it in English", "not in"),
    ],
)
def test_a_conversation_keeps_its_language_until_a_prompt_tells(world, agent, prompt, said):
    world.hook("你好", session_id="s")
    agent.capture("先问我", kind="redline")
    assert said in world.hook(prompt, session_id="s").message


def test_a_failure_of_the_disk_is_told_in_chinese(world, memory):
    memory.capture("周二发布")
    world.folder(f"{world.store()}.memcore-tmp")
    assert english_words(world.hook("+记住 周三复盘").message) == []


def test_the_words_for_the_model_stay_english(world):
    text = world.hook("+红线 不要动生产库").text
    assert "Redlines" in text
    assert "memcore has dealt with the user's + command" in text


def test_a_chinese_command_that_runs_out_of_time_says_so_in_chinese(world):
    hang = "import memcore.editing.capture as c, time; c.capture = lambda *_: time.sleep(99)"
    arguments = world.hook_arguments()
    arguments[4] = HOOK.replace("; main(", f"; {hang}; main(")
    payload = {"cwd": str(world.app), "prompt": "+记住 周二发布"}
    assert "命令超时" in finished(arguments, json.dumps(payload).encode()).json["systemMessage"]
    assert "秒后超时" in world.ok("log")[0]["error"]
