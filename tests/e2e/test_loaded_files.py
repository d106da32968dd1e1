"""What each adapter lists under `loads` is what the real host puts before its model."""

import pytest
from real_hosts import NAMES, on
from support import git

from memcore.recall.origins import Origins
from memcore.recall.origins.loaded import HostFiles
from memcore.storage.home import declared_adapter
from memcore.transfer.importing import standing

TOP = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "QWEN.md", "CODEBUDDY.md")
OTHERS = """
CLAUDE.local.md .claude/CLAUDE.md AGENTS.override.md .qwen/QWEN.local.md CODEBUDDY.local.md
.codebuddy/CODEBUDDY.md SOUL.md IDENTITY.md USER.md MEMORY.md TOOLS.md .cursorrules
.claude/rules/deep/a.md .qwen/rules/deep/a.md .codebuddy/rules/deep/a.md .codebuddy/rules/b.mdc
.kimi-code/AGENTS.md .github/copilot-instructions.md
"""
USERS = """
.claude/CLAUDE.md .codex/AGENTS.md .gemini/GEMINI.md .qwen/QWEN.md .codebuddy/CODEBUDDY.md
.workbuddy/CODEBUDDY.md .config/opencode/AGENTS.md .copilot/copilot-instructions.md
.kimi-code/AGENTS.md
"""


@pytest.fixture
def note(world, memory):
    """Writes a file with a word of its own, and imports it."""
    git(world.app, "init", "-q")

    def write(name, before="", after="", under="work/app"):
        word = f"zebra{len(memory.list())}x"
        path = world.file(f"{under}/{name}", f"{before}The word of {word} is here.\n\n{after}")
        memory.import_files(path)

    return write


def compare(world, host, folder):
    """The files whose word reaches the model, and those that memcore takes for loaded."""
    memory = world.memory(folder)
    requests = "".join(host.ask("hello", cwd=folder))
    origins = Origins(memory.caller, memory.caller.project(), standing.check)
    files = HostFiles(origins, declared_adapter(host.name), str(folder))
    loaded, believed = set(), set()
    for entry in memory.list():
        if entry.is_imported:
            place = entry.evidence["file"], entry.evidence["lines"][0]
            if entry.text.split()[3] in requests:
                loaded.add(place)
            if files.holding(entry):
                believed.add(place)
    if host.name == "copilot":  # it follows the imports of only some files, so memcore counts none
        loaded = {place for place in loaded if "docs/of-" not in place[0]}
    return loaded, believed


def write_everything(note):
    for name in TOP:
        note(name, after=f"@docs/of-{name}\n")
        note(f"docs/of-{name}")
        note(f"api/{name}")
    for name in OTHERS.split():
        note(name)
    for name in USERS.split():
        note(name, under="user")
    for folder in (".claude", ".qwen", ".codebuddy"):
        note(f"{folder}/rules/scoped.md", before="---\npaths:\n  - src/**\n---\n")


@on(*NAMES)
def test_from_the_top(world, host, note):
    write_everything(note)
    loaded, believed = compare(world, host, world.app)
    assert loaded
    assert believed == loaded


@on("claude", "codebuddy", "codex", "gemini", "qwen", "opencode", "copilot", "kimi")
def test_from_a_subfolder(world, host, note):
    write_everything(note)
    loaded, believed = compare(world, host, world.app / "api")
    assert believed == loaded


@on("claude", "codebuddy", "codex")
def test_the_fallback(world, host, note):
    for name in ("AGENTS.md", ".claude/AGENTS.md", ".codebuddy/AGENTS.md"):
        note(name)
    loaded, believed = compare(world, host, world.app)
    assert believed == loaded


@on("opencode")
def test_opencode_falls_back_on_claudes_file(world, host, note):
    note("CLAUDE.md")
    loaded, believed = compare(world, host, world.app)
    assert loaded
    assert believed == loaded


@on("claude", "codebuddy", "codex", "qwen", "openclaw", "opencode", "copilot", "kimi")
def test_nothing_beyond_a_cap_is_taken_for_loaded(world, memory, host, note):
    lines = [f"The word of zebra{number}x is {'long ' * 200}.\n\n" for number in range(45)]
    memory.import_files(world.file("work/app/AGENTS.md", "".join(lines)))
    loaded, believed = compare(world, host, world.app)
    assert believed <= loaded


@on("claude")
def test_a_rule_reaches_the_model_once(host, note):
    note("CLAUDE.md")
    assert host.ask("What is the word of the zebra here?")[-1].count("x is here.") == 1
