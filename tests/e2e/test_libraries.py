"""memcore with other people's libraries: the models' SDKs, two harnesses and the MCP client."""

import asyncio
import json
import os
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from mock_model import DONE, Handler, Step
from support import ROOT, texts

from memcore import Memory
from memcore.util.lock import locked

RULE = "Never push to main"
FACT = "The staging database listens on port 6543"
PROMPT = "which port does staging use?"
SAVE = Step("memory_remember", {"text": FACT, "when": ["connection refused"]})
OPEN = Step("memory_retrieve", {"query": "p1"})
NAMES = ["memory_retrieve", "memory_remember", "memory_supersede", "memory_list"]


class Unstreamed(Handler):
    """Chat Completions in one piece. `server.next_step` chooses the reply to some messages."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        step = self.server.next_step(request["messages"])
        message = {"role": "assistant", "content": None if step.tool else step.text}
        if step.tool:
            function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
            call_id = f"call_{len(request['messages'])}"
            message["tool_calls"] = [{"id": call_id, "type": "function", "function": function}]
        reason = "tool_calls" if step.tool else "stop"
        choice = {"index": 0, "message": message, "finish_reason": reason}
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": "mock"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({**reply, "choices": [choice]}).encode())


@pytest.fixture
def openai_model(model, monkeypatch):
    """Every OpenAI client in the test talks to the mock, and sends no traces."""
    from agents import set_tracing_disabled

    set_tracing_disabled(True)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    model.RequestHandlerClass = Unstreamed
    model.next_step = lambda _: model.script.pop(0) if model.script else Step()
    return model


def run_async(coroutine):
    """In a thread of its own: after a browser test, Playwright's event loop holds this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def integration(name):
    return runpy.run_path(str(ROOT / f"adapters/harnesses/{name}.py"))


@pytest.fixture(autouse=True)
def redline(memory):
    memory.capture(RULE, kind="redline")


def assistant():
    from agents import Agent, OpenAIChatCompletionsModel
    from openai import AsyncOpenAI

    model = OpenAIChatCompletionsModel("mock", AsyncOpenAI())
    return Agent(name="assistant", instructions="Be brief.", model=model)


def ask(name, user, prompt):
    """One turn of an example, through its real library. Returns the history that it keeps."""
    parts, memory = integration(name), Memory(project=user)
    if name == "plain_loop":
        from openai import OpenAI

        history = []
        complete = partial(OpenAI().chat.completions.create, model="mock")
        assert parts["turn"](memory, complete, history, prompt) == DONE
        return history
    if name == "langgraph_agent":
        from langchain_openai import ChatOpenAI

        graph = parts["build"](ChatOpenAI(model="mock"))
        return graph.invoke({"messages": [("user", prompt)]}, {"configurable": {"user": user}})
    from agents import Runner

    agent = assistant().clone(tools=parts["memory_tools"](memory))
    run = Runner.run(agent, prompt, run_config=parts["with_memory"](memory))
    return run_async(run).to_input_list()


def last_result(model):
    message = model.requests[-1]["messages"][-1]
    assert message["role"] == "tool"
    return message["content"]


for_each_example = pytest.mark.parametrize(
    "name", ["plain_loop", "openai_agents", "langgraph_agent"]
)


@for_each_example
def test_an_example_saves_for_one_user_and_keeps_the_block_out_of_the_history(name, openai_model):
    openai_model.script = [SAVE]
    ask(name, "first", "Note the port")
    assert last_result(openai_model).startswith("created p1")
    assert texts(Memory(project="first").list(source="ai")) == [FACT]
    history = ask(name, "first", "connection refused")
    ask(name, "second", PROMPT)
    for_first, for_second = (str(request["messages"]) for request in openai_model.requests[-2:])
    assert FACT in for_first
    assert FACT not in for_second
    assert RULE in for_second
    assert RULE not in str(history)


@for_each_example
def test_an_example_sends_the_schemas_as_they_are(name, openai_model):
    ask(name, "first", PROMPT)
    sent = openai_model.requests[0]["tools"]
    assert {tool["function"].pop("strict", False) for tool in sent} == {False}
    assert sent == Memory(project="first").tools()


@for_each_example
def test_an_examples_model_opens_a_lead(name, openai_model):
    long = FACT + ". It was moved there when the cluster was rebuilt" * 3
    memory = Memory(project="first")
    memory.capture(long)
    memory.set_policy("top_k", 1)
    memory.capture("Staging uses port 8443 for its web port")
    openai_model.script = [OPEN]
    ask(name, "first", PROMPT)
    block = openai_model.requests[0]["messages"][0]["content"]
    assert f"- [p1] {FACT}" in block
    assert long not in block
    assert long in last_result(openai_model)


@for_each_example
@pytest.mark.parametrize(
    "arguments",
    [{"text": "password: hunter2"}, {}, {"config": {"configurable": {"user": "second"}}}],
)
def test_an_examples_model_is_told_of_a_bad_call(name, openai_model, arguments):
    openai_model.script = [Step("memory_remember", arguments)]
    ask(name, "first", PROMPT)
    assert last_result(openai_model).startswith("Refused: ")


@for_each_example
def test_an_examples_model_is_told_of_an_unknown_tool(name, openai_model):
    openai_model.script = [Step("memory_forget", {"id": "p1"})]
    ask(name, "first", PROMPT)
    assert "tool" in last_result(openai_model).lower()


def test_langgraphs_model_cannot_pass_another_users_config(openai_model):
    Memory(project="second").capture(FACT)
    openai_model.script = [Step("memory_list", {"config": {"configurable": {"user": "second"}}})]
    ask("langgraph_agent", "first", PROMPT)
    assert FACT not in last_result(openai_model)


# The async server


def saves_what_it_is_told(messages):
    last = messages[-1]
    is_told = last["role"] == "user" and last["content"].startswith("Note: ")
    return Step("memory_remember", {"text": last["content"][6:]}) if is_told else Step()


def serve(model, talk):
    """Gives `talk` two async functions that call the example's server: `chat` and `forget`."""
    from httpx import ASGITransport, AsyncClient

    async def authenticate(request):
        return request.headers["user"]

    async def run():
        app = integration("openai_agents")["server"](assistant(), authenticate)
        async with AsyncClient(transport=ASGITransport(app), base_url=model.url) as client:

            async def chat(user, prompt):
                reply = await client.post("/chat", content=prompt, headers={"user": user})
                assert reply.text == DONE

            async def forget(user):
                assert (await client.delete("/me", headers={"user": user})).status_code == 204

            await asyncio.wait_for(talk(chat, forget), 120)

    run_async(run())


def test_the_server_keeps_concurrent_users_apart(openai_model):
    openai_model.next_step = saves_what_it_is_told
    users = ["ann", "bo", "cy"]
    notes = {user: [f"<{user}> owns locker {number}" for number in range(4)] for user in users}

    async def talk(chat, _):
        await asyncio.gather(
            *(chat(user, f"Note: {note}") for user in users for note in notes[user])
        )

    serve(openai_model, talk)
    for user in users:
        assert sorted(texts(Memory(project=f"user-{user}").list(source="ai"))) == notes[user]
    for request in openai_model.requests:
        assert sum(f"<{user}>" in str(request) for user in users) == 1


def test_the_server_answers_others_while_one_store_is_locked(openai_model):
    store = Memory(project="user-ann").capture("Ann's first").store
    is_saving = threading.Event()

    def next_step(messages):
        is_saving.set()
        return saves_what_it_is_told(messages)

    async def talk(chat, _):
        with locked(store):
            waiting = asyncio.create_task(chat("ann", f"Note: {FACT}"))
            await asyncio.to_thread(is_saving.wait, 60)
            for _ in range(3):
                await chat("bo", PROMPT)
            assert not waiting.done()
        await waiting

    openai_model.next_step = next_step
    serve(openai_model, talk)
    assert texts(Memory(project="user-ann").list(source="ai")) == [FACT]


def test_a_deletion_takes_even_what_a_reply_in_progress_saves(world, openai_model):
    Memory(project="user-bo").capture("Bo's own")
    is_thinking, may_answer = threading.Event(), threading.Event()

    def next_step(messages):
        is_thinking.set()
        may_answer.wait(60)
        return saves_what_it_is_told(messages)

    async def talk(chat, forget):
        replying = asyncio.create_task(chat("ann", f"Note: {FACT}"))
        await asyncio.to_thread(is_thinking.wait, 60)
        deleting = asyncio.create_task(forget("ann"))
        await asyncio.wait([deleting], timeout=0.5)
        may_answer.set()
        await asyncio.gather(replying, deleting)
        assert last_result(openai_model).startswith("created p1")
        stored = b"".join(path.read_bytes() for path in world.home.rglob("*") if path.is_file())
        assert FACT.encode() not in stored
        assert b"user-ann" not in stored
        await chat("ann", PROMPT)

    openai_model.next_step = next_step
    serve(openai_model, talk)
    assert FACT not in str(openai_model.requests[-1])
    assert texts(Memory(project="user-bo").list(kind="fact")) == ["Bo's own"]


# The schemas


def test_the_schemas_fit_the_types_of_the_sdks(memory):
    from anthropic.types import ToolParam
    from jsonschema import Draft202012Validator
    from openai.types.chat import ChatCompletionFunctionToolParam
    from openai.types.responses import FunctionToolParam
    from pydantic import TypeAdapter

    for chat, anthropic in zip(memory.tools("openai"), memory.tools("anthropic")):
        responses = {"type": "function", "strict": False, **chat["function"]}
        assert TypeAdapter(ChatCompletionFunctionToolParam).validate_python(chat) == chat
        assert TypeAdapter(FunctionToolParam).validate_python(responses) == responses
        assert TypeAdapter(ToolParam).validate_python(anthropic).keys() == anthropic.keys()
        Draft202012Validator.check_schema(anthropic["input_schema"])


def test_the_anthropic_sdk(memory, model):
    from anthropic import Anthropic

    model.script = [SAVE]
    client = Anthropic(base_url=model.url, api_key="dummy", default_query={"beta": "true"})
    tools, messages = memory.tools("anthropic"), [{"role": "user", "content": PROMPT}]
    with client.messages.stream(model="mock", max_tokens=9, messages=messages, tools=tools) as sent:
        [use] = sent.get_final_message().content
    assert model.requests[0]["tools"] == tools
    assert memory.call_tool(use.name, use.input).startswith("created p1")


# A shell tool


def shell_of(name, memory, execute):
    """Each example's shell tool, called as its library calls it."""
    parts = integration(name)
    if name == "plain_loop":
        return lambda command: parts["guarded"](memory, execute, command, "s")
    if name == "langgraph_agent":
        config = {"configurable": {"user": "first", "thread_id": "s"}}
        return lambda command: parts["shell_tool"](execute).invoke({"command": command}, config)
    from agents.tool_context import ToolContext

    def call(command):
        arguments = json.dumps({"command": command})
        context = ToolContext(None, tool_name="shell", tool_call_id="1", tool_arguments=arguments)
        tool = parts["shell_tool"](memory, execute, "s")
        return run_async(tool.on_invoke_tool(context, arguments))

    return call


@for_each_example
def test_an_examples_shell_tool_is_guarded_and_brings_entries(name):
    memory = Memory(project="first")
    memory.capture("Never ship", kind="redline", on="run:make ship", block=True)
    memory.capture(FACT, on="run:psql")
    ran = []
    shell = shell_of(name, memory, lambda command: (ran.append(command), "done"))
    assert "Never ship" in shell("make ship")
    assert FACT in shell("psql staging")
    assert FACT not in shell("psql -l")
    assert ran == ["psql staging", "psql -l"]


# MCP


def with_mcp_client(world, mode, talk):
    from mcp import Client, StdioServerParameters, stdio_client

    async def run():
        command = str(world.home / "bin/memcore")
        server = StdioServerParameters(command=command, args=["mcp"], cwd=world.app)
        with open(os.devnull, "w") as errors:
            async with Client(stdio_client(server, errors), mode=mode) as client:
                await asyncio.wait_for(talk(client), 60)

    world.ok("install")
    run_async(run())


@pytest.mark.parametrize(
    ("mode", "version"),
    [("auto", "2026-07-28"), ("2026-07-28", "2026-07-28"), ("legacy", "2025-11-25")],
)
def test_the_official_mcp_client(world, mode, version):
    async def talk(client):
        assert client.protocol_version == version
        assert [tool.name for tool in (await client.list_tools()).tools] == NAMES
        await client.call_tool("memory_remember", {"text": FACT})
        assert (await client.call_tool("memory_remember", {})).is_error
        found = await client.call_tool("memory_retrieve", {"query": PROMPT})
        assert FACT in found.content[0].text

    with_mcp_client(world, mode, talk)


def test_the_official_mcp_client_can_listen_while_it_calls(world):
    async def talk(client):
        async with client.listen(tools_list_changed=True) as subscription:
            assert not subscription.honored.tools_list_changed
            assert RULE in (await client.call_tool("memory_list")).content[0].text

    with_mcp_client(world, "auto", talk)


def test_the_server_speaks_every_version_that_the_official_client_knows():
    from mcp_types.version import KNOWN_PROTOCOL_VERSIONS

    from memcore.mcp.server import VERSIONS

    assert set(VERSIONS) == set(KNOWN_PROTOCOL_VERSIONS)
