"""What an import says and asks about the entries that have left their files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.columns import table
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.entry import Entry
    from memcore.transfer.importing.types import ImportReport


def whether_to_retire(call: Invocation) -> bool | Callable[[list[Entry]], bool]:
    def ask(entries: list[Entry]) -> bool:
        lines = [say("importing.gone"), *_rows(entries), say("importing.ask_to_retire")]
        return call.confirm("\n".join(lines))

    if call.options.retire_gone:
        return True
    return ask if call.memory.actor == "user" and not call.options.dry_run else False


def _rows(entries: list[Entry]) -> Iterator[str]:
    return table([(entry.id, entry["gone_from"], entry.text) for entry in entries], "  ")


def lines(call: Invocation, report: ImportReport) -> Iterator[str]:
    retired_ids, retirable_ids = set(report["gone_retired"]), set(report["gone_retirable"])
    if retired := [entry for entry in report["gone"] if entry.id in retired_ids]:
        heading = "importing.gone_would_retire" if report["dry_run"] else "importing.gone_retired"
        yield from ("", say(heading), *_rows(retired))
    staying = [entry for entry in report["gone"] if entry.id not in retired_ids]
    if staying:
        yield from ("", say("importing.gone"), *_rows(staying))
    if retirable_ids and not retired:
        yield layout.detail("retire", call.line("import", *_arguments(call, report)))
    if any(entry.id not in retirable_ids for entry in staying):
        yield "  " + say("importing.gone_is_yours", command=call.line("audit"))


def _arguments(call: Invocation, report: ImportReport) -> Iterator[str]:
    yield from (file["path"] for file in report["files"] if file["gone_from_file"])
    for name in ("format", "encoding"):
        if value := getattr(call.options, name):
            yield from (f"--{name}", value)
    yield "--retire-gone"
