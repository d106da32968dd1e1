"""A home that was seeded in English shows its first redline in Chinese to whoever speaks that."""

import pytest

from memcore.console.api import Api
from memcore.messages import speaking
from memcore.setup import seeds

ENGLISH, CHINESE = "Only the user sets", "红线只能由用户设立"


@pytest.fixture(autouse=True)
def _seeded(memory):
    seeds.plant(memory.caller.home)


@pytest.mark.parametrize("prompt", ["+列表", "+盘点", "+退役 g1", "+删除 g1"])
def test_in_the_chat(chat, prompt):
    assert CHINESE in chat(prompt).message


def test_in_a_proposal_to_retire_it(chat, agent):
    agent.supersede("g1")
    assert CHINESE in chat("你好").message


@pytest.mark.parametrize("command", ["list", "show g1", "audit", "supersede g1"])
def test_in_the_terminal(world, monkeypatch, command):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    shown = world.run(*command.split()).out
    assert CHINESE in shown
    assert ENGLISH not in shown


def test_in_the_console(memory):
    with speaking("zh"):
        assert CHINESE in Api(memory).call("show", {"id": "g1"})["text"]


def test_what_is_stored_stays(world, chat, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    chat("+盘点")
    chat("+好")
    assert ENGLISH in world.ok("show", "g1")["text"]
    assert CHINESE.encode() not in world.everything_stored()
