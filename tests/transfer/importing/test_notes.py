import pytest
from support import ids, texts

NOTES = """# Project guidelines

## Deploys

Before a release:

- Run the smoke tests against staging,
  with the seeded tenant.
- Tell the support channel.
  - In English.

Roll back with:

```sh
# not a heading

deploy --previous
```

Never deploy on a Friday.

**Why:** nobody is there on Saturday.

| Stage | Host |
|---|---|
| test | a\\|b |

### Steps

1. Tag it
2. Push the tag

## 约定

- 金额一律用分存储，
  不要用浮点数。

## Links

- [Deploys](#deploys)
<!-- - hidden -->
"""
ENTRIES = [
    "Deploys: Before a release: Run the smoke tests against staging, with the seeded tenant.",
    "Deploys: Before a release: Tell the support channel.\n  - In English.",
    "Deploys: Roll back with:\n```sh\n# not a heading\n\ndeploy --previous\n```",
    "Deploys: Never deploy on a Friday.\n**Why:** nobody is there on Saturday.",
    "Deploys: Stage: test; Host: a|b",
    "Deploys › Steps:\n1. Tag it\n2. Push the tag",
    "约定: 金额一律用分存储，不要用浮点数。",
]
SAVED_AS = [
    lambda text: text.replace(" ", "\xa0").encode(),
    str.encode,
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: (
        "\n\n" + text.replace("\n\n", "  \n\n\n").replace("heading  \n\n\n", "heading\n\n")
    ).encode(),
]


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_each_entry_of_a_markdown_file_stands_alone(world, memory, saved_as):
    path = world.file("CLAUDE.md", saved_as(NOTES))
    [report] = world.ok("import", path)["files"]
    assert texts(memory.list(all=True)) == ENTRIES
    assert len(report["skipped"]) == 4
    assert path.read_bytes() == saved_as(NOTES)


def test_an_entry_has_its_source_and_evidence(world, memory):
    path = world.file("CLAUDE.md", NOTES)
    world.ok("import", path)
    entry = memory.show("p1")
    assert entry.source == "doc"
    assert entry.evidence["file"] == str(path)
    assert entry.evidence["lines"] == [7, 8]
    assert len(entry.evidence["digest"]) == 16


def test_a_daily_log_keeps_its_date(world, memory):
    world.ok(
        "import", world.file("memory/2026-03-04.md", "- 10:00 Moved the queue to RabbitMQ.").parent
    )
    assert memory.show("p1").date == "2026-03-04"


def test_a_dry_run_shows_the_entries_and_stores_nothing(world):
    assert texts(world.ok("import", world.file("a.md", NOTES), "--dry-run")["entries"]) == ENTRIES
    assert not world.home.exists()


def test_importing_again_or_under_a_new_name_changes_and_revives_nothing(world, memory):
    world.ok("import", world.file("CLAUDE.md", NOTES))
    memory.supersede("p1")
    memory.purge("p2")
    before = world.store().read_bytes()
    for name in ("CLAUDE.md", "copy.md"):
        assert world.ok("import", world.file(name, NOTES))["batch"] is None
    assert world.store().read_bytes() == before
    assert world.ok("import", world.root / "copy.md", "--include-purged")["created"] == 1


def test_an_edit_supersedes_and_a_batch_can_be_taken_back(world, memory):
    world.ok("import", world.file("CLAUDE.md", NOTES))
    edited = world.file(
        "CLAUDE.md",
        NOTES.replace("Friday", "Thursday").replace(
            "## 约定\n", "## 约定\n\n- 日志不能有手机号。\n"
        ),
    )
    result = world.ok("import", edited)
    assert result["created"] == 1
    assert result["updated"] == 1
    assert memory.show("p4").superseded_by == "p8"
    world.ok("import", "--undo", result["batch"])
    assert texts(memory.list()) == ENTRIES
    world.ok("import", edited)
    assert ids(memory.list())[3:] == ["p5", "p6", "p7", "p8", "p9"]
    world.ok("import", world.file("CLAUDE.md", NOTES))
    assert [text for text in texts(memory.list()) if "Never deploy" in text] == [ENTRIES[3]]


def test_an_edit_to_what_the_user_retired_is_only_proposed(world, memory):
    world.ok("import", world.file("CLAUDE.md", NOTES))
    memory.supersede("p4")
    edited = world.file("CLAUDE.md", NOTES.replace("Friday", "Thursday"))
    assert world.ok("import", edited)["proposed"] == 1


def test_a_bare_quote_mark_is_passed_over(world, memory):
    world.ok("import", world.file("a.md", ">\n\nExample: use pnpm."))
    assert texts(memory.list()) == ["Example: use pnpm."]


def test_notes_below_many_blank_lines_are_read(world, memory):
    world.ok("import", world.file("a.md", "\n" * 300 + "Use pnpm."))
    assert texts(memory.list()) == ["Use pnpm."]
