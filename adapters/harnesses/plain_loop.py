"""memcore in a loop of your own. `complete` is any function from chat messages to a reply."""

from memcore import Memory


def turn(memory: Memory, complete, history: list, prompt: str) -> str:
    # The block goes with this request only. It never enters the history, so it does not pile up.
    block = memory.replay(prompt).text
    history.append({"role": "user", "content": prompt})
    reply = complete([{"role": "system", "content": block}, *history] if block else history)
    history.append({"role": "assistant", "content": reply})
    return reply


def guarded(memory: Memory, execute, command: str, conversation: str) -> str:
    """The result of a shell tool. `execute` takes a command, and gives its status and output."""
    if redline := memory.refusal(command):
        return f"Not run. The user's rule: {redline.text}"
    status, output = execute(command)
    error = output if status else None
    return f"{output}\n{memory.replay_action(command, output=error, session_id=conversation).text}"
