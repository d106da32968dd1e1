import json

import pytest
from support import ids


def test_stats_count_entries_and_prompts(world, a_month_of_use):
    figures = world.ok("stats")
    assert figures["entries"]["redline"] == {"active": 3, "proposed": 1, "retired": 0}
    assert figures["prompts"] == 1
    assert ids(figures["most_recalled"]) == ["p5"]
    assert figures["bytes"]["median"] > 200
    assert figures["days"][-1]["recalled"] == 1
    assert "Most recalled" in world.run("stats").out


def test_folders_with_no_store_do_not_count_each_others_prompts(world):
    world.hook(cwd=world.folder("one"))
    assert world.ok("stats", "--cwd", world.folder("other"))["prompts"] == 0
    assert world.ok("stats", "--cwd", world.folder("one"))["prompts"] == 1


@pytest.mark.parametrize("command", ["stats", "audit"])
@pytest.mark.parametrize("written", ["last week", "2027-13-45T00:00:00Z"])
def test_an_audit_date_that_cannot_be_read_counts_as_none(world, memory, command, written):
    memory.capture("Deploys go out on Tuesday")
    rows = [{"id": "project_audited_at", "value": written}]
    world.store().with_name("settings.json").write_text(json.dumps({"entries": rows}))
    assert world.run(command).status == 0
    assert world.ok(command)["audited_at"] is None
