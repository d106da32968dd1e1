"""The sync command."""

from __future__ import annotations

from itertools import groupby, islice
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.command_declaration import argument, command, flag
from memcore.errors import MemcoreError
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.entry import Entry
    from memcore.transfer.types import Extent, SyncReport

_MOST_SHOWN = 10
_ANSWERS: dict[str, Extent] = {
    "e": "everything",
    "everything": "everything",
    "p": "project",
    "project": "project",
}


@command(
    argument("remote", "REMOTE", nargs="?"),
    flag("--everything"),
    flag("--project"),
    flag("--dry-run"),
)
def run_sync(call: Invocation) -> int:
    options = call.options
    try:
        report = call.memory.sync(options.remote, _given_extent(call), dry_run=options.dry_run)
    except MemcoreError as error:
        extent = _asked_extent(call) if error.code == "sync.undecided" else None
        if not extent:
            raise
        report = call.memory.sync(options.remote, extent, dry_run=options.dry_run)
    call.show(report, _written(call, report))
    for problem in report["problems"]:
        call.warn(problem)
    return 1 if report["problems"] else 0


def _given_extent(call: Invocation) -> Extent | None:
    if call.options.everything and call.options.project:
        call.usage_error("usage.everything_or_project")
    if call.options.everything:
        return "everything"
    return "project" if call.options.project else None


def _asked_extent(call: Invocation) -> Extent | None:
    question = say("sync.which_extent", project=call.memory.where()["project"])
    return _ANSWERS.get(call.ask(question))


def _written(call: Invocation, report: SyncReport) -> Iterator[str]:
    remotes = say("cli.and").join(choice["remote"] for choice in report["remotes"])
    if report["dry_run"]:
        yield say("sync.dry_run", remotes=remotes)
        yield from _by_project("sync.would_leave", report["leaving"]) or [say("sync.none_leave")]
        yield from _by_project("sync.would_arrive", report["arriving"]) or [say("sync.none_arrive")]
    else:
        yield say("sync.done", names=remotes, **report)
        yield from _redlines(call, report)
        yield from _to_settle(call, report)
    yield from report["notes"]
    for project in report["named"]:
        yield say("sync.took_name", **project)
    for store in report["awaiting"]:
        yield say("sync.awaiting", origin=store["origin"])
        yield "  " + call.memory.command("migrate", "--from", store["folder"])
    if report["apart"]:
        yield say("sync.not_synced", count=len(report["apart"]))
        for folder, why in islice(report["apart"].items(), _MOST_SHOWN):
            yield "  " + layout.labelled(folder, why)
    yield say("sync.history_stays")


def _by_project(heading: str, entries: list[Entry]) -> list[str]:
    lines = []
    for project, own in groupby(entries, key=lambda entry: entry["project"]):
        lines += [f"{say(heading)} ({project}):", *layout.entries(own, "  ")]
    return lines


def _redlines(call: Invocation, report: SyncReport) -> Iterator[str]:
    yield from _by_project("sync.redlines_arrived", report["redlines"])
    waiting = [entry for entry in report["redlines"] if entry.status == "proposed"]
    own_store = call.memory.where()["store"]
    here = [entry.id for entry in waiting if entry.scope == "global" or entry["store"] == own_store]
    if here:
        yield say("sync.proposals_here", command=call.line("approve", *here))
    if len(here) < len(waiting):
        yield say("sync.proposals_elsewhere")
    for gone in report["purged_redlines"]:
        was_in_force = gone["status"] == "active"
        yield say("sync.purged_in_force" if was_in_force else "sync.purged_redline", **gone)


def _to_settle(call: Invocation, report: SyncReport) -> Iterator[str]:
    yield from _by_project("sync.kept", report["kept"])
    if any(entry.reworded_as for entry in report["kept"]):
        yield say("sync.to_answer_rewording")
    if not all(entry.reworded_as for entry in report["kept"]):
        yield say("sync.to_follow", command=call.line("audit"))
    for group in report["rivals"][:_MOST_SHOWN]:
        yield from _by_project("sync.rivals", group)
    if report["rivals"]:
        yield say("sync.to_settle", command=call.line("audit"))
