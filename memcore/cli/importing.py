"""Commands that bring memory in: from files, and from raw sources."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from memcore.cli import gone, layout, models
from memcore.cli.command_declaration import argument, command, flag
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.transfer.importing import batch, formats
from memcore.util import display

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from memcore.cli.invocation import Invocation
    from memcore.transfer.importing.types import FileReport, ImportReport
    from memcore.transfer.types import Flushed

_MOST_LINES_SHOWN = 40


@command(
    argument("paths", "PATH", nargs="*"),
    flag("--dry-run"),
    argument("--format", "F", choices=formats.FORMATS),
    argument("--encoding", "E"),
    flag("--include-purged"),
    flag("--retire-gone"),
    argument("--undo", "BATCH"),
)
def run_import(call: Invocation) -> int:
    options = call.options
    if options.undo:
        if options.paths or options.dry_run:
            call.usage_error("usage.undo_alone")
        undone = call.memory.undo_import(options.undo)
        call.show(undone, [say("cli.import_undone", **undone)])
        return 0
    paths = options.paths or _offered(call)
    if not paths:
        return 0
    report = _import(call, paths)
    call.show(report, _imported(call, report))
    for file in report["files"]:
        if fault := _first_fault(file):
            print(
                "memcore:", display.visible(layout.labelled(file["path"], fault)), file=sys.stderr
            )
    return 0 if report["ok"] else 1


def _offered(call: Invocation) -> list[str]:
    paths = call.memory.importable_files()
    if not paths:
        call.show({"candidates": paths}, [say("cli.no_notes")])
        return []
    if call.options.dry_run:
        return paths
    lines = [say("cli.notes_found"), *(f"  {path}" for path in paths), say("cli.how_to_import")]
    lines.append("  " + call.line("import", *paths, "--dry-run"))
    lines.append("  " + call.line("import", *paths))
    call.show({"candidates": paths}, lines)
    return paths if call.confirm(say("cli.import_now")) else []


def _import(call: Invocation, paths: list[str]) -> ImportReport:
    report = call.memory.import_files(
        paths,
        format=call.options.format,
        encoding=call.options.encoding,
        dry_run=call.options.dry_run,
        include_purged=call.options.include_purged,
        retire_gone=gone.whether_to_retire(call),
    )
    if not report["files"]:
        raise MemcoreError("cli.nothing_to_import", endings=", ".join(formats.BY_EXTENSION))
    return report


def _first_fault(file: FileReport) -> str | None:
    faults = [
        layout.labelled(item["where"], item["reason"]) for item in file["skipped"] if item["fault"]
    ]
    return file["error"] or next(iter(faults), None)


def _counts(report: Mapping[str, object]) -> str:
    counts = [say(f"count.{name}", count=report[name]) for name in batch.COUNTS if report[name]]
    return say("cli.comma").join(counts) or say("cli.nothing_to_store")


def _file_lines(file: FileReport) -> Iterator[str]:
    outcome = say("cli.format_and_counts", format=file["format"], counts=_counts(file))
    yield layout.labelled(file["path"], say("cli.failed") if file["error"] else outcome)
    lines_by_reason: dict[str, list[str]] = {}
    for item in file["skipped"]:
        first, last = item["line"], item["last_line"]
        span = f"{first}-{last}" if last > first else str(first)
        lines_by_reason.setdefault(item["reason"], []).append(span)
    for reason, lines in lines_by_reason.items():
        shown = list(dict.fromkeys(lines))
        if len(shown) > _MOST_LINES_SHOWN:  # most rows of a transcript are no messages
            shown[_MOST_LINES_SHOWN - 1 : -1] = ["…"]
        yield "  " + say("cli.skipped_lines", lines=", ".join(shown), reason=reason)


def _imported(call: Invocation, report: ImportReport) -> Iterator[str]:
    for file in report["files"]:
        yield from _file_lines(file)
    if report["entries"]:
        yield from ("", say("cli.would_store" if report["dry_run"] else "cli.these_wait"))
        yield from layout.entries(report["entries"], "  ")
    if any(entry.scope == "global" for entry in report["entries"]):
        yield say("cli.redlines_are_global")
    yield from gone.lines(call, report)
    total = "cli.dry_run_total" if report["dry_run"] else "cli.import_total"
    yield from ("", say(total, counts=_counts(report)))
    if not report["batch"]:
        return
    for path in report["stores"]:
        yield layout.detail("store", path)
    if report["proposed"]:
        yield layout.detail("approve", call.line("approve", "--batch", report["batch"]))
    if report["sources"]:
        yield layout.detail("extract", call.line("source", "flush"))
    yield layout.detail("undo", call.line("import", "--undo", report["batch"]))
    if count := report["without_cues"]:
        yield say("learn.suggest_cues", count=count, command=call.line("learn", "--cues"))


@command(argument("text", "TEXT", nargs="?", default="-"), argument("--id", "X", required=True))
def run_source_add(call: Invocation) -> None:
    added = call.memory.add_source(call.options.id, call.text(call.options.text))
    verb = say(f"verb.{added['decision']}")
    call.show(added, [layout.labelled(verb, say("source.position", position=added["position"]))])


@command()
def run_source_flush(call: Invocation) -> None:
    result = call.memory.flush_sources(on_progress=call.tell)
    call.show(result, _flushed(call, result))


def _flushed(call: Invocation, result: Flushed) -> Iterator[str]:
    yield say("cli.flushed", count=len(result["proposals"]), **result)
    yield from layout.extracted(call, result["proposals"], result["skipped"])


@command(*models.ENDPOINT)
def run_source_extractor(call: Invocation) -> None:
    options = call.options
    if models.names_an_endpoint(call):
        call.memory.set_extractor(options.url, options.model, options.key_env)
    elif options.off:
        call.memory.set_extractor(None)
    endpoint = call.memory.extractor()
    line = say("cli.model_extractor", **endpoint) if endpoint else say("cli.default_extractor")
    call.show(endpoint, [line])
