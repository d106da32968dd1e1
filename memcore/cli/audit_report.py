"""How an audit and its items are printed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.columns import table
from memcore.messages import say
from memcore.model import blocking, contested, seed, stored_reasons
from memcore.util import clock, display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.review.types import AuditReport


def title(project: str, audited_at: str | None) -> str:
    date = clock.local(audited_at) if audited_at else say("audit.never")
    return say("interview.title", project=display.visible(project), date=date)


def item_lines(entries: list[Entry]) -> Iterator[str]:
    for number, entry in enumerate(entries, 1):
        label = f"[{number}] {entry.id}" if len(entries) > 1 else entry.id
        yield from table([(label, seed.translated(entry.text))], "  ")
        indent = " " * (len(label) + 4)
        yield indent + display.visible(" · ".join(_facts(entry)))
        for sentence in filter(None, (blocking.sentence(entry), contested.sentence(entry))):
            yield indent + sentence
        for remark in filter(None, [*entry["notes"], stored_reasons.in_words(entry.reason)]):
            yield indent + display.visible(f"“{remark}”")


def _facts(entry: Entry) -> Iterator[str]:
    yield from (entry.date, layout.term(entry.source), say("audit.facts", **entry))
    if entry.blocks or entry["refused"]:
        yield say("audit.refused", count=entry["refused"])
    if entry.expires_at:
        yield say("standing.until", date=clock.local(entry.expires_at))
    if entry.gone_from:
        yield say("standing.gone_from", file=entry.gone_from)
    if entry.status == "retired":
        yield say("interview.is_retired")
    if entry.status == "proposed":
        if entry.retires:
            yield say("audit.retires", id=entry.retires)
        for replaced_id in entry.would_replace:
            yield say("audit.supersedes", id=replaced_id)


def written(report: AuditReport) -> Iterator[str]:
    yield title(report["project"], report["audited_at"])
    postponed = 0
    for section, total in report["totals"].items():
        if not total:
            continue
        heading = say("cli.counted", label=say(f"audit.section.{section}"), count=total)
        if section == "redlines":
            heading = layout.labelled(heading, say("audit.questions"))
        yield from ("", heading)
        items = report["pairs"] if section == "pairs" else [[entry] for entry in report[section]]
        for entries in items:
            yield from item_lines(entries)
        postponed += total - len(items)
    if postponed:
        yield say("interview.postponed", count=postponed)
