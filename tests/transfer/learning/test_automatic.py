import os
import threading
import time

import pytest
from mock_endpoint import Status, memories
from support import texts

from memcore.hook.run import Run
from memcore.hosts.adapter import Adapter
from memcore.transfer.learning import automatic
from memcore.util import detached
from memcore.util.lock import locked

FOUND = memories({"text": "Install with pnpm", "quote": "use pnpm"})


@pytest.fixture
def started(monkeypatch):
    calls = []
    monkeypatch.setattr(detached, "call", lambda *call: calls.append(call))
    return calls


def prompt(world, registered=True):
    home = world.memory().caller.home
    Run(home, Adapter.named("claude"), registered).handle({"cwd": str(world.app), "prompt": "Hi"})


def run(world):
    automatic.main(str(world.home), str(world.app), "claude", "en")


def test_switching_it_on_says_that_it_spends_tokens(world):
    assert world.ok("config")["learn"] == "off"
    assert "spends your tokens" in world.run("config", "learn", "auto").err


def test_the_hook_answers_while_a_child_learns(world, memory, endpoint, talk):
    def answer(_):
        asked.set()
        answered.wait(60)
        return FOUND

    asked, answered = threading.Event(), threading.Event()
    endpoint.answer = answer
    talk("Always use pnpm")
    memory.set_policy("learn", "auto")
    world.hook()
    assert asked.wait(60)
    assert memory.proposals() == []
    answered.set()
    with locked(str(world.home / "learning")):
        assert texts(memory.proposals()) == ["Install with pnpm"]


def test_it_starts_at_most_hourly_even_as_the_project_gets_its_id(world, memory, started):
    memory.set_policy("learn", "auto", everywhere=True)
    prompt(world)
    memory.capture("A fact")
    prompt(world)
    assert len(started) == 1
    for marker in world.home.glob("sessions/learn-*"):
        os.utime(marker, (time.time() - 3601,) * 2)
    prompt(world)
    assert len(started) == 2


def test_it_does_not_start_by_default_on_a_replay_or_while_paused(world, memory, started):
    prompt(world)
    memory.set_policy("learn", "auto")
    prompt(world, registered=False)
    memory.pause()
    prompt(world)
    assert started == []


def test_a_run_is_bounded_and_logged(world, endpoint, talk):
    endpoint.script = [FOUND]
    for _ in range(6):
        talk("Always use pnpm")
    run(world)
    assert len(endpoint.texts) == 4
    assert "learned: 1 proposed" in world.run("log").out
    run(world)
    assert len(endpoint.texts) == 6


def test_no_other_vendors_host_stands_in(world, hosts, talk):
    hosts.install("claude")
    talk("Always use pnpm", "codex")
    run(world)
    assert hosts.calls == []
    assert "model of codex" in world.run("log").out


def test_doctor_shows_a_failure_until_a_run_succeeds(world, memory, endpoint, talk):
    memory.set_policy("learn", "auto")
    endpoint.script = [Status(401)]
    talk("Always use pnpm")
    run(world)
    assert "HTTP 401" in world.run("doctor").out
    run(world)
    assert "HTTP 401" not in world.run("doctor").out
