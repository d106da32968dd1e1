"""The user hears of it when a block refuses nothing."""

import json

import pytest

from memcore import Memory
from memcore.console.api import Api
from memcore.mcp.tools import Tools

RULE, DOWN = "Never stop the stack", "run:docker compose down"
FIELDS = {"text": RULE, "kind": "redline", "on": [DOWN], "block": True}
SAVE = ("capture", RULE, "--kind", "redline", "--source", "user", "--on", DOWN, "--block")


def proposed(world):
    return world.memory(actor="agent").capture(**FIELDS).entry.id


WAYS = {
    "capture": lambda world: world.run(*SAVE).out,
    "approve": lambda world: world.run("approve", proposed(world)).out,
    "tool": lambda world: Tools(world.memory(), None).call("memory_remember", FIELDS),
    "console": lambda world: json.dumps(Api(world.memory()).call("capture", dict(FIELDS))),
}
ENGINE_WAYS = {
    "chat": lambda world: world.hook(f"+approve {proposed(world)}").message,
    "batch": lambda world: str(world.memory().capture_many([FIELDS, FIELDS | {"text": "B"}])[0]),
}


@pytest.mark.parametrize("way", WAYS | ENGINE_WAYS)
def test_actions_off_is_told(world, memory, way):
    memory.set_policy("actions", "off")
    assert "config actions on --cwd" in (WAYS | ENGINE_WAYS)[way](world)


@pytest.mark.parametrize(
    ("switch", "remedy"),
    [
        (("pause",), "resume --cwd"),
        (("pause", "--global"), "resume --global"),
        (("config", "actions", "off", "--global"), "config actions on --global"),
    ],
)
def test_the_remedy_fits_the_switch(world, switch, remedy):
    world.ok(*switch)
    assert remedy in world.run(*SAVE).out


def test_a_tenant_is_given_the_call():
    tenant = Memory(project="carol")
    tenant.pause()
    assert "Memory.resume()" in tenant.capture(**FIELDS).warnings[0]


def test_a_projects_own_switch_outranks_the_global_one(memory):
    memory.set_policy("actions", "off", everywhere=True)
    memory.set_policy("actions", "on")
    assert memory.capture(**FIELDS).warnings == []


def test_a_redline_that_does_not_block_gets_no_warning(world, memory):
    memory.pause()
    assert world.ok(*SAVE[:-1])["warnings"] == []


@pytest.mark.parametrize("way", WAYS)
def test_a_missing_hook_is_told(world, way):
    assert "hook before a tool" in WAYS[way](world)


def test_a_missing_hook_is_told_in_a_chats_audit(world, chat):
    proposed(world)
    chat("+audit")
    assert "hook before a tool" in chat("+yes").message


@pytest.mark.parametrize("command", ["+restore g1", "+reword g2 Never stop any stack"])
def test_a_missing_hook_is_told_when_a_chat_puts_a_block_in_force(memory, chat, command):
    memory.capture(**FIELDS)
    memory.supersede("g1", "Leave the stack running")
    assert "hook before a tool" in chat(command).message


def test_an_older_install_is_told_and_a_current_one_is_not(world):
    world.ok("install", "codebuddy")
    assert world.ok(*SAVE)["warnings"] == []
    path = world.user / ".codebuddy" / "settings.json"
    settings = json.loads(path.read_bytes())
    del settings["hooks"]["PreToolUse"][1]
    path.write_text(json.dumps(settings))
    assert "hook before a tool" in world.run(*SAVE).out


def test_a_hosts_broken_settings_do_not_fail_the_save(world):
    world.file("user/.codebuddy/settings.json", "{")
    assert world.ok(*SAVE)["decision"] == "created"


def findings(world, status):
    found = world.run("doctor", "--json").json["findings"]
    return str([one for one in found if one["status"] == status])


@pytest.mark.parametrize("everywhere", [False, True])
def test_doctor_notes_actions_off(world, memory, everywhere):
    memory.set_policy("actions", "off", everywhere=everywhere)
    assert "config actions on" in findings(world, "note")


def write_by_hand(world, fields):
    world.memory().capture(RULE, "redline")
    store = world.home / "memory_store.json"
    store.write_text(store.read_text().replace('"text":', f'{fields}, "text":'))


FAULTS = [
    ('"on": "docker compose down", "block": true', "trigger is malformed"),
    ('"on": ["run:ls", 7], "block": true', "trigger is malformed"),
    ('"on": "run:cd api && docker compose down", "block": true', "joins several commands"),
    ('"on": "run:docker compose down", "block": "always"', "neither true nor false"),
    ('"block": true', "has no effect"),
]


@pytest.mark.parametrize(("fields", "words"), FAULTS)
def test_a_faulty_hand_edit_is_flagged_until_it_is_replaced(world, memory, fields, words):
    write_by_hand(world, fields)
    assert words in world.run("list").out
    assert words in findings(world, "problem")
    assert "docker" not in world.run("doctor").out
    memory.supersede("g1", RULE, on="run:docker stop", block=True)
    assert "g1: " not in findings(world, "problem")


def test_a_repeat_with_the_proper_form_mends_a_trigger(world):
    write_by_hand(world, FAULTS[0][0])
    assert "malformed" not in world.run(*SAVE).out


def test_a_trigger_that_cannot_match_is_not_said_to_block(world):
    write_by_hand(world, FAULTS[2][0])
    assert "Blocks" not in world.run("list").out
