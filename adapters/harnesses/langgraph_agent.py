"""memcore with LangGraph: a tool-calling agent with a memory of its own for each user.

build(chat_model).invoke({"messages": [("user", prompt)]}, {"configurable": {"user": user_id}})
"""

from langchain_core.messages import SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool, tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from memcore import Memory


def memory_for(config: RunnableConfig) -> Memory:
    return Memory(project=config["configurable"]["user"])


def memory_tool(name: str, description: str, parameters: dict) -> StructuredTool:
    def call(config: RunnableConfig, **arguments) -> str:
        return memory_for(config).call_tool(name, arguments)

    return StructuredTool(name=name, description=description, args_schema=parameters, func=call)


def shell_tool(execute):
    """`execute` takes a command, and gives its exit status and its output."""

    @tool
    def shell(command: str, config: RunnableConfig) -> str:
        """Run a shell command."""
        memory = memory_for(config)
        if redline := memory.refusal(command):
            return f"Not run. The user's rule: {redline.text}"
        status, output = execute(command)
        conversation = config["configurable"].get("thread_id")
        notes = memory.replay_action(command, None, output if status else None, conversation)
        return f"{output}\n{notes.text}"

    return shell


def build(model, more_tools=()):
    schemas = Memory(project="anyone").tools()  # they are the same for every tenant
    tools = [*(memory_tool(**schema["function"]) for schema in schemas), *more_tools]

    def think(state: MessagesState, config: RunnableConfig):
        prompt = next(
            (message.text for message in reversed(state["messages"]) if message.type == "human"), ""
        )
        block = memory_for(config).replay(str(prompt)).text
        # The block is not returned, so it stays out of the graph's state.
        messages = [SystemMessage(block), *state["messages"]] if block else state["messages"]
        return {"messages": [model.bind_tools(tools).invoke(messages)]}

    graph = StateGraph(MessagesState).add_node(think)
    graph.add_node("tools", ToolNode(tools))
    return (
        graph.add_edge(START, "think")
        .add_conditional_edges("think", tools_condition)
        .add_edge("tools", "think")
        .compile()
    )
