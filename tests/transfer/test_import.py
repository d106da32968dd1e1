import json

import pytest
from support import git, ids, needs_git, posix_only, texts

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

## Open questions

- Move to Postgres.

## Links

- [Testing](testing.md) — how we test
- Should we drop IE?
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
ADR = """# 7. Queue

Date: 2024-03-05

## Status

{status}

## Considered options

* Kafka

## Decision

We use RabbitMQ, since we run it already.
"""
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
    assert (len(report["skipped"]), path.read_bytes()) == (3, saved_as(NOTES))


def test_an_entry_has_its_source_and_evidence(world, memory):
    path = world.file("CLAUDE.md", NOTES)
    world.ok("import", path)
    entry = memory.show("p1")
    assert (
        entry.source,
        entry.evidence["file"],
        entry.evidence["lines"],
        len(entry.evidence["digest"]),
    ) == (
        "doc",
        str(path),
        [7, 8],
        16,
    )


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.mdc",
            '---\nglobs: ["*.sql", db/**]\n---\nName every index.',
            ["Name every index.\n(applies to *.sql, db/**)"],
        ),
        ("work/app/web/AGENTS.md", "Use tabs.", ["Use tabs.\n(applies to web/)"]),
        (
            "topic.md",
            "---\nname: Retries\ntype: feedback\n---\nRetry twice.\n\nOne more paragraph.",
            ["Retries: Retry twice.\nOne more paragraph."],
        ),
        (
            "terms.md",
            "Tenant: a paying firm\nSeat: one login",
            ["Tenant: a paying firm", "Seat: one login"],
        ),
        (
            "list.md",
            "Supported browsers:\n- Firefox\n- Safari",
            ["Supported browsers:\n- Firefox\n- Safari"],
        ),
        (
            "story.txt",
            "It rained on the harbour all night, and by the morning the boats\nwere "
            'gone.\n\n"Where?" she asked.\n\n* * *\n\n"Later," he said.',
            [
                'It rained on the harbour all night, and by the morning the boats were gone.\n"Where?" she asked.',
                '"Later," he said.',
            ],
        ),
        ("a.csv", 'text,kind\n"One, two",decision\n', ["One, two"]),
        ("b.csv", "My export;\n\n Kind ;TEXT\r\n;\r\ndecision;One, two\r\n\r\n", ["One, two"]),
        ("c.csv", "sep=,\nText\nOne, two\n", ["One, two"]),
        ("lines.json", '{"text": "One"}\n\n{"Text": "Two"}\n', ["One", "Two"]),
        (
            "mem0.json",
            {"results": [{"id": "1", "memory": "Is a vegetarian", "user_id": "u1"}]},
            ["u1: Is a vegetarian"],
        ),
        (
            "graph.jsonl",
            '{"type": "entity", "name": "api", "entityType": "service", '
            '"observations": ["Port 80", "In Go"]}\n{"type": '
            '"relation", "from": "api", "to": "db", "relationType": "depends_on"}',
            ["api (service): Port 80; In Go", "api depends on db"],
        ),
        (
            "openie.json",
            {
                "docs": [
                    {
                        "passage": "Go was made in 2009.",
                        "extracted_triples": [["Go", "made in", "2009"]],
                    }
                ]
            },
            ["Go was made in 2009.", "Go made in 2009"],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_each_kind_of_file(world, memory, name, content, expected):
    world.ok("import", world.file(name, content))
    assert texts(memory.list()) == expected


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Accepted. Supersedes 3.", "active"),
        ("Superseded by [9](9.md)", "retired"),
        ("Proposed", "proposed"),
    ],
)
def test_an_adr_gives_its_decision_and_date(world, memory, written, status):
    world.ok("import", world.file("0007.md", ADR.format(status=written)))
    assert [
        (entry.text, entry.kind, entry.date, entry.status) for entry in memory.list(all=True)
    ] == [("Queue: We use RabbitMQ, since we run it already.", "decision", "2024-03-05", status)]


def test_an_adr_that_is_superseded_later_is_retired_once(world, memory):
    for status in ("Accepted", "Superseded by 9"):
        world.ok("import", world.file("0007.md", ADR.format(status=status)))
    assert memory.list() == []
    memory.restore("p1")
    world.ok("import", world.root / "0007.md")
    assert ids(memory.list()) == ["p1"]


def test_a_daily_log_keeps_its_date(world, memory):
    world.ok(
        "import", world.file("memory/2026-03-04.md", "- 10:00 Moved the queue to RabbitMQ.").parent
    )
    assert memory.show("p1").date == "2026-03-04"


@pytest.mark.parametrize("wrap", [list, lambda entries: {"version": 1, "memories": entries}])
def test_an_nm_memory_store_keeps_links_and_sources_and_proposes_its_redlines(world, memory, wrap):
    entries = [
        {
            "id": "g1",
            "type": "redline",
            "text": "先问再删",
            "source": "[用户]",
            "created_at": "2026-08-01 10:00:00",
        },
        {"id": "p7", "kind": "decision", "text": "[AI推断] 用 npm", "superseded_by": "p9"},
        {"id": "p9", "kind": "fact", "text": "用 pnpm", "source": "文档", "superseded_by": None},
    ]
    assert memory.migrate(world.file("old/memory_store.json", wrap(entries)).parent)["copied"] == 3
    assert [
        (entry.id, entry.text, entry.source, entry.status, entry.superseded_by)
        for entry in memory.list(all=True)
    ] == [
        ("g1", "先问再删", "user", "proposed", None),
        ("p1", "用 npm", "ai", "retired", "p2"),
        ("p2", "用 pnpm", "doc", "active", None),
    ]
    assert world.ok("approve", "--all")[0]["entry"]["status"] == "active"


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
    assert (result["created"], result["updated"], memory.show("p4").superseded_by) == (1, 1, "p8")
    world.ok("import", "--undo", result["batch"])
    assert texts(memory.list()) == ENTRIES
    world.ok("import", edited)
    assert ids(memory.list())[3:] == ["p5", "p6", "p7", "p8", "p9"]
    world.ok("import", world.file("CLAUDE.md", NOTES))
    assert [text for text in texts(memory.list()) if "Never deploy" in text] == [ENTRIES[3]]


def test_an_edit_to_what_the_user_retired_is_only_proposed(world, memory):
    world.ok("import", world.file("CLAUDE.md", NOTES))
    memory.supersede("p4")
    assert (
        world.ok("import", world.file("CLAUDE.md", NOTES.replace("Friday", "Thursday")))["proposed"]
        == 1
    )


def test_a_dry_run_shows_the_entries_and_stores_nothing(world):
    assert texts(world.ok("import", world.file("a.md", NOTES), "--dry-run")["entries"]) == ENTRIES
    assert not world.home.exists()


def test_a_credential_is_skipped_and_reported_by_line(world, memory):
    done = world.run("import", world.file("a.md", "Use pnpm.\n\n密码：Xk29pq7\n"))
    assert (done.status, "skipped line 3" in done.out, "Xk29" in done.out + done.err) == (
        0,
        True,
        False,
    )
    assert texts(memory.list()) == ["Use pnpm."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gbk.md", "用中文回答".encode("gbk"), "--encoding"),
        ("wide.md", "Notes".encode("utf-16"), "--encoding"),
        ("wide.txt", "Notes".encode("utf-16-le"), "--encoding"),
        ("front.md", b"---\nname: x\nNotes", "front matter"),
        ("cut.json", b'[\n{"text": "One"},\n{"text": "Two"}\n', "not valid JSON"),
        ("other.json", b'{"name": "x"}', "nothing in it"),
        ("lines.jsonl", b"{oops\n[1]", "not valid JSON"),
        ("head.csv", b"a,b\n1,2", "no header row"),
        ("quote.csv", b'text,kind\n"One,fact\nTwo,fact', "quote"),
        ("cells.csv", b"text,kind\nOne, two,fact", "line 2"),
        ("date.csv", b"text,date\nOne,01/02/2024", "not a date"),
        ("newer.json", b'{"format": 99, "entries": []}', "newer format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_bad_file_is_named_and_does_not_stop_the_others(world, memory, name, content, cause):
    done = world.run("import", world.file(name, content), world.file("good.md", "Use pnpm."))
    assert (done.status, name in done.err, cause in done.err) == (1, True, True)
    assert texts(memory.list(all=True)) == ["Use pnpm."]


def test_another_encoding_and_format_are_named(world, memory):
    world.ok(
        "import",
        world.file("notes.dat", "内容\n用中文回答".encode("gbk")),
        "--encoding",
        "gb18030",
        "--format",
        "csv",
    )
    assert texts(memory.list()) == ["用中文回答"]


@posix_only
def test_with_no_path_the_projects_own_notes_are_offered(world, memory):
    found = [
        str(world.file("work/app/CLAUDE.md", "Use pnpm.")),
        str(world.file("work/app/docs/adr/1.md", "x").parent),
    ]
    (world.app / "AGENTS.md").symlink_to(world.file("private.md", "Private"))
    assert (world.ok("import")["candidates"], memory.list()) == (found, [])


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
            "[2026-01-02 10:00] user: Decision: ship on Tuesday\n[2026-01-02 10:01] assistant: Ok\nand more",
        ),
    ],
    ids=["json", "lines"],
)
def test_a_chat_log_becomes_sources(world, memory, name, content):
    first = world.ok("import", world.file(name, content))
    assert (
        first["sources"],
        world.ok("import", world.root / name)["sources"],
        memory.list(all=True),
    ) == (2, 0, [])
    assert [(entry.text, entry.source) for entry in memory.flush_sources()["proposals"]] == [
        ("ship on Tuesday", "user")
    ]
    assert world.ok("import", "--undo", first["batch"])["sources"] == 2


def test_export_then_import_gives_back_every_field(world, memory):
    memory.capture("A rule", kind="redline", tags=["t"])
    memory.capture(
        "Old <b>",
        key="k",
        tags=["a"],
        external_id="x",
        expires_at="30d",
        evidence={"url": "u"},
        created_at="2020-02-02",
    )
    memory.supersede("p1", "New", "why")
    memory.feedback("p2", "helpful", "note")
    world.store().write_bytes(
        world.store().read_bytes().replace(b'"text": "New"', b'"mine": [1], "text": "New"')
    )
    before = memory.list(all=True)
    world.ok("export", "--output", world.root / "out.json")
    assert "&lt;b>" in world.run("export", "--format", "markdown").out
    world.monkeypatch.setenv("MEMCORE_HOME", str(world.root / "second"))
    batch = world.ok("import", world.root / "out.json")["batch"]
    assert world.ok("list", "--kind", "redline") == []
    world.ok("approve", "--batch", batch)
    assert world.ok("list", "--all") == json.loads(json.dumps(before))
    assert "only the user" in world.run("import", world.root / "out.json", agent=True).err


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.md",
            "Never do the following.\n\n- Force-push to main.",
            ["Never do the following. Force-push to main."],
        ),
        ("a.md", "请勿使用下面的写法。\n\n- 拼接 SQL。", ["请勿使用下面的写法。 拼接 SQL。"]),
        (
            "a.md",
            "## TODO comments\n\n- Before merging, ask: did CI pass?\n- ~~Use Yarn.~~",
            ["TODO comments: Before merging, ask: did CI pass?"],
        ),
        (
            "a.mdc",
            "---\ndescription: For migrations\nglobs:\nalwaysApply: false\n---\n- Write raw SQL.",
            ["Write raw SQL.\n(applies: For migrations)"],
        ),
        (
            ".cursorrules",
            "Always use strict mode\nNever use any",
            ["Always use strict mode", "Never use any"],
        ),
        (
            "2025-03-04.md",
            "09:30 Standup: moved it.\n11:00 Fix: the key.",
            ["09:30 Standup: moved it.", "11:00 Fix: the key."],
        ),
        (
            "book.txt",
            "第一章 雪夜\n\n草料场起火了。难道是他？",
            ["第一章 雪夜: 草料场起火了。难道是他？"],
        ),
        (
            "log.md",
            "## One\n\nStatus: superseded\n\nUse npm.\n\n## Two\n\nStatus: accepted\n\nUse pnpm.",
            ["Two: Status: accepted", "Two: Use pnpm."],
        ),
        ("a.csv", "term,definition,note\nSKU,a stock unit,ask sales\n```", ["SKU: a stock unit"]),
        (
            "a.csv",
            "Title,Description,Note,Status\nDeploy,On Tuesday,checked,\nOld,On Friday,,obsolete",
            ["Deploy: On Tuesday"],
        ),
        (
            "a.json",
            {
                "results": [{"memory": "Allergic to nuts", "user_id": "al"}],
                "relations": [{"source": "al", "relationship": "lives_in", "target": "Oslo"}],
            },
            ["al: Allergic to nuts", "al lives in Oslo"],
        ),
    ],
    ids=range(11),
)
def test_an_entry_keeps_what_it_depends_on(world, memory, name, content, expected):
    world.ok("import", world.file(name, content))
    assert texts(memory.list()) == expected


def test_a_kind_and_a_date_as_people_type_them(world, memory):
    world.ok(
        "import",
        world.file(
            "a.jsonl", '```json\n{"text": "One", "kind": "Ｄecision.", "date": "4 Mar 2026"}\n```'
        ),
    )
    assert (memory.show("p1").kind, memory.show("p1").date) == ("decision", "2026-03-04")


def test_a_data_cell_is_not_taken_for_a_header(world):
    assert (
        "no header row"
        in world.run(
            "import", world.file("a.csv", "claim,kind\nPort is 80,fact\nUse tabs,decision")
        ).err
    )


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (
            "# 缓存\n\n- 状态：已废弃\n- 日期：2021-03-04\n\n## 考虑的选项\n\n- Memcached\n\n## "
            "决策结果\n\n用 Redis。\n\n## 各选项的优缺点\n\n慢。",
            "retired",
        ),
        (
            "# RPC\n\nDate: March 4, 2021\n\n## Status\n\nSuperseded by 8\n\n## Decision: use Redis\n\nIt is here.",
            "retired",
        ),
        (
            "# RPC\n\n**Date:** 4 March 2021\n\n**Status:** Superseded by 7\n\n**Decision:** Use Redis.",
            "retired",
        ),
        (
            "# RPC\n\nDate: 2021-03-04\n\n## Status\n\nAccepted. Replaces the "
            "deprecated setup.\n\n## Decision\n\nUse Redis.",
            "active",
        ),
    ],
    ids=range(4),
)
def test_other_shapes_of_decision_record(world, memory, content, status):
    world.ok("import", world.file("a.md", content))
    assert [
        ("Redis" in entry.text, entry.status, entry.date) for entry in memory.list(all=True)
    ] == [(True, status, "2021-03-04")]


def test_an_adrs_status_follows_its_file(world, memory):
    for written, status in (
        ("Proposed", "proposed"),
        ("Accepted", "active"),
        ("Deprecated", "retired"),
        ("Accepted", "active"),
    ):
        world.ok("import", world.file("0007.md", ADR.format(status=written)))
        assert [entry.status for entry in memory.list(all=True)] == [status]


@needs_git
def test_an_edit_is_noticed_from_a_worktree(world):
    repository = world.repository("repo")
    git(repository, "worktree", "add", "-q", world.root / "tree")
    for folder, day in (("repo", "Tuesday"), ("tree", "Friday")):
        world.ok(
            "import",
            world.file(f"{folder}/CLAUDE.md", f"Deploys go out on {day}."),
            "--cwd",
            world.root / folder,
        )
    assert texts(world.memory(repository).list()) == ["Deploys go out on Friday."]


def test_an_approved_edit_replaces_the_users_correction(world, memory):
    world.ok("import", world.file("a.md", "Deploys go out on Tuesday."))
    memory.supersede("p1", "Deploys go out on Thursday.")
    world.ok("import", world.file("a.md", "Deploys go out on Friday."))
    assert ids(memory.approve("p3").replaced) == ["p2"]


def test_a_short_list_that_grows_leaves_no_stray_items(world, memory):
    for more in ("", "\n- Use ruff"):
        world.ok(
            "import", world.file("a.md", "## Tools\n\n- Use pnpm\n- Node 20\n- Use vitest" + more)
        )
    assert len(memory.list()) == 1


def test_an_export_brings_back_purged_entries_only_when_asked_and_deletes_no_redline(world, memory):
    uid = memory.capture("A rule", kind="redline").entry.uid
    memory.capture("A fact")
    path = world.file("out.json", world.ok("export") | {"purged_redlines": [uid]})
    memory.purge_project()
    assert "was purged" in world.run("import", path).out
    world.ok("import", path, "--include-purged")
    assert texts(memory.list()) == ["A rule", "A fact"]
