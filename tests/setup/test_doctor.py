import json
import os

import pytest
from support import delete, posix_only

from memcore.hook import tables

SECRET_SAUCE = "The sauce needs tamarind"


@pytest.fixture(autouse=True)
def installed(world, memory):
    world.ok("install", "codebuddy")
    memory.capture(SECRET_SAUCE)


def problems(world, *flags):
    done = world.run("doctor", "--json", *flags)
    found = [finding for finding in done.json["findings"] if finding["status"] == "problem"]
    assert done.status == bool(found)
    assert all(finding["fix"] for finding in found)
    assert "tamarind" not in done.out
    return " | ".join(
        f"{finding['check']}: {finding['detail']}; {finding['fix']}" for finding in found
    )


def test_a_healthy_home_shows_its_last_success_and_last_error(world):
    world.hook(given=b"[]")
    world.hook("sauce", "codebuddy")
    printed = world.run("doctor").out
    assert problems(world) == ""
    assert all(
        words in printed
        for words in ("registered command injects", "last success 20", "not a JSON object")
    )
    assert str(world.user) not in printed


def edit_settings(world, change):
    path = world.user / ".codebuddy/settings.json"
    settings = json.loads(path.read_bytes())
    change(settings)
    path.write_text(json.dumps(settings))


MENDABLE = [
    pytest.param(lambda world: delete(world.home / "lib"), "does not run", id="engine"),
    pytest.param(
        lambda world: world.store().write_bytes(world.store().read_bytes()[:-3]),
        "damaged",
        id="store",
    ),
    pytest.param(
        lambda world: world.store().with_name("index.sqlite").write_bytes(b"x" * 999),
        "index",
        id="index",
    ),
    pytest.param(
        lambda world: edit_settings(world, lambda settings: settings["hooks"].pop("SessionStart")),
        "not as install",
        id="entry",
    ),
    pytest.param(
        lambda world: os.chmod(world.store(), 0o644), "owner alone", id="mode", marks=posix_only
    ),
]


@pytest.mark.parametrize(("spoil", "finding"), MENDABLE)
def test_fix_mends_what_is_safe(world, spoil, finding):
    spoil(world)
    assert finding in problems(world)
    assert problems(world, "--fix") == ""
    assert problems(world) == ""
    assert SECRET_SAUCE in world.hook("tamarind sauce").text


@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (
            lambda world: edit_settings(
                world,
                lambda settings: settings["hooks"]["UserPromptSubmit"].append({"command": "x"}),
            ),
            "--repair",
        ),
        (lambda world: world.ok("install", "codex"), "/hooks"),
        (lambda world: world.ok("pause"), "resume"),
        (lambda world: world.ok("uninstall"), "no host"),
        (
            lambda world: world.file(
                "user/.memcore/memory_store.json", {"entries": ["tamarind " * 2000]}
            ),
            "left out: g1",
        ),
    ],
)
def test_what_is_the_users_to_decide_is_only_named(world, spoil, finding):
    spoil(world)
    assert finding in problems(world, "--fix")


def test_a_pause_is_the_only_finding_and_hooks_that_are_off_fail_an_install(world):
    world.ok("pause")
    assert " | " not in problems(world)
    edit_settings(world, lambda settings: settings.update(disableAllHooks=True))
    assert "switches all hooks off" in world.run("install", "codebuddy").err


def test_a_lost_registry_is_reported_with_the_way_back_to_the_store(world):
    folder = world.store().parent
    (world.home / "registry.json").write_bytes(b"")
    assert "registry.json is damaged" in world.run("list").err
    assert "registry.json is damaged" in world.hook().message
    assert folder.name in problems(world, "--fix")
    world.ok("migrate", "--from", folder)
    assert problems(world) == ""
    assert SECRET_SAUCE in world.hook("tamarind sauce").text


def test_a_handler_that_cannot_be_loaded_is_a_problem(world, monkeypatch):
    monkeypatch.setitem(tables.HANDLERS, "delegation", "memcore.hook.handlers.missing:Handler")
    assert "the handler 'delegation', which cannot be loaded" in problems(world)


def test_a_protocol_that_cannot_be_loaded_is_a_problem(world, monkeypatch):
    monkeypatch.delitem(tables.PROTOCOLS, "claude")
    assert "the protocol 'claude', which cannot be loaded" in problems(world)


def test_a_protocol_that_lacks_a_method_is_a_problem(world, monkeypatch):
    monkeypatch.delattr("memcore.hook.protocols.claude.ClaudeProtocol.context_in")
    assert "lacks the method context_in" in problems(world)


def test_only_a_prompt_counts_as_a_success(world):
    world.hook(None, "codebuddy", hook_event_name="SessionStart", source="startup")
    assert "last success" not in world.run("doctor").out
