import pytest
from support import ids, sync, texts


def standing(memory):
    return [
        (entry.id, entry.state, entry.superseded_by, entry.feedback)
        for entry in memory.list(all=True)
    ]


@pytest.mark.parametrize(
    "command",
    [
        *("+approve g2", "+approve g3", "+reject g2 no", "+retire g1 p2", "+restore p1"),
        *("+restore p3", "+overruled p2 not today"),
    ],
)
def test_undo_puts_the_entries_back_even_after_a_repeat(chat, memory, agent, command):
    memory.capture("Rule", kind="redline")
    agent.supersede("g1", "Reworded rule")
    agent.supersede("g1")
    memory.capture("Old")
    memory.supersede("p1", "New")
    memory.capture("Ended", expires_at="2020-01-01")
    before = standing(memory)
    assert "+undo" in chat(command).message
    assert standing(memory) != before
    chat(command)
    chat("+list")
    assert "Undone" in chat("+undo").message
    assert standing(memory) == before


def test_only_the_last_command_is_undone_and_only_once(chat, memory):
    chat("+remember One")
    chat("+redline Two")
    chat("+undo")
    assert "taken back already" in chat("+undo").message
    assert texts(memory.list()) == ["One"]


@pytest.mark.parametrize("last", ["+remember Earlier", "+retire p9"])
def test_undo_does_not_reach_past_a_command_that_changed_nothing(chat, memory, last):
    memory.capture("Earlier")
    chat("+remember Later")
    chat(last)
    assert "changed nothing" in chat("+undo").message
    assert ids(memory.list()) == ["p1", "p2"]


def test_undo_is_of_this_conversation(world, chat):
    chat("+remember One")
    assert "no command in this conversation" in world.hook("+undo").message


def test_nothing_is_undone_if_one_entry_has_changed_since(chat, memory):
    memory.capture("Rule", kind="redline")
    memory.capture("Fact")
    chat("+retire g1 p1")
    memory.restore("p1")
    assert "has changed since" in chat("+undo").message
    assert ids(memory.list()) == ["p1"]


def test_undo_does_not_put_two_entries_under_one_key(chat, memory):
    memory.capture("Port 1", key="port")
    chat("+retire p1")
    memory.capture("Port 2", key="port")
    chat("+undo")
    assert texts(memory.list()) == ["Port 2"]


def test_undoing_an_approval_says_which_block_is_lifted(chat, agent):
    agent.capture("No pushes", kind="redline", on=["run:git push"], block=True)
    chat("+approve g1")
    assert "lifts the block" in chat("+undo").message


def test_an_undone_approval_of_a_synced_redline_is_this_machines_own(machine, world):
    first, second = machine("first"), machine("second")
    first.memory.capture("Rule", kind="redline")
    sync(first, second)
    second.use()
    chat = world.conversation(second.folder)
    chat("+approve g1")
    chat("+undo")
    sync(second, first)
    assert first.in_force() == ["Rule"]
    assert second.in_force() == []


def test_undoing_a_new_name_keeps_the_entries(chat, memory):
    memory.capture("Fact")
    chat("+project shop")
    chat("+undo")
    assert memory.where()["name"] is None
    assert texts(memory.list()) == ["Fact"]


def test_an_undone_name_is_forgotten(chat):
    chat("+project shpo")
    chat("+undo")
    assert "Created the new project shop" in chat("+project shop").message


@pytest.mark.parametrize("earlier", [None, "garden"])
def test_undoing_a_join_goes_back(world, chat, memory, earlier):
    shop = world.memory(world.folder("shop"))
    shop.anchor("shop")
    shop.capture("Fact")
    if earlier:
        memory.anchor(earlier)
    chat("+project shop")
    chat("+undo")
    assert memory.where()["name"] == earlier
    assert memory.list() == []
    assert texts(shop.list()) == ["Fact"]


def test_a_join_that_merged_entries_cannot_be_undone(world, chat, memory):
    world.memory(world.folder("shop")).anchor("shop")
    memory.capture("Fact")
    assert "+undo" not in chat("+project shop").message
    assert "merged" in chat("+undo").message


def test_a_name_that_another_folder_has_joined_stays(world, chat, memory):
    memory.capture("Fact")
    chat("+project shop")
    world.memory(world.folder("other")).anchor("shop")
    assert "another folder" in chat("+undo").message
