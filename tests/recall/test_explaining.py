"""An explanation is true, is in words, and has a remedy that works."""

import re

import pytest

from memcore import MemcoreError, messages

FACT = "The staging database listens on port 6543"
PROMPT = "Which port does the staging database use?"


def retired(memory):
    memory.supersede(memory.capture(FACT).entry.id)


def replaced(memory):
    memory.supersede(memory.capture(FACT).entry.id, "Lunch is at noon")


def rejected(memory):
    memory.reject(memory.capture(FACT, propose=True).entry.id)


def proposed(memory):
    memory.capture(FACT, propose=True)


def expired(memory):
    memory.capture(FACT, expires_at="2020-01-01")


def paused(memory):
    memory.capture(FACT)
    memory.pause()


def paused_everywhere(memory):
    memory.capture(FACT)
    memory.pause(everywhere=True)


def unmatched(memory):
    memory.capture("Giraffes eat acacia leaves")


HELD_BACK = [
    (retired, "retired", "restore"),
    (replaced, "retired", "restore"),
    (rejected, "retired", "restore"),
    (proposed, "proposed", "approve"),
    (expired, "expired", "restore"),
    (paused, "paused", "resume"),
    (paused_everywhere, "paused", "resume"),
]
ALL = [*HELD_BACK, (unmatched, "unmatched", "cue")]


@pytest.mark.parametrize(("arrange", "verdict", "action"), HELD_BACK)
def test_a_preview_lists_a_match_that_is_held_back(memory, arrange, verdict, action):
    arrange(memory)
    [row] = memory.preview(PROMPT).explanations()
    assert row["verdict"] == verdict
    assert row["action"] == action
    assert row == memory.explain(PROMPT, "p1")


@pytest.mark.parametrize("arrange", [row[0] for row in ALL])
def test_the_remedy_works(world, memory, arrange):
    arrange(memory)
    world.ok(*memory.explain(PROMPT, "p1")["command"])
    assert memory.explain(PROMPT, "p1")["verdict"] == "selected"


@pytest.mark.parametrize("arrange", [row[0] for row in ALL])
def test_chinese_has_no_english_but_the_prompts(memory, arrange):
    arrange(memory)
    with messages.speaking("zh"):
        row = memory.explain(PROMPT, "p1")
    assert not re.search("[a-z]{2}", re.sub("“.*?”", "", row["reason"] + row["remedy"]))


def test_an_entry_that_is_sent_can_be_saved_as_a_case(world, memory):
    memory.capture(FACT)
    world.ok(*memory.explain(PROMPT, "p1")["command"])
    assert memory.run_cases()["passed"] == 1


def test_already_sent(memory):
    memory.capture(FACT)
    memory.replay("Connect to the staging database port", "chat")
    assert "can still see it" in memory.explain(PROMPT, "p1", "chat")["reason"]


def test_a_related_word_is_not_called_a_shared_one(memory):
    memory.capture("Money is stored as integer cents, never as floats")
    reason = memory.explain("Add an amount field to orders", "p1")["reason"]
    assert reason.endswith("related to “amount” in the prompt.")


def test_a_match_far_down_the_ranking_is_not_called_unmatched(memory):
    memory.capture_many({"text": f"Staging server {number} is blue"} for number in range(60))
    assert memory.explain("staging server", "p1")["verdict"] in ("weak", "outranked")


def test_a_near_copy_names_the_other(memory):
    memory.capture(FACT)
    memory.capture(FACT + "!")
    [copy] = [row for row in memory.preview(PROMPT).explanations() if row["verdict"] == "near copy"]
    assert ({"p1", "p2"} - {copy["id"]}).pop() in copy["reason"]


def test_a_redline(memory):
    memory.capture("Never push to main", kind="redline")
    assert memory.explain(PROMPT, "g1")["verdict"] == "redline"


def test_recall_that_is_switched_off(memory):
    memory.capture(FACT)
    memory.set_policy("top_k", 0)
    assert "top_k" in memory.explain(PROMPT, "p1")["reason"]


def test_resuming_is_no_remedy_for_the_variable(memory, monkeypatch):
    memory.capture(FACT)
    monkeypatch.setenv("MEMCORE_DISABLE", "1")
    assert memory.explain(PROMPT, "p1")["action"] is None


def test_an_unknown_id_is_refused(memory):
    with pytest.raises(MemcoreError):
        memory.explain(PROMPT, "p9")


def test_the_terminal_prints_the_command(world, memory):
    unmatched(memory)
    assert "amend p1 --when" in world.run("replay", "--prompt", PROMPT, "--entry", "p1").out
