import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import texts

from memcore.errors import MemcoreError
from memcore.util import clock

DAYS = """2026-03-14|2026/3/14|2026.03.14|2026. 3. 14.|20260314|14/03/2026|3/14/2026|14.03.2026
14-03-2026|3/14/26|March 14, 2026|Mar. 14th 2026|14 MARCH 2026|14th of March, 2026|14-Mar-26
14MAR2026|Saturday, March 14, 2026|2026-Mar-14|2026年3月14日|2026 年 3 月 14 号|2026년 3월 14일
2026年3月14日 星期六|2026年3月14日（周六）|二〇二六年三月十四日|２０２６－０３－１４
2026-03-14 00:00:00|3/14/2026 12:00 AM"""
TIMES = """2026-03-14T14:30:00Z|2026-03-14T14:30:00.123456789+00:00|2026-03-14 09:30-05
1773498600|1773498600.5|1773498600123|1773498600123456|20260314T143000Z|2026-03-14 14:30:00 UTC
Sat, 14 Mar 2026 14:30:00 GMT|Sat, 14 Mar 2026 09:30:00 -0500|Sat, 14 Mar 2026 08:30:00 CST
Sat Mar 14 22:30:00 2026 +0800|Sat Mar 14 2026 22:30:00 GMT+0800 (China Standard Time)
March 14, 2026 at 7:30 AM PDT|2026-03-14 14:30:00 +0000 UTC"""
LOCAL_TIMES = "3/14/2026 2:30 PM|14.03.2026, 14:30|2026年3月14日 下午2:30|2026年3月14日14时30分"


def each(spellings):
    listed = spellings.replace("\n", "|").split("|")
    return pytest.mark.parametrize("written", listed, ids=range(len(listed)))


@each(DAYS)
def test_a_day_in_any_usual_spelling(written):
    assert clock.stored(written) == "2026-03-14"


@each(TIMES)
def test_a_time_in_any_usual_spelling(written):
    assert clock.stored(written) == "2026-03-14T14:30:00Z"


@each(LOCAL_TIMES)
def test_a_time_without_a_zone_is_local(written):
    assert clock.local(written, "%Y-%m-%d %H:%M") == "2026-03-14 14:30"


@each("01/02/2024|1.2.2024|14/03/26|01/02/2024 10:00")
def test_an_ambiguous_date_is_refused_with_its_cause(written):
    with pytest.raises(MemcoreError, match="ambiguous"):
        clock.stored(written)


def test_equal_day_and_month_are_not_ambiguous():
    assert clock.stored("03/03/2026") == "2026-03-03"


@each("soon|46095|2026-02-30|14/14/2026|March 2026|10:00|2026-03-14 25:00|2026-03-14 10:00 CST")
def test_what_is_no_date_is_refused(written):
    with pytest.raises(MemcoreError, match="can read"):
        clock.stored(written)


@given(st.lists(st.sampled_from([*"0139-/.:+ TZ年十", "2026", "14", "Mar", "pm"])).map("".join))
def test_any_text_is_refused_or_stored_for_good(written):
    try:
        stored = clock.stored(written)
    except MemcoreError:
        return
    assert clock.stored(stored) == stored


@pytest.fixture(params=["HST10", "GMT0", "LINT-14"])
def travel(request, in_shanghai, monkeypatch):
    def move():
        monkeypatch.setenv("TZ", request.param)
        time.tzset()

    return move


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "text,date\nThe freeze starts,2026-03-14"), ("2026-03-14.md", "The freeze starts")],
    ids=["record", "notes"],
)
def test_an_imported_day_stays_that_day(world, memory, travel, name, content):
    world.ok("import", world.file(name, content))
    travel()
    assert "2026-03-14" in world.run("list").out
    assert world.ok("import", world.root / name)["unchanged"] == 1


def test_a_captured_day_stays_that_day(world, memory, travel):
    world.ok("capture", "The release freeze starts", "--date", "14 March 2026")
    travel()
    assert "p1 2026-03-14" in world.run("replay", "--prompt", "the release freeze").out
    assert "2026-03-14\n" in world.run("show", "p1").out
    assert "2026-03-14" in world.run("export", "--format", "markdown").out
    assert len(memory.list(since="2026-03-14", until="2026-03-14")) == 1
    assert memory.list(until="2026-03-13") == []
    assert memory.list(since="2026-03-15") == []


def test_a_day_is_found_by_its_date_in_another_zone(memory, travel):
    for day in (13, 14, 15):
        memory.capture(f"Rotated certificate {day * 7}", created_at=f"2026-03-{day}")
    travel()
    assert memory.search("certificate rotated on March 14")[0].date == "2026-03-14"


def test_the_last_day_stays_that_day(world, memory, travel):
    memory.capture("The freeze is on", expires_at="2090-03-14")
    travel()
    assert "2090-03-14" in world.run("list").out


def test_a_day_survives_export_and_sync(world, machine, travel):
    a, b, c = machine("a"), machine("b"), machine("c")
    a.memory.capture("The freeze starts", created_at="2026-03-14")
    a.sync()
    exported = world.file("export.json", a.run("export").out)
    travel()
    b.sync()
    c.ok("import", exported)
    assert b.memory.show("p1").created_at == "2026-03-14"
    assert c.memory.show("p1").created_at == "2026-03-14"


def test_entries_of_one_day_are_listed_in_the_order_of_their_arrival(memory):
    memory.capture("Alpha", created_at="2026-03-14")
    memory.capture("Beta", created_at="2026-03-14")
    assert texts(memory.list(newest_first=True)) == ["Beta", "Alpha"]
