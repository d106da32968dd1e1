import pytest
from support import ids, texts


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
    stored = memory.list(all=True)
    assert ids(stored) == ["g1", "p1", "p2"]
    assert texts(stored) == ["先问再删", "用 npm", "用 pnpm"]
    assert [entry.source for entry in stored] == ["user", "ai", "doc"]
    assert [entry.status for entry in stored] == ["proposed", "retired", "active"]
    assert [entry.superseded_by for entry in stored] == [None, "p2", None]
    assert world.ok("approve", "--all")[0]["entry"]["status"] == "active"


def test_a_kind_and_a_date_as_people_type_them(world, memory):
    world.ok(
        "import",
        world.file(
            "a.jsonl", '```json\n{"text": "One", "kind": "Ｄecision.", "date": "4 Mar 2026"}\n```'
        ),
    )
    assert memory.show("p1").kind == "decision"
    assert memory.show("p1").date == "2026-03-04"


def test_a_data_cell_is_not_taken_for_a_header(world):
    path = world.file("a.csv", "claim,kind\nPort is 80,fact\nUse tabs,decision")
    assert "no header row" in world.run("import", path).err


def test_spaces_round_a_subject_are_dropped(world, memory):
    world.ok("import", world.file("a.json", [{"memory": "Is a vegetarian", "user_id": " al "}]))
    assert texts(memory.list()) == ["al: Is a vegetarian"]
