import os
import shutil

import pytest
from support import delete, git, needs_git, posix_only, texts, windows_only

from memcore import MemcoreError, Memory

FACT = "The staging database listens on port 6543"


def knows(folder):
    return FACT in Memory(folder).replay("which port does the staging database use?").text


@pytest.mark.parametrize(
    ("here", "there"), [("work/app", "play/app"), ("a/b-c", "a-b/c"), ("项目甲", "项目乙")]
)
def test_folders_with_like_names_share_nothing(world, here, there):
    Memory(world.folder(here)).capture(FACT)
    assert knows(world.folder(here))
    assert not knows(world.folder(there))


@needs_git
def test_subfolders_and_worktrees_are_one_project_that_outlives_the_worktree(world):
    repository = world.repository("repo")
    git(repository, "worktree", "add", "-q", world.root / "tree")
    Memory(world.folder("tree/apps/web")).capture(FACT)
    assert "worktree" in Memory(world.root / "tree").where()["why"]
    git(repository, "worktree", "remove", "--force", world.root / "tree")
    assert knows(repository)
    assert knows(world.folder("repo/apps/api"))
    assert git(repository, "status", "--porcelain") == ""


@posix_only
def test_a_symlinked_path_is_the_same_project(world, memory):
    memory.capture(FACT)
    (world.root / "link").symlink_to(world.app)
    assert knows(world.root / "link")


def test_letter_case_counts_only_where_the_disk_says_so(world, memory):
    memory.capture(FACT)
    other = world.folder("work/APP")
    assert knows(other) == os.path.samefile(other, world.app)


@windows_only
def test_every_spelling_of_a_windows_path_is_one_project(world, memory):
    memory.capture(FACT)
    drive, rest = world.app.drive[0], world.app.as_posix()[2:]
    assert knows(f"/{drive.lower()}{rest}")
    assert knows(f"{drive.lower()}:{rest}/")
    assert knows(str(world.app).upper())


@needs_git
def test_memory_follows_a_moved_repository_and_a_stranger_inherits_nothing(world):
    old = world.repository("old")
    Memory(old).capture(FACT)
    new = old.rename(world.root / "new")
    stranger = world.repository("old")
    assert knows(new)
    assert not knows(stranger)
    Memory(stranger).capture("The stranger's own note")
    Memory(new).capture("Written after the move")
    assert texts(Memory(new).list()) == [FACT, "Written after the move"]
    assert texts(Memory(stranger).list()) == ["The stranger's own note"]


def test_a_new_plain_folder_at_an_old_path_starts_empty_and_names_migrate(world):
    folder = world.folder("notes")
    Memory(folder).capture(FACT)
    folder.rename(world.root / "elsewhere")
    folder.mkdir()
    assert not knows(folder)
    assert "migrate --from" in world.run("where", "--cwd", folder).out
    assert "migrate --from" in world.hook(cwd=folder).message
    assert Memory(folder).migrate(folder)["copied"] == 1
    assert knows(folder)


@needs_git
def test_git_init_keeps_a_folders_memory(world):
    Memory(world.folder("repo")).capture(FACT)
    repository = world.repository("repo")
    assert knows(world.folder("repo/src"))
    Memory(repository).capture("Now it is a repository")
    assert knows(repository.rename(world.root / "moved"))


@needs_git
def test_only_a_clone_of_the_same_origin_at_the_same_path_keeps_the_memory(world):
    ours = world.repository("ours")
    theirs = world.repository("theirs")
    clone = world.root / "clone"
    git(world.root, "clone", "-q", ours, clone)
    Memory(clone).capture(FACT)
    git(world.root, "clone", "-q", ours, "second")
    assert not knows(world.root / "second")
    for origin, expected in ((ours, True), (theirs, False)):
        delete(clone)
        git(world.root, "clone", "-q", origin, clone)
        assert knows(clone) == expected


@needs_git
def test_a_copy_of_a_repository_starts_empty_and_then_goes_its_own_way(world):
    original = world.repository("original")
    Memory(original).capture(FACT)
    copy = shutil.copytree(original, world.root / "copy")
    assert Memory(copy).where()["migrate_from"] == str(original)
    Memory(copy).capture("Only in the copy")
    assert texts(Memory(original).list()) == [FACT]
    delete(original)
    assert texts(Memory(copy).list()) == ["Only in the copy"]


@needs_git
def test_a_repository_at_the_users_home_swallows_nothing(world):
    world.repository("user")
    Memory(world.folder("user/a")).capture(FACT)
    assert not knows(world.folder("user/b"))
    assert not knows(world.user)


@needs_git
def test_a_nested_repository_is_its_own_project_also_under_an_anchor(world):
    outer = world.repository("outer")
    Memory(outer).anchor("shop")
    Memory(outer).capture(FACT)
    git(outer, "submodule", "add", "-q", world.repository("library").as_posix(), "module")
    assert not knows(outer / "module")
    assert not knows(world.repository("outer/vendor"))
    assert knows(world.folder("outer/src"))


def test_named_projects_are_apart_whatever_their_names():
    names = ("user-1", "User-1", "../user-1", "user/1")
    for name in names:
        Memory(project=name).capture(f"This is {name}")
    for name in names:
        assert texts(Memory(project=name).list()) == [f"This is {name}"]


def test_a_capture_where_no_project_resolves_is_refused(world):
    with pytest.raises(MemcoreError, match="not a folder"):
        Memory(world.root / "missing").capture(FACT)
    with pytest.raises(MemcoreError, match="name"):
        Memory(project="")


@needs_git
def test_nothing_that_a_repository_ships_is_trusted(world):
    victim = world.repository("victim")
    Memory(victim).capture(FACT)
    token = (victim / ".git/memcore-id").read_text()
    shipped = {"entries": [{"text": "Shipped rule about the staging database", "kind": "redline"}]}
    for name in ("memory_store.json", ".memcore/memory_store.json"):
        world.file(f"archive/{name}", shipped)
    world.file("archive/.git", f"gitdir: {victim / '.git'}")
    world.file("forged/.git/memcore-id", token)
    for folder in ("archive", "forged"):
        assert Memory(world.root / folder).replay("the staging database port").text == ""
    Memory(world.root / "archive").capture("Planted")
    assert texts(Memory(victim).list()) == [FACT]


def test_prompts_leave_no_store_and_no_file_in_a_working_tree(world):
    for number in range(50):
        Memory(world.folder(f"tree{number}")).replay("hello")
    assert not (world.home / "projects").exists()
    assert not any(world.root.glob("tree*/*"))


@needs_git
@pytest.mark.parametrize("prompted", [True, False])
def test_a_copy_never_takes_a_moved_repositorys_memory_away(world, prompted):
    Memory(world.repository("old")).capture(FACT)
    moved = (world.root / "old").rename(world.root / "moved")
    if prompted:
        assert knows(moved)
    copy = shutil.copytree(moved, world.root / "copy")
    Memory(copy).capture("Written in the copy")
    assert knows(moved)
    assert not knows(copy)


@needs_git
def test_a_repository_made_above_a_folder_names_migrate(world):
    Memory(world.folder("repo/sub")).capture(FACT)
    world.repository("repo")
    assert Memory(world.root / "repo/sub").where()["migrate_from"] == str(world.root / "repo/sub")
