import json

import pytest
from mock_endpoint import Status

FACT = "The staging database listens on 6543"


def cues_for(text):
    entries = [{"id": entry["id"], "when": ["psql timeout"]} for entry in json.loads(text)]
    return json.dumps({"entries": entries})


@pytest.fixture(autouse=True)
def answering(endpoint):
    endpoint.answer = cues_for


def test_only_active_entries_without_cues_are_sent(memory, endpoint):
    memory.capture(FACT)
    memory.capture("Has its own", when=["own"])
    memory.capture("Waits", propose=True)
    memory.capture("Never push to main", kind="redline", scope="project")
    memory.supersede(memory.capture("Retired").entry.id)
    assert memory.learn(cues=True)["cued"] == ["p1"]
    assert json.loads(endpoint.texts[0]) == [{"id": "p1", "text": FACT}]
    assert memory.search("psql")[0].id == "p1"


def test_batches_go_on_after_a_failure(memory, endpoint):
    memory.capture_many({"text": f"Fact {number}"} for number in range(60))
    endpoint.answer = lambda text: Status(401) if len(endpoint.texts) == 2 else cues_for(text)
    assert len(memory.learn(cues=True)["cued"]) == 25
    assert len(memory.learn(cues=True)["cued"]) == 35
    assert memory.learn(cues=True)["plan"] == []


def test_an_entry_that_was_not_sent_is_not_touched(memory, endpoint):
    memory.capture(FACT)
    memory.capture("Has its own", when=["own"])
    endpoint.script = [cues_for('[{"id": "p2"}, {"id": "p9"}]')]
    assert memory.learn(cues=True)["cued"] == []


def test_cues_that_the_user_took_out_are_not_replaced(world, memory):
    memory.capture(FACT)
    memory.learn(cues=True)
    store = world.store()
    store.write_bytes(store.read_bytes().replace(b'["psql timeout"]', b"[]", 1))
    assert memory.learn(cues=True)["plan"] == []


@pytest.mark.parametrize(("when", "is_suggested"), [([], True), (["psql"], False)])
def test_an_import_suggests_it_for_entries_without_cues(world, when, is_suggested):
    notes = world.file("notes.jsonl", json.dumps({"text": FACT, "when": when}))
    assert ("learn --cues" in world.run("import", notes).out) == is_suggested
