"""memcore with the OpenAI Agents SDK.

memory = Memory(project=user_id, actor="agent")
agent = Agent(name="assistant", tools=[remember_tool(memory)])
await Runner.run(agent, prompt, run_config=with_memory(memory))
"""

from agents import RunConfig, function_tool
from agents.run import CallModelData, ModelInputData

from memcore import Memory


def with_memory(memory: Memory) -> RunConfig:
    """Adds the block to the instructions of every model call, handoffs included."""

    def inject(call: CallModelData) -> ModelInputData:
        said = [
            item["content"] for item in call.model_data.input if item.get("role") == "user"
        ] or [""]
        prompt = (
            said[-1]
            if isinstance(said[-1], str)
            else " ".join(part.get("text", "") for part in said[-1])
        )
        instructions = "\n\n".join(
            filter(None, [call.model_data.instructions, memory.replay(prompt).text])
        )
        return ModelInputData(input=call.model_data.input, instructions=instructions)

    return RunConfig(call_model_input_filter=inject)


def remember_tool(memory: Memory):
    @function_tool
    def remember(text: str, when: list[str]) -> str:
        """Save one self-contained fact that later conversations will need. Never a credential.

        In `when`, give 5 to 10 short phrases that a request needing the fact would contain, above
        all words that the text lacks: symptoms, tasks, synonyms, file or tool names.
        """
        receipt = memory.capture(text, source="ai", when=when)
        return f"{receipt.decision} {receipt.entry.id}"

    return remember


def shell_tool(memory: Memory, execute, conversation: str):
    """`execute` takes a command, and gives its exit status and its output."""

    @function_tool
    def shell(command: str) -> str:
        """Run a shell command."""
        if redline := memory.refusal(command):
            return f"Not run. The user's rule: {redline.text}"
        status, output = execute(command)
        notes = memory.replay_action(command, None, output if status else None, conversation)
        return f"{output}\n{notes.text}"

    return shell
