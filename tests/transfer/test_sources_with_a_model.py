"""What a flush does when a real endpoint misbehaves. `learn` reads by the same means."""

import pytest
from mock_endpoint import Status, memories
from support import texts

from memcore import MemcoreError
from memcore.client.chat import ChatModel

LONG = "".join(f"第 {number} 行 is a line of the minutes.\n" for number in range(2000)).strip()


def add(memory, *sources):
    for number, text in enumerate(sources):
        memory.add_source(f"s{number}", text)


def test_a_long_source_is_sent_whole_in_parts_that_end_with_a_line(memory, endpoint):
    add(memory, LONG)
    assert memory.flush_sources()["cursor_after"] == 1
    assert "".join(endpoint.texts) == LONG
    assert max(len(text.encode()) for text in endpoint.texts) <= 24_000
    assert endpoint.texts[0].endswith("minutes.\n")


def test_no_part_is_paid_for_twice_after_a_failure(memory, endpoint):
    add(memory, LONG)
    endpoint.script = [memories("From the first part"), Status(401)]
    with pytest.raises(MemcoreError, match="HTTP 401"):
        memory.flush_sources()
    assert texts(memory.proposals()) == ["From the first part"]
    memory.flush_sources()
    assert endpoint.texts[0] + "".join(endpoint.texts[2:]) == LONG


def test_each_answer_is_saved_before_the_next_request(memory, endpoint):
    add(memory, "One", "Two")
    endpoint.answer = lambda text: memories(f"{len(memory.proposals())} before {text}")
    assert texts(memory.flush_sources()["proposals"]) == ["0 before One", "1 before Two"]


def test_ctrl_c_keeps_what_was_answered(world, memory, endpoint, monkeypatch):
    def ask(self, instructions, text):
        if text == "Two":
            raise KeyboardInterrupt
        return memories("Kept")

    add(memory, "One", "Two")
    monkeypatch.setattr(ChatModel, "ask", ask)
    assert world.run("source", "flush").status == 130
    assert texts(memory.proposals()) == ["Kept"]
    assert memory.flush_sources(lambda _: [])["cursor_before"] == 1


@pytest.mark.parametrize("failure", [Status(400), Status(403), Status(500), "I must decline."])
def test_a_source_that_always_fails_is_set_aside(memory, endpoint, failure):
    add(memory, "Poison", "Fine")
    endpoint.answer = lambda text: failure if text == "Poison" else memories(f"From {text}")
    result = memory.flush_sources()
    assert result["cursor_after"] == 2
    assert texts(result["proposals"]) == ["From Fine"]
    assert [skipped["where"] for skipped in result["skipped"]] == ["position 1"]


def test_a_source_that_fails_once_is_not(memory, endpoint):
    add(memory, "Fine")
    endpoint.script = [Status(502)]
    assert memory.flush_sources()["skipped"] == []


def test_a_small_model_gets_smaller_parts(memory, endpoint):
    add(memory, LONG)
    endpoint.answer = lambda text: Status(400) if len(text) > 8000 else memories()
    assert memory.flush_sources()["skipped"] == []
    assert "".join(text for text in endpoint.texts if 100 < len(text) <= 8000) == LONG


@pytest.mark.parametrize("failure", [*map(Status, (400, 401, 404, 429, 500)), "Please log in"])
def test_a_failure_that_is_not_the_sources_sets_nothing_aside(memory, endpoint, failure):
    add(memory, "Fine")
    endpoint.answer = lambda _: failure
    with pytest.raises(MemcoreError, match="cursor stays at 0"):
        memory.flush_sources()
    assert memory.flush_sources(lambda _: [])["cursor_before"] == 0


def test_nor_does_a_dead_endpoint(memory, endpoint):
    add(memory, "Fine")
    endpoint.shutdown()
    endpoint.server_close()
    with pytest.raises(MemcoreError, match=r"connection.*cursor stays at 0"):
        memory.flush_sources()


def test_a_model_that_fails_on_every_real_text_does_not_empty_the_log(memory, endpoint):
    add(memory, *(f"Source {number}" for number in range(9)))
    endpoint.answer = lambda text: Status(400) if "Source" in text else memories()
    with pytest.raises(MemcoreError, match="cursor stays at 3"):
        memory.flush_sources()


def test_list_valued_fields_are_taken(memory, endpoint):
    add(memory, "Notes")
    endpoint.script = [memories({"text": ["Ship on", "Tuesday"], "kind": ["lesson"], "when": "x"})]
    [proposal] = memory.flush_sources()["proposals"]
    assert proposal.text == "Ship on Tuesday"
    assert proposal.kind == "lesson"
    assert proposal.when == ["x"]


def test_a_second_flush_at_once_pays_nothing(memory, endpoint):
    def answer(_):
        with pytest.raises(MemcoreError) as refusal:
            memory.flush_sources()
        return memories(refusal.value.code)

    add(memory, "Notes")
    endpoint.answer = answer
    assert texts(memory.flush_sources()["proposals"]) == ["source.already_running"]
