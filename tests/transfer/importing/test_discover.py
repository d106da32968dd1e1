import os
import re
from pathlib import Path

import pytest
from support import git, needs_git, posix_only, texts


def write(world, *names):
    for name in names:
        world.file(f"work/app/{name}", f"Keep {name} short.")


def offered(world, folder=None):
    paths = world.memory(folder).importable_files()
    return [Path(os.path.relpath(path, folder or world.app)).as_posix() for path in paths]


@pytest.mark.parametrize(
    ("file", "place"),
    [
        (".kiro/steering/tech.md", ".kiro/steering"),
        (".serena/memories/web/style.md", ".serena/memories"),
        (".windsurfrules", ".windsurfrules"),
        (".windsurf/rules/style.md", ".windsurf/rules"),
        (".clinerules", ".clinerules"),
        (".clinerules/style.md", ".clinerules"),
        (".cline/rules/style.md", ".cline/rules"),
        ("memory-bank/techContext.md", "memory-bank"),
        (".roorules", ".roorules"),
        (".roorules-code", ".roorules-code"),
        (".roo/rules/style.txt", ".roo/rules"),
        (".roo/rules-code/style.md", ".roo/rules-code"),
        (".github/copilot-instructions.md", ".github/copilot-instructions.md"),
        (".github/instructions/py.instructions.md", ".github/instructions"),
        ("USER.md", "USER.md"),
        ("MEMORY.md", "MEMORY.md"),
        ("memory/2026-03-01.md", "memory"),
    ],
)
def test_each_tools_notes_are_offered_and_can_be_imported(world, memory, file, place):
    write(world, file)
    assert offered(world) == [place]
    memory.import_files(memory.importable_files())
    assert f"Keep {file} short." in texts(memory.list())[0]


def test_source_code_in_a_folder_named_memory_is_not_offered(world):
    write(world, "MEMORY.md", "memory/README.md", "memory/pool.c", "memory/CMakeLists.txt")
    assert offered(world) == ["MEMORY.md"]


def test_an_openclaw_workspace_needs_no_daily_log(world):
    write(world, "USER.md", "memory/people.md", "memory/heartbeat-state.json")
    assert offered(world) == ["USER.md", "memory"]


def test_of_a_mixed_folder_only_the_notes_are_offered(world):
    write(world, ".clinerules/a.md", ".clinerules/mcp.json", ".clinerules/workflows/deploy.md")
    assert offered(world) == [".clinerules/a.md"]


def test_an_empty_folder_is_not_offered(world):
    world.folder("work/app/.serena/memories")
    assert offered(world) == []


def test_a_project_whose_name_looks_like_a_pattern_has_its_notes(world):
    folder = world.file("work/[old] app/.roorules-code", "Use pnpm.").parent
    assert offered(world, folder) == [".roorules-code"]


def test_the_rest_of_the_project_is_not_searched(world):
    write(world, "src/deep/notes.md", ".kiro/steering/tech.md")
    listed = []
    scandir = os.scandir
    world.monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    offered(world)
    assert [path for path in listed if "src" in Path(path).parts] == []


@needs_git
def test_a_nested_repository_is_not_offered(world):
    world.repository("work/app")
    world.repository("work/app/memory-bank/shop")
    world.repository("work/app/docs")
    write(world, "memory-bank/brief.md", "memory-bank/shop/brief.md", "docs/glossary.md")
    assert offered(world) == ["memory-bank/brief.md"]


def test_a_subfolder_that_is_anchored_to_another_project_is_not_offered(world):
    write(world, "docs/adr/1.md")
    world.ok("anchor", "handbook", "--cwd", world.app / "docs")
    assert offered(world) == []


@posix_only
def test_a_folder_that_is_a_link_out_of_the_project_is_not_offered(world):
    (world.app / "memory-bank").symlink_to(world.file("work/other/brief.md", "Private").parent)
    assert offered(world) == []


@needs_git
def test_a_linked_worktree_is_offered_its_own_files(world):
    git(world.repository("work/app"), "worktree", "add", "-q", world.root / "branch")
    world.file("branch/CLAUDE.md", "Use pnpm.")
    assert offered(world, world.root / "branch") == ["CLAUDE.md"]


@pytest.mark.parametrize(("talked_in", "count"), [("商店", 1), ("博客", 0)])
def test_claude_codes_memory_is_not_offered_if_another_project_shares_it(world, talked_in, count):
    shop = world.folder("work/商店")
    kept = "user/.claude/projects/" + re.sub("[^A-Za-z0-9]", "-", str(shop))
    world.file(f"{kept}/memory/style.md", "Use pnpm.")
    world.file(f"{kept}/talk.jsonl", {"cwd": str(world.folder(f"work/{talked_in}"))})
    assert len(world.memory(shop).importable_files()) == count


@pytest.mark.parametrize("file", [".roo/rules-architect/a.md", ".roorules-architect"])
def test_a_rule_for_one_mode_says_so(world, memory, file):
    memory.import_files(world.file(f"work/app/{file}", "Write no code."))
    assert texts(memory.list()) == ["Write no code.\n(applies: in Roo Code's architect mode)"]
