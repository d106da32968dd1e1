"""A chat is answered in the language of its command, or else of its prompt."""

import json
import re

import pytest
from support import HOOK, finished

CHINESE_LOCALE = {"LANG": "zh_CN.UTF-8"}


def english_words(message):
    return re.findall(r"[A-Za-z]{3,}", message.removeprefix("memcore: "))


@pytest.mark.parametrize(
    "prompt", ["+记住", "+红线", "+退役", "+项目", "+列表", "+个人中心", "+记住 [Image #1]"]
)
def test_a_chinese_command_is_answered_wholly_in_chinese(world, prompt):
    message = world.hook(prompt).message
    assert message
    assert english_words(message.replace("[Image #1]", "")) == []


def test_the_command_decides_and_not_its_text_or_the_locale(world):
    assert "已保存 p1" in world.hook("+记住 The port is 6543").message
    assert "Saved p2" in world.hook("+remember 周二发布", variables=CHINESE_LOCALE).message


@pytest.mark.parametrize(
    ("prompt", "variables", "said"),
    [
        ("帮我看看 README", {}, "1 条待批提议"),
        ("hello", CHINESE_LOCALE, "1 proposal"),
        ("123", CHINESE_LOCALE, "1 条待批提议"),
    ],
)
def test_a_reminder_follows_the_prompt_or_else_the_locale(world, agent, prompt, variables, said):
    agent.capture("Proposed rule", kind="redline")
    assert said in world.hook(prompt, variables=variables).message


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
