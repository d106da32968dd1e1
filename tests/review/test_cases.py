def test_a_case_follows_its_entry_and_compares_a_candidate_policy(world, memory, a_month_of_use):
    prompt = "how are invoices numbered"
    world.ok("case", "add", "--prompt", prompt, "--expect", "p5", "--not", "p1", "p4")
    memory.supersede("p5", "Invoices are numbered per year")
    assert world.ok("case", "run")["cases"][0]["expect"] == ["p6"]
    policy = world.file("policy.json", b'\xef\xbb\xbf{"top_k": 0}')
    compared = world.run("case", "run", "--policy", policy, "--json")
    assert compared.status == 1
    assert compared.json["passed"] == 1
    assert compared.json["cases"][0]["change"] == "worse"
    memory.supersede("p6", "Something else entirely")
    failed = world.run("case", "run")
    assert failed.status == 1
    assert failed.out == "c1  FAIL: missing p7  how are invoices numbered\n0 passed, 1 failed\n"
    world.ok("case", "remove", "c1")
    assert world.ok("case", "list") == []
