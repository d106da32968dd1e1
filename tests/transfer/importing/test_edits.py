from support import git, ids, needs_git, texts


@needs_git
def test_an_edit_is_noticed_from_a_worktree(world):
    repository = world.repository("repo")
    git(repository, "worktree", "add", "-q", world.root / "tree")
    for folder, day in (("repo", "Tuesday"), ("tree", "Friday")):
        world.ok(
            "import",
            world.file(f"{folder}/CLAUDE.md", f"Deploys go out on {day}."),
            "--cwd",
            world.root / folder,
        )
    assert texts(world.memory(repository).list()) == ["Deploys go out on Friday."]


def test_an_approved_edit_replaces_the_users_correction(world, memory):
    world.ok("import", world.file("a.md", "Deploys go out on Tuesday."))
    memory.supersede("p1", "Deploys go out on Thursday.")
    world.ok("import", world.file("a.md", "Deploys go out on Friday."))
    assert ids(memory.approve("p3").replaced) == ["p2"]


def test_a_short_list_that_grows_leaves_no_stray_items(world, memory):
    for more in ("", "\n- Use ruff"):
        world.ok(
            "import", world.file("a.md", "## Tools\n\n- Use pnpm\n- Node 20\n- Use vitest" + more)
        )
    assert len(memory.list()) == 1


def test_an_undo_restores_what_a_new_status_ended(world, memory):
    for status in ("active", "archived"):
        notes = f"## Members\n\nStatus: {status}\n\n- Members earn a point for each ten euros.\n"
        report = memory.import_files(world.file("a.md", notes))
    assert (report["updated"], report["retired"]) == (1, 0)
    assert memory.list() == []
    world.ok("import", "--undo", report["batch"])
    assert ids(memory.list()) == ["p1"]


def test_an_edit_takes_the_place_of_a_waiting_proposal(world, memory):
    for months in ("two", "three"):
        rows = f"text,status\nOrder the gift boxes {months} months ahead,draft\n"
        memory.import_files(world.file("a.csv", rows))
    assert texts(memory.proposals()) == ["Order the gift boxes three months ahead"]
