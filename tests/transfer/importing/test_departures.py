import pytest
from support import ids

from memcore import MemcoreError
from memcore.cli.invocation import Invocation

PORT = "- The staging database listens on port 6543.\n"
SEED = "- Run the seed script before a demo.\n"
NEW = "- Invoices go out monthly.\n"


@pytest.fixture
def path(world, memory):
    memory.import_files(world.file("a.md", PORT + SEED))
    return world.file("a.md", SEED)


def test_an_import_names_what_has_left_and_keeps_it(world, memory, path):
    out = world.run("import", path).out
    assert "port 6543" in out
    assert "--retire-gone" in out
    assert ids(memory.list()) == ["p1", "p2"]


@pytest.mark.parametrize("text", [SEED, SEED + NEW, ""])
def test_what_was_retired_comes_back_with_the_batch(world, memory, path, text):
    report = world.ok("import", world.file("a.md", text), "--retire-gone")
    assert memory.get("p1").status == "retired"
    assert report["gone_from_file"] == 0
    memory.undo_import(report["batch"])
    assert ids(memory.list()) == ["p1", "p2"]


@pytest.mark.parametrize(("answer", "left"), [("y", ["p2"]), ("", ["p1", "p2"])])
def test_a_terminal_is_asked(world, memory, path, monkeypatch, answer, left):
    monkeypatch.setattr(Invocation, "ask", lambda _, question: answer * ("6543" in question))
    world.run("import", path)
    assert ids(memory.list()) == left


def test_a_dry_run_retires_nothing(memory, path):
    assert memory.import_files(path, dry_run=True, retire_gone=True)["gone_retired"] == ["p1"]
    assert memory.get("p1").status == "active"


def test_an_agent_may_not_retire_them(agent, path):
    with pytest.raises(MemcoreError, match="left its file"):
        agent.import_files(path, retire_gone=True)


def test_an_edited_entry_has_not_left(world, memory, path):
    world.file("a.md", PORT.replace("6543", "7654") + SEED)
    assert memory.import_files(path)["gone"] == []


def test_a_kept_entry_is_not_offered(memory, path):
    memory.answer_audit("gone", "keep", "p1")
    assert memory.import_files(path)["gone"] == []


def test_a_restored_entry_is_not_retired_again(memory, path):
    memory.import_files(path, retire_gone=True)
    memory.restore("p1")
    assert memory.import_files(path, retire_gone=True)["gone_retired"] == []


def test_a_redline_is_named_and_stays(world, memory):
    memory.import_files(world.file("a.md", "## Redlines\n\n- Never push to main.\n"))
    memory.approve("g1")
    report = memory.import_files(world.file("a.md", SEED), retire_gone=True)
    assert ids(report["gone"]) == ["g1"]
    assert memory.get("g1").status == "active"


def test_text_that_moved_to_another_file_has_not_left(world, memory, path):
    assert memory.import_files([path, world.file("b.md", PORT)])["gone"] == []
    assert memory.get("p1").gone_from is None


def test_a_renamed_file_is_followed_once_it_is_imported(world, memory, path):
    path.unlink()
    assert ids(memory.import_files(world.file("b.md", SEED))["gone"]) == ["p1"]
    world.file("b.md", NEW)
    assert memory.get("p2").gone_from == "b.md"
