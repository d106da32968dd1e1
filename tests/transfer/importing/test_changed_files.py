"""What becomes of entries when their file is edited, renamed within, or no longer included."""

import pytest
from support import ids, texts

PORT = "- The staging database listens on port 6543.\n"
NOTES = f"# Shop\n\n## Staging\n\n{PORT}"
REDLINES = "# Shop\n\n## Redlines\n\n- Never push to main.\n"
RENAMED = REDLINES.replace("Shop\n", "Webshop\n\n")
CSS = "Use rem for sizes.\n"


@pytest.fixture
def write(world):
    return lambda text, name="CLAUDE.md": world.file(f"work/app/{name}", text)


@pytest.fixture
def take(memory, write):
    return lambda text, name="CLAUDE.md", **how: memory.import_files(write(text, name), **how)


def marked(memory):
    return [entry.id for entry in memory.list() if entry.gone_from]


@pytest.mark.parametrize(
    ("ports", "batch", "left"), [("121", "b1", ""), ("121", "b3", "2"), ("1232", "b4", "3")]
)
def test_an_undo_restores_only_what_its_batch_replaced(memory, take, ports, batch, left):
    for port in ports:
        take(f"The app listens on port {port}.")
    memory.undo_import(batch)
    assert texts(memory.list()) == [f"The app listens on port {port}." for port in left]


@pytest.mark.parametrize(
    "addition",
    [" (DEPRECATED)", " Except for docs.", "\n  Except for docs.", "\n  - Only in legacy."],
)
def test_a_rule_that_gains_a_limit_is_marked(memory, take, write, addition):
    take("- Deploy with make ship.\n- Use npm for installs.\n")
    write(f"- Deploy with make ship.{addition}\n- Use npm for installs.\n")
    assert marked(memory) == ["p1"]


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ("Shop", "Webshop", 0),
        ("Shop", "Project guidelines", 0),
        ("Staging", "Staging environment", 0),
        ("Shop", "Shop (deprecated)", 1),
        ("Staging", "Production", 1),
        ("Staging", "Never", 1),
        ("Staging", "Staging tips", 0),
        ("Staging", "Old staging", 1),
    ],
)
def test_a_rename_marks_only_if_it_changes_the_meaning(memory, take, write, old, new, count):
    take(NOTES)
    write(NOTES.replace(old, new))
    assert len(marked(memory)) == count


def test_a_heading_with_another_subject_is_no_rename(memory, take, write):
    take("## Postgres\n\n- It listens on port 6543.\n")
    write("## Redis\n\n- It listens on port 6543.\n")
    assert marked(memory) == ["p1"]


def test_a_changed_lead_in_is_no_rename(memory, take, write):
    take("For invoices:\n\n- Round the total down.\n")
    write("For refunds:\n\n- Round the total down.\n")
    assert marked(memory) == ["p1"]


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_a_rename_does_not_ask_again(memory, take, decision):
    take(REDLINES)
    getattr(memory, decision)("g1")
    assert take(RENAMED)["proposed"] == 0


def test_a_rename_leaves_one_proposal(memory, take):
    take(REDLINES)
    take(RENAMED)
    assert [memory.get(id).status for id in ("g1", "g2")] == ["retired", "proposed"]
    take(REDLINES)
    assert [memory.get(id).status for id in ("g1", "g2")] == ["proposed", "retired"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (REDLINES, "web/CLAUDE.md"),
        (f"---\nglobs: api/**\n---\n{REDLINES}", ".cursor/rules/a.mdc"),
        ("@../rules.md\n", "web/CLAUDE.md"),
    ],
)
def test_a_scoped_files_redline_is_the_projects(take, write, text, name):
    write(REDLINES, "rules.md")
    assert ids(take(text, name)["entries"]) == ["p1"]


@pytest.fixture
def included(take, write):
    path = write(CSS, "docs/css.md")
    take("@../docs/css.md\n", "web/CLAUDE.md")
    return path


def test_a_dropped_include_is_retired(included, take):
    assert take("", "web/CLAUDE.md", retire_gone=True)["gone_retired"] == ["p1"]


def test_what_another_file_includes_has_not_left(included, take):
    take("@../docs/css.md\n", "api/CLAUDE.md")
    assert take("", "web/CLAUDE.md")["gone"] == []


def test_a_deleted_include_has_not_left(included, take):
    included.unlink()
    assert take("@../docs/css.md\n", "web/CLAUDE.md")["gone"] == []


@pytest.mark.parametrize(("text", "count"), [(CSS + "\n", 0), ("Use px for sizes.", 1)])
def test_an_inherited_scope_marks_nothing(memory, included, write, text, count):
    write(text, "docs/css.md")
    assert len(marked(memory)) == count


def test_a_deleted_files_entries_are_retired_on_request(world, memory, included):
    included.unlink()
    assert not memory.import_files(included)["ok"]
    assert world.ok("import", included, "--retire-gone")["gone_retired"] == ["p1"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PORT, "- The production database listens on port 5432.\n"),
        ("The billing service listens on port 80.", "The search service listens on port 90."),
        ("预发数据库的端口是 6543。", "生产数据库的端口是 5432。"),
    ],
)
def test_another_subject_is_no_edit(take, old, new):
    take(old)
    assert ids(take(new)["gone"]) == ["p1"]


def test_a_menu_path_does_not_hide_a_rename(memory, take, write):
    notes = "# Shop\n\n## Keys\n\n- The key is under Settings › API.\n"
    take(notes)
    write(notes.replace("Shop", "Webshop"))
    assert marked(memory) == []
