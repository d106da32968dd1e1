import pytest
from support import ids

ADR = """# 7. Queue

Date: 2024-03-05

## Status

{status}

## Considered options

* Kafka

## Decision

We use RabbitMQ, since we run it already.
"""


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
    [entry] = memory.list(all=True)
    assert entry.text == "Queue: We use RabbitMQ, since we run it already."
    assert entry.kind == "decision"
    assert entry.date == "2024-03-05"
    assert entry.status == status


def test_an_adr_that_is_superseded_later_is_retired_once(world, memory):
    for status in ("Accepted", "Superseded by 9"):
        world.ok("import", world.file("0007.md", ADR.format(status=status)))
    assert memory.list() == []
    memory.restore("p1")
    world.ok("import", world.root / "0007.md")
    assert ids(memory.list()) == ["p1"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (
            "# 缓存\n\n- 状态：已废弃\n- 日期：2021-03-04\n\n## 考虑的选项\n\n- Memcached\n\n## "
            "决策结果\n\n用 Redis。\n\n## 各选项的优缺点\n\n慢。",
            "retired",
        ),
        (
            "# RPC\n\nDate: March 4, 2021\n\n## Status\n\nSuperseded by 8\n\n"
            "## Decision: use Redis\n\nIt is here.",
            "retired",
        ),
        (
            "# RPC\n\n**Date:** 4 March 2021\n\n**Status:** Superseded by 7\n\n"
            "**Decision:** Use Redis.",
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
    [entry] = memory.list(all=True)
    assert "Redis" in entry.text
    assert entry.status == status
    assert entry.date == "2021-03-04"


def test_an_adrs_status_follows_its_file(world, memory):
    for written, status in (
        ("Proposed", "proposed"),
        ("Accepted", "active"),
        ("Deprecated", "retired"),
        ("Accepted", "active"),
    ):
        world.ok("import", world.file("0007.md", ADR.format(status=written)))
        assert [entry.status for entry in memory.list(all=True)] == [status]
