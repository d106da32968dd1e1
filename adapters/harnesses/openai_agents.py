"""memcore with the OpenAI Agents SDK, and an async server with a memory for each of its users.

memory = Memory(project=f"user-{user_id}")
agent = Agent(name="assistant", tools=memory_tools(memory))
await Runner.run(agent, prompt, run_config=with_memory(memory))

memcore reads files and waits for locks, so each call runs in a thread, off the event loop.
"""

import asyncio
from weakref import WeakValueDictionary

from agents import Agent, FunctionTool, RunConfig, Runner, function_tool
from agents.run import CallModelData, ModelInputData
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from memcore import Memory


def with_memory(memory: Memory) -> RunConfig:
    """Adds the block to the instructions of every model call, handoffs included."""

    async def inject(call: CallModelData) -> ModelInputData:
        said = [
            item["content"] for item in call.model_data.input if item.get("role") == "user"
        ] or [""]
        prompt = (
            said[-1]
            if isinstance(said[-1], str)
            else " ".join(part.get("text", "") for part in said[-1])
        )
        replay = await asyncio.to_thread(memory.replay, prompt)
        instructions = "\n\n".join(filter(None, [call.model_data.instructions, replay.text]))
        return ModelInputData(input=call.model_data.input, instructions=instructions)

    # By default the SDK ends the run with an exception if the model makes up a tool's name.
    return RunConfig(
        call_model_input_filter=inject, tool_not_found_behavior="return_error_to_model"
    )


def memory_tools(memory: Memory) -> list[FunctionTool]:
    def memory_tool(name: str, description: str, parameters: dict) -> FunctionTool:
        async def call(_context, arguments: str) -> str:
            return await asyncio.to_thread(memory.call_tool, name, arguments)

        # In strict mode the model would have to fill in every optional argument.
        return FunctionTool(name, description, parameters, call, strict_json_schema=False)

    return [memory_tool(**schema["function"]) for schema in memory.tools()]


def shell_tool(memory: Memory, execute, conversation: str):
    """`execute` takes a command, and gives its exit status and its output."""

    @function_tool  # which runs a plain function in a thread
    def shell(command: str) -> str:
        """Run a shell command."""
        if redline := memory.refusal(command):
            return f"Not run. The user's rule: {redline.text}"
        status, output = execute(command)
        notes = memory.replay_action(command, None, output if status else None, conversation)
        return f"{output}\n{notes.text}"

    return shell


def server(agent: Agent, authenticate) -> Starlette:
    """`POST /chat` answers the prompt in its body, and `DELETE /me` forgets the user.

    `authenticate` is an async function that gives a request's user id, or raises an HTTPException.
    """
    histories: dict[str, list] = {}
    # One user's requests take turns, so that no reply in progress saves anything after a deletion.
    # With several worker processes, keep the locks and the histories in your database.
    locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def memory_of(user: str) -> Memory:
        return Memory(project=f"user-{user}")  # it holds nothing open, so it needs no cache

    async def chat(request: Request) -> Response:
        user = await authenticate(request)
        message = {"role": "user", "content": (await request.body()).decode(errors="replace")}
        memory = memory_of(user)
        own_agent = agent.clone(tools=[*agent.tools, *memory_tools(memory)])
        async with locks.setdefault(user, asyncio.Lock()):
            messages = [*histories.get(user, ()), message]
            result = await Runner.run(own_agent, messages, run_config=with_memory(memory))
            histories[user] = result.to_input_list()
        return PlainTextResponse(result.final_output)

    async def forget(request: Request) -> Response:
        user = await authenticate(request)
        async with locks.setdefault(user, asyncio.Lock()):
            histories.pop(user, None)  # the tools' results in it quote entries
            await asyncio.to_thread(memory_of(user).purge_project)
        return Response(status_code=204)

    routes = [Route("/chat", chat, methods=["POST"]), Route("/me", forget, methods=["DELETE"])]
    return Starlette(routes=routes)
