"""A new event is a handler, and a new shape of host is a protocol. Neither needs the engine."""

import json

import pytest

from memcore.hook import tables
from memcore.hook.handlers import Handler
from memcore.hook.protocols import Answer, Event, Protocol, text_in
from memcore.hook.run import Run
from memcore.hosts import adapter as adapters
from memcore.hosts.adapter import Adapter

FACT = "The staging database listens on port 6543"


class PlainTextProtocol(Protocol):
    def parse(self, payload):
        name = text_in(payload, "type") or self.adapter.prompt_event
        event = Event(name, self.adapter.handlers.get(name, "unknown"), payload)
        event.cwd = text_in(payload, "workspace")
        event.prompt = text_in(payload, "message")
        return event

    def render(self, answer, event):
        return answer.context.encode()


class FarewellHandler(Handler):
    def handle(self):
        pass

    def answer(self):
        return Answer(notice="Goodbye")


def output_of(memory, declared, payload):
    run = Run(memory.caller.home, Adapter("newcomer", declared), registered=True)
    run.handle(payload)
    return run.output().decode()


def test_a_host_of_another_shape_gets_recall_and_chat_commands(world, memory, monkeypatch):
    monkeypatch.setitem(tables.PROTOCOLS, "plain", f"{__name__}:PlainTextProtocol")
    declared = {"protocol": "plain", "events": {"ask": {"handler": "prompt"}}}
    asking = {"type": "ask", "workspace": str(world.app)}
    output_of(memory, declared, {**asking, "message": f"+remember {FACT}"})
    output = output_of(memory, declared, {**asking, "message": "which port does staging use?"})
    assert output.startswith("[memcore]")
    assert FACT in output


def test_an_adapter_maps_a_new_event_to_its_handler(memory, monkeypatch):
    monkeypatch.setitem(tables.HANDLERS, "farewell", f"{__name__}:FarewellHandler")
    events = {"UserPromptSubmit": {"handler": "prompt"}, "Stop": {"handler": "farewell"}}
    output = output_of(memory, {"events": events}, {"hook_event_name": "Stop"})
    assert json.loads(output) == {"systemMessage": "Goodbye"}


@pytest.mark.parametrize("name", adapters.names())
def test_all_that_an_adapter_names_exists(name):
    adapter = Adapter.named(name)
    assert tables.protocol_of(adapter).parse({}).handler == "prompt"
    assert adapter.next_step()
    for handler in adapter.handlers.values():
        assert issubclass(tables.handler_named(handler), Handler)
