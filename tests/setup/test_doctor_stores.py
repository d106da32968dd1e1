import re

import pytest

from memcore import MemcoreError, Memory

FACT = "The staging database listens on port 6543"


def test_an_approved_draft_is_no_longer_counted_as_a_proposal(world):
    draft = (
        "# 1. Use Kafka\n\n## Status\n\nProposed\n\n## Decision\n\nWe will use Kafka for events.\n"
    )
    world.ok("import", world.file("adr/0001-use-kafka.md", draft))
    world.ok("approve", "p1")
    assert "project store: 1 active, 0 proposed" in world.run("doctor").out


def test_doctor_names_a_tenant_whose_registry_is_lost(world):
    Memory(project="carol").capture(FACT)
    (world.home / "registry.json").unlink()
    with pytest.raises(MemcoreError, match="damaged or deleted"):
        Memory(project="carol").purge_project()
    advice = re.search(r"Memory\(project='carol'\)\.migrate\(.*\)", world.run("doctor").out)
    assert eval(advice[0])["copied"] == 1


def test_an_expiry_that_is_no_date_is_reported_until_one_is_set(world, memory):
    memory.capture(FACT)
    store = world.store()
    store.write_bytes(store.read_bytes().replace(b'"text":', b'"expires_at": "next week", "text":'))
    assert "expiry of p1 is not a date" in world.run("doctor").out
    memory.amend("p1", expires_at="7d")
    assert "is not a date" not in world.run("doctor").out
