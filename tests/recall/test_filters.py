import pytest
from support import ids

from memcore import MemcoreError


def test_list_and_search_filter_before_they_limit(world, memory):
    memory.capture_many({"text": f"cache note {number}", "source": "ai"} for number in range(60))
    remark = "A much longer remark about the cache and others"
    memory.capture(remark, source="doc", tags=["ops"], created_at="2025-03-01")
    for options in (["--tag", "ops"], ["--source", "文档"], ["--until", "2025-03-01"]):
        assert ids(world.ok("search", "cache", *options)) == ["p61"]
        assert ids(world.ok("list", *options)) == ["p61"]


def test_a_limit_keeps_the_newest_of_all_stores(world, memory):
    memory.capture_many({"text": f"Rule {number}", "kind": "redline"} for number in range(3))
    memory.capture_many({"text": f"Fact {number}"} for number in range(3))
    memory.capture("An old fact", created_at="2020-01-01")
    assert ids(world.ok("list", "--limit", "3")) == ["p3", "p2", "p1"]


@pytest.mark.parametrize(
    "call", [lambda memory: memory.search("x", tags=["a"]), lambda memory: memory.list(tags=["a"])]
)
def test_an_unknown_filter_is_a_clear_refusal(memory, call):
    with pytest.raises(MemcoreError, match="'tags' is not a filter"):
        call(memory)
