"""Saves new entries, one at a time or in a batch, each in the store that it belongs to."""

from __future__ import annotations

from collections.abc import Mapping

from memcore.editing.receipts import name_the_reach, refusal, with_warnings
from memcore.editing.transaction import changing, scope_to_write
from memcore.editing.writing import write
from memcore.errors import MemcoreError
from memcore.messages import name_of, say
from memcore.model import validation
from memcore.storage.store import Store
from memcore.util.gc_pause import without_cycle_collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.entry import Entry, Receipt
    from memcore.model.types import Draft, Kind, ScopeName
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope


def capture(caller: Caller, given: Mapping[str, object]) -> Receipt:
    draft = validation.checked(given, caller.agent)
    caller = caller.within(draft.get("scope"))
    scope = scope_to_write(caller, _scope_name(caller, draft))
    with changing(caller, scope) as store:
        result = write(caller, store, draft)
    if result.decision != "unchanged":
        from memcore.editing import advice  # which only this needs, of all the commands

        advice.add(result, scope, caller.hurried)
    if scope.name == "project" and "scope" not in draft:
        name_the_reach(result)  # which is not the usual one for a redline
    if draft.get("kind", result.entry.kind) != result.entry.kind:
        result.warnings.append(_kept_its_kind(caller, result.entry, draft["kind"]))
    if result.entry.state == "expired":
        result.warnings.append(say("editing.already_expired"))
    return with_warnings(caller, result, store)


def _kept_its_kind(caller: Caller, entry: Entry, asked: Kind) -> str:
    notice = say("editing.kept_its_kind", id=entry.id, kind=name_of(f"term.{entry.kind}"))
    if caller.agent or caller.tenant or entry.status != "active":
        return notice
    command = caller.home.command("amend", entry.id, "--kind", asked)
    return say("editing.to_change_the_kind", notice=notice, command=command)


@without_cycle_collection()
def capture_many(caller: Caller, items: Iterable[object]) -> list[Receipt]:
    """One write for each store. An item that is refused does not stop the others."""
    receipts: dict[int, Receipt] = {}
    scopes: dict[ScopeName, Scope] = {}
    batches: dict[ScopeName, dict[int, Draft]] = {}
    for number, given in enumerate(items):
        try:
            name, draft = _placed(caller, given, scopes)
            batches.setdefault(name, {})[number] = draft
        except MemcoreError as error:
            receipts[number] = refusal(error)
    for name, batch in batches.items():
        receipts |= _write_batch(caller.within(name), scopes[name], batch)
    return [receipts[number] for number in range(len(receipts))]


def _placed(
    caller: Caller, given: object, scopes: dict[ScopeName, Scope]
) -> tuple[ScopeName, Draft]:
    """Check an item, and add its scope to those that are known."""
    if not isinstance(given, Mapping):
        raise MemcoreError("editing.item_is_not_a_dict")
    draft = validation.checked(given, caller.agent)
    caller = caller.within(draft.get("scope"))
    name = _scope_name(caller, draft)
    if name not in scopes:
        scopes[name] = scope_to_write(caller, name)
    caller.require_reach(scopes[name])
    return name, draft


def _write_batch(caller: Caller, scope: Scope, batch: dict[int, Draft]) -> dict[int, Receipt]:
    receipts = {}
    with changing(caller, scope) as store:
        for number, draft in batch.items():
            try:
                receipts[number] = write(caller, store, draft)
            except MemcoreError as error:
                receipts[number] = refusal(error)
    last = max(batch)
    for number, result in receipts.items():
        if number == last or (result.entry and result.entry.blocks):
            with_warnings(caller, result, store)
    return receipts


def usual_scope(caller: Caller, draft: Draft) -> ScopeName:
    """A redline is for every project, unless it is a tenant's or repeats one of this project's."""
    if draft.get("kind") != "redline" or caller.tenant:
        return "project"
    return "project" if _is_a_project_redline(caller, draft) else "global"


def _is_a_project_redline(caller: Caller, draft: Draft) -> bool:
    scope = caller.project_scope()
    # A mere proposal must not narrow what the user saves.
    statuses = ("active", "proposed") if caller.agent else ("active",)
    twins = Store(scope).where("text", draft["text"]) if scope else []
    return any(twin.is_redline and twin.status in statuses and not twin.retires for twin in twins)


def _scope_name(caller: Caller, draft: Draft) -> ScopeName:
    is_redline = draft.get("kind") == "redline"
    name = draft.get("scope") or usual_scope(caller, draft)
    if "supersedes" in draft:  # a correction goes where its predecessor is
        scope, draft["supersedes"] = caller.locate(draft["supersedes"])
        name = scope.name
        if draft.get("scope", name) != name:
            place = name_of(f"term.{name}")
            raise MemcoreError("editing.other_scope", id=draft["supersedes"], scope=place)
    elif name == "global" and not is_redline:
        raise MemcoreError("editing.global_holds_redlines")
    if is_redline and name not in ("global", "project"):
        raise MemcoreError("editing.redline_scope")
    return name
