"""The command that has a model propose entries, or give cues."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.command_declaration import argument, command, flag
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.transfer.types import Learned, Sending

_MOST_LISTED = 10


@command(
    flag("--cues"), flag("--again"), argument("--host", "HOST"), flag("--dry-run"), flag("--yes")
)
def run_learn(call: Invocation) -> int:
    options = call.options
    result = call.memory.learn(
        cues=options.cues,
        again=options.again,
        host=options.host,
        dry_run=options.dry_run,
        confirm=partial(_confirm, call),
        on_progress=call.tell,
    )
    call.show(result, _learned(call, result))
    for error in result["errors"]:
        call.tell(f"memcore: {error}")
    return 1 if result["errors"] else 0


def _confirm(call: Invocation, plan: list[Sending]) -> bool:
    for line in _planned(call, plan):
        call.tell(line)
    if call.options.yes:
        return True
    if call.has_terminal and not call.options.json:
        return call.confirm(say("learn.send_now"))
    call.tell(say("learn.nobody_to_ask"))
    return True


def _planned(call: Invocation, plan: list[Sending]) -> Iterator[str]:
    for sending in plan:
        yield say("learn.to_be_sent", **sending)
        yield from (f"  {what}" for what in sending["what"][:_MOST_LISTED])
        if more := sending["what"][_MOST_LISTED:]:
            yield "  " + say("learn.and_more", count=len(more))
    if not call.options.cues:
        yield say("learn.what_goes_along")


def _learned(call: Invocation, result: Learned) -> Iterator[str]:
    if not result["plan"]:
        yield say("learn.all_have_cues" if call.options.cues else "learn.nothing_new")
        return
    if not result["sent"]:
        if call.options.dry_run:
            yield from _planned(call, result["plan"])
        yield say("learn.nothing_sent")
        return
    if call.options.cues:
        yield say("learn.cued", count=len(result["cued"]))
    else:
        yield say("learn.proposed", count=len(result["proposals"]))
    yield from layout.extracted(call, result["proposals"], result["skipped"])
    for entry_id, warnings in result["warnings"].items():
        yield from ("  " + layout.warning(f"{entry_id}: {warning}") for warning in warnings)
