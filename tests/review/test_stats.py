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
