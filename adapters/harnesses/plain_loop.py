"""memcore in a loop of your own, with OpenAI's Chat Completions API or one that is like it.

complete = functools.partial(OpenAI().chat.completions.create, model=name)
turn(Memory(project=f"user-{user_id}"), complete, history, prompt)
"""

from memcore import Memory

MOST_STEPS = 10


def turn(memory: Memory, complete, history: list, prompt: str) -> str:
    # The block goes with this turn only. It never enters the history, so it does not pile up.
    block = memory.replay(prompt).text
    system = [{"role": "system", "content": block}] if block else []
    history.append({"role": "user", "content": prompt})
    for _ in range(MOST_STEPS):
        reply = complete(messages=[*system, *history], tools=memory.tools()).choices[0].message
        history.append(reply.to_dict())
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = memory.call_tool(call.function.name, call.function.arguments)
            history.append({"role": "tool", "tool_call_id": call.id, "content": result})
    raise RuntimeError(f"the model was still calling tools after {MOST_STEPS} steps")


def guarded(memory: Memory, execute, command: str, conversation: str) -> str:
    """The result of a shell tool. `execute` takes a command, and gives its status and output."""
    if redline := memory.refusal(command):
        return f"Not run. The user's rule: {redline.text}"
    status, output = execute(command)
    error = output if status else None
    return f"{output}\n{memory.replay_action(command, output=error, session_id=conversation).text}"
