import json

import pytest
from support import texts

from memcore import MemcoreError, harness


def test_the_harness_functions_do_what_the_library_does(world):
    other = world.folder("other")
    harness.do_capture(other, "Install with npm")
    harness.do_supersede(other, "p1", "Install with pnpm")
    assert harness.do_migrate(world.app, other)["copied"] == 2
    assert texts(harness.do_list(world.app)) == ["Install with pnpm"]
    assert "pnpm" in harness.do_replay(world.app, "how do I install it")
    assert harness.do_replay(None, None) == ""
    assert harness.do_replay("\0", "x") == ""


def test_search_results_carry_their_scores_which_are_not_stored(memory):
    memory.capture_many({"text": text} for text in ("Staging is slow", "The staging port is 6543"))
    best, other = memory.search("staging port")
    assert best.id == "p2"
    assert best.score > other.score > 0
    assert "score" not in memory.get("p2")


@pytest.mark.parametrize("newest_first", [False, True])
def test_pages_of_a_list_add_up_to_the_whole(memory, newest_first):
    memory.capture("Never push to main", kind="redline")
    memory.capture_many({"text": f"Fact {number}"} for number in range(4))
    pages = [
        memory.list(limit=2, offset=start, newest_first=newest_first) for start in (0, 2, 4, 6)
    ]
    assert [len(page) for page in pages] == [2, 2, 1, 0]
    assert [entry for page in pages for entry in page] == memory.list(newest_first=newest_first)


@pytest.mark.parametrize("offset", [-1, "2", None])
def test_a_bad_offset_is_refused(memory, offset):
    with pytest.raises(MemcoreError, match="offset"):
        memory.list(offset=offset)


def test_a_replay_turns_into_the_json_that_the_command_prints(world, memory):
    memory.capture("Never push to main", kind="redline")
    memory.capture("The staging port is 6543", on="run:psql")
    replay = json.loads(json.dumps(memory.replay("staging port").as_json(explain=True)))
    assert replay["recalled"][0]["id"] == "p1"
    assert replay == world.ok("replay", "--prompt", "staging port", "--explain")
    assert "p1" in json.loads(json.dumps(memory.replay_action("psql").as_json()))["reasons"]
