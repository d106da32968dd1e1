import pytest
from support import texts
from transcript_rows import HOSTS, Transcript

from memcore.transfer.sources import log


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "chat.json",
            {
                "messages": [
                    {"role": "system", "content": "Decision: no"},
                    {
                        "role": "user",
                        "content": [{"type": "text", "text": "Decision: ship on Tuesday"}],
                    },
                    {"role": "assistant", "content": "Ok"},
                ]
            },
        ),
        (
            "chat.txt",
            "[2026-01-02 10:00] user: Decision: ship on Tuesday\n"
            "[2026-01-02 10:01] assistant: Ok\nand more",
        ),
    ],
    ids=["json", "lines"],
)
def test_a_chat_log_becomes_sources(world, memory, name, content):
    first = world.ok("import", world.file(name, content))
    assert first["sources"] == 2
    assert world.ok("import", world.root / name)["sources"] == 0
    assert memory.list(all=True) == []
    [proposal] = memory.flush_sources()["proposals"]
    assert proposal.text == "ship on Tuesday"
    assert proposal.source == "user"
    assert world.ok("import", "--undo", first["batch"])["sources"] == 2


@pytest.mark.parametrize(
    "line",
    [
        "[2026-01-02\xa010:00]\xa0al:\xa0{}",
        "[1/2/26, 10:00\u202fAM] al: {}",
        "\x1b[32m[2026-01-02 10:00] al:\x1b[0m {}",
    ],
    ids=["web page", "phone", "terminal"],
)
def test_a_copied_chat_log_is_not_taken_for_notes(world, memory, line):
    path = world.file("chat.txt", line.format("Ship it") + "\n" + line.format("Or not"))
    assert world.ok("import", path)["sources"] == 2
    assert memory.list(all=True) == []


@pytest.mark.parametrize("host", HOSTS)
def test_a_hosts_transcript_becomes_dated_sources(world, memory, host):
    transcript = Transcript(world, host)
    transcript.seconds = 1700000000
    transcript.user("Decision: ship on Tuesday").edit("a.py")
    transcript.assistant("Ok. The password is Hunter2!x9. [memcore] Old fact [/memcore]")
    transcript.user("+remember The safe is behind the clock").assistant("Saved the safe")
    assert world.ok("import", transcript.path)["ok"]
    sources = log.read(memory.caller.project_scope()).records()
    assert texts(sources) == [
        "[2023-11-14T22:13:20Z] user: Decision: ship on Tuesday",
        "[2023-11-14T22:13:20Z] assistant: Ok. [credential left out]",
    ]
    assert memory.list(all=True) == []
    assert world.ok("import", transcript.path)["sources"] == 0
