import pytest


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
