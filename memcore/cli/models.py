"""The commands that choose the optional models, and make vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli.command_declaration import argument, command, flag
from memcore.messages import say

if TYPE_CHECKING:
    from memcore.cli.invocation import Invocation
    from memcore.storage.types import Role

ENDPOINT = (argument("--url"), argument("--model"), argument("--key-env", "NAME"), flag("--off"))


@command(*ENDPOINT)
def run_embedder(call: Invocation) -> None:
    _show_or_set(call, "embedder")


@command(*ENDPOINT)
def run_judge(call: Invocation) -> None:
    _show_or_set(call, "judge")


def names_an_endpoint(call: Invocation) -> bool:
    """A part of one, or one beside `--off`, is bad usage."""
    options = call.options
    if not (options.url or options.model or options.key_env):
        return False
    if options.off or not (options.url and options.model):
        call.usage_error("usage.extractor")
    return True


def _show_or_set(call: Invocation, role: Role) -> None:
    options = call.options
    if names_an_endpoint(call):
        call.memory.set_endpoint(role, options.url, options.model, options.key_env)
    elif options.off:
        call.memory.set_endpoint(role, None)
    endpoint = call.memory.endpoint(role)
    if not endpoint:
        call.show(None, [say("models.is_off", name=say(f"models.{role}"))])
        return
    lines = [say(f"models.sends_to_{role}", **endpoint)]
    if options.url and options.json:
        call.tell(lines[0])
    if options.url and role == "embedder":
        lines.append(say("models.next_step", command=call.line("embed", "--global")))
    call.show(endpoint, lines)


@command(flag("--global", dest="everywhere"))
def run_embed(call: Invocation) -> None:
    result = call.memory.embed(everywhere=call.options.everywhere)
    call.show(result, [say("models.embedded", **result)])
