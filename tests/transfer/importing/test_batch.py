from support import posix_only, texts


def test_a_credential_is_skipped_and_reported_by_line(world, memory):
    done = world.run("import", world.file("a.md", "Use pnpm.\n\n密码：Xk29pq7\n"))
    assert done.status == 0
    assert "skipped line 3" in done.out
    assert "Xk29" not in done.out + done.err
    assert texts(memory.list()) == ["Use pnpm."]


@posix_only
def test_with_no_path_the_projects_own_notes_are_offered(world, memory):
    found = [
        str(world.file("work/app/CLAUDE.md", "Use pnpm.")),
        str(world.file("work/app/docs/adr/1.md", "x").parent),
    ]
    (world.app / "AGENTS.md").symlink_to(world.file("private.md", "Private"))
    assert world.ok("import")["candidates"] == found
    assert memory.list() == []


def test_the_report_is_in_the_users_language_but_what_is_stored_is_not(world, memory):
    world.monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    result = world.ok("import", world.file("a.md", "Use pnpm.\n\n~~Use Yarn.~~"))
    [skipped] = result["files"][0]["skipped"]
    assert skipped["where"] == "第 3 行"
    assert skipped["reason"] == "这段内容已被划掉"
    world.ok("import", "--undo", result["batch"])
    assert memory.show("p1").reason == "its import was undone"
