"""Proposals, `+yes`, and the commands that delete and move."""

import json
import time

import pytest
from support import HOOK, everything_in, finished, ids, texts

RULE, OLD, NEW = "Ask before deleting", "The venue is the Hilton", "The venue is the Lakeside Hall"


@pytest.fixture
def party(world):
    other = world.memory(world.folder("party"))
    other.anchor("年会")
    return other


def test_a_proposal_is_quoted_once_and_yes_approves_it(world, chat, memory, agent):
    agent.capture(RULE, kind="redline")
    answer = chat("hello")
    assert f"“{RULE}”" in answer.message
    assert answer.text.index("NOT in force") < answer.text.index(RULE)
    assert chat("hello again").message == ""
    assert world.hook().message == ""
    assert "Approved; g1" in chat("+yes").message
    assert texts(memory.list()) == [RULE]


def test_only_the_new_proposal_is_shown_and_approved(chat, memory, agent):
    agent.capture(OLD, propose=True)
    chat("hello")
    agent.capture(RULE, propose=True)
    assert OLD not in chat("go on").message
    agent.capture("Never shown", propose=True)
    chat("+yes")
    assert texts(memory.list()) == [RULE]


def test_a_proposal_says_what_it_would_replace_and_block(chat, memory, agent):
    memory.capture(RULE, kind="redline")
    agent.supersede("g1", "Never delete", on=["run:rm *"], block=True)
    message = chat("hello").message
    assert f"It would replace g1: “{RULE}”" in message
    assert "it blocks commands that match `rm *`" in message


@pytest.mark.parametrize("proposed", [["One", "Two", "Three", "Four"], ["Very long. " * 400]])
def test_many_or_long_proposals_are_counted_and_not_offered(chat, agent, proposed):
    agent.capture_many({"text": text, "propose": True} for text in proposed)
    assert f"{len(proposed)} proposal(s)" in chat("hello").message
    assert "nothing is waiting" in chat("+yes").message


def test_an_offer_belongs_to_its_conversation_and_is_used_once(world, chat, memory, agent):
    agent.capture(RULE, kind="redline")
    chat("hello")
    assert "nothing is waiting" in world.hook("+yes").message
    chat("+yes")
    assert "dealt with already" in chat("+yes").message
    chat("+undo")
    assert "nothing is waiting" in chat("+yes").message


def test_yes_does_not_approve_another_projects_entry_of_the_same_id(world, chat, agent, party):
    party.capture("Theirs", propose=True)
    agent.capture("Ours", propose=True)
    chat("hello")
    chat("+project 年会")
    assert "has changed since" in chat("+yes").message
    assert party.list() == []


@pytest.mark.parametrize(
    "prompt",
    [
        *("+yes\n+no", "+yes\n-no", "+yes\n context", "+yes\n+stop", "+yes: true", "+yes = 1"),
        *("+yes we can", "+yes, but not g1", "+yes g2", "+好评率怎么算", "+好 不过先等等", "+好吗"),
    ],
)
def test_what_only_looks_like_a_yes_accepts_nothing(chat, memory, agent, prompt):
    agent.capture(RULE, kind="redline")
    chat("hello")
    chat(prompt)
    assert memory.list() == []


@pytest.mark.parametrize(
    "prompt",
    ["+Yes.", "＋好", "+好的", "+好吧", "+好的呀！", "+好。", "+好 帮我写周报", "+yes, go on"],
)
def test_the_ways_to_say_yes(chat, memory, agent, prompt):
    agent.capture(RULE, kind="redline")
    chat("hello")
    chat(prompt)
    assert texts(memory.list()) == [RULE]


def test_a_yes_that_the_model_scheduled_deletes_nothing(world, memory):
    memory.capture(NEW)
    call = {"name": "CronCreate", "input": {"prompt": "+yes"}}
    chat = world.conversation(transcript_path=world.file("chats/now.jsonl", json.dumps(call)))
    chat("+forget p1")
    assert "scheduled" in chat("+yes").message
    assert texts(memory.list()) == [NEW]


def test_forget_shows_every_version_and_deletes_them_after_yes(world, chat, memory):
    memory.capture(OLD)
    memory.supersede("p1", NEW)
    chat("+forget p2")
    message = chat("+forget p2").message
    assert f"p1 (retired) {OLD}" in message
    assert texts(memory.list()) == [NEW]
    assert "Deleted for good: p1, p2" in chat("+yes").message
    assert b"The venue" not in world.everything_stored()
    assert "permanent" in chat("+undo").message


def test_forget_spares_an_entry_that_only_covers_it(chat, memory):
    memory.capture_many([{"text": OLD}, {"text": NEW}])
    memory.supersede("p1", by="p2")
    chat("+删除p1")
    chat("+好")
    assert ids(memory.list(all=True)) == ["p2"]


@pytest.mark.parametrize("between", ["hello", "+list", "+undo", "+yes\n-no"])
def test_a_deletion_lapses_after_any_other_prompt(chat, memory, between):
    memory.capture(NEW)
    chat("+forget p1")
    chat(between)
    assert "nothing is waiting" in chat("+yes").message
    assert texts(memory.list()) == [NEW]


def test_a_version_that_was_not_shown_is_not_deleted(chat, memory):
    memory.capture(OLD)
    chat("+forget p1")
    memory.supersede("p1", NEW)
    assert "has changed since" in chat("+yes").message
    assert len(memory.list(all=True)) == 2


def test_a_slow_deletion_goes_on_and_is_reported_later(world, memory):
    memory.capture(NEW)
    chat = world.conversation(session_id="s")
    chat("+forget p1")
    arguments = world.hook_arguments()
    arguments[4] = HOOK.replace(
        "; main(", "; import memcore.hook.chat.errands as e; e.WAIT=0; main("
    )
    payload = {"cwd": str(world.app), "prompt": "+yes", "session_id": "s"}
    assert "not finished yet" in finished(arguments, json.dumps(payload).encode()).out
    deadline = time.monotonic() + 60
    while "Deleted" not in (message := chat("+list").message) and time.monotonic() < deadline:
        pass
    assert message.startswith("memcore: Deleted for good: p1")
    assert memory.list(all=True) == []
    assert chat("hello").message == ""


@pytest.mark.parametrize(
    "prompt", ["+move p1 年会", "+move p1 to 年会", "+移动p1到年会", "+移动 p1 “年会”"]
)
def test_move_is_harmless_twice_and_can_be_undone(chat, memory, party, prompt):
    memory.capture(NEW)
    chat(prompt)
    chat(prompt)
    assert texts(party.list()) == [NEW]
    assert "now as p2" in chat("+undo").message
    assert texts(memory.list()) == [NEW]
    assert party.list(all=True) == []


def test_a_move_to_an_unknown_name_lists_the_names(chat, memory, party):
    memory.capture(NEW)
    assert "recent projects: 年会" in chat("+move p1 年会筹备").message


def test_search_finds_a_retired_entry_and_restore_brings_it_back(chat, memory):
    memory.capture_many([{"text": OLD}, {"text": "Lunch is at noon"}])
    memory.supersede("p1")
    answer = chat("+search venue")
    assert f"p1 (retired) {OLD}" in answer.message
    assert "Lunch" not in answer.message
    assert "NOT in force" in answer.text
    assert "p1 is in force again" in chat("+restore p1").message


def test_search_finds_an_expired_entry(chat, memory):
    memory.capture(OLD, expires_at="2001-01-01")
    assert f"p1 (expired) {OLD}" in chat("+search venue").message


def test_the_record_of_a_conversation_holds_no_text(world, chat, agent):
    agent.capture("zebra proposal", propose=True)
    chat("zebra prompt")
    prompts = ["+yes", "+rule zebra rule", "+retire p1 zebra reason", "+restore p1", "+audit"]
    for prompt in (*prompts, "+overruled zebra note", "+reword zebra wording", "+forget p1"):
        chat(prompt)
        assert b"zebra" not in everything_in(world.home / "sessions")


@pytest.mark.parametrize("prompt", ["好的", "+列表", "+好 不过先等等"])
def test_a_deletion_that_lapses_is_told_of(chat, memory, prompt):
    memory.capture(NEW)
    chat("+删除 p1")
    answer = chat(prompt)
    assert "p1 没有删除" in answer.message
    assert "p1 没有删除" in answer.text


def test_new_proposals_are_counted_once_after_a_command(chat, agent):
    agent.capture(RULE, kind="redline")
    assert "1 proposal(s)" in chat("+remember Lunch is at noon").message
    assert "proposal" not in chat("+help").message.rpartition("this list")[2]
    assert RULE in chat("hello").message


def test_new_proposals_are_counted_beside_another_offer(world, agent, party):
    party.capture("年会场地定在香格里拉，预算八万")
    agent.capture(RULE, kind="redline")
    chat = world.conversation(world.folder("user/WorkBuddy/20270102090000"), "workbuddy")
    assert "1 条待批提议" in chat("年会场地定在哪里？").message
    assert "已加入" in chat("+好").message
