"""Commands on entries."""

from __future__ import annotations

import json

from memcore.cli import layout
from memcore.cli.invocation import Invocation, argument, command, flag
from memcore.errors import MemcoreError
from memcore.hosts import adapter
from memcore.model import changes
from memcore.model.entry import ID_PREFIXES, KINDS, TIMES
from memcore.projects import hints
from memcore.recall import search
from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from memcore.model.entry import Entry, Receipt
    from memcore.storage.record_file import Record

_SOURCE = argument(
    "--source", "user, ai or doc (default: user, or ai in an agent's shell)", metavar="S"
)
_REASON = argument("--reason", "why, for the history", metavar="R")
_FILTERS = (
    flag("--all", "add retired and proposed entries"),
    argument("--kind", "only this kind", choices=KINDS),
    argument("--source", "only from user, ai, doc or team", metavar="S"),
    argument("--status", "only with this status", choices=("active", "proposed", "retired")),
    argument("--tag", "only with this tag; repeatable", action="append", metavar="T"),
    argument("--since", "only from this date on", metavar="DATE"),
    argument("--until", "only up to and including this date", metavar="DATE"),
)


def _filters(call: Invocation) -> dict[str, Any]:
    return {name[2:]: getattr(call.options, name[2:]) for name, _ in _FILTERS}


def _is_unvouched(call: Invocation, kind: str | None, replaced: str | None) -> bool:
    """With nobody at a terminal, a redline counts as the user's only if --source says so."""
    if call.options.source or call.has_terminal:
        return False
    return kind == "redline" or bool(replaced and search.entry(call.caller, replaced).is_redline)


@command(
    argument("text", "what to remember; - reads it from stdin", metavar="TEXT"),
    argument("--kind", "default: fact", choices=KINDS),
    _SOURCE,
    argument("--supersedes", "retire this entry in the same step", metavar="ID"),
    _REASON,
    argument("--key", "a new value under the same key supersedes the old one", metavar="K"),
    argument("--external-id", "makes a retry harmless", metavar="X"),
    argument(
        "--expires",
        "stop injecting it after this date, or after 30d, 2w, 12h; or never",
        metavar="DATE",
    ),
    argument("--tag", "repeatable", action="append", metavar="T"),
    argument("--date", "when it happened (default: now)"),
    argument("--scope", "default: project, or global for a redline", choices=tuple(ID_PREFIXES)),
)
def run_capture(call: Invocation) -> None:
    """Store one entry."""
    options = call.options
    result = call.memory.capture(
        call.text(options.text),
        options.kind,
        options.source,
        **{
            name: getattr(options, name)
            for name in ("supersedes", "reason", "key", "external_id", "scope")
        },
        expires_at=options.expires,
        tags=options.tag,
        created_at=options.date,
        propose=_is_unvouched(call, options.kind, options.supersedes),
    )
    if result.entry.id[0] == "p" and adapter.in_window(call.caller):
        result.warnings.append(adapter.window_warning())
    call.show(result, layout.receipt(call, result))


@command(
    argument("id", "the entry to retire", metavar="ID"),
    argument("--with", "its successor's text; - reads it from stdin", dest="text", metavar="TEXT"),
    argument("--by", "its successor, if that is already stored", metavar="ID"),
    _REASON,
    _SOURCE,
)
def run_supersede(call: Invocation) -> None:
    """Retire an entry, and write or name its successor."""
    options = call.options
    if options.text is None:
        result = call.memory.supersede(options.id, reason=options.reason, by=options.by)
        call.show(result, layout.receipt(call, result, "retired"))
        return
    if options.by:
        options.usage_error("give --with or --by, not both")
    proposing = _is_unvouched(call, None, options.id)
    result = call.memory.supersede(
        options.id,
        call.text(options.text),
        options.reason,
        source=options.source,
        propose=proposing,
    )
    call.show(result, layout.receipt(call, result))


@command(argument("id", "a retired or expired entry", metavar="ID"))
def run_restore(call: Invocation) -> None:
    """Undo a retirement."""
    result = call.memory.restore(call.options.id)
    call.show(result, layout.receipt(call, result, "restored"))


def _decide(call: Invocation, act: Callable[[str], Receipt], verb: str) -> None:
    options = call.options
    if bool(options.ids) == bool(options.all or options.batch):
        options.usage_error("name the proposals, or give --all or --batch")
    call.caller.require_user(verb)
    waiting = [] if options.ids else call.memory.list(status="proposed")
    if options.batch:
        from memcore.transfer.importing import batch

        added = batch.added_by(call.caller, options.batch)
        waiting = [entry for entry in waiting if entry.uid in added]
    ids = options.ids or [entry.id for entry in waiting]
    results: list[Receipt] = []
    try:
        results.extend(map(act, ids))
    finally:  # those before a refusal were carried out
        past = {"approve": "approved", "reject": "rejected"}[verb]
        lines = (
            line
            for result in results
            for line in layout.receipt(
                call,
                result,
                "retired" if verb == "approve" and result.entry.status == "retired" else past,
            )
        )
        if results or not ids:
            call.show(
                results[0] if len(options.ids) == 1 else results,
                lines if ids else ["No proposal is waiting."],
            )


_PROPOSALS = (
    argument("ids", "proposals", nargs="*", metavar="ID"),
    flag("--all", "every proposal that is waiting"),
    argument("--batch", "every proposal from this import", metavar="BATCH"),
)


@command(*_PROPOSALS)
def run_approve(call: Invocation) -> None:
    """Accept proposals."""
    _decide(call, call.memory.approve, "approve")


@command(*_PROPOSALS, _REASON)
def run_reject(call: Invocation) -> None:
    """Decline proposals."""
    _decide(call, lambda entry_id: call.memory.reject(entry_id, call.options.reason), "reject")


@command(
    argument("id", "the entry to delete", nargs="?", metavar="ID"),
    flag("--project", "delete all of this project's memory"),
    flag("--yes", "do not ask"),
)
def run_purge(call: Invocation) -> None:
    """Delete for good: the text goes from everything in the home."""
    options = call.options
    if bool(options.id) == options.project:
        options.usage_error("name one entry, or give --project")
    call.caller.require_user("purge")
    if not options.yes:
        if options.project:
            what = f"all the memory of {call.memory.where()['project']}"
        else:
            what = f"{options.id} ({display.opening(display.visible(call.memory.show(options.id).text), 200)})"
        if not call.confirm(f"Delete {what}, with any copy? There is no undo."):
            raise MemcoreError("nothing was purged; confirm at a terminal, or add --yes")
    result = call.memory.purge_project() if options.project else call.memory.purge(options.id)
    call.show(result, _purged(result))


def _purged(result: Record) -> Iterator[str]:
    ids = result["purged"]
    yield f"purged {', '.join(ids) if 0 < len(ids) <= 10 else f'{len(ids)} entries'}"
    yield from (f"  cleaned:      {path}" for path in result["cleaned"])
    yield from (f"  out of reach: {place}" for place in result["out_of_reach"])


def _listed(found: list[Entry], nothing: str) -> Iterator[str]:
    yield from layout.entries(found) if found else [nothing]


@command(*_FILTERS, argument("--limit", "only the newest N", type=int, metavar="N"))
def run_list(call: Invocation) -> None:
    """List the redlines and this project's entries."""
    limit = call.options.limit
    if limit is not None and limit < 1:
        call.options.usage_error("--limit is 1 or more")
    found = call.memory.list(limit=limit, newest_first=bool(limit), **_filters(call))
    call.show(found, _listed(found, "Nothing here."))
    _mention_other_memory(call)


def _mention_other_memory(call: Invocation) -> None:
    project = call.caller.project()
    if project.is_missing_memory:
        way = hints.way_to_join(call.caller.home, project)
        call.warn(f"some earlier memory is not in reach here; if it is this project's, run {way}")


@command(
    argument("query", "words to look for", metavar="QUERY"),
    argument("--limit", "default: 5", type=int, default=5, metavar="N"),
    *_FILTERS,
)
def run_search(call: Invocation) -> None:
    """Find entries, best first."""
    found = call.memory.search(call.text(call.options.query), call.options.limit, **_filters(call))
    call.show(found, _listed(found, "Nothing matches."))
    _mention_other_memory(call)


@command(argument("id", "an entry", metavar="ID"))
def run_show(call: Invocation) -> None:
    """Show one entry, with its history and evidence."""
    entry = call.memory.show(call.options.id)
    call.show(entry, _details(entry))


def _details(entry: Entry) -> Iterator[str]:
    def written(field: str, value: Any) -> str:
        if field in TIMES:
            return clock.local(value, "%Y-%m-%d %H:%M")
        return (
            ", ".join(value)
            if field == "tags"
            else value
            if isinstance(value, str)
            else json.dumps(value, ensure_ascii=False)
        )

    apart = ("text", "history", "feedback", "cited", "changes")
    yield from layout.table(
        (field, written(field, value)) for field, value in entry.items() if field not in apart
    )
    yield ""
    yield from (f"  | {display.visible(line)}" for line in entry.text.splitlines())
    if "cited" in entry:
        yield from (
            "",
            f"From source {display.visible(entry['cited']['id'])}, position {entry['cited']['position']}",
        )
        yield from (f"  | {display.visible(line)}" for line in entry["cited"]["text"].splitlines())
    if entry.feedback:
        yield from ("", "Feedback")
        yield from layout.table(
            (
                (clock.local(item["at"]), item["verdict"], item.get("note", ""))
                for item in entry.feedback
            ),
            "  ",
        )
    if changes.disputed(entry):
        yield from ("", "Decided without knowledge of each other")
        decisions = [
            change for change in entry["changes"] if change["of"] in changes.disputed(entry)
        ]
        rows = [
            (written("updated_at", change["at"]), written("to", change["to"]))
            for change in decisions
        ]
        yield from layout.table(rows, "  ")
    if len(entry["history"]) > 1:
        yield from ("", "History")
        versions = (
            (
                version.id,
                version.date,
                layout.standing(version) or "active",
                version.text + (f" (reason: {version.reason})" if version.reason else ""),
            )
            for version in entry["history"]
        )
        yield from layout.table(versions, "  ")
