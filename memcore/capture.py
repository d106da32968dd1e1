"""Writing entries: repeats, corrections, proposals and the redline budget."""

from __future__ import annotations

from collections.abc import Mapping

from memcore import block, clock, search
from memcore import draft as drafts
from memcore.bulk import without_cycle_collection
from memcore.entry import Entry, Receipt
from memcore.errors import MemcoreError
from memcore.store import new_uid
from memcore.transaction import changing, scope_to_write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from memcore.context import Context
    from memcore.home import Scope
    from memcore.ledger import Record
    from memcore.store import Store


def capture(context: Context, given: Mapping[str, Any]) -> Receipt:
    draft = drafts.checked(given, context.agent)
    scope = _scope_for(context, draft, {})
    with changing(context, scope) as store:
        result = write(store, draft, context.agent)
    if result.decision != "unchanged":
        result["similar"] = search.similar(scope, result.entry, context.hurried)
    if result.entry.state == "expired":
        result.warnings.append("its end date has passed already, so it will not be injected")
    return with_warnings(result, store)


@without_cycle_collection()
def capture_many(context: Context, items: Iterable[Mapping[str, Any]]) -> list[Receipt]:
    receipts: dict[int, Receipt] = {}
    scopes: dict[str, Scope] = {}
    batches: dict[str, list[tuple[int, Record]]] = {}
    for number, given in enumerate(items):
        try:
            if not isinstance(given, Mapping):
                raise MemcoreError('each item is a dict, such as {"text": "..."}')
            draft = drafts.checked(given, context.agent)
            batches.setdefault(_scope_for(context, draft, scopes).name, []).append((number, draft))
        except MemcoreError as error:
            receipts[number] = refusal(error)
    for name, batch in batches.items():
        with changing(context, scopes[name]) as store:
            for number, draft in batch:
                try:
                    receipts[number] = write(store, draft, context.agent)
                except MemcoreError as error:
                    receipts[number] = refusal(error)
        with_warnings(receipts[batch[-1][0]], store)
    return [receipts[number] for number in range(len(receipts))]


def refusal(error: MemcoreError) -> Receipt:
    return Receipt(decision="refused", entry=None, similar=[], error=str(error))


def receipt(store: Store, decision: str, entry: Entry, *undo: str, replaced: Iterable[Entry] = ()) -> Receipt:
    fields = {
        "similar": [],
        "replaced": list(replaced),
        "warnings": [],
        "store": store.path,
        "undo": list(undo) or None,
    }
    return Receipt(decision=decision, entry=entry, **fields)


def replace(store: Store, old: Entry, new: Entry, reason: str | None) -> Receipt:
    # A merge can leave a key with more than one value.
    holders = [other for other in store.where("key", new.key) if other.status == "active"] if new.key else []
    leaving = {entry.id: entry for entry in (old, *holders) if entry.id != new.id}.values()
    replaced = [store.retire(entry, reason, new) for entry in leaving]
    return receipt(store, "updated", new, "restore", old.id, replaced=replaced)


def with_warnings(result: Receipt, store: Store) -> Receipt:
    """Add what there is to say once the store has been saved."""
    warnings = result.setdefault("warnings", [])
    if store.damage:
        warnings.append(store.damage_notice())
    if store.scope.name == "global" and (count := len(block.redlines_among(store.entries()))) > block.ADVISED_REDLINES:
        warnings.append(
            f"there are {count} redlines, and each is sent with every prompt; keep to {block.ADVISED_REDLINES} or fewer"
        )
    return result


def _scope_for(context: Context, draft: Record, known: dict[str, Scope]) -> Scope:
    is_redline = draft.get("kind") == "redline"
    if is_redline and draft.get("scope", "global") != "global":
        raise MemcoreError("a redline applies in every project, so it takes no scope; choose another kind")
    if "supersedes" not in draft:
        name = "global" if is_redline else str(draft.get("scope", "project"))
        if name == "global" and not is_redline:
            raise MemcoreError("the global store holds only redlines; for a preference use the personal scope")
        return known.get(name) or known.setdefault(name, scope_to_write(context, name))
    scope, draft["supersedes"] = context.locate(draft["supersedes"])
    if draft.get("scope", scope.name) != scope.name or ("kind" in draft and is_redline != (scope.name == "global")):
        raise MemcoreError(
            f"{draft['supersedes']} is in the {scope.name} store; retire it, and save the new entry by itself"
        )
    return known.setdefault(scope.name, scope_to_write(context, scope.name))


def require_active(entry: Entry) -> Entry:
    if entry.status == "proposed":
        raise MemcoreError(f"{entry.id} is a proposal; the user can approve or reject it")
    if entry.status != "active":
        successor = f", and {entry.superseded_by} took its place" if entry.superseded_by else ""
        raise MemcoreError(f"{entry.id} is already retired{successor}")
    return entry


def check_budget(store: Store, entering: Entry, leaving: Entry | None = None) -> None:
    """Refuse a redline that would leave more of them than every prompt can carry."""
    if store.scope.name != "global":
        return
    staying = [entry for entry in block.redlines_among(store.entries()) if not (leaving and entry.id == leaving.id)]
    lines = [block.line(entry) for entry in (*staying, Entry({"id": f"g{store.header.get('next_id', 1)}", **entering}))]
    over = sum(map(block.cost, lines)) - block.REDLINE_BUDGET
    if over > 0:
        raise MemcoreError(
            f"the redlines would be {over:,} bytes too long to send whole; shorten this one or retire another"
        )


def write(store: Store, draft: Record, agent: bool) -> Receipt:
    """Apply one checked draft to an open store. A refusal leaves the store as it was."""
    if retried := _retried(store, draft):
        return receipt(store, "unchanged", retried)
    proposing = bool(draft.get("propose")) or (store.scope.name == "global" and (agent or draft["source"] != "user"))
    old, twin = _predecessor(store, draft), _twin(store, draft)
    if not twin:
        return _add(store, draft, old, proposing)
    if twin.status == "proposed":
        if proposing and (not old or old.id == twin.supersedes):
            return receipt(store, "unchanged", twin)
        # The user's own words settle the proposal, but not whatever else it wanted to retire.
        return _add(store, draft, old, proposing, settled=None if proposing or agent else twin)
    if twin.expired and twin.expires_at != draft.get("expires_at"):
        return _add(store, draft, old or twin, proposing)
    if not old or old.id == twin.id:
        return receipt(store, "unchanged", twin) if proposing else _annotate(store, twin, draft)
    return _add(store, draft, old, proposing) if proposing else replace(store, old, twin, draft.get("reason"))


def _retried(store: Store, draft: Record) -> Entry | None:
    """The entry that an earlier try with this external id made or found."""
    if "external_id" not in draft:
        return None
    alias = store.header.get("external_ids", {}).get(draft["external_id"])
    for earlier in store.where("id", alias) if alias else store.where("external_id", draft["external_id"]):
        if earlier.text != draft["text"]:
            raise MemcoreError(f"that external id is {earlier.id}'s, whose text differs; supersede it, or use a new id")
        return earlier
    return None


def _predecessor(store: Store, draft: Record) -> Entry | None:
    if "supersedes" in draft:
        return require_active(store.get(draft["supersedes"]))
    holders = store.where("key", draft["key"]) if "key" in draft else []
    return next((entry for entry in reversed(holders) if entry.status == "active"), None)


def _twin(store: Store, draft: Record) -> Entry | None:
    """The active entry with the same text, or else the proposal."""
    twins = [
        entry
        for entry in store.where("text", draft["text"])
        if entry.status in ("active", "proposed")
        and not entry.retires
        and entry.key in (None, draft.get("key", entry.key))
    ]
    return min(twins, key=lambda entry: entry.status != "active", default=None)


def _annotate(store: Store, twin: Entry, draft: Record) -> Receipt:
    """A repeat changes nothing, unless it brings a key, a tag or an end date that the entry lacks."""
    if "external_id" in draft:
        store.header.setdefault("external_ids", {})[draft["external_id"]] = twin.id
        store.dirty = True
    news: Record = {
        name: draft[name] for name in ("key", "expires_at") if draft.get(name) not in (None, twin.get(name))
    }
    if not set(draft.get("tags", ())) <= set(twin.tags or ()):
        news["tags"] = sorted({*draft["tags"], *(twin.tags or ())})
    if not news:
        return receipt(store, "unchanged", twin)
    # Dated as early as can be, so that in a merge it cannot undo a retirement made elsewhere.
    return receipt(store, "updated", store.change(twin, **news, updated_at=clock.just_after(twin.updated_at)))


def new_fields(store: Store, draft: Record, old: Entry | None = None) -> Record:
    """The fields of an active entry. Its kind, key and tags default to those of the one it replaces."""
    now = clock.stamp()
    fields = {
        "uid": draft.get("uid") or new_uid(),
        "kind": old.kind if old else "redline" if store.scope.name == "global" else "fact",
        "text": "",
        "source": "",
        "status": "active",
        "created_at": now,
        "updated_at": now,
    }
    if old:
        fields |= {name: old[name] for name in ("key", "tags") if name in old} | {"supersedes": old.id}
    return fields | {name: draft[name] for name in drafts.FIELDS if name in draft}


def _add(store: Store, draft: Record, old: Entry | None, proposing: bool, settled: Entry | None = None) -> Receipt:
    fields = new_fields(store, draft, old)
    if proposing:
        fields["status"] = "proposed"
        entry = store.add({**fields, "reason": draft["reason"]} if "reason" in draft else fields)
        return receipt(store, "proposed", entry, "reject", entry.id)
    check_budget(store, Entry(fields), old)
    entry = store.add(fields)
    if settled:
        store.retire(settled, "the user saved the same text", entry)
    if not old:
        return receipt(store, "created", entry, "supersede", entry.id)
    return replace(store, old, entry, draft.get("reason"))
