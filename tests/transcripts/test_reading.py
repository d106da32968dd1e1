import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import posix_only
from transcript_rows import HOSTS, Transcript

from memcore import transcripts
from memcore.transcripts import formats, rows
from memcore.transcripts.turns import Turns

on_every_host = pytest.mark.parametrize("host", HOSTS)
BLOCK = "[memcore] The user's saved memory.\n- [p1 2027-01-02 user] Old fact\n[/memcore]"


def read(transcript, *offsets):
    return list(transcripts.read(str(transcript.path), *offsets))


def words(transcript, *offsets):
    return [message.text for message in read(transcript, *offsets) if message.text]


@on_every_host
def test_words_and_edits_are_read_in_order(world, host):
    transcript = Transcript(world, host).user("修一下账本").edit("a.py").assistant("Fixed")
    assert [(message.role, message.text, message.edited) for message in read(transcript)] == [
        ("user", "修一下账本", []),
        ("assistant", "", ["a.py"]),
        ("assistant", "Fixed", []),
    ]


@on_every_host
def test_a_message_has_the_time_of_its_row(world, host):
    transcript = Transcript(world, host)
    transcript.seconds = 1798898549.5
    assert read(transcript.user("Fix it"))[0].time == "2027-01-02T14:02:29Z"


@on_every_host
def test_an_edit_that_failed_does_not_count(world, host):
    assert read(Transcript(world, host).edit("a.py", works=False)) == []


@on_every_host
def test_reading_goes_on_from_the_end_of_a_message(world, host):
    transcript = Transcript(world, host).user("一").assistant("二").user("三")
    first, second, _ = read(transcript)
    assert words(transcript, first.end) == ["二", "三"]
    assert words(transcript, first.end + 1) == ["三"]
    assert words(transcript, 0, second.end) == ["一", "二"]
    assert words(transcript, 0, second.end - 9) == ["一"]


def test_a_half_written_row_is_read_once_it_is_whole(world):
    transcript = Transcript(world).user("one").user("two")
    whole = transcript.path.read_bytes()
    transcript.path.write_bytes(whole[:-9])
    [first] = read(transcript)
    transcript.path.write_bytes(whole)
    assert words(transcript, first.end) == ["two"]


@pytest.mark.parametrize(
    "recorded",
    [
        f"Fix it<hook_context>{BLOCK}</hook_context>",
        f"Fix it\n<qwen:user-prompt-submit-context>\n{BLOCK}\n</qwen:user-prompt-submit-context>",
        '<system-reminder data-role="tool-hint">A file</system-reminder>\nFix it',
        "Fix it\n--- Content from referenced files ---\nA file",
        "<user_info>OS</user_info><user_query>Old</user_query><user_query>Fix it</user_query>",
        f"{BLOCK}\n\nFix it",
    ],
)
def test_wrappers_and_blocks_are_left_out(world, recorded):
    assert words(Transcript(world).user(recorded)) == ["Fix it"]


def test_a_block_that_the_assistant_quotes_is_left_out(world):
    assert words(Transcript(world).assistant(f"I was given {BLOCK}")) == ["I was given"]


@pytest.mark.parametrize(
    ("host", "text", "marks"),
    [
        ("claude", "A caveat", {"isMeta": True}),
        ("claude", "A summary", {"isCompactSummary": True}),
        ("claude", "A subagent's task", {"isSidechain": True}),
        ("claude", "A repeat", {"type": "api-request-blob"}),
        ("claude", "<task-notification>Done</task-notification>", {}),
        ("claude", "<command-name>/compact</command-name><command-args></command-args>", {}),
        ("claude", "[Request interrupted by user]", {}),
        ("codebuddy", "A summary", {"providerData": {"isCompactInternal": True}}),
        ("gemini", "<session_context>Today</session_context>", {}),
        ("qwen", "A notification", {"provenance": "system"}),
    ],
)
def test_what_a_host_writes_in_the_users_name_is_left_out(world, host, text, marks):
    assert read(Transcript(world, host).user(text, **marks)) == []


def test_a_slash_command_with_arguments_is_a_request(world):
    typed = "<command-name>/review</command-name>\n<command-args>the ledger</command-args>"
    assert words(Transcript(world).user(typed)) == ["/review the ledger"]


@pytest.mark.parametrize(
    ("host", "marks"),
    [
        ("claude", {"turnOrigin": "scheduled"}),
        ("qwen", {"subtype": "cron"}),
        ("codebuddy", {"providerData": {"isMeta": True, "scheduledTaskTrigger": {}}}),
    ],
)
def test_a_scheduled_turn_is_left_out_with_its_answer(world, host, marks):
    transcript = Transcript(world, host).user("Poll", **marks).assistant("Polled")
    assert words(transcript.user("Fix it").assistant("Fixed")) == ["Fix it", "Fixed"]


@pytest.mark.parametrize(
    ("host", "opening"),
    [
        ("codex", {"type": "session_meta", "payload": {"source": {"subagent": {}}}}),
        ("gemini", {"projectHash": "88b9", "kind": "subagent"}),
    ],
)
def test_a_subagents_file_has_no_messages(world, host, opening):
    assert read(Transcript(world, host).add(opening).user("A task")) == []


def test_nor_has_a_file_in_the_subagents_folder(world):
    transcript = Transcript(world, "codebuddy")
    transcript.path = world.folder("subagents") / "agent-1.jsonl"
    assert read(transcript.user("A task")) == []


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("+remember The safe is behind the clock", []),
        ("＋记住 保险柜在钟后面", []),
        ("+ 记住 保险柜在钟后面", []),
        ("+remember Deploys are on Tuesday.\nDraft the notes.", ["Draft the notes.", "Answer"]),
        ("+记住 周二发布\n- 节假日除外\n\n写发布说明", ["写发布说明", "Answer"]),
        ("+remember The doors:\nfront\n\nDraft the notes.", ["Draft the notes.", "Answer"]),
        ("+remember\nThe safe is behind the clock", []),
        ("+redline\nNever push to main", []),
        ("+remember One thing\n+remember Another", []),
        ("+project party", []),
        ("+项目 年会 比较两个场地", ["比较两个场地", "Answer"]),
        ("+continue", ["continue", "Answer"]),
        ("+1, do that", ["+1, do that", "Answer"]),
    ],
)
def test_a_chat_command_is_left_out_with_its_answer(world, typed, kept):
    assert words(Transcript(world).user(typed).assistant("Answer")) == kept


def test_a_row_that_gemini_writes_again_counts_once(world):
    call = {"id": "c", "name": "replace", "args": {"file_path": "a.py"}, "status": "success"}
    transcript = Transcript(world, "gemini").assistant("On it", id="1")
    transcript.assistant("On it", id="1", toolCalls=[call])
    transcript.assistant("On it", id="1", toolCalls=[call])
    first, second = read(transcript)
    assert second.edited == ["a.py"]
    assert words(transcript) == ["On it"]
    assert words(transcript, first.end) == []


def test_a_row_that_is_too_long_is_passed_over(world, monkeypatch):
    monkeypatch.setattr(rows, "LONGEST_ROW", 300)
    assert words(Transcript(world).user("one").user("x" * 999).user("two")) == ["one", "two"]


def test_a_missing_file_or_a_folder_has_no_messages(world):
    assert list(transcripts.read(str(world.root / "gone.jsonl"))) == []
    assert list(transcripts.read(str(world.root))) == []


@posix_only
def test_a_pipe_is_not_opened(world):
    os.mkfifo(world.root / "pipe")
    assert list(transcripts.read(str(world.root / "pipe"))) == []


def test_lines_that_are_no_rows_are_passed_over(world):
    transcript = Transcript(world)
    transcript.path.write_bytes(b'\xff\x00\n[1]\n"a"\n' + b"[" * 99_999 + b"\n")
    assert words(transcript.user("one", timestamp=1e300)) == ["one"]


NAMES = """type message content parts payload item text role id name input args arguments status
toolCalls changes source functionCall user assistant gemini event_msg item_completed function_call
tool_use tool_result Write FileChange session_meta timestamp"""
names = st.sampled_from(NAMES.split())
values = st.recursive(
    names | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=5),
)


@given(kind=names, row=st.dictionaries(names, values))
def test_no_row_breaks_a_reader(kind, row):
    row = json.loads(json.dumps({"type": kind, **row}))
    formats.opens_a_subagents_file(row)
    formats.message_in(row, Turns(is_midway=False))
    rows.time_of(row)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Fix the ledger. Then rest.", "Fix the ledger. Then rest."),
        ("Log in. The password is Hunter2!x9. Then deploy.", "Log in. # Then deploy."),
        ("先登录。密码是 Xk29fjq8Lm。然后部署", "先登录。#然后部署"),
        ("测试库的密码是 Hk3$pw99xQ，以后提交信息都用中文写。", "#，以后提交信息都用中文写。"),
        (
            "以后都用 pnpm 安装，密码是 Hk3$pw99xQ，备用的那个是 marmalades。",
            "以后都用 pnpm 安装，#",
        ),
        ("db password:\n\nXk29fjq8Lm3z\nthanks", "#\n\n#\nthanks"),
        ("password: Xk29fjq8Lm3z\nor Pq81mzn3Rt7w\nthanks", "#\n#\nthanks"),
        ("a\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nb", "a\n#\nb"),
    ],
)
def test_credentials_are_left_out_by_line_or_sentence(text, kept):
    assert transcripts.without_credentials(text) == kept.replace("#", "[credential left out]")
