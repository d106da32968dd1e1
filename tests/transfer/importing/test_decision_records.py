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


def imported(world, memory, content, name="a.md"):
    world.ok("import", world.file(name, content))
    return memory.list(all=True)


@pytest.mark.parametrize(
    "written",
    [
        *["已弃用", "已作废", "被 ADR-9 取代", "未采纳", "已撤回", "已廢棄", "⛔ **Abandoned**"],
        *["Replaced by 9", "Cancelled", "Not accepted", "~~Accepted~~ Retired", "No longer valid"],
        *["Accepted, later reverted", "Accepted\n\nDeprecated on 2025-01-02"],
    ],
)
def test_each_word_for_a_dead_record_retires_it(world, memory, written):
    [entry] = imported(world, memory, ADR.format(status=written))
    assert entry.status == "retired"


@pytest.mark.parametrize("written", ["Überholt", "Partially superseded by 9"])
def test_an_unknown_status_stays_in_the_text(world, memory, written):
    [entry] = imported(world, memory, ADR.format(status=written))
    assert entry.text.endswith(f"(status: {written})")


@pytest.mark.parametrize(
    "status", ["| Status | Obsolete |\n|---|---|", "| Key | Value |\n|-|-|\n| Status | Obsolete |"]
)
def test_a_status_in_a_table_counts(world, memory, status):
    [entry] = imported(world, memory, f"# Queue\n\n{status}\n\n## Decision\n\nUse Redis.")
    assert entry.status == "retired"


@pytest.mark.parametrize("status", ["fine", "accepted", "rejected"])
def test_a_daily_log_is_no_record(world, memory, status):
    log = f"# 2026-05-06\n\n- Status: {status}\n- Disks are full.\n\n## Cache\n\nDecision: Redis."
    assert [entry.status for entry in imported(world, memory, log)] == ["active"] * 3


def test_a_record_without_a_decision_heading_gives_one_entry(world, memory):
    record = "# ADR: cache\n\n## Status\n\nAccepted\n\n## Context\n\nA or B.\n\n## Rationale\n\nB."
    assert [entry.text for entry in imported(world, memory, record)] == ["ADR: cache: B."]


def test_an_unusual_section_of_a_record_is_kept_with_its_status(world, memory):
    record = ADR.format(status="Obsolete") + "\n## Rules\n\nAck each message."
    assert [entry.status for entry in imported(world, memory, record)] == ["retired"] * 2


def test_a_record_about_templates_is_no_template(world, memory):
    assert imported(world, memory, ADR.format(status="Accepted"), "0007-mail-templates.md")


def test_a_status_section_of_ordinary_notes_retires_nothing(world, memory):
    notes = "# App\n\n## Status\n\nDeprecated calls are gone.\n\n## Style\n\nUse tabs."
    assert [entry.status for entry in imported(world, memory, notes)] == ["active"] * 2


@pytest.mark.parametrize(("successor", "status"), [("ADR-9", "retired"), ("N/A", "active")])
def test_a_record_can_name_its_successor_apart_from_its_status(world, memory, successor, status):
    record = f"# Queue\n\n- Status: Accepted\n- Superseded by: {successor}\n\n## Decision\n\nRedis."
    assert [entry.status for entry in imported(world, memory, record)] == [status]


def test_a_record_with_headings_of_one_level_keeps_its_title(world, memory):
    record = "# Queue\n\n# Status\n\nAccepted\n\n# Decision\n\nRedis."
    assert [entry.text for entry in imported(world, memory, record)] == ["Queue: Redis."]
