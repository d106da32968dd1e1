"""A host is not sent what it loads by itself."""

import pytest
from support import git, ids, needs_git, posix_only, texts

PORT = "The staging database listens on port 6543."
PROMPT = "Which port does the staging database listen on?"
FILLER = "<!-- " + "x" * 41_000 + " -->\n\n"


@pytest.fixture
def write(world):
    return lambda name, text=PORT: world.file(f"work/app/{name}", text)


def is_sent(memory, host):
    return "6543" in memory.preview(PROMPT, host=host).text


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("claude", "CLAUDE.md"),
        ("claude", "AGENTS.md"),
        ("claude", ".claude/rules/deep/a.md"),
        ("codex", "AGENTS.md"),
        ("gemini", "GEMINI.md"),
        ("qwen", "QWEN.md"),
        ("workbuddy", "CODEBUDDY.md"),
        ("codebuddy", ".codebuddy/rules/a.mdc"),
        ("openclaw", "MEMORY.md"),
    ],
)
def test_a_host_is_not_sent_its_own_file(world, memory, write, host, name):
    memory.import_files(write(name))
    assert "6543" not in world.hook(PROMPT, host).text
    assert "6543" in memory.replay(PROMPT).text


def test_another_host_is_sent_it(world, memory, write):
    memory.import_files(write("CLAUDE.md"))
    assert PORT in world.hook(PROMPT, "codex").text


def test_the_users_own_file_counts(world, memory):
    memory.import_files(world.file("user/.claude/CLAUDE.md", PORT))
    assert not is_sent(memory, "claude")


@pytest.mark.parametrize(
    ("host", "rival"),
    [("claude", "CLAUDE.local.md"), ("codex", "AGENTS.override.md"), ("codebuddy", "CODEBUDDY.md")],
)
def test_a_fallback_is_not_loaded_beside_its_rival(memory, write, host, rival):
    memory.import_files(write("AGENTS.md"))
    write(rival, "Use pnpm.")
    assert is_sent(memory, host)


@pytest.mark.parametrize(
    ("host", "text", "expected"),
    [
        ("codex", FILLER + PORT, True),
        ("codex", f"{PORT}\n\n{FILLER}", False),
        ("codebuddy", f"{PORT}\n\n{FILLER}", True),
        ("claude", FILLER + PORT, False),
    ],
    ids=range(4),
)
def test_what_lies_beyond_a_hosts_cap_is_sent(memory, write, host, text, expected):
    memory.import_files(write("AGENTS.md", text))
    assert is_sent(memory, host) == expected


def test_a_rule_with_a_scope_is_sent(memory, write):
    memory.import_files(write(".claude/rules/a.md", f"---\npaths: api/**\n---\n{PORT}"))
    assert is_sent(memory, "claude")


@needs_git
def test_a_nested_file_is_loaded_only_from_its_folder(world):
    memory = world.memory(world.repository("repo"))
    memory.import_files(world.file("repo/api/CLAUDE.md", PORT))
    assert is_sent(memory, "claude")
    assert not is_sent(world.memory(world.root / "repo/api"), "claude")


@pytest.mark.parametrize(
    ("host", "top", "line", "expected"),
    [
        ("claude", "CLAUDE.md", "See @docs/db.md", False),
        ("claude", "CLAUDE.md", "See `@docs/db.md`", True),
        ("codex", "AGENTS.md", "See @docs/db.md", True),
    ],
)
def test_an_imported_file_counts_where_the_host_follows_it(
    memory, write, host, top, line, expected
):
    memory.import_files(write("docs/db.md"))
    write(top, line)
    assert is_sent(memory, host) == expected


def test_an_import_counts_whose_file_came_later(memory, write):
    memory.import_files(write("CLAUDE.md", "Use pnpm.\n\n@docs/db.md\n"))
    memory.import_files(write("docs/db.md"))
    assert not is_sent(memory, "claude")


@posix_only
def test_a_link_counts(world, memory, write):
    memory.import_files(write("AGENTS.md"))
    (world.app / "GEMINI.md").symlink_to("AGENTS.md")
    assert not is_sent(memory, "gemini")


def test_a_copy_counts(memory, write):
    memory.import_files([write("CLAUDE.md"), write("AGENTS.md")])
    assert not is_sent(memory, "codex")


@needs_git
def test_a_worktree_goes_by_its_own_file(world):
    repository = world.repository("repo")
    git(repository, "worktree", "add", "-q", world.root / "tree")
    world.memory(repository).import_files(world.file("repo/CLAUDE.md", PORT))
    assert is_sent(world.memory(world.root / "tree"), "claude")
    world.file("tree/CLAUDE.md", PORT)
    assert not is_sent(world.memory(world.root / "tree"), "claude")


def test_what_has_left_the_file_is_sent(memory, write):
    memory.import_files(write("CLAUDE.md"))
    write("CLAUDE.md", "Use pnpm.")
    assert is_sent(memory, "claude")


def test_a_correction_is_sent(memory, write):
    memory.import_files(write("CLAUDE.md"))
    memory.supersede("p1", "The staging database listens on port 7654.")
    assert ids(memory.preview(PROMPT, host="claude").recalled) == ["p2"]


def test_a_redline_is_sent(world, memory, write):
    memory.import_files(write("CLAUDE.md", "## Redlines\n\n- Never push to main.\n"))
    memory.approve("g1")
    assert "Never push to main." in world.hook().text


def test_a_subagent_is_sent_it(world, memory, write):
    memory.import_files(write("CLAUDE.md"))
    assert PORT in world.hook(PROMPT, agent_id="a1").text


def test_it_is_not_sent_after_a_tool(memory, write):
    memory.import_files(write("CLAUDE.md", "Never edit `pnpm-lock.yaml` by hand."))
    assert memory.preview_action(path="pnpm-lock.yaml", host="claude").text == ""
    assert "by hand" in memory.preview_action(path="pnpm-lock.yaml", host="codex").text


def test_it_takes_no_place(memory, write):
    saved = (
        "After the move, a tunnel is needed to reach the port that staging's database listens on"
    )
    memory.capture_many({"text": f"Unrelated note number {number}"} for number in range(200))
    memory.capture(saved)
    rules = [f"- The staging database {number} listens on a port.\n" for number in range(30)]
    memory.import_files(write("CLAUDE.md", "".join(rules)))
    replay = memory.preview(PROMPT, host="claude")
    assert texts(replay.recalled + replay.leads) == [saved]


def test_explain_says_why(world, memory, write):
    memory.import_files(write("CLAUDE.md"))
    done = world.run("replay", "--prompt", PROMPT, "--explain", "--host", "claude")
    assert "loads its text by itself, from CLAUDE.md" in done.out
