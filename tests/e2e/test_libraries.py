"""memcore with other people's libraries: two harnesses, and the official MCP client."""

import asyncio
import json
import os
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, texts

from memcore import Memory

RULE = "Never push to main"
FACT = "The staging database listens on port 6543"
PROMPT = "which port does staging use?"


def run_async(coroutine):
    """In a thread of its own: after a browser test, Playwright's event loop holds this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def integration(name):
    return runpy.run_path(str(ROOT / f"adapters/harnesses/{name}.py"))


@pytest.fixture(autouse=True)
def redline(memory):
    memory.capture(RULE, kind="redline")


def test_the_plain_loop_sends_the_block_and_keeps_it_out_of_the_history(memory):
    memory.capture(FACT)
    history, sent = [], []

    def model(messages):
        sent.extend(messages)
        return "6543"

    integration("plain_loop")["turn"](memory, model, history, PROMPT)
    assert RULE in sent[0]["content"]
    assert FACT in sent[0]["content"]
    assert [message["content"] for message in history] == [PROMPT, "6543"]


def test_the_openai_agents_sdk(agent):
    from agents import Agent, Model, ModelResponse, Runner, Usage, set_tracing_disabled
    from openai.types.responses import (
        ResponseFunctionToolCall,
        ResponseOutputMessage,
        ResponseOutputText,
    )

    set_tracing_disabled(True)
    text = ResponseOutputText(type="output_text", text="Done.", annotations=[])
    replies = [
        ResponseFunctionToolCall(
            type="function_call",
            call_id="1",
            name="remember",
            arguments=f'{{"text": "{FACT}", "when": ["connection refused"]}}',
        ),
        ResponseOutputMessage(
            type="message", id="2", role="assistant", status="completed", content=[text]
        ),
    ]
    sent = []

    class Fake(Model):
        stream_response = None

        async def get_response(self, system_instructions, *_, **__):
            sent.append(system_instructions)
            return ModelResponse(output=[replies.pop(0)], usage=Usage(), response_id=None)

    parts = integration("openai_agents")
    tools = [parts["remember_tool"](agent)]
    assistant = Agent(name="assistant", instructions="Be brief.", model=Fake(), tools=tools)
    run_async(Runner.run(assistant, PROMPT, run_config=parts["with_memory"](agent)))
    for instructions in sent:
        assert "Be brief." in instructions
        assert RULE in instructions
    before_saving, after_saving = sent
    assert FACT not in before_saving
    assert FACT in after_saving


def test_langgraph_keeps_each_users_memory_apart():
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    sent = []

    class Fake(GenericFakeChatModel):
        def bind_tools(self, _):
            return self

        def invoke(self, messages):
            sent.append(messages[0].content)
            return super().invoke(messages)

    calls = [
        {"name": "remember", "args": {"text": text, "when": ["connection refused"]}, "id": text}
        for text in (FACT, "password: hunter2")
    ]
    model = Fake(messages=iter([AIMessage("", tool_calls=calls), "Done.", "Done."]))
    graph = integration("langgraph_agent")["build"](model)
    for user in ("first", "second"):
        state = graph.invoke({"messages": [("user", PROMPT)]}, {"configurable": {"user": user}})
    for block in sent:
        assert RULE in block
    before_saving, after_saving, for_the_second_user = sent
    assert FACT not in before_saving
    assert FACT in after_saving
    assert FACT not in for_the_second_user
    assert [message.type for message in state["messages"]] == ["human", "ai"]
    assert texts(Memory(project="first").list(source="ai")) == [FACT]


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


@pytest.mark.parametrize("name", ["plain_loop", "openai_agents", "langgraph_agent"])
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


def test_the_official_mcp_client(world):
    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def talk():
        command = str(world.home / "bin/memcore")
        server = StdioServerParameters(command=command, args=["mcp"], cwd=world.app)
        with open(os.devnull, "w") as errors:
            async with stdio_client(server, errors) as streams, ClientSession(*streams) as session:
                await session.initialize()
                tools = await session.list_tools()
                await session.call_tool("memory_remember", {"text": FACT})
                return tools, await session.call_tool("memory_retrieve", {"query": PROMPT})

    world.ok("install")
    tools, found = run_async(talk())
    names = [tool.name for tool in tools.tools]
    assert names == ["memory_retrieve", "memory_remember", "memory_supersede", "memory_list"]
    assert FACT in found.content[0].text
