"""An entry says what its file said."""

import pytest

from memcore.transfer.importing import notes


def read(text, name="notes.md"):
    return notes.read(text, f"/app/{name}", "/app", "markdown")


def entries(text):
    return [piece.fields["text"] for piece in read(text).pieces]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("周末不发布\n回滚要审批", "周末不发布\n回滚要审批"),
        ("不要改 lock\n回滚要审批", "不要改 lock\n回滚要审批"),
        ("- 周末不发布\n  回滚要审批", "周末不发布\n  回滚要审批"),
        ("周末不发布，\n回滚要审批。", "周末不发布，回滚要审批。"),
    ],
)
def test_chinese_lines_do_not_run_together(text, expected):
    assert entries(text) == [expected]


@pytest.mark.parametrize(
    "label",
    ["**Things to water (weekly):** ferns.", "**Do the following**: rest.", "**以下要做：**浇水。"],
)
def test_a_label_with_its_own_text_leads_into_nothing(label):
    assert entries(f"{label}\n\nSign tags.") == [label, "Sign tags."]


def test_the_text_of_a_label_can_lead_in():
    lead_in = "**Note:** never do the following."
    assert entries(f"{lead_in}\n\nPush.") == [f"{lead_in} Push."]


@pytest.mark.parametrize("above", ["", "## Git\n", "**FORBIDDEN:**\n", "At work:\n\n"])
@pytest.mark.parametrize(
    "exception",
    [
        "- ❌ Exception: when asked.",
        "- **Unless** asked.",
        "- 但是 asked 时可以。",
        "\nBut do so when asked.",
        "\nThe only exception is when asked.",
        "\n**Exceptions:**\n- When asked.",
        "- Exceptions:\n- When asked.",
    ],
)
def test_an_exception_stays_with_every_rule_that_it_may_qualify(above, exception):
    found = entries(f"{above}- No rebasing.\n- No squashing.\n{exception}")
    assert len(found) == 1


def test_an_item_after_an_exception_stands_alone():
    assert entries("- No rebasing.\n- Unless asked.\n- Sign tags.")[-1] == "Sign tags."


@pytest.mark.parametrize("item", ["Exceptions are logged.", "Buttons are blue.", "不过度设计。"])
def test_a_like_word_makes_no_exception(item):
    assert entries(f"- Sign tags.\n- {item}") == ["Sign tags.", item]


@pytest.mark.parametrize("second", ["They expire.", "One can for example vote.", "它们会过期。"])
def test_a_paragraph_stays_with_the_one_that_it_needs(second):
    assert entries(f"Members get badges.\n\n{second}") == [f"Members get badges.\n{second}"]


RECORD = "# Queue\n\n{}\n\n## Considered Options\n\n* Kafka\n\n## Decision Outcome\n\nUse NATS."


def test_options_and_an_outcome_make_a_record():
    assert entries(RECORD.format("")) == ["Queue: Use NATS."]


@pytest.mark.parametrize("date", ["23/04/2019", "04/23/2019", "23.4.2019"])
def test_a_record_keeps_a_date_in_figures(world, memory, date):
    memory.import_files(world.file("queue.md", RECORD.format(f"Date: {date}")))
    assert memory.list()[0].date == "2019-04-23"


def test_an_ambiguous_date_is_reported():
    skipped = read(RECORD.format("Date: 03/04/2019")).skipped
    assert [one["line"] for one in skipped if "03/04/2019" in one["reason"]] == [3]


def test_an_ambiguous_date_does_not_cost_the_decision():
    assert entries(RECORD.format("Date: 03/04/2019")) == ["Queue: Use NATS."]


@pytest.mark.parametrize(
    ("heading", "last", "expected"),
    [
        ("Git", "*Revised in May*", "Shop: *Revised in May*"),
        ("Git", "Squash them.", "Shop › Git: Squash them."),
        ("Never", "*Squash*", "Shop › Never: *Squash*"),
    ],
)
def test_only_a_footer_leaves_the_last_section(heading, last, expected):
    assert entries(f"# Shop\n\n## {heading}\n\nSign tags.\n\n---\n\n{last}")[-1] == expected


@pytest.mark.parametrize(
    "opening",
    [
        "# GitHub Copilot Instructions",
        "## Copilot Instructions",
        "Copilot Instructions",
        "# AGENTS.md - Your Workspace",
        "This file provides guidance to Claude Code when working with code in this repository.",
    ],
)
def test_stock_words_are_left_out(opening):
    assert entries(f"{opening}\n\nSign tags.") == ["Sign tags."]


def test_a_second_front_matter_fills_in_the_first():
    text = "---\nglobs:\nalwaysApply: false\n---\n---\nglobs: *.go\nalwaysApply: false\n---\nVet."
    assert entries(text) == ["Vet.\n(applies to *.go)"]


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Where we write down facts and decisions", None),
        ("Key design decisions (May 2026)", "decision"),
        ("Billing: lessons from the outage in May", "lesson"),
        ("上周踩过的坑", "lesson"),
    ],
)
def test_the_kind_that_a_heading_names(heading, kind):
    assert read(f"## {heading}\n\nSign tags.").pieces[0].fields.get("kind") == kind


@pytest.mark.parametrize("label", ["Status: deprecated", "**Status:** Archived", "状态：已废弃"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_status_above_a_list_holds_for_its_whole_section(label, gap):
    orders = f"## Orders\n\n{label}{gap}- Take orders by post.\n\nStamps are in the desk.\n"
    *in_orders, last = read(f"{orders}\n## Returns\n\n- Refund within a week.\n").pieces
    assert {piece.status for piece in in_orders} == {"retired"}
    assert last.status == "active"


def test_each_list_of_a_section_keeps_its_own_status():
    text = "## Orders\n\nStatus: archived\n- By post.\n\nStatus: active\n- By phone.\n"
    assert [piece.status for piece in read(text).pieces] == ["retired", "active"]
