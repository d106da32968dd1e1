import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import texts

from memcore.errors import MemcoreError
from memcore.transfer.importing import formats

TIME = "2025-03-24T12:00:00Z"
ENTITY = {"name": "cache", "observations": ["Lasts an hour"]}


def imported(world, content, name="a.json"):
    return world.ok("import", world.file(name, content))["files"][0]


@pytest.mark.parametrize(
    "mark",
    [
        {"state": "deleted"},
        {"state": "paused"},
        {"Status": "❌ Superseded by 12"},
        {"状态": "已弃用"},
        {"event": "DELETE"},
        {"deleted_at": TIME},
        {"archivedAt": TIME},
        {"isDeleted": True},
        {"_deleted": 1},
        {"is_active": False},
        {"metadata": {"status": "archived"}},
    ],
    ids=range(11),
)
@pytest.mark.parametrize("record", [{"memory": "Uses npm"}, ENTITY], ids=["memory", "entity"])
def test_a_deleted_record_arrives_retired(world, memory, record, mark):
    imported(world, [record | mark])
    assert memory.show("p1").status == "retired"


@pytest.mark.parametrize("cell", ["", "NULL", "FALSE", "0", "no", "0001-01-01T00:00:00Z"])
def test_an_empty_mark_deletes_nothing(world, memory, cell):
    imported(world, f"text,deleted_at,state\nUses npm,{cell},active", "a.csv")
    assert texts(memory.list()) == ["Uses npm"]


def change(event, old, new, **more):
    return {"memory_id": "m", "event": event, "old_memory": old, "new_memory": new, **more}


HISTORIES = {
    "by id": ([{"id": 1, "text": "npm"}, {"id": 1, "deleted": True}], []),
    "by text": ([{"memory": "npm"}, {"memory": "npm", "event": "DELETE"}], []),
    "updated": ([change("ADD", None, "npm"), change("UPDATE", "npm", "pnpm")], ["pnpm"]),
    "updated and deleted": (
        [
            change("ADD", None, "npm"),
            change("UPDATE", "npm", "pnpm"),
            change("DELETE", "pnpm", None),
        ],
        [],
    ),
    "added again": (
        [change("ADD", None, "npm"), change("DELETE", "npm", None), change("ADD", None, "npm")],
        ["npm"],
    ),
    "newest first": (
        [change("DELETE", "npm", None, date=TIME), change("ADD", None, "npm", date="2025-01-01")],
        [],
    ),
    "a deleted twin": ([{"id": 1, "text": "npm", "deleted": 1}, {"id": 2, "text": "npm"}], ["npm"]),
    "numbered twice": ([{"id": 1, "text": "npm"}, {"id": 1, "text": "tabs"}], ["npm", "tabs"]),
    "numbered by kind": (
        {"facts": [{"id": 1, "text": "npm"}], "lessons": [{"id": 1, "text": "x", "deleted": 1}]},
        ["npm"],
    ),
    "under a key": ({"active": [{"text": "pnpm"}], "archived": [{"text": "npm"}]}, ["pnpm"]),
    "an entity": (
        [
            ENTITY,
            {"from": "api", "relationType": "uses", "to": "cache"},
            {"name": "cache", "deleted": 1},
        ],
        [],
    ),
    "an observation": (
        [{"name": "api", "observations": [{"text": "Go"}, {"text": "Perl", "deleted": True}]}],
        ["api: Go"],
    ),
}


@pytest.mark.parametrize("history", HISTORIES)
def test_the_last_word_on_a_record_counts(world, memory, history):
    rows, in_force = HISTORIES[history]
    imported(world, rows)
    assert texts(memory.list()) == in_force
    assert world.ok("import", world.root / "a.json")["batch"] is None


def test_a_deletion_that_is_appended_retires_the_entry(world, memory):
    rows, _ = HISTORIES["by id"]
    imported(world, rows[:1])
    imported(world, rows)
    assert memory.list() == []


def test_openmemorys_other_tables_are_listed_and_not_stored(world, memory):
    export = {
        "user": {"id": "u", "name": "Al"},
        "apps": [{"id": "a", "name": "cursor", "description": "An editor"}],
        "categories": [{"id": "c", "name": "food", "description": "Made automatically"}],
        "memories": [{"id": "m", "content": "Eats no meat", "state": "active", "deleted_at": None}],
        "status_history": [{"memory_id": "m", "old_state": "deleted", "new_state": "active"}],
    }
    assert len(imported(world, export)["skipped"]) == 3
    assert texts(memory.list(all=True)) == ["Eats no meat"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"never": [{"text": "Push to main"}]}, ["never: Push to main"]),
        ({"description": "An export", "data": {"memories": ["Use tabs"]}}, ["Use tabs"]),
        ({"memories": {"m1": {"text": "Use tabs"}}}, ["Use tabs"]),
        ([{"user_id": "al", "memories": [{"memory": "Is tall"}]}], ["al: Is tall"]),
        ([{"text": "Use var", "appliesTo": ["old/**"]}], ["Use var\n(applies to old/**)"]),
        ({"env": "staging", "rules": [{"text": "Wipe it"}]}, ["Wipe it\n(env: staging)"]),
        ([{"text": "Use Go", "status": "not agreed"}], ["Use Go\n(status: not agreed)"]),
        ([{"text": "Use Go", "scope": "project", "project": "shop"}], ["Use Go"]),
        (
            [{"text": "Use Go", "project": "shop"}, {"text": "Use C", "project": "till"}],
            ["Use Go\n(project: shop)", "Use C\n(project: till)"],
        ),
    ],
    ids=range(9),
)
def test_a_record_keeps_what_governs_it(world, memory, content, expected):
    imported(world, content)
    assert texts(memory.list()) == expected


def test_a_title_above_the_header_is_listed(world):
    [skipped] = imported(world, "My notes\n\ntext,kind\nUse tabs,fact", "a.csv")["skipped"]
    assert skipped["line"] == 1


@pytest.mark.parametrize(
    "name", ["createdAt", "Date Added", "ts", "updated_at", "创建时间", "when"]
)
@pytest.mark.parametrize("record", [{"text": "Uses npm"}, ENTITY], ids=["record", "entity"])
def test_a_date_under_any_usual_name(world, memory, record, name):
    imported(world, [record | {name: TIME}])
    assert memory.show("p1").created_at == TIME


def test_a_field_that_may_hold_no_date_does_not_cost_the_record(world):
    assert imported(world, [{"text": "The build is slow", "time": "5 min"}])["created"] == 1


@pytest.mark.parametrize(
    ("other", "expected"), [("14/03/2026", "2026-02-01"), ("3/14/2026 9:00", "2026-01-02")]
)
def test_another_row_settles_the_order_of_day_and_month(world, memory, other, expected):
    imported(world, f"text,date\nOne,01/02/2026\nTwo,{other}", "a.csv")
    assert memory.show("p1").date == expected


@pytest.mark.parametrize(
    "others", ["Two,14/03/2026\nThree,03/14/2026", "Two,14.03.2026"], ids=range(2)
)
def test_rows_that_disagree_or_have_another_separator_settle_nothing(world, memory, others):
    done = world.run("import", world.file("a.csv", f"text,date\nOne,01/02/2026\n{others}"))
    assert "ambiguous" in done.err
    assert memory.show("p1").date == "2026-03-14"


NAMES = """text memory content role type id event deleted status date ts scope metadata messages
memories mapping message parent author chat_messages name observations from to relationType passage
extracted_triples payload user assistant DELETE event_msg response_item session_id 01/02/2026"""
words = st.sampled_from(NAMES.split())
values = st.recursive(
    words | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=5),
)


def test_any_rows_are_read_or_listed(world):
    @given(st.lists(st.dictionaries(words, values, min_size=1), min_size=1, max_size=3))
    def check(rows):
        try:
            contents = formats.read(str(world.file("a.json", rows)), "")
        except MemcoreError:
            return
        assert contents.pieces or contents.messages or contents.skipped

    check()
