"""Commands for looking memory over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.columns import table, width
from memcore.cli.command_declaration import argument, command, flag
from memcore.messages import say
from memcore.model.entry import STATES
from memcore.util import clock, display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.types import Verdict
    from memcore.review.types import Stats


@command()
def run_audit(call: Invocation) -> None:
    from memcore.cli import audit_interview, audit_report

    if call.has_terminal and call.memory.actor == "user" and not call.options.json:
        audit_interview.conduct(call)
    else:
        report = call.memory.audit()
        call.show(report, audit_report.written(report))


@command(argument("id", "ID"), flag("--overruled"), flag("--helpful"), argument("--note", "TEXT"))
def run_feedback(call: Invocation) -> None:
    options = call.options
    if options.overruled == options.helpful:
        call.usage_error("usage.which_feedback")
    verdict: Verdict = "overruled" if options.overruled else "helpful"
    result = call.memory.feedback(options.id, verdict, options.note)
    call.show(result, layout.receipt(call, result, verdict))


@command()
def run_stats(call: Invocation) -> None:
    stats = call.memory.stats()
    call.show(stats, _figures(stats))


def _figures(stats: Stats) -> Iterator[str]:
    headings = {status: say(f"standing.{status}") for status in STATES}
    rows = [[stats["project"], *headings.values()]]
    for kind, counts in stats["states"].items():
        rows.append(
            [
                layout.term(kind),
                *(f"{counts[status]:{width(headings[status])}}" for status in STATES),
            ]
        )
    yield from table(rows)
    yield from ("", say("cli.prompt_count", **stats))
    if stats["bytes"] and stats["ms"]:
        yield "  " + say("cli.bytes_injected", **stats["bytes"])
        yield "  " + say("cli.time_taken", **stats["ms"])
    if stats["audited_at"] and stats["next_due"]:
        last = say("audit.last", date=clock.local(stats["audited_at"]))
        yield from ("", last, say("audit.next_due", date=stats["next_due"]))
    if stats["most_recalled"]:
        yield from ("", say("cli.most_recalled"))
        rows = []
        for item in stats["most_recalled"]:
            rows.append([item["id"], f"{item['count']}×", display.opening(item["text"], 160)])
        yield from table(rows, "  ")


@command(argument("--port", "N", type=int, default=0), flag("--no-browser"))
def run_console(call: Invocation) -> None:
    import sys
    import threading
    import webbrowser
    from contextlib import suppress

    from memcore.console.server import LINK_SECONDS, Console

    if not 0 <= call.options.port < 65536:
        call.usage_error("usage.port")

    def announce() -> str:
        link = console.new_link()
        if console.enter_gives_link:
            hint = say("cli.console_link", seconds=LINK_SECONDS)
        else:
            hint = say(
                "cli.console_link_no_terminal", seconds=LINK_SECONDS, command=console.command
            )
        call.show({"url": link}, [link, hint])
        sys.stdout.flush()
        return link

    with Console(call.memory, call.options.port) as console, suppress(KeyboardInterrupt):
        console.enter_gives_link = call.has_terminal
        link = announce()
        if not call.options.no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        threading.Thread(target=console.serve_forever, daemon=True).start()
        while call.has_terminal and sys.stdin.readline():
            announce()
        console.enter_gives_link = False  # the input has ended
        while True:
            threading.Event().wait(0.5)  # in steps, since Windows cannot interrupt an endless wait
