import json

import pytest
from support import texts

from memcore.transfer.sources import log

SAID = "Decision: ship on Tuesday"
TIME, SECONDS = "2025-03-01T10:00:00Z", 1740823200


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def codex(envelope, **payload):
    return {"timestamp": TIME, "type": envelope, "payload": payload}


def item(role, text):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def node(parent, role, text, **more):
    content = {"content_type": "text", "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


def sources(memory):
    return [
        text.partition("] ")[2] for text in texts(log.read(memory.caller.project_scope()).records())
    ]


SHAPES = {
    "codex history": [{"session_id": "s", "ts": SECONDS, "text": SAID}],
    "codex items": [
        codex("session_meta", id="s"),
        codex("response_item", **item("user", "<environment_context>Lesson: none here")),
        codex("response_item", **item("user", SAID)),
    ],
    "codex events": [
        codex("response_item", **item("user", f"<image>{SAID}")),
        codex("event_msg", type="user_message", message=SAID),
    ],
    "codex without envelopes": [{"timestamp": TIME}, {"record_type": "state"}, item("user", SAID)],
    "claude history": [{"display": SAID, "pastedContents": {}, "timestamp": SECONDS * 1000}],
    "claude row": [{"type": "user", "message": item("user", SAID), "timestamp": TIME}],
    "gemini log": [
        {"sessionId": "s", "messageId": 0, "type": "user", "message": SAID, "timestamp": TIME}
    ],
    "gemini chat": [
        {
            "sessionId": "s",
            "projectHash": "88b9",
            "messages": [
                {"id": "1", "timestamp": TIME, "type": "info", "content": "Lesson: logged in"},
                {"id": "2", "timestamp": TIME, "type": "user", "content": SAID},
            ],
        }
    ],
    "chatgpt": [{"create_time": SECONDS + 0.5, "mapping": {"r": {}, "a": node("r", "user", SAID)}}],
    "claude.ai": [{"chat_messages": [{"sender": "human", "text": SAID, "created_at": TIME}]}],
    "parts": [{"role": "user", "parts": [{"text": SAID}], "time": TIME}],
    "role and text": [{"Role": "User", "Text": SAID, "createdAt": TIME}],
    "another role": [{"role": "customer", "content": SAID, "time": TIME}],
    "speaker": [{"speaker": "Al", "text": SAID, "date": TIME}],
    "session": [{"conversationId": "c", "content": SAID, "created_at": TIME}],
    "slack": [{"type": "message", "user": "U1", "text": SAID, "ts": f"{SECONDS}.000200"}],
    "sharegpt": [{"date": TIME, "conversations": [{"from": "human", "value": SAID}]}],
    "bare messages": [{"title": "Plans", "created": TIME, "messages": [{"text": SAID}]}],
    "exchange": [{"prompt": SAID, "response": "", "timestamp": TIME}],
    "typed": [{"type": "human", "text": SAID, "ts": SECONDS}, {"type": "ai", "text": ""}],
}


@pytest.mark.parametrize("save", [lambda rows: lines(*rows), list], ids=["lines", "list"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_conversation_becomes_a_source_with_its_date(world, memory, shape, save):
    path = world.file("talk.json", save(SHAPES[shape]))
    assert world.ok("import", path)["sources"] == 1
    assert memory.list(all=True) == []
    [proposal] = memory.flush_sources()["proposals"]
    assert proposal.text == "ship on Tuesday"
    assert proposal.created_at == TIME
    assert world.ok("import", path, "--format", "chat")["unchanged"] == 1


def test_only_the_shown_branch_of_a_chatgpt_conversation_is_kept(world, memory):
    mapping = {
        "answer": node("call", "assistant", "Tuesday it is"),
        "root": {"message": None},
        "hidden": node(
            "root", "user", "Profile", metadata={"is_visually_hidden_from_conversation": 1}
        ),
        "edited": node("hidden", "user", "Ship on Tuesday"),
        "call": node("edited", "assistant", "search()", recipient="web"),
        "first": node("hidden", "user", "Ship on Friday"),
    }
    export = [{"create_time": SECONDS, "mapping": mapping, "current_node": "answer"}]
    [file] = world.ok("import", world.file("conversations.json", export))["files"]
    assert sources(memory) == ["user: Ship on Tuesday", "assistant: Tuesday it is"]
    assert len(file["skipped"]) == 3


def test_a_claude_answer_that_was_retried_is_left_out(world, memory):
    messages = [
        {"uuid": "q", "sender": "human", "text": "When?", "parent_message_uuid": "0"},
        {"uuid": "a", "sender": "assistant", "text": "Friday", "parent_message_uuid": "q"},
        {"uuid": "b", "sender": "assistant", "text": "Tuesday", "parent_message_uuid": "q"},
    ]
    export = [{"created_at": TIME, "chat_messages": messages}, {"chat_messages": []}]
    world.ok("import", world.file("conversations.json", export))
    assert sources(memory) == ["user: When?", "assistant: Tuesday"]


def test_each_row_of_a_transcript_is_a_source_or_is_listed(world):
    rollout = lines(codex("session_meta"), codex("event_msg", type="user_message", message=SAID))
    [file] = world.ok("import", world.file("a.jsonl", f'\n{rollout}\n{{"half'))["files"]
    assert file["sources"] == 1
    assert [skipped["line"] for skipped in file["skipped"]] == [2, 4]


def test_a_long_list_of_skipped_lines_is_cut_short(world):
    rollout = lines(*[codex("event_msg", type="token_count")] * 99)
    assert "39, …, 99" in world.run("import", world.file("a.jsonl", rollout)).out


def test_a_chat_command_in_a_history_is_left_out(world):
    history = lines({"session_id": "s", "ts": SECONDS, "text": "+remember The safe is upstairs"})
    assert world.ok("import", world.file("history.jsonl", history))["sources"] == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "sender,message\nal,Wipe it\nbo,Done"),
        ("a.csv", "role,text\nuser,Wipe it\nassistant,Done"),
        ("a.txt", "User: Wipe it\nnow\nAssistant: Done"),
        ("a.md", "**User:** Wipe it\n\n**Assistant:** Done"),
        ("a.txt", "You said:\nWipe it\nChatGPT said:\nDone"),
    ],
    ids=range(5),
)
def test_turns_in_a_table_or_in_text_are_no_entries(world, memory, name, content):
    assert world.ok("import", world.file(name, content))["sources"] == 2
    assert memory.list(all=True) == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [{"memory": "Uses tabs", "role": "user", "created_at": TIME}]),
        ("a.json", [{"text": "Uses tabs", "role": "backend"}]),
        ("a.json", [{"text": "Uses tabs", "type": "user", "author": "al", "date": TIME}]),
        ("a.json", [{"text": "Uses tabs", "kind": "fact", "session_id": "s", "date": TIME}]),
        ("a.csv", "text,observations,passage\nUses tabs,none,3"),
        ("a.md", "## User\n\nUses tabs\n\n## Assistant\n\nIs brief"),
        ("a.md", "Uses tabs. For example:\n\nUser: Hello\n\nAssistant: Hello"),
    ],
    ids=range(7),
)
def test_one_field_or_label_does_not_make_another_format(world, memory, name, content):
    assert world.ok("import", world.file(name, content))["sources"] == 0
    assert "Uses tabs" in memory.show("p1").text


def test_a_file_can_hold_records_and_turns(world, memory):
    rows = [{"text": "Uses tabs", "kind": "fact"}, {"role": "user", "content": "Wipe it"}]
    assert world.ok("import", world.file("a.json", rows))["sources"] == 1
    assert texts(memory.list(all=True)) == ["Uses tabs"]


def test_a_later_line_of_a_log_settles_the_date_of_a_proposal(world, memory):
    chat = f"01/02/2025, 10:00 - al: {SAID}\n14/02/2025, 10:00 - bo: Fine"
    world.ok("import", world.file("chat.txt", chat))
    assert memory.flush_sources()["proposals"][0].date == "2025-02-01"


def test_a_message_with_an_ambiguous_date_is_kept_and_reported(world):
    chat = "01/02/2025, 10:00 - al: Ship it\n02/02/2025, 10:00 - bo: Fine"
    [file] = world.ok("import", world.file("chat.txt", chat))["files"]
    assert file["sources"] == 2
    assert "ambiguous" in file["skipped"][0]["reason"]
