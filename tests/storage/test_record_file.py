import pytest

from memcore.storage.record_file import RecordFile

ROWS = [
    {"id": "a", "name": "first"},
    {"id": "b", "note": 'says "name": "first",\nand more', "inner": {"name": "first"}},
    {"id": "c", "name": "中文", "inner": {"name": "中文"}},
    {"id": "d", "name": "first"},
]


@pytest.fixture
def saved(tmp_path):
    def saved(rows):
        file = RecordFile(str(tmp_path / "rows.json"))
        file.rewrite(rows)
        file.save()
        return RecordFile(file.path)

    return saved


@pytest.mark.parametrize("count", range(len(ROWS) + 1))
@pytest.mark.parametrize("name", ["first", "中文", "absent"])
def test_a_search_gives_the_same_records_however_often_it_is_made(saved, count, name):
    file = saved(ROWS[:count])
    expected = [row for row in ROWS[:count] if row.get("name") == name]
    assert [file.find("name", name) for _ in range(40)] == [expected] * 40


def test_a_field_within_another_field_is_not_the_records_own(saved):
    assert [row["id"] for row in saved(ROWS).having("name")] == ["a", "c", "d"]


@pytest.mark.parametrize("change", ["append", "put", "rewrite"])
def test_a_search_sees_a_change_that_is_not_saved_yet(saved, change):
    file, row = saved(ROWS), {"id": "a", "name": "new"}
    getattr(file, change)([row] if change == "rewrite" else row)
    assert file.find("name", "new") == [row]
