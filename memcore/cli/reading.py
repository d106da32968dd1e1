"""Commands that list, find and show entries."""

from __future__ import annotations

import json

from memcore.cli import layout
from memcore.cli.columns import table
from memcore.cli.command_declaration import KIND, argument, command, flag
from memcore.messages import name_of, say
from memcore.model import blocking, changes, contested, seed, stored_reasons
from memcore.model.entry import STATES, TIMES
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.entry import Entry
    from memcore.recall.types import Filters

_FILTERS = (
    flag("--all"),
    KIND,
    argument("--source", "S"),
    argument("--status", choices=STATES),
    argument("--tag", "T", action="append"),
    argument("--since", "DATE"),
    argument("--until", "DATE"),
)
_SHOWN_APART = (
    "text",
    "history",
    "feedback",
    "cited",
    "changes",
    "block",
    "lifts",
    "contested",
    "gone_from",
)


def _filters(call: Invocation) -> Filters:
    options = call.options
    return {
        "kind": options.kind,
        "source": options.source,
        "status": options.status,
        "tag": options.tag,
        "since": options.since,
        "until": options.until,
    }


def _show_entries(call: Invocation, entries: list[Entry], if_none: str) -> None:
    call.show(entries, _listed(entries, if_none))
    if notice := call.memory.where()["notice"]:
        call.warn(notice)


def _listed(entries: list[Entry], if_none: str) -> Iterator[str]:
    if not entries:
        yield say(if_none)
    yield from layout.entries(entries)


@command(*_FILTERS, argument("--limit", "N", type=int))
def run_list(call: Invocation) -> None:
    limit = call.options.limit
    if limit is not None and limit < 1:
        call.usage_error("usage.limit")
    filters = _filters(call)
    entries = call.memory.list(call.options.all, limit=limit, newest_first=bool(limit), **filters)
    _show_entries(call, entries, "cli.nothing_here")


@command(argument("query", "QUERY"), argument("--limit", "N", type=int, default=5), *_FILTERS)
def run_search(call: Invocation) -> None:
    options = call.options
    query = call.text(options.query)
    entries = call.memory.search(query, options.limit, all=options.all, **_filters(call))
    _show_entries(call, entries, "cli.nothing_matches")


@command(argument("id", "ID"))
def run_show(call: Invocation) -> None:
    entry = call.memory.show(call.options.id)
    if call.memory.actor == "agent":  # as on a host that has no tool to open a lead with
        call.memory.open(entry.id)
    call.show(entry, _details(entry))


def _details(entry: Entry) -> Iterator[str]:
    fields = [field for field in entry if field not in _SHOWN_APART]
    yield from table((name_of(f"shown.{field}"), _written(field, entry[field])) for field in fields)
    yield ""
    yield from _quoted(seed.translated(entry.text))
    if entry.gone_from:
        yield from ("", say("standing.gone_from", file=entry.gone_from))
    for sentence in filter(None, (blocking.sentence(entry), contested.sentence(entry))):
        yield from ("", sentence)
    if cited := entry.get("cited"):
        yield from ("", _citation(entry))
        yield from _quoted(cited["text"])
    yield from _section("cli.feedback", _feedback_rows(entry))
    yield from _section("cli.disputed", _disputed_rows(entry))
    if len(entry["history"]) > 1:
        yield from _section("cli.history", list(map(_version_row, entry["history"])))


def _citation(entry: Entry) -> str:
    cited, evidence = entry["cited"], entry["evidence"]
    if not clock.is_stamp(evidence.get("said_at")):
        return say("cli.from_source", id=cited["id"], position=cited["position"])
    who = say("learn.user" if evidence.get("said_by") == "user" else "learn.assistant")
    return say(
        "learn.quoted", who=who, host=evidence.get("host"), date=clock.local(evidence["said_at"])
    )


def _written(field: str, value: object) -> str:
    if field in TIMES:
        return str(value) if clock.is_day(value) else clock.local_minute(value)
    if field in ("kind", "source", "status"):
        return layout.term(value)
    if field == "reason":
        return stored_reasons.in_words(str(value))
    if field == "tags" and isinstance(value, list):
        return say("cli.list_comma").join(value)
    if field in ("when", "on") and isinstance(value, list):
        return "; ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _quoted(text: str) -> list[str]:
    return [f"  | {line}" for line in text.splitlines()]


def _section(heading: str, rows: list[tuple[str, ...]]) -> list[str]:
    return ["", say(heading), *table(rows, "  ")] if rows else []


def _feedback_rows(entry: Entry) -> list[tuple[str, ...]]:
    given = entry.feedback or ()
    return [
        (clock.local(item["at"]), layout.term(item["verdict"]), item.get("note", ""))
        for item in given
    ]


def _disputed_rows(entry: Entry) -> list[tuple[str, ...]]:
    aspects = changes.disputed(entry)
    return [
        (_written("updated_at", change["at"]), _written("to", change["to"]))
        for change in entry.changes or ()
        if change["of"] in aspects
    ]


def _version_row(version: Entry) -> tuple[str, ...]:
    text = seed.translated(version.text)
    if version.reason:
        text += say("cli.reason", reason=stored_reasons.in_words(version.reason))
    return version.id, version.date, layout.standing(version) or say("standing.active"), text
