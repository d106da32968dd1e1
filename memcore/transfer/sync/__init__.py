"""Shares memory through a git remote: all of it between a user's machines, or one project's."""

from __future__ import annotations

import tempfile
from typing import TYPE_CHECKING

from memcore.editing import moves
from memcore.projects import registration
from memcore.transfer.sync import remotes
from memcore.transfer.sync.carrier import Carrier, GitError
from memcore.transfer.sync.exchange import Exchange
from memcore.transfer.sync.reporting import Reporter
from memcore.util import progress

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.transfer.types import ChosenRemote, Extent, SyncReport

_ATTEMPTS = 4


@progress.step("progress.syncing")
def run(
    caller: Caller, remote: str | None = None, extent: Extent | None = None, dry_run: bool = False
) -> SyncReport:
    """`extent` can be left out for a remote that has been synced with before."""
    caller.require_user("sync")
    choices = remotes.chosen(caller, remote, extent)
    reporter = Reporter(choices, dry_run)
    for choice in choices:
        if not dry_run and (choice["extent"] == "project" or caller.project().id):
            registration.register(caller)  # its origin may be new
        _sync(caller, choice, reporter)
        if not dry_run:
            remotes.remember(caller, choice)
    if not dry_run and caller.project().is_unclaimed:  # this very clone is what it waited for
        moves.settle(caller)
        reporter.no_longer_awaiting(caller.project_scope())
    return reporter.report


def _sync(caller: Caller, choice: ChosenRemote, reporter: Reporter) -> None:
    repository = caller.project().repository if choice["extent"] == "project" else None
    with tempfile.TemporaryDirectory() as scratch:
        carrier = Carrier(scratch, choice["remote"], repository.top if repository else None)
        for attempt in range(1, _ATTEMPTS + 1):
            files = Exchange(caller, choice, reporter).run(carrier.fetch())
            try:
                if files and not reporter.dry_run:
                    carrier.push(files)
            except GitError:  # most likely another machine got there first, so merge again
                if attempt == _ATTEMPTS:
                    raise
            else:
                reporter.report["sent"] += len(files)
                return
