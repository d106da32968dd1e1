"""The command that shows where the last conversation stopped."""

from __future__ import annotations

from memcore.cli.command_declaration import argument, command
from memcore.hosts import adapter
from memcore.messages import say
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.recall.types import Handoff


@command(argument("id", "ID", nargs="?"))
def run_handoff(call: Invocation) -> None:
    hosts = adapter.of_agent_shell()
    is_private = all(host.chat_commands for host in hosts)
    asking = [host.name for host in hosts]
    handoff = call.memory.handoff(call.options.id, asked_in=asking) if is_private else None
    if handoff:
        call.show(handoff, _lines(handoff))
    elif call.memory.where()["paused"] or call.memory.policy()["handoff"]["value"] == "off":
        call.show(None, [say("handoff.off")])
    else:
        call.show(None, [say("handoff.none")])


def _lines(handoff: Handoff) -> Iterator[str]:
    yield from _part(handoff, "handoff.heading")
    for before in handoff["before"]:
        yield from _part(before, "handoff.before")
    if handoff["earlier"]:
        yield say("handoff.earlier")
    for other in handoff["earlier"]:
        when = clock.local_minute(other["at"])
        yield f"  {other['id']}  {when}  {other['host']}  {other['topic']}"


def _part(handoff: Handoff, heading: str) -> Iterator[str]:
    yield say(heading, when=clock.local_minute(handoff["at"]), host=handoff["host"])
    if handoff["began_apart"]:
        yield say("handoff.topic", text=handoff["topic"])
    for request in handoff["requests"]:
        yield say("handoff.request", text=request)
    if handoff["answer"]:
        yield say("handoff.answer", text=handoff["answer"])
    if handoff["edited"]:
        yield say("handoff.edited", text=", ".join(handoff["edited"]))
