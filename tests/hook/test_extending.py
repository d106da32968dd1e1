"""A new event is a handler, and a new shape of host is a protocol. Neither needs the engine."""

import json

import pytest

from memcore.hook import tables
from memcore.hook.handlers import Handler
from memcore.hook.protocols import Answer, Event, Protocol, text_in
from memcore.hook.run import Run
from memcore.hosts import adapter as adapters
from memcore.hosts.adapter import Adapter
from memcore.memory import Memory

FACT = "The staging database listens on port 6543"


class PlainTextProtocol(Protocol):
    def parse(self, payload):
        name = text_in(payload, "type") or self.adapter.prompt_event
        event = Event(name, self.adapter.handler_of(name, "") or "unknown", payload)
        event.cwd = text_in(payload, "workspace")
        event.prompt = text_in(payload, "message")
        return event

    def render(self, answer, event):
        return answer.context.encode()

    def prompt_payload(self, prompt, cwd):
        return {"type": self.adapter.prompt_event, "workspace": cwd, "message": prompt}

    def context_in(self, output):
        return output.decode()


class FarewellHandler(Handler):
    has_session = False
    waiting = 0  # `answer` is called even if `handle` fails or runs late

    def handle(self):
        memory = Memory(self.caller.cwd, self.caller.home.path)
        self.waiting = len(memory.list(status="proposed"))

    def answer(self):
        return Answer(notice=f"Goodbye. Proposals waiting: {self.waiting}")


def output_of(memory, declared, payload):
    run = Run(memory.caller.home, Adapter("newcomer", declared), registered=True)
    run.handle(payload)
    return run.output().decode()


def test_a_host_of_another_shape_gets_recall_and_chat_commands(world, memory, monkeypatch):
    monkeypatch.setitem(tables.PROTOCOLS, "plain", f"{__name__}:PlainTextProtocol")
    declared = {"protocol": "plain", "events": [{"name": "ask", "handler": "prompt"}]}
    asking = {"type": "ask", "workspace": str(world.app)}
    output_of(memory, declared, {**asking, "message": f"+remember {FACT}"})
    output = output_of(memory, declared, {**asking, "message": "which port does staging use?"})
    assert output.startswith("[memcore]")
    assert FACT in output


def test_a_protocol_can_play_the_host_for_install_and_doctor(world, memory, monkeypatch):
    monkeypatch.setitem(tables.PROTOCOLS, "plain", f"{__name__}:PlainTextProtocol")
    memory.capture(FACT)
    declared = {"protocol": "plain", "events": [{"name": "ask", "handler": "prompt"}]}
    protocol = tables.protocol_of(Adapter("newcomer", declared))
    payload = protocol.prompt_payload("which port does staging use?", str(world.app))
    assert FACT in protocol.context_in(output_of(memory, declared, payload).encode())


def test_an_adapter_maps_a_new_event_to_its_handler(world, memory, agent, monkeypatch):
    agent.capture("Ask before deleting", kind="redline")
    monkeypatch.setitem(tables.HANDLERS, "farewell", f"{__name__}:FarewellHandler")
    events = [
        {"name": "UserPromptSubmit", "handler": "prompt"},
        {"name": "Stop", "handler": "farewell"},
    ]
    output = output_of(
        memory, {"events": events}, {"hook_event_name": "Stop", "cwd": str(world.app)}
    )
    assert json.loads(output) == {"systemMessage": "memcore: Goodbye. Proposals waiting: 1"}


@pytest.mark.parametrize("name", adapters.names())
def test_all_that_an_adapter_names_exists(name):
    adapter = Adapter.named(name)
    assert tables.protocol_of(adapter).parse({}).handler == "prompt"
    assert bool(adapter.next_step()) == bool(adapter.after_install)
    for handler in adapter.handlers:
        assert issubclass(tables.handler_named(handler), Handler)
