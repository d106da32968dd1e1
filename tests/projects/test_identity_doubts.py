"""When in doubt memcore keeps two folders apart, and says how to join them."""

import shutil

import pytest
from support import delete, finished, git, needs_git, posix_only, texts

from memcore import Memory

FACT = "The staging database listens on port 6543"


def cloned(world, name):
    starter = world.root / "starter-origin"
    if not starter.exists():
        world.repository("starter-origin")
    git(world.root, "clone", "-q", starter, name)
    return world.root / name


def follow_the_hint(world, folder):
    assert "earlier memory" in world.hook(cwd=folder).message
    assert "earlier memory" in world.run("list", "--cwd", folder).err
    done = finished(Memory(folder).where()["to_join"], shell=True)
    assert done.status == 0, done.err


@needs_git
@pytest.mark.parametrize("acme", ["acme", "clients/acme"])
@pytest.mark.parametrize("first_seen", [0, 1])
def test_two_clones_that_were_made_at_one_path_are_separate_once_both_are_seen(
    world, acme, first_seen
):
    world.folder("clients")
    Memory(cloned(world, "starter")).capture("Acme's own")
    Memory(world.root / "starter").add_source("acme", "Decision: Acme's plan")
    (world.root / "starter").rename(world.root / acme)
    second = Memory(cloned(world, "starter"))
    second.capture("Globex's own", supersedes="p1" if second.list() else None)
    second.add_source("globex", "Decision: Globex's plan")
    acme_folder = world.root / acme
    globex_folder = (world.root / "starter").rename(world.root / "globex")
    folders = [acme_folder, globex_folder]
    Memory(folders[first_seen]).list()
    assert texts(Memory(acme_folder).list(all=True)) == ["Acme's own"]
    assert texts(Memory(globex_folder).list(all=True)) == ["Globex's own"]
    assert texts(Memory(acme_folder).flush_sources()["proposals"]) == ["Acme's plan"]
    assert texts(Memory(globex_folder).flush_sources()["proposals"]) == ["Globex's plan"]
    assert texts(Memory(acme_folder).list()) == ["Acme's own"]


@needs_git
def test_a_name_stays_with_the_clone_that_gave_it(world):
    Memory(cloned(world, "starter")).capture("Acme's own")
    acme = (world.root / "starter").rename(world.folder("clients") / "acme")
    globex = Memory(cloned(world, "starter"))
    globex.anchor("globex")
    globex.capture("Globex's own")
    assert "Globex" not in world.hook("what is Globex's own?", cwd=acme).text
    assert texts(Memory(acme).list()) == ["Acme's own"]
    assert texts(globex.list()) == ["Globex's own"]


@needs_git
def test_a_copy_with_a_new_origin_is_not_a_repository_that_moved(world):
    mounted = world.repository("mount/app", "https://example.com/acme/app")
    Memory(mounted).capture(FACT)
    original = mounted.rename(world.root / "original")
    copy = shutil.copytree(original, world.root / "copy")
    git(copy, "remote", "set-url", "origin", "https://example.com/globex/app")
    Memory(copy).capture("The copy's own")
    assert texts(Memory(copy).list()) == ["The copy's own"]
    assert texts(Memory(original).list()) == [FACT]


@needs_git
@pytest.mark.parametrize("is_reftable", [True, False])
def test_a_clone_with_no_reflog_file_inherits_nothing_from_its_folder(world, is_reftable):
    Memory(world.folder("place")).capture(FACT)
    clone = cloned(world, "place")
    delete(clone / ".git/logs")
    if is_reftable:  # as git 2.45 and later lay it out
        (clone / ".git/packed-refs").unlink()
        (clone / ".git/reftable").mkdir()
    assert Memory(clone).list() == []


@posix_only
def test_an_anchor_above_a_folder_with_memory_says_how_to_get_it(world):
    Memory(world.folder("parent/child")).capture(FACT)
    assert "migrate --from" in world.run("anchor", "shop", "--cwd", world.root / "parent").out
    follow_the_hint(world, world.root / "parent/child")
    assert texts(Memory(world.root / "parent").list()) == [FACT]
    assert world.hook(cwd=world.root / "parent/child").message == ""


def test_a_folder_under_an_anchor_takes_its_own_memory_into_its_own_name(world):
    child = Memory(world.folder("parent/child"))
    child.capture(FACT)
    Memory(world.root / "parent").anchor("shop")
    assert child.anchor("blog")["copied"] == 1
    assert texts(child.list()) == [FACT]


@posix_only
def test_a_subfolder_of_an_anchor_that_was_made_again_says_how_to_join(world):
    world.folder("shop/sub")
    Memory(world.root / "shop").anchor("shop")
    Memory(world.root / "shop").capture(FACT)
    backup = (world.root / "shop").rename(world.root / "backup")
    shutil.copytree(backup, world.root / "shop")
    follow_the_hint(world, world.root / "shop/sub")
    assert texts(Memory(world.root / "shop/sub").list()) == [FACT]


@posix_only
@needs_git
def test_a_worktree_that_was_moved_by_hand_says_how_to_join(world):
    repository = world.repository("repo")
    Memory(repository).capture(FACT)
    git(repository, "worktree", "add", "-q", world.root / "tree")
    moved = (world.root / "tree").rename(world.root / "moved")
    follow_the_hint(world, moved)
    assert texts(Memory(moved).list()) == [FACT]
