import pytest
from support import texts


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
                "It rained on the harbour all night, and by the morning the boats were gone.\n"
                '"Where?" she asked.',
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
    assert done.status == 1
    assert name in done.err
    assert cause in done.err
    assert texts(memory.list(all=True)) == ["Use pnpm."]


def test_another_encoding_and_format_are_named(world, memory):
    path = world.file("notes.dat", "内容\n用中文回答".encode("gbk"))
    world.ok("import", path, "--encoding", "gb18030", "--format", "csv")
    assert texts(memory.list()) == ["用中文回答"]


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
