"""Commands that bring memory in, and keep or carry it."""

from __future__ import annotations

import os
import sys
import time
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.invocation import Invocation, argument, command, flag
from memcore.errors import MemcoreError
from memcore.storage import settings
from memcore.transfer.importing import batch, discover, formats
from memcore.util import clock, display, files

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.storage.record_file import Record


@command(
    argument(
        "paths",
        "files or folders (default: offer what this project has)",
        nargs="*",
        metavar="PATH",
    ),
    flag("--dry-run", "show the entries, and store nothing"),
    argument(
        "--format",
        "instead of telling it from the file: " + ", ".join(formats.FORMATS),
        choices=formats.FORMATS,
        metavar="F",
    ),
    argument("--encoding", "for files that are not UTF-8, such as gb18030 or utf-16", metavar="E"),
    flag("--include-purged", "also take text that was purged from here"),
    argument("--undo", "take an earlier import back", metavar="BATCH"),
)
def run_import(call: Invocation) -> int:
    """Bring in notes, rule files, decision records, chat logs and other tools' memory."""
    options = call.options
    if options.undo:
        if options.paths or options.dry_run:
            options.usage_error("--undo takes a batch and nothing else")
        undone = batch.undo(call.caller, options.undo)
        call.show(
            undone,
            [
                "took back {batch}: {retired} entries retired, {restored} restored, {sources} sources removed".format(
                    **undone
                )
            ],
        )
        return 0
    paths = options.paths or _offered(call)
    if not paths:
        return 0
    started = time.monotonic()

    def progress(step: str) -> None:
        if time.monotonic() - started > 0.5:
            print(display.visible(step), file=sys.stderr)

    result = batch.run(
        call.caller,
        paths,
        options.format,
        options.encoding,
        options.dry_run,
        options.include_purged,
        progress,
    )
    if not result["files"]:
        raise MemcoreError(
            f"there is no file to import there; a folder's files must end in {', '.join(formats.BY_EXTENSION)}"
        )
    call.show(result, _imported(call, result))
    for report in result["files"]:
        faults = [
            f"{item['where']}: {item['reason']}" for item in report["skipped"] if item["fault"]
        ]
        if report["error"] or faults:
            print(
                f"memcore: {display.visible(report['path'])}: {report['error'] or faults[0]}",
                file=sys.stderr,
            )
    return int(not result["ok"])


def _offered(call: Invocation) -> list[str]:
    found = discover.candidates(call.caller.project().folder or "")
    if found and call.options.dry_run:
        return found
    offer = [
        "These look like notes for an agent:",
        *(f"  {path}" for path in found),
        "To preview them, then to import them:",
    ]
    offer += [f"  {call.line('import', *found, *more)}" for more in (["--dry-run"], [])]
    call.show(
        {"candidates": found},
        offer if found else ["No notes were found here; name files or folders to import."],
    )
    return found if found and call.confirm("Import them now?") else []


def _counts(report: Record) -> str:
    labels = {"retired": "arrived retired", "gone_from_file": "no longer in the file but kept"}
    return (
        ", ".join(
            f"{report[name]:,} {labels.get(name, name)}" for name in batch.COUNTS if report[name]
        )
        or "nothing to store"
    )


def _imported(call: Invocation, result: Record) -> Iterator[str]:
    for report in result["files"]:
        yield f"{display.visible(report['path'])}: " + (
            "FAILED" if report["error"] else f"{report['format']}; {_counts(report)}"
        )
        by_reason: dict[str, list[str]] = {}
        for item in report["skipped"]:
            by_reason.setdefault(item["reason"], []).append(str(item["line"]))
        yield from (
            f"  skipped line {', '.join(dict.fromkeys(lines))}: {reason}"
            for reason, lines in by_reason.items()
        )
    if result["entries"]:
        yield ""
        yield "It would store:" if result["dry_run"] else "These wait for your approval:"
        yield from layout.entries(result["entries"], "  ")
    yield ""
    yield f"{'Dry run, nothing stored' if result['dry_run'] else 'In all'}: {_counts(result)}"
    if result["batch"]:
        yield from (f"  store:   {path}" for path in result["stores"])
        yield from [f"  approve: {call.line('approve', '--batch', result['batch'])}"] * bool(
            result["proposed"]
        )
        yield from [f"  extract: {call.line('source', 'flush')}"] * bool(result["sources"])
        yield f"  undo:    {call.line('import', '--undo', result['batch'])}"


@command(
    argument("text", "the raw material (default: stdin)", nargs="?", default="-", metavar="TEXT"),
    argument("--id", "your name for it", required=True, metavar="X"),
)
def run_source_add(call: Invocation) -> None:
    """Append raw material to the project's source log. It is never injected."""
    added = call.memory.add_source(call.options.id, call.text(call.options.text))
    call.show(added, [f"{added['decision']}: position {added['position']}"])


@command()
def run_source_flush(call: Invocation) -> None:
    """Extract proposals from the sources past the cursor."""
    result = call.memory.flush_sources()
    lines = [
        f"cursor {result['cursor_before']} → {result['cursor_after']}; {len(result['proposals'])} proposals"
    ]
    lines += [
        *layout.entries(result["proposals"], "  "),
        *(f"  skipped at {item['where']}: {item['reason']}" for item in result["skipped"]),
    ]
    call.show(
        result, lines + [f"  to go through them: {call.line('audit')}"] * bool(result["proposals"])
    )


@command(
    argument("--url", "the base of an OpenAI-compatible API"),
    argument("--model", "the model's name there"),
    argument("--key-env", "the environment variable that holds the key", metavar="NAME"),
    flag("--off", "go back to the extractor that needs no model"),
)
def run_source_extractor(call: Invocation) -> None:
    """Show or set the model that flush, and nothing else, sends sources to."""
    from memcore.transfer import extract

    endpoint = {name: getattr(call.options, name) for name in ("url", "model", "key_env")}
    if any(endpoint.values()) and (call.options.off or not (endpoint["url"] and endpoint["model"])):
        call.options.usage_error("give --url and --model, or --off")
    if call.options.off or endpoint["url"]:
        extract.configure(call.caller, None if call.options.off else endpoint)
    now = settings.read(call.caller.home.redlines).get("extractor")
    call.show(
        now,
        [
            "flush sends sources to {model} at {url}".format(**now)
            if now
            else "flush takes marked statements, with no model"
        ],
    )


@command(
    argument("--format", "default: json", choices=("json", "markdown"), default="json"),
    argument("--output", "a new file (default: stdout)", metavar="FILE"),
)
def run_export(call: Invocation) -> None:
    """Write out the redlines and this project's entries, retired ones too."""
    from memcore.transfer import export

    data = (export.as_json if call.options.format == "json" else export.as_markdown)(call.caller)
    path = call.options.output
    if not path:
        sys.stdout.buffer.write(data)
        return
    if os.path.lexists(path):
        raise MemcoreError(f"{path} exists already; name a new file")
    files.replace(path, data)
    call.show({"path": os.path.abspath(path)}, [f"wrote {os.path.abspath(path)}"])


@command(
    argument(
        "file", "a new file (default: a dated one in your home folder)", nargs="?", metavar="FILE"
    )
)
def run_backup_create(call: Invocation) -> None:
    """Pack every store and setting into one zip file."""
    from memcore.transfer import backup

    name = f"memcore-backup-{clock.local(clock.stamp(), '%Y%m%d-%H%M%S')}.zip"
    made = backup.create(
        call.caller, call.options.file or os.path.join(os.path.expanduser("~"), name)
    )
    call.show(made, ["wrote {path}: {files} files, {bytes:,} bytes".format(**made)])


_BACKUP = argument("file", "a backup", metavar="FILE")


@command(_BACKUP)
def run_backup_verify(call: Invocation) -> None:
    """Check a backup against its checksums."""
    from memcore.transfer import backup

    checked = backup.verify(call.options.file)
    call.show(checked, ["{path} is whole: {files} files match their checksums".format(**checked)])


@command(_BACKUP)
def run_backup_restore(call: Invocation) -> None:
    """Merge a backup into this home. Nothing that is here is destroyed."""
    from memcore.transfer import backup

    result = backup.restore(call.caller, call.options.file)
    lines = [
        "restored {stores} stores: {added} entries added, {updated} updated, {unchanged} unchanged".format(
            **result
        )
    ]
    if result["stay_purged"]:
        lines.append(
            f"{result['stay_purged']} entries were purged here and stay so; to "
            "read them, restore into an empty MEMCORE_HOME"
        )
    call.show(result, lines)
