"""The sync command."""

from __future__ import annotations

import os
from itertools import groupby
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.invocation import Invocation, argument, command, flag

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.storage.record_file import Record

_MOST_SHOWN = 10
_QUESTION = """What is this remote to be given? Its git history will keep it for good.
  [e]verything: your redlines, personal entries and all projects, for your own other machines
  [p]roject: only the memory of {project}, as for a team
Your choice [e/p]: """


@command(
    argument("remote", "a git remote; it is remembered", nargs="?", metavar="REMOTE"),
    flag(
        "--everything",
        "share your redlines, personal entries and all projects with your own other machines",
    ),
    flag("--project", "share this project's memory and nothing else, as with a team"),
    flag("--dry-run", "list what would leave and arrive, and change nothing"),
)
def run_sync(call: Invocation) -> int:
    """Share memory with your other machines, or with a team, through a git remote."""
    from memcore.transfer import sync
    from memcore.transfer.sync.remotes import EVERYTHING, PROJECT, UndecidedError

    options = call.options
    if options.everything and options.project:
        options.usage_error("give --everything or --project, not both")
    extent = next((extent for extent in (EVERYTHING, PROJECT) if getattr(options, extent)), None)
    try:
        result = sync.run(call.caller, options.remote, extent, options.dry_run)
    except UndecidedError:
        answer = call.ask(_QUESTION.format(project=call.caller.project().label))
        extent = next(
            (extent for extent in (EVERYTHING, PROJECT) if answer in (extent, extent[0])), None
        )
        if not extent:
            raise
        result = sync.run(call.caller, options.remote, extent, options.dry_run)
    call.show(result, _report(call, result))
    for problem in result["problems"]:
        call.warn(problem)
    return int(bool(result["problems"]))


def _report(call: Invocation, result: Record) -> Iterator[str]:
    remotes = " and ".join(choice["remote"] for choice in result["remotes"])
    counts = "{added} entries arrived, {updated} changed, {purged} were purged; {sent} stores sent".format(
        **result
    )
    if result["dry_run"]:
        yield f"Dry run with {remotes}: nothing was changed or sent."
        yield from (
            _by_project("Would leave", result["leaving"])
            if result["leaving"]
            else ["Nothing would leave."]
        )
        yield from (
            _by_project("Would arrive", result["arriving"])
            if result["arriving"]
            else ["Nothing would arrive."]
        )
    else:
        yield f"synced with {remotes}: {counts}"
        yield from _redlines(call, result)
        yield from _to_settle(call, result)
    for store in result["awaiting"]:
        yield f"The memory of {store['origin']} waits for a clone of it. To copy it into another folder, run there:"
        yield f"  {call.caller.home.command('migrate', '--from', store['folder'])}"
    if result["apart"]:
        yield f"Not synced ({len(result['apart'])}):"
        yield from (
            f"  {folder}: {why}" for folder, why in list(result["apart"].items())[:_MOST_SHOWN]
        )
    yield "The remote's git history keeps every text that was ever synced, even after a purge."


def _by_project(heading: str, entries: list[Entry]) -> Iterator[str]:
    for project, own in groupby(entries, key=lambda entry: entry["project"]):
        yield f"{heading} ({project}):"
        yield from layout.entries(own, "  ")


def _redlines(call: Invocation, result: Record) -> Iterator[str]:
    in_reach = {os.path.normcase(scope.store) for scope in call.caller.scopes()}
    yield from _by_project("Redlines that arrived or changed", result["redlines"])
    waiting = [entry for entry in result["redlines"] if entry.status == "proposed"]
    here = [entry.id for entry in waiting if os.path.normcase(entry["store"]) in in_reach]
    if here:
        yield f"Proposals are not in force here until you accept them: {call.line('approve', *here)}"
    if len(here) < len(waiting):
        yield "Another project's proposals are not in force until you accept them in its folder."
    for gone in result["purged_redlines"]:
        was = ", and is no longer in force" if gone["status"] == "active" else ""
        yield f"Redline {gone['id']} ({gone['project']}) was purged on another machine{was}."


def _to_settle(call: Invocation, result: Record) -> Iterator[str]:
    yield from _by_project(
        "Replaced or ended elsewhere, and in force here until you decide", result["kept"]
    )
    for group in result["rivals"][:_MOST_SHOWN]:
        yield from _by_project("Changed both here and elsewhere", group)
    if result["rivals"]:
        yield f"Both are kept. To settle them, run in that project's folder: {call.line('audit')}"
