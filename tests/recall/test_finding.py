"""The search box, and the filters that a person types."""

import pytest
from support import ids


@pytest.fixture(autouse=True)
def entries(memory):
    memory.capture("Always deploy with Kubernetes", tags=["Ops"])
    memory.capture('The port is 6543, in "ÉTÉ" too')
    memory.capture("测试库每周日重建")
    memory.capture("Deploys are frozen, unlike in p1", expires_at="2020-01-01")


@pytest.mark.parametrize(
    ("text", "entry_id"),
    [
        ("ALWAYS", "p1"),
        ("kube", "p1"),
        ("#ops", "p1"),
        ("654", "p2"),
        ('"été', "p2"),
        ("库每", "p3"),
    ],
)
def test_literal_text(memory, text, entry_id):
    first = memory.find(text)[0]
    assert (first.id, first.found_by) == (entry_id, "text")


def test_an_id_comes_first_even_if_retired(memory):
    memory.supersede("p1")
    assert [entry.found_by for entry in memory.find("P1")] == ["id", "text"]


def test_related_entries_come_last(memory):
    assert [entry.found_by for entry in memory.find("deploys")][:2] == ["text", "related"]


def test_a_field_that_is_not_shown_does_not_count(memory):
    assert memory.find("created_at") == []


def test_the_limit(memory):
    assert len(memory.find("e", 2)) == 2


@pytest.mark.parametrize("tag", ["ops", "#ops", "OPS"])
def test_a_tag_filter_ignores_case_and_the_hash(memory, tag):
    assert ids(memory.list(tag=tag)) == ["p1"]


def test_an_expired_entry_is_not_active(memory):
    assert ids(memory.list(status="active")) == ["p1", "p2", "p3"]
    assert ids(memory.list(status="expired")) == ["p4"]
    assert memory.stats()["states"]["fact"]["active"] == 3
    assert memory.stats()["entries"]["fact"]["active"] == 4
