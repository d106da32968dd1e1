"""Commands for looking memory over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.invocation import Invocation, argument, command, flag
from memcore.util import display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.storage.record_file import Record


@command()
def run_audit(call: Invocation) -> None:
    """Review the redlines and this project's memory. Without a terminal, print the report and change nothing."""
    from memcore.cli import interview
    from memcore.review import audit

    report = audit.report(call.caller)
    if call.has_terminal and not (call.options.json or call.caller.agent):
        interview.conduct(call, report)
    else:
        call.show(report, interview.written(report))


@command(
    argument("id", "an entry", metavar="ID"),
    flag("--overruled", "you overruled what it led to"),
    flag("--helpful", "it helped"),
    argument("--note", "what happened", metavar="TEXT"),
)
def run_feedback(call: Invocation) -> None:
    """Record evidence against an entry, or for it."""
    options = call.options
    if options.overruled == options.helpful:
        options.usage_error("give --overruled or --helpful")
    verdict = "overruled" if options.overruled else "helpful"
    result = call.memory.feedback(options.id, verdict, options.note)
    call.show(result, layout.receipt(call, result, f"marked {verdict}"))


@command()
def run_stats(call: Invocation) -> None:
    """Show entries by kind, bytes and time for each prompt, and the most recalled entries."""
    from memcore.review import stats

    figures = stats.gather(call.caller)
    call.show(figures, _figures(figures))


def _figures(figures: Record) -> Iterator[str]:
    rows = [
        (kind, *(f"{count:{len(status)}}" for status, count in counts.items()))
        for kind, counts in figures["entries"].items()
    ]
    yield from layout.table([(figures["project"], "active", "proposed", "retired"), *rows])
    yield ""
    yield f"{figures['prompts']} prompts in the log, {figures['errors']} with an error"
    for field, label in (("bytes", "bytes injected"), ("ms", "milliseconds, after Python's start")):
        if figures[field]:
            yield "  {}: median {median}, 95th percentile {p95}, most {max}".format(
                label, **figures[field]
            )
    if figures["most_recalled"]:
        yield from ("", "Most recalled")
        yield from layout.table(
            (
                (item["id"], f"{item['count']}×", display.opening(item["text"], 160))
                for item in figures["most_recalled"]
            ),
            "  ",
        )


@command(
    argument("--port", "default: any free port", type=int, default=0, metavar="N"),
    flag("--no-browser", "only print the link"),
)
def run_console(call: Invocation) -> None:
    """Open a local page for browsing, correcting and auditing. Ctrl-C stops it."""
    import sys
    import threading
    import webbrowser
    from contextlib import suppress

    from memcore.console.server import LINK_SECONDS, Console

    if not 0 <= call.options.port < 65536:
        call.options.usage_error("--port is from 0 to 65535")

    def announce() -> str:
        link = console.new_link()
        call.show(
            {"url": link},
            [
                link,
                f"The link works once, for {LINK_SECONDS} seconds. Enter gives a new one; Ctrl-C stops.",
            ],
        )
        sys.stdout.flush()
        return link

    with Console(call.caller, call.options.port) as console, suppress(KeyboardInterrupt):
        link = announce()
        if not call.options.no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        threading.Thread(target=console.serve_forever, daemon=True).start()
        while call.has_terminal and sys.stdin.readline():
            announce()
        while True:
            threading.Event().wait(0.5)  # in steps, since Windows cannot interrupt an endless wait
