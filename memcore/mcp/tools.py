"""What a host adds to the tools: the choice of a project, the handoff, windows and the chat."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.hosts import adapter, guard, marketplace, windows, working_folder
from memcore.hosts.tool_conversation import ToolConversation
from memcore.memory import Memory
from memcore.messages import say
from memcore.model import continuing
from memcore.tools import schemas
from memcore.tools.call import NOTHING, Call
from memcore.util import display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.messages import Language
    from memcore.model.entry import Entry, Receipt
    from memcore.model.types import JsonObject

_LONGEST_TOPIC = 40  # characters

_HANDLE = schemas.Parameter("Only if the [memcore] block gives one: that handle, exactly.")
_TOPIC = schemas.Parameter(
    "Only if the [memcore] block asks for one: what this conversation is about, in one to "
    "four words of the user's language. Later conversations know it by that name."
)
TOOLS = (
    schemas.RETRIEVE.adapted(
        'The query "handoff" gives where the last conversation stopped.', handle=_HANDLE
    ),
    schemas.REMEMBER.adapted(topic=_TOPIC, handle=_HANDLE),
    schemas.SUPERSEDE.adapted("They do so with +forget ID (+删除 ID).", handle=_HANDLE),
    schemas.LIST.adapted(handle=_HANDLE),
)


class Tools:
    def __init__(self, memory: Memory, host: str | None) -> None:
        """`memory` is that of the folder in which the server was started."""
        self.memory = memory
        self.host = adapter.Adapter.named(host) if host else adapter.Adapter("mcp", {})
        # A server that exits is shown as broken, so a spare one runs on and offers nothing.
        self.are_offered = not marketplace.is_second_server(memory.caller.home, host)

    def call(self, name: str, arguments: JsonObject) -> str:
        given = schemas.tool_named(name, TOOLS).checked(arguments)
        handle = given.pop("handle", None)
        folder = working_folder.of_tool_call(self.memory, self.host, handle)
        warnings: list[str] = []
        memory = Memory(folder, self.memory.home, actor="agent", on_warning=warnings.append)
        lines = _HostedCall(memory, self.host, handle).answer(name, given)
        project = display.inert(memory.where()["project"])
        return "\n".join([f"Project: {project}", *lines, *warnings])


class _HostedCall(Call):
    def __init__(self, memory: Memory, host: adapter.Adapter, handle: str | None) -> None:
        super().__init__(memory)
        self._host = host
        self._conversation = ToolConversation(memory, host, handle)
        self._is_offered = False  # whether `+yes` answers this call's proposal

    def language(self, text: str) -> Language | None:
        return self._conversation.language or super().language(text)

    def retrieve(self, query: str, mode: str = "recall") -> Iterator[str]:
        handoff = self._handoff(query)
        lines = list(super().retrieve(query, mode))
        yield from handoff if handoff and lines == [NOTHING] else handoff + lines
        if handoff or any(line.startswith("- [p") for line in lines):
            return
        if offer := windows.offer_to_a_tool(self.memory, self._host, query):
            yield display.inert(f"Tell the user: {offer}")

    def _handoff(self, query: str) -> list[str]:
        named = re.fullmatch(r"(?i)\W*(?:handoff|交接)\W*([0-9a-f]{8})?\W*", query)
        is_asked = named or continuing.asks_to_continue(query, is_at_start=False)
        if not (is_asked and self._host.chat_commands):  # elsewhere, it may not be the user's wish
            return []
        handoff = self.memory.handoff(named[1] if named else None, asked_in=self._host.name)
        return [handoff["text"]] if handoff else []

    def remember(self, text: str, topic: str = "", **fields: Any) -> Iterator[str]:
        is_first = not self.memory.where()["id"]
        lines = list(super().remember(text, **fields))
        if topic and is_first and adapter.in_window(self.memory):
            yield _named(self.memory, topic)
        yield from lines

    def report(self, receipt: Receipt) -> Iterator[str]:
        self._is_offered = self._conversation.note(receipt)
        yield from super().report(guard.warn_if_missing(self.memory.caller.home, receipt))
        entry = receipt.entry
        is_first = entry.status == "active" and entry.id == "p1"  # it need be said only once
        if is_first and adapter.in_window(self.memory):
            yield f"Tell the user: {adapter.window_warning()}"

    def outcome(self, receipt: Receipt) -> str:
        return f"{super().outcome(receipt)}, in {receipt.store}"

    def about_proposal(self, entry: Entry) -> Iterator[str]:
        yield from super().about_proposal(entry)
        if not self._host.chat_commands:
            yield say("mcp.run_to_approve", command=self.memory.command("approve", entry.id))
        elif self._is_offered:
            yield say("mcp.yes_or_reject", id=entry.id)
        else:
            yield say("mcp.approve_or_reject", id=entry.id)

    def how_to_delete(self, entry_id: str) -> str:
        if self._host.chat_commands:
            return say("mcp.send_to_delete", id=entry_id)
        return say("mcp.run_to_delete", id=entry_id, command=self.memory.command("purge", entry_id))


def _named(memory: Memory, topic: str) -> str:
    with suppress(MemcoreError):  # the entry is saved, whatever is wrong with the name
        if len(topic) <= _LONGEST_TOPIC and memory.suggest_name(topic):
            return "Later conversations will know this one by that topic."
    return f"The topic was not taken. Only the user can join a project: {say('chat.how_to_join')}"
