from support import ids


def test_the_log_holds_ids_and_no_prompt_and_is_capped(world, memory, monkeypatch):
    memory.capture("The staging database listens on port 6543")
    monkeypatch.setattr("memcore.storage.injection_log.CAP", 1000)
    for _ in range(40):
        memory.replay("staging database port zebra")
    assert ids(memory.list())[0] == world.ok("log")[0]["ids"][0]
    assert b"zebra" not in world.everything_stored()
    assert sum(path.stat().st_size for path in world.home.glob("*.jsonl")) < 2500
    assert world.ok("stats")["most_recalled"][0]["count"] == 40
