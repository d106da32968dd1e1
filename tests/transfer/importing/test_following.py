from pathlib import Path

import pytest
from support import posix_only, texts

TABS = "Indent with tabs."


def write(world, files):
    for name, content in files.items():
        world.file(f"work/app/{name}", content)


def take(world, *names):
    return world.memory().import_files([world.app / name for name in names])


def reasons(report, number=0):
    return [skipped["reason"] for skipped in report["files"][number]["skipped"]]


def test_includes_are_followed_from_the_file_that_names_them(world, memory):
    write(world, {"CLAUDE.md": "## Rules\n\n@docs/a.md\n", "docs/a.md": "@b.md", "docs/b.md": TABS})
    report = take(world, "CLAUDE.md")
    [entry] = memory.list()
    assert entry.text == TABS
    assert entry.evidence["file"] == str(world.app / "docs/b.md")
    assert entry.evidence["via"] == str(world.app / "CLAUDE.md")
    assert reasons(report)[-1] == "it only includes a file, which is imported too"


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("./a.md", "a.md"),
        ("a.md#indents", "a.md"),
        (r"my\ notes.txt", "my notes.txt"),
        (".cursorrules", ".cursorrules"),
        ("规范/风格.md", "规范/风格.md"),
    ],
)
def test_a_reference_within_a_sentence_is_followed(world, memory, written, name):
    write(world, {"CLAUDE.md": f"See @{written} for the style.", name: TABS})
    take(world, "CLAUDE.md")
    assert TABS in texts(memory.list())


def test_each_file_is_imported_once_despite_loops(world):
    write(world, {"CLAUDE.md": "@a.md\n@b.md", "a.md": "@b.md\n@CLAUDE.md", "b.md": "@a.md\n@b.md"})
    files = take(world, "CLAUDE.md", "b.md")["files"]
    assert [Path(file["path"]).name for file in files] == ["CLAUDE.md", "b.md", "a.md"]


def test_a_chain_is_followed_five_deep(world):
    write(world, {f"{number}.md": f"@{number + 1}.md" for number in range(8)})
    report = take(world, "0.md")
    assert len(report["files"]) == 6
    assert "@6.md is more than 5 includes deep" in reasons(report, 5)[0]


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ("../private.md", "outside the project"),
        ("../app-two/private.md", "outside the project"),
        ("~/private.md", "outside the project"),
        ("gone.md", "no such file"),
        ("package.json", "not a file of notes"),
        ("src/app.ts", "not a file of notes"),
        ("src", "not a file of notes"),
        ("requirements.txt", "not a file of notes"),
        ("records.txt", "not a file of notes"),
    ],
)
@pytest.mark.parametrize("line", ["@{}", "See @{} first."])
def test_what_is_not_followed_is_listed(world, line, written, why):
    for name in ("work/private.md", "work/app-two/private.md", "user/private.md"):
        world.file(name, TABS)
    write(world, {"package.json": {"text": TABS}, "records.txt": {"text": TABS}})
    write(world, {"CLAUDE.md": line.format(written), "src/app.ts": "go()", "requirements.txt": "a"})
    report = take(world, "CLAUDE.md")
    [reason] = reasons(report)
    assert f"@{written} " in reason
    assert why in reason
    assert len(report["files"]) == 1
    assert report["ok"]


@posix_only
def test_a_link_that_leads_out_is_outside(world):
    write(world, {"CLAUDE.md": "@a.md"})
    (world.app / "a.md").symlink_to(world.file("private.md", TABS))
    assert "outside the project" in reasons(take(world, "CLAUDE.md"))[0]


def test_people_and_packages_are_not_listed_as_missing(world):
    write(world, {"CLAUDE.md": "Ask @alice before you add @types/node or use @pytest.fixture."})
    assert reasons(take(world, "CLAUDE.md")) == []


def test_an_included_file_that_cannot_be_read_is_reported(world):
    write(world, {"CLAUDE.md": "@a.md", "a.md": b"\xff\xfe\xfd"})
    assert "not UTF-8" in take(world, "CLAUDE.md")["files"][1]["error"]


@pytest.mark.parametrize("names", [["web/CLAUDE.md"], ["."]])
def test_an_included_file_keeps_the_scope_of_a_nested_file(world, memory, names):
    write(world, {"web/CLAUDE.md": "@../a.md", "a.md": "@b.md", "b.md": TABS})
    take(world, *names)
    [entry] = memory.list()
    assert entry.text == f"{TABS}\n(applies to web/)"
    assert entry.on == ["path:web/**"]
    assert entry.evidence["via"] == str(world.app / "web/CLAUDE.md")


def test_an_included_file_keeps_the_scope_of_a_rule_file(world, memory):
    write(world, {"rule.md": "---\npaths: api/**\n---\n@a.md", "a.md": TABS})
    take(world, "rule.md")
    assert memory.list()[0].on == ["path:api/**"]


def test_a_file_that_the_root_includes_too_holds_everywhere(world, memory):
    write(world, {"web/CLAUDE.md": "@../a.md", "CLAUDE.md": "@a.md", "a.md": TABS})
    take(world, "web/CLAUDE.md", "CLAUDE.md")
    [entry] = memory.list()
    assert entry.text == TABS
    assert entry.evidence["via"] == str(world.app / "CLAUDE.md")


def test_the_roots_own_rules_are_not_narrowed(world, memory):
    write(world, {"web/CLAUDE.md": "@../AGENTS.md", "AGENTS.md": TABS})
    take(world, "web/CLAUDE.md")
    assert texts(memory.list()) == [TABS]


def test_scopes_add_up_over_several_imports(world, memory):
    write(world, {"a.md": TABS})
    for folder in ("web", "api", "cli"):
        write(world, {f"{folder}/CLAUDE.md": "@../a.md"})
        take(world, f"{folder}/CLAUDE.md")
    [entry] = memory.list()
    assert entry.text == f"{TABS}\n(applies to api/, cli/, web/)"
    assert sorted(entry.on) == ["path:api/**", "path:cli/**", "path:web/**"]


def test_an_included_file_is_the_same_when_it_is_imported_by_itself(world):
    write(world, {"web/CLAUDE.md": "@a.md", "web/a.md": TABS})
    take(world, "web/CLAUDE.md")
    write(world, {"web/CLAUDE.md": "@a.md\n\nNobody asked for this."})
    report = take(world, "web/a.md")
    assert report["unchanged"] == 1
    assert report["created"] == 0


def test_a_stored_entry_learns_that_its_file_is_included_and_then_is_not(world, memory):
    write(world, {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": TABS})
    take(world, "AGENTS.md")
    take(world, "CLAUDE.md")
    assert memory.show("p1").evidence["via"] == str(world.app / "CLAUDE.md")
    write(world, {"CLAUDE.md": ""})
    take(world, "AGENTS.md")
    assert "via" not in memory.show("p1").evidence


def test_one_undo_takes_back_the_included_files_too(world, memory):
    write(world, {"CLAUDE.md": "Use pnpm.\n\n@a.md", "a.md": TABS})
    memory.undo_import(take(world, "CLAUDE.md")["batch"])
    assert memory.list() == []
