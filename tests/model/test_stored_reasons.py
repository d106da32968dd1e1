"""memcore's own reasons are stored in English, and read in the user's language."""

import re

import pytest

from memcore import messages
from memcore.model.stored_reasons import in_words
from memcore.storage import hand_edits, late_arrivals
from memcore.transfer.importing import reasons

CONSTANTS = [value for name, value in vars(reasons).items() if name.isupper()]
CONSTANTS += [hand_edits.EDITED, hand_edits.DELETED, late_arrivals.REPEAT]


@pytest.mark.parametrize("reason", [*CONSTANTS, "p1 was restored", "rejected: reworded as p2"])
def test_it_is_translated(reason):
    with messages.speaking("zh"):
        assert not re.search("[a-z]{2}", in_words(reason))
    assert in_words(reason) == reason


def test_a_persons_own_words_stay():
    with messages.speaking("zh"):
        assert in_words("the {old} backup was restored") == "the {old} backup was restored"


def test_the_terminal_translates_it_and_json_does_not(world, memory, monkeypatch):
    memory.capture("测试库的端口是 6543")
    memory.answer_audit("unused", "reword", "p1", "测试库的端口是 7654")
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert "audit" not in world.run("show", "p1").out
    assert world.ok("show", "p1")["reason"] == "reworded in the audit"
