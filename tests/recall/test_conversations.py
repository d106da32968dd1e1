"""What memcore keeps of a conversation from one prompt to the next."""

import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from memcore.recall import session
from memcore.storage.home import Home

FACT = "The staging database listens on port 6543"
PROMPT = "which port does staging use?"


@pytest.mark.parametrize("again", [PROMPT, PROMPT + " And be brief."])
def test_a_prompt_that_is_cancelled_and_sent_again_gets_its_entries(world, memory, again):
    memory.capture(FACT)
    world.hook(PROMPT, session_id="s")
    assert FACT in world.hook(again, session_id="s").text
    assert FACT not in world.hook("and the staging port?", session_id="s").text


def test_an_entry_is_not_resent_but_redlines_are(memory):
    memory.capture(FACT)
    memory.capture("Never push to main", kind="redline")
    prompts = ["so staging database port", "and staging database port"] * 30
    turns = [memory.replay(prompt, "one") for prompt in prompts]
    assert [number for number, turn in enumerate(turns) if turn.recalled] == [0]
    assert all("Never push to main" in turn.text for turn in turns)
    assert memory.replay("staging database port", "another").recalled


def test_the_retirement_of_something_shown_is_said_once(memory):
    memory.capture(FACT)
    memory.capture("Never push to main", kind="redline")
    memory.replay("staging database port", "one")
    memory.supersede("p1")
    memory.supersede("g1")
    first = memory.replay("continue", "one").text
    second = memory.replay("continue", "one").text
    assert "now retired: g1" in first
    assert "now retired: p1" in first
    assert second == ""


def test_conversations_whose_checksums_end_alike_keep_their_own_handles():
    candidates = [str(number) for number in range(9000)]
    keys = [key for key in candidates if zlib.crc32(key.encode()) % 2048 == 7][:2]
    conversations = [session.Session(Home(), key, f"/window/{key}") for key in keys]
    for conversation in conversations:
        conversation.save()
    for key, conversation in zip(keys, conversations):
        assert session.folder_for(Home(), conversation.state["handle"]) == f"/window/{key}"


def test_the_oldest_conversation_records_are_dropped(world, memory, monkeypatch):
    monkeypatch.setattr(session, "KEPT", 20)
    for number in range(600):
        memory.replay("hello", str(number))
    assert len(list((world.home / "sessions").iterdir())) < 400


def test_an_entry_is_sent_again_in_time_where_the_host_compacts_unannounced(memory):
    conversation = session.Session(Home(), "key", "", horizon=2)
    conversation.mark_sent([memory.capture(FACT).entry], [])
    for _ in range(2):
        conversation.begin_turn("")
    assert conversation.has_whole("p1")
    conversation.begin_turn("")
    assert not conversation.has_whole("p1")


def test_an_entry_that_is_edited_by_hand_is_sent_again(world, memory):
    memory.capture(FACT)
    memory.replay(PROMPT, "one")
    world.store().write_bytes(world.store().read_bytes().replace(b"6543", b"7654"))
    assert "now worded otherwise: p1" in memory.replay("thanks", "one").text
    assert "7654" in memory.replay("and the staging port?", "one").text
    assert "p1" not in memory.replay("so, the staging port?", "one").text


def two_runs():
    """Two hooks of one conversation, each of which has read its record."""
    return session.Session(Home(), "key", "/app"), session.Session(Home(), "key", "/app")


@pytest.mark.parametrize("order", [list, reversed])
def test_a_compaction_is_not_lost_to_a_prompt_that_runs_beside_it(memory, order):
    earlier = session.Session(Home(), "key", "/app")
    earlier.begin_turn("")
    earlier.mark_sent([memory.capture(FACT).entry], [])
    earlier.save()
    compaction, prompt = two_runs()
    compaction.restart()
    prompt.begin_turn("")
    prompt.mark_sent([memory.capture("Invoices are numbered per tenant").entry], [])
    for run in order([compaction, prompt, prompt]):
        run.save()
    earlier.reload()
    assert not earlier.has_whole("p1")
    assert earlier.has_whole("p2")


def test_runs_side_by_side_keep_what_each_has_sent_and_forgotten(memory):
    old, first, second = (memory.capture(text).entry for text in (FACT, "Use tabs", "Ship daily"))
    earlier = session.Session(Home(), "key", "/app")
    earlier.mark_sent([old], [])
    earlier.save()
    one, other = two_runs()
    one.forget([old.id])
    one.mark_sent([first], [])
    other.mark_sent([], [second])
    one.save()
    other.save()
    earlier.reload()
    assert [earlier.has_seen(entry.id) for entry in (old, first, second)] == [False, True, True]


def test_two_offers_made_side_by_side_are_not_blended():
    earlier = session.Session(Home(), "key", "/app")
    earlier.offer("relayed", ["p1"])
    earlier.save()
    one, other = two_runs()
    one.offer("deletion", ["p1"])
    other.offer("relayed", ["p2"])
    one.save()
    other.save()
    earlier.reload()
    assert (earlier.state["offer"]["what"], earlier.state["offer"]["ids"]) == ("relayed", ["p2"])


def test_no_save_is_lost_among_many_at_once(memory):
    notes = [{"text": f"Service {number} is ours"} for number in range(40)]
    entries = [receipt.entry for receipt in memory.capture_many(notes)]

    def send(entry):
        run = session.Session(Home(), "key", "/app")
        run.mark_sent([entry], [])
        run.save()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, entries))
    assert set(session.Session(Home(), "key", "/app").sent) == {entry.id for entry in entries}
