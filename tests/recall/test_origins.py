"""An imported entry whose text has left its file is marked wherever it is shown."""

import json
import time

import pytest
from support import finished, git, ids, needs_git, posix_only

from memcore.mcp.tools import Tools
from memcore.recall import block
from memcore.storage.repair import uid_of
from memcore.transfer.importing import formats, standing

PORT = "The staging database listens on port 6543."
SEED = "Run the seed script against staging before a demo."
NOTES = f"## Staging\n\n- {PORT}\n- {SEED}\n"
CHANGED = NOTES.replace("6543", "7654")
PROMPT = "Which port does the staging database listen on?"
MARK = "no longer in NOTES.md"


@pytest.fixture
def write(world):
    return lambda text, name="NOTES.md": world.file(f"work/app/{name}", text)


@pytest.fixture
def imported(memory, write):
    memory.import_files(write(NOTES))


@pytest.fixture
def changed(imported, write):
    write(CHANGED)


def gone(memory):
    return [entry.id for entry in memory.list() if entry.gone_from]


@pytest.mark.parametrize(
    "text",
    [
        CHANGED,
        NOTES.replace("6543", "65430"),
        f"## Staging\n\n- {SEED}\n",
        f"## Staging\n\n- {SEED}\n\n## Never\n\n- {PORT}\n",
        f"## Staging\n\n- {SEED}\n\n### Outdated\n\n- {PORT}\n",
        f"## Staging\n\n- {SEED}\n\nNo longer true:\n\n- {PORT}\n",
        f"## Staging\n\n- {SEED}\n\n## Production\n\n- {PORT}\n",
        NOTES.replace(PORT, f"~~{PORT}~~"),
        NOTES.replace(f"- {PORT}", f"<!-- {PORT} -->"),
        NOTES.replace("6543.", "6543\n  only on Mondays."),
    ],
)
def test_text_that_has_left_is_marked(memory, imported, write, text):
    write(text)
    assert gone(memory) == ["p1"]


@pytest.mark.parametrize(
    "text",
    [
        NOTES.replace("\n", "\r\n"),
        "\ufeff" + NOTES,
        NOTES.replace("database ", "database\n  "),
        NOTES.replace("- ", "  * "),
        NOTES.replace("- ", "    - "),
        NOTES.replace("6543", "**6543**"),
        f"## Build\n\nUse pnpm.\n\n## Staging\n\n- {SEED}\n- A new rule.\n- {PORT}\n",
        f"# Shop\n\n## Staging\n\n{PORT}\n\n{SEED}\n",
        b"\xff\xfe\x00",
    ],
)
def test_text_that_only_looks_otherwise_is_not_marked(memory, imported, write, text):
    write(text)
    assert gone(memory) == []


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        ("Tools:\n- pnpm\n- ruff\n- mypy\n", "Tools:\n- mypy\n- uv\n- pnpm\n- ruff\n", 0),
        ("Tools:\n- pnpm\n- ruff\n- mypy\n", "Tools:\n- pnpm\n- mypy\n", 1),
        ("1. Build it\n2. Test it\n3. Ship it\n", "1. Build it\n2. Ship it\n3. Test it\n", 1),
        ("- A\n  - port 1\n- B\n  - port 2\n", "- A\n  - port 2\n- B\n  - port 1\n", 2),
        ("|App|Port|\n|-|-|\n|a|1|\n|b|2|\n", "|App|Port|\n|-|-|\n|a|2|\n|b|1|\n", 2),
        ("Never:\n- Push to main.\n", "Never:\n- Lie.\n\nAlways:\n- Push to main.\n", 1),
        ("- Push to main.\n", "**Never**\n\n- Push to main.\n", 1),
        ("---\npaths: api/**\n---\nUse tabs.\n", "---\npaths: web/**\n---\nUse tabs.\n", 1),
        ("缓存十分钟后过期，不要手动清理。\n", "# 缓存\n\n缓存十分钟后过期，\n不要手动清理。\n", 0),
        (NOTES, "", 2),
    ],
)
def test_lists_tables_and_scopes(memory, write, before, after, count):
    memory.import_files(write(before))
    write(after)
    assert len(gone(memory)) == count


def test_a_new_parser_marks_nothing(memory, imported, write, monkeypatch):
    read = formats.read

    def reworded(*arguments):
        contents = read(*arguments)
        for piece in contents.pieces:
            piece.fields["text"] = f"[rule] {piece.fields['text']}"
        return contents

    monkeypatch.setattr(formats, "read", reworded)
    write(NOTES.replace("a demo", "a release"))
    assert gone(memory) == ["p2"]


def test_a_record_that_has_left_is_marked(memory, write):
    memory.import_files(write(f"text\n{PORT}\n{SEED}\n", "rows.txt"), format="csv")
    write(f"text\n{SEED}\n", "rows.txt")
    assert gone(memory) == ["p1"]


def test_a_file_is_read_again_in_its_encoding(memory, write):
    memory.import_files(write(NOTES.encode("utf-16")), encoding="utf-16")
    write(CHANGED.encode("utf-16"))
    assert gone(memory) == ["p1"]


def test_a_deleted_file_changes_nothing(world, memory, imported):
    (world.app / "NOTES.md").unlink()
    assert gone(memory) == []


def test_the_mark_goes_when_the_text_comes_back(memory, changed, write):
    assert gone(memory) == ["p1"]
    write(NOTES)
    assert gone(memory) == []


def test_noticing_changes_no_store(world, imported, write):
    before = world.store().read_bytes()
    write(CHANGED)
    world.hook(PROMPT)
    assert world.store().read_bytes() == before
    assert b"7654" not in world.everything_stored()


def test_an_entry_of_an_earlier_version_is_marked(world, memory, write):
    evidence = {"file": str(write(CHANGED)), "lines": [3, 3], "digest": uid_of(PORT)[:16]}
    memory.capture(PORT, source="doc", evidence=evidence)
    write(CHANGED + "\n")
    assert "NOTES.md" in world.hook("hello").message


@pytest.mark.parametrize("damage", [b"", b"[]\n", b"\xff"])
def test_a_damaged_record_is_made_again(world, memory, changed, damage):
    gone(memory)
    for path in world.home.glob("checked/*/*"):
        path.write_bytes(damage)
    assert gone(memory) == ["p1"]


def test_the_block_has_the_mark(world, changed):
    assert f"({MARK}; may be outdated) Staging: {PORT}" in world.hook(PROMPT).text


def test_a_lead_has_the_mark(memory, changed):
    assert f"- [p1] ({MARK}" in memory.preview("Seed staging before the demo", {"top_k": 1}).text


def test_the_mark_comes_after_a_tool(memory, write):
    rule = "---\npaths: api/**\n---\n"
    memory.import_files(write(rule + NOTES))
    write(rule + CHANGED)
    assert MARK in memory.replay_action(path="api/a.py").text


def test_a_redline_is_marked_and_still_sent(world, memory, write):
    memory.import_files(write("## Redlines\n\n- Never push to main.\n"))
    memory.approve("g1")
    write("## Redlines\n\n- Never push on Fridays.\n")
    assert f"({MARK}; may be outdated) Redlines: Never push to main." in world.hook().text


def test_the_user_is_told_of_a_redline(world, memory, write):
    memory.import_files(write("## Redlines\n\n- Never push to main.\n"))
    memory.approve("g1")
    write("Nothing is left.\n")
    assert "g1" in world.hook().message


def test_a_mark_takes_no_redlines_room(memory, write):
    memory.import_files(write("## Redlines\n\n- Never push to main.\n"))
    memory.approve("g1")
    room = block.REDLINE_BUDGET - block.cost(block.line(memory.get("g1")))
    memory.capture("Never " + "x" * (room - 40), kind="redline")
    write("Nothing is left.\n")
    replay = memory.replay("hello")
    assert ids(replay.redlines) == ["g1", "g2"]
    assert "No longer in their files: g1." in replay.text


@pytest.mark.parametrize(
    "arguments", [["list"], ["show", "p1"], ["search", "port"], ["audit"], ["doctor"]]
)
def test_the_commands_show_the_mark(world, changed, arguments):
    assert MARK in world.run(*arguments).out


@pytest.mark.parametrize("command", ["+list", "+search port", "+audit"])
def test_the_chat_shows_the_mark(chat, changed, command):
    assert MARK in chat(command).message


@pytest.mark.parametrize(
    ("tool", "arguments"), [("memory_retrieve", {"query": "p1"}), ("memory_list", {})]
)
def test_the_agents_tools_show_the_mark(memory, changed, tool, arguments):
    assert MARK in Tools(memory, "claude").call(tool, arguments)


def test_the_user_is_told_once_whatever_the_prompt(world, changed, write):
    assert "+audit" in world.hook("hello").message
    assert world.hook(PROMPT).message == ""
    write(NOTES)
    world.hook(PROMPT)
    write(CHANGED)
    assert world.hook(PROMPT).message == ""


def test_a_listing_does_not_use_up_the_notice(world, memory, changed):
    gone(memory)
    assert "p1" in world.hook("hello").message


def test_keeping_clears_the_mark_for_good(world, memory, changed, write):
    assert ids(memory.audit()["gone"]) == ["p1"]
    memory.answer_audit("gone", "keep", "p1")
    write(CHANGED.replace("7654", "8765"))
    assert gone(memory) == []
    assert world.hook(PROMPT).message == ""


def test_keeping_in_a_chat_can_be_undone(chat, memory, changed):
    chat("+audit")
    chat("+yes")
    assert gone(memory) == []
    chat("+undo")
    assert gone(memory) == ["p1"]


def test_the_users_correction_is_not_marked(memory, changed):
    memory.supersede("p1", "The staging database listens on port 9999.")
    assert gone(memory) == []


@needs_git
def test_each_worktree_goes_by_its_own_file(world):
    repository = world.repository("repo")
    git(repository, "worktree", "add", "-q", world.root / "tree")
    world.memory(repository).import_files(world.file("repo/NOTES.md", NOTES))
    world.file("tree/NOTES.md", CHANGED)
    assert gone(world.memory(world.root / "tree")) == ["p1"]
    assert gone(world.memory(repository)) == []


def test_a_synced_machine_goes_by_its_own_file_and_hears_of_a_keep(world, machine):
    a, b = machine("a"), machine("b")
    a.memory.import_files(world.file("clone-a/NOTES.md", NOTES))
    world.file("clone-b/NOTES.md", CHANGED)
    a.sync()
    b.sync()
    assert gone(b.memory) == ["p1"]
    assert gone(a.memory) == []
    a.memory.answer_audit("gone", "keep", "p1")
    a.sync()
    b.sync()
    assert gone(b.memory) == []


@needs_git
def test_a_global_redline_is_not_judged_by_another_repositorys_file(world):
    first, second = (world.memory(world.repository(name)) for name in ("first", "second"))
    first.import_files(world.file("first/NOTES.md", "## Redlines\n\n- Never push to main.\n"))
    first.approve("g1")
    world.file("second/NOTES.md", NOTES)
    assert gone(second) == []


@posix_only
def test_a_file_that_became_a_link_is_followed(world, memory, imported, write):
    (world.app / "NOTES.md").unlink()
    (world.app / "NOTES.md").symlink_to(write(CHANGED, "OTHER.md"))
    assert gone(memory) == ["p1"]


def test_purging_the_project_removes_the_records(world, memory, changed):
    world.hook()
    memory.purge_project()
    assert list(world.home.glob("checked/*")) == []


def modules_of_a_prompt(world):
    python, *arguments = world.hook_arguments()
    payload = json.dumps({"cwd": str(world.app), "prompt": PROMPT, "session_id": "s"})
    return finished([python, "-X", "importtime", *arguments], payload.encode()).err


def test_the_parser_runs_only_after_a_change_and_once(world, imported, write):
    assert "memcore.transfer" not in modules_of_a_prompt(world)
    write(CHANGED)
    assert "memcore.transfer" in modules_of_a_prompt(world)
    assert "memcore.transfer" not in modules_of_a_prompt(world)


def test_a_huge_file_is_left_to_another_process(world, memory, write):
    filler = "".join(f"- Filler note number {number} {'pad ' * 16}.\n" for number in range(1600))
    assert len(filler) > standing.QUICK_BYTES
    memory.import_files(write(NOTES + filler))
    write(CHANGED + filler)
    assert MARK not in world.hook(PROMPT).text
    assert any(MARK in world.hook(PROMPT).text or time.sleep(0.3) for _ in range(100))


def test_among_very_many_entries_only_those_that_left_are_marked(memory, write):
    lines = [f"- Shelf {number} holds the spare cables.\n" for number in range(1, 1501)]
    memory.import_files(write("".join(lines)))
    write("".join(lines[1:-1]))
    assert gone(memory) == ["p1", "p1500"]
    assert gone(memory) == ["p1", "p1500"]  # from the record this time
