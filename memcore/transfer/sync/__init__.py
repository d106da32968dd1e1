"""Shares memory through a git remote: all of it between one user's machines, or one project's within a team."""

from __future__ import annotations

import tempfile
from typing import TYPE_CHECKING

from memcore.projects import registration
from memcore.transfer.sync import remotes
from memcore.transfer.sync.carrier import Carrier, GitError
from memcore.transfer.sync.exchange import Exchange, new_report

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record

_ATTEMPTS = 4


def run(
    caller: Caller, remote: str | None = None, extent: str | None = None, dry_run: bool = False
) -> Record:
    """`extent` is "everything" or "project". It can be left out for a remote that has been synced with before."""
    caller.require_user("sync")
    choices = remotes.chosen(caller, remote, extent)
    report = new_report(dry_run)
    for choice in choices:
        if not dry_run and (choice.extent == remotes.PROJECT or caller.project().id):
            registration.register(caller)  # its origin may be new
        _sync(caller, choice, report)
        if not dry_run:
            remotes.remember(caller, choice)
    report |= {"remote": choices[-1].remote, "remotes": [choice._asdict() for choice in choices]}
    return report | {"not_synced": list(report["apart"])}


def _sync(caller: Caller, choice: remotes.Choice, report: Record) -> None:
    repository = caller.project().repository if choice.extent == remotes.PROJECT else None
    with tempfile.TemporaryDirectory() as scratch:
        carrier = Carrier(scratch, choice.remote, repository.top if repository else None)
        for attempt in range(1, _ATTEMPTS + 1):
            files = Exchange(caller, choice, report).run(carrier.fetch())
            try:
                if files and not report["dry_run"]:
                    carrier.push(files)
            except GitError:  # most likely another machine got there first, so merge again
                if attempt == _ATTEMPTS:
                    raise
            else:
                report["sent"] += len(files)
                return
