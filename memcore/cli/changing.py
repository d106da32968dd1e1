"""Commands that change entries."""

from __future__ import annotations

from memcore.cli import layout
from memcore.cli.command_declaration import KIND, argument, command, flag
from memcore.errors import MemcoreError
from memcore.hosts import adapter, guard
from memcore.messages import say
from memcore.model import blocking, seed
from memcore.model.entry import ID_PREFIXES
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.cli.invocation import Invocation
    from memcore.editing.types import Purged
    from memcore.model.entry import Receipt

_SOURCE = argument("--source", "S")
_REASON = argument("--reason", "R")
_WHEN = argument("--when", "PHRASE", action="append")
_TRIGGERS = (argument("--on", "TRIGGER", action="append"), flag("--block"), flag("--no-block"))
_PROPOSALS = (argument("ids", "ID", nargs="*"), flag("--all"), argument("--batch", "BATCH"))
_MOST_IDS_NAMED = 10


def _is_unvouched(call: Invocation, kind: str | None, replaced_id: str | None) -> bool:
    """With nobody at a terminal, a redline counts as the user's only if --source says so."""
    if call.options.source or call.has_terminal:
        return False
    return kind == "redline" or bool(replaced_id and call.memory.get(replaced_id).is_redline)


def _checked(call: Invocation, result: Receipt) -> Receipt:
    return guard.warn_if_missing(call.memory.caller.home, result)


def _block(call: Invocation) -> bool | None:
    """None leaves it as it is."""
    options = call.options
    if options.block and options.no_block:
        call.usage_error("usage.block_or_not")
    return bool(options.block) if options.block or options.no_block else None


@command(
    argument("text", "TEXT"),
    KIND,
    _SOURCE,
    argument("--supersedes", "ID"),
    _REASON,
    argument("--key", "K"),
    argument("--external-id", "X"),
    argument("--expires", "DATE"),
    argument("--tag", "T", action="append"),
    _WHEN,
    *_TRIGGERS,
    argument("--date"),
    argument("--scope", choices=tuple(ID_PREFIXES)),
)
def run_capture(call: Invocation) -> None:
    options = call.options
    if options.no_block and options.kind != "redline" and not options.supersedes:
        raise MemcoreError("entry.block_needs_a_redline")  # it would only save the text as a fact
    result = call.memory.capture(
        call.text(options.text),
        options.kind,
        options.source,
        supersedes=options.supersedes,
        reason=options.reason,
        key=options.key,
        external_id=options.external_id,
        scope=options.scope,
        expires_at=options.expires,
        tags=options.tag,
        when=options.when,
        on=options.on,
        block=_block(call),
        created_at=options.date,
        propose=_is_unvouched(call, options.kind, options.supersedes),
    )
    if result.entry.scope == "project" and adapter.in_window(call.memory):
        result.warnings.append(adapter.window_warning())
    call.show(_checked(call, result), layout.receipt(call, result))


@command(
    argument("id", "ID"),
    KIND,
    argument("--tag", "T", action="append"),
    flag("--no-tags"),
    argument("--expires", "DATE"),
    _WHEN,
)
def run_amend(call: Invocation) -> None:
    options = call.options
    tags = options.tag or ([] if options.no_tags else None)
    if not (options.kind or options.expires or options.when) and tags is None:
        call.usage_error("usage.nothing_to_amend")
    result = call.memory.amend(
        options.id, kind=options.kind, tags=tags, expires_at=options.expires, when=options.when
    )
    call.show(_checked(call, result), layout.receipt(call, result, "amended"))


@command(
    argument("id", "ID"),
    argument("--with", "TEXT", dest="text"),
    argument("--by", "ID"),
    _WHEN,
    *_TRIGGERS,
    _REASON,
    _SOURCE,
)
def run_supersede(call: Invocation) -> None:
    options = call.options
    if options.text is None:
        result = call.memory.supersede(
            options.id,
            reason=options.reason,
            by=options.by,
            when=options.when,
            on=options.on,
            block=_block(call),
        )
        call.show(result, layout.receipt(call, result, "retired"))
        return
    if options.by:
        call.usage_error("usage.with_or_by")
    result = call.memory.supersede(
        options.id,
        call.text(options.text),
        options.reason,
        source=options.source,
        when=options.when,
        on=options.on,
        block=_block(call),
        propose=_is_unvouched(call, None, options.id),
    )
    call.show(_checked(call, result), layout.receipt(call, result))


@command(argument("id", "ID"))
def run_restore(call: Invocation) -> None:
    result = call.memory.restore(call.options.id)
    call.show(_checked(call, result), layout.receipt(call, result, "restored"))


@command(*_PROPOSALS)
def run_approve(call: Invocation) -> None:
    _decide(call, call.memory.approve, "approved")


@command(*_PROPOSALS, _REASON)
def run_reject(call: Invocation) -> None:
    def reject(entry_id: str) -> Receipt:
        return call.memory.reject(entry_id, call.options.reason)

    _decide(call, reject, "rejected")


def _decide(call: Invocation, act: Callable[[str], Receipt], verb: str) -> None:
    options = call.options
    if bool(options.ids) == bool(options.all or options.batch):
        call.usage_error("usage.which_proposals")
    ids = options.ids or [entry.id for entry in call.memory.proposals(options.batch)]
    if not ids:
        call.show([], [say("cli.no_proposals")])
        return
    results: list[Receipt] = []
    try:
        results.extend(_checked(call, act(entry_id)) for entry_id in ids)
    finally:  # those before a refusal were carried out
        if results:
            shown = results[0] if len(options.ids) == 1 else results
            call.show(shown, _decided(call, results, verb))


def _decided(call: Invocation, results: list[Receipt], verb: str) -> Iterator[str]:
    for result in results:
        is_retirement = verb == "approved" and result.entry.status == "retired"
        yield from layout.receipt(call, result, "retired" if is_retirement else verb)


@command(argument("id", "ID", nargs="?"), flag("--project"), flag("--yes"))
def run_purge(call: Invocation) -> None:
    options = call.options
    if bool(options.id) == options.project:
        call.usage_error("usage.what_to_purge")
    # An agent is not asked, since the purge itself refuses it.
    needs_asking = not options.yes and call.memory.actor == "user"
    if needs_asking and not call.confirm(_purge_question(call)):
        raise MemcoreError("cli.purge_unconfirmed")
    result = call.memory.purge_project() if options.project else call.memory.purge(options.id)
    call.show(result, _purged(result))


def _purge_question(call: Invocation) -> str:
    if call.options.project:
        return say("cli.confirm_project_purge", project=call.memory.where()["project"])
    entry = call.memory.get(call.options.id)
    opening = display.opening(display.visible(seed.translated(entry.text)), 200)
    return say("cli.confirm_purge", id=entry.id, text=opening)


def _purged(result: Purged) -> Iterator[str]:
    ids = result["purged"]
    if 0 < len(ids) <= _MOST_IDS_NAMED:
        yield say("cli.purged", ids=", ".join(ids))
    else:
        yield say("cli.purged_many", count=len(ids))
    if ended := blocking.ended(result.get("lifted")):
        yield "  " + ended
    for path in result["cleaned"]:
        yield "  " + say("cli.cleaned", path=path)
    for place in result["out_of_reach"]:
        yield "  " + say("cli.out_of_reach", place=place)
