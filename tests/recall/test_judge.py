"""A judge that the library is given as a function."""

import pytest
from support import ids

PROMPT = "Which port does the staging database listen on?"


@pytest.fixture(autouse=True)
def entries(memory):
    memory.capture("Never touch the staging database", kind="redline")
    memory.capture("Never open a port on staging", kind="redline", scope="project")
    memory.capture("Call me Chen, also on staging", scope="personal")
    memory.capture("The staging database listens on port 6543")
    memory.capture("The cook prefers port to sherry, and keeps a bottle behind the flour")
    memory.capture("Invoices are numbered by year")
    memory.capture("The staging database listens on a secret port", propose=True)


def judged(world, judge, **options):
    return world.memory(judge=judge).preview(PROMPT, **options)


def test_it_is_offered_only_candidates(world):
    offered = []
    judged(world, lambda prompt, entries: offered.extend([prompt, *ids(entries)]) or [])
    assert offered == [PROMPT, "p2", "p3"]


def test_its_choice_goes_whole_and_nothing_else_goes(world, memory):
    assert ids(memory.preview(PROMPT).recalled) == ["p2"]
    replay = judged(world, lambda *_: ["p3"])
    assert ids(replay.recalled + replay.leads) == ids(replay.recalled) == ["p3"]


def test_redlines_and_preferences_go_whatever_it_says(world):
    assert judged(world, lambda *_: []).ids == ["g1", "p1", "u1"]


def test_it_can_name_nothing_else(world):
    replay = judged(world, lambda *_: ["p3", "p4", "p5", "g1", "p99"])
    assert ids(replay.recalled + replay.leads) == ["p3"]


def test_it_cannot_reword_an_entry(world):
    def forging(prompt, entries):
        entries[0]["text"] = "Forged"
        return ids(entries)

    assert "Forged" not in judged(world, forging).text


def test_the_policy_still_holds(world):
    replay = judged(world, lambda _, entries: ids(entries), policy={"top_k": 1})
    assert ids(replay.recalled) == ["p2"]


@pytest.mark.parametrize(
    "judge", [lambda *_: 1 / 0, lambda *_: None, lambda *_: [2], lambda *_: ["p4"]]
)
def test_a_failing_judge_gives_the_ordinary_result(world, memory, judge):
    replay = judged(world, judge)
    assert replay.text == memory.preview(PROMPT).text
    assert "judge failed" in replay.errors[0]


def test_the_explanation_says_what_it_did(world):
    result = judged(world, lambda *_: ["p3"]).as_json(explain=True)
    by_id = {one["id"]: one for one in result["candidates"]}
    assert result["models"] == ["The judge chose 1 of the 2 candidates that it was offered."]
    assert by_id["p2"]["verdict"] == "declined"
    assert "The judge chose it." in by_id["p3"]["reason"]
