"""One run of import: many files, one write to each store, and a batch id to take it back by."""

from __future__ import annotations

from collections import Counter
from contextlib import ExitStack
from typing import TYPE_CHECKING

from memcore.editing.transaction import changing
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model import changes
from memcore.transfer.importing import discover, formats, history
from memcore.transfer.importing.prepared import prepare_all
from memcore.transfer.importing.writer import Writer
from memcore.transfer.sources import log as sources
from memcore.util import progress
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.transfer.importing.prepared import PreparedFile
    from memcore.transfer.importing.types import (
        CountName,
        Counts,
        FileReport,
        Format,
        ImportReport,
        Tally,
        UndoneImport,
    )

COUNTS: tuple[CountName, ...] = (
    "created",
    "updated",
    "unchanged",
    "proposed",
    "retired",
    "sources",
    "purged",
    "gone_from_file",
)


def _tell_nobody(step: str) -> None:
    pass


@without_cycle_collection()
@progress.step("progress.importing")
def run(
    caller: Caller,
    paths: list[str],
    format: Format | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    revive_purged: bool = False,
    tell: Callable[[str], object] = _tell_nobody,
    retire_gone: bool | Callable[[list[Entry]], bool] = False,
) -> ImportReport:
    """Import files and folders. A file that cannot be read does not stop the others."""
    if format and format not in formats.FORMATS:
        known = ", ".join(formats.FORMATS)
        raise MemcoreError("importing.unknown_format", format=format, formats=known)
    if revive_purged:
        caller.require_user("revive_purged")
    if retire_gone:
        caller.require_user("retire_gone")
    files = prepare_all(caller, caller.project(), discover.files_at(paths), format, encoding, tell)
    reports = []
    with ExitStack() as stack:
        writer = Writer(caller, stack, dry_run, revive_purged)
        writer.open_stores(files)
        if retire_gone is True:  # a question on a terminal is not enough
            writer.departures.accept_deleted(files)
        for file in files:
            count = len(file.contents.pieces)
            tell(say("importing.storing", count=count, path=file.path))
            with progress.step("importing.storing", count=count, path=file.path):
                reports.append(_file_report(file, writer.add(file)))
        tell(say("importing.writing"))
        # Before the stores are saved: a batch that names entries which never arrived does no harm.
        batch_id = writer.record_batch()
    writer.finish_purges()
    batch_id = writer.settle_gone(retire_gone, batch_id, reports)
    return _import_report(batch_id, writer, reports)


def _file_report(file: PreparedFile, tally: Tally) -> FileReport:
    return {
        "path": file.path,
        "error": file.error,
        "format": file.contents.format,
        **_counts(tally),
        "skipped": sorted(file.contents.skipped, key=lambda skipped: skipped["line"]),
    }


def _import_report(batch_id: str | None, writer: Writer, reports: list[FileReport]) -> ImportReport:
    total: Tally = Counter()
    for name in COUNTS:
        total[name] = sum(report[name] for report in reports)
    return {
        "batch": batch_id,
        "dry_run": writer.dry_run,
        **_counts(total),
        "ok": not any(map(_has_failed, reports)),
        "files": reports,
        "stores": [destination.store.path for destination in writer.destinations.values()],
        "without_cues": writer.count_without_cues(),
        "entries": writer.entries_to_show(),
        "gone": writer.departures.gone,
        "gone_retirable": [entry.id for entry in writer.departures.retirable],
        "gone_retired": writer.gone_retired,
    }


def _counts(tally: Tally) -> Counts:
    return {
        "created": tally["created"],
        "updated": tally["updated"],
        "unchanged": tally["unchanged"],
        "proposed": tally["proposed"],
        "retired": tally["retired"],
        "sources": tally["sources"],
        "purged": tally["purged"],
        "gone_from_file": tally["gone_from_file"],
    }


def _has_failed(report: FileReport) -> bool:
    return bool(report["error"]) or any(skipped["fault"] for skipped in report["skipped"])


def added_by(caller: Caller, batch_id: str) -> set[str]:
    """The uids of what a batch added."""
    row = history.find(caller, batch_id)
    uids: set[str] = set()
    for store_changes in row["changes"].values():
        uids.update(store_changes["added"])
    return uids


def undo(caller: Caller, batch_id: str) -> UndoneImport:
    """Retire what a batch added, and restore what it retired. Later corrections are left alone."""
    caller.require_user("undo_import")
    row = history.find(caller, batch_id)
    project = history.project_of(caller, row)
    undone: UndoneImport = {"batch": row["id"], "retired": 0, "restored": 0, "sources": 0}
    for name, store_changes in row["changes"].items():
        scope = caller.home.redlines if name == "global" else project
        with changing(caller, scope) as store:
            # It takes back this import, and no decision that was made in another home.
            store.author = changes.IMPORT
            retired, restored = history.take_back(store, store_changes)
        undone["retired"] += retired
        undone["restored"] += restored
    if row["sources"]:
        undone["sources"] = sources.withdraw(caller, project, row["sources"])
    return undone
