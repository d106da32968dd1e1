"""A rule file's scope, and a record's `on`, become triggers."""

import pytest

RULE = "Name every index after its table."
CURSOR = ".cursor/rules/db.mdc"


def rule_file(world, front, name=CURSOR):
    return world.file(f"work/app/{name}", f"---\n{front}\n---\n{RULE}\n")


@pytest.mark.parametrize(
    ("name", "front", "globs"),
    [
        (CURSOR, "globs: *.sql,db/**\nalwaysApply: false", ["*.sql", "db/**"]),
        (CURSOR, 'globs: ["src/*.{ts,tsx}", "*.[ch]"]', ["src/*.{ts,tsx}", "*.[ch]"]),
        (CURSOR, "globs: *.[ch]", ["*.[ch]"]),
        (CURSOR, 'globs: [\n  "a/*",\n  "b/*"\n]', ["a/*", "b/*"]),
        (CURSOR, "globs: /db/**, !db/old/**", ["db/**"]),
        (CURSOR, "globs: *.sql\nalwaysApply: true", []),
        (CURSOR, "globs: *.sql, **/*", []),
        (CURSOR, "globs:\ndescription: For indexes", []),
        (CURSOR, "globs: []", []),
        (".claude/rules/db.md", 'paths:\n  - "db/**" # all\n  - ./lib/*.py', ["db/**", "lib/*.py"]),
        (
            ".github/instructions/db.instructions.md",
            "applyTo: '**/*.py,**/*.sql'",
            ["**/*.py", "**/*.sql"],
        ),
        (".github/instructions/db.instructions.md", 'applyTo: "**"', []),
        (".windsurf/rules/db.md", "trigger: glob\nglobs: *.sql", ["*.sql"]),
        (".windsurf/rules/db.md", "trigger: always_on\nglobs: *.sql", []),
        (".kiro/steering/db.md", "inclusion: fileMatch\nfileMatchPattern: 'db/**'", ["db/**"]),
        (f"web/{CURSOR}", "globs: *.ts, src/*.js", ["web/**/*.ts", "web/src/*.js"]),
        (".cursor/rules/web/db.mdc", "globs: *.ts", ["*.ts"]),
        ("web/AGENTS.md", "owner: me", ["web/**"]),
        ("app/[id]/AGENTS.md", "owner: me", ["app/[[]id]/**"]),
        ("AGENTS.md", "owner: me", []),
    ],
)
def test_a_rule_files_scope_becomes_triggers(world, memory, name, front, globs):
    memory.import_files(rule_file(world, front, name))
    [entry] = memory.list()
    assert (entry.on or []) == [f"path:{glob}" for glob in globs]


def test_importing_again_adds_them_to_an_entry_that_lacks_them(world, memory):
    memory.capture(f"{RULE}\n(applies to *.sql)")
    memory.import_files(rule_file(world, "globs: *.sql"))
    assert [entry.on for entry in memory.list()] == [["path:*.sql"]]


def test_importing_again_brings_no_removed_trigger_back(world, memory):
    path = rule_file(world, "globs: *.sql")
    memory.import_files(path)
    memory.capture(memory.get("p1").text, on=[])
    memory.import_files(path)
    assert memory.get("p1").on is None


@pytest.mark.parametrize(("front", "on"), [("globs: db/**", ["path:db/**"]), ("owner: me", None)])
def test_the_triggers_follow_an_edit_of_the_scope(world, memory, front, on):
    memory.import_files(rule_file(world, "globs: *.sql"))
    memory.import_files(rule_file(world, front))
    assert [entry.on for entry in memory.list()] == [on]


@pytest.mark.parametrize(
    ("given", "on"),
    [
        (["run:make", "2026-01-01"], ["run:make"]),
        ("path:*.{a,b}, run:make", ["path:*.{a,b}", "run:make"]),
        ("Tuesday", None),
        (True, None),
    ],
)
def test_a_record_has_its_triggers(world, memory, given, on):
    memory.import_files(world.file("notes.json", [{"text": RULE, "on": given, "block": True}]))
    assert memory.get("p1").on == on


@pytest.fixture
def blocking_record(world, memory):
    memory.capture(RULE, "redline")
    record = {"text": RULE, "kind": "redline", "on": "run:psql", "block": True}
    return world.file("rules.json", [record])


def test_a_record_only_proposes_to_change_a_redline(world, memory, blocking_record):
    assert "If approved, it blocks" in world.run("import", blocking_record).out
    assert memory.get("g1").on is None


@pytest.mark.parametrize("answer", ["get", "approve", "reject", "purge"])
def test_it_is_proposed_once(memory, blocking_record, answer):
    memory.import_files(blocking_record)
    getattr(memory, answer)("g2")
    assert memory.import_files(blocking_record)["proposed"] == 0


def test_an_undo_brings_the_redline_back_as_it_was(memory, blocking_record):
    batch = memory.import_files(blocking_record)["batch"]
    memory.approve("g2")
    memory.undo_import(batch)
    assert [entry.id for entry in memory.list()] == ["g1"]


def test_an_excluded_file_still_gets_the_rule_and_its_exception(world, memory):
    memory.import_files(rule_file(world, "globs: api/**/*.py, !api/tests/**"))
    assert "!api/tests/**" in memory.preview_action(path="api/tests/test_cart.py").text
