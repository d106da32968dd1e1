"""Writing entries: repeats, corrections, proposals and the redline budget."""

from __future__ import annotations

from collections.abc import Mapping

from memcore.editing import budget, decisions
from memcore.editing.transaction import changing, scope_to_write
from memcore.errors import MemcoreError
from memcore.model import changes, validation
from memcore.model.entry import Entry, Receipt
from memcore.recall import search
from memcore.storage.store import new_uid
from memcore.util import clock
from memcore.util.gc_pause import without_cycle_collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record
    from memcore.storage.store import Store

INHERITED = ("key", "tags", "expires_at")


def capture(caller: Caller, given: Mapping[str, Any]) -> Receipt:
    draft = validation.checked(given, caller.agent)
    caller = caller.within(draft.get("scope"))
    scope = _scope_for(caller, draft, {})
    with changing(caller, scope) as store:
        result = write(caller, store, draft)
    if result.decision != "unchanged":
        result["similar"] = search.similar(scope, result.entry, caller.hurried)
    if result.entry.state == "expired":
        result.warnings.append("its end date has passed already, so it will not be injected")
    return with_warnings(caller, result, store)


@without_cycle_collection()
def capture_many(caller: Caller, items: Iterable[Mapping[str, Any]]) -> list[Receipt]:
    receipts: dict[int, Receipt] = {}
    scopes: dict[str, Scope] = {}
    batches: dict[str, list[tuple[int, Record]]] = {}
    for number, given in enumerate(items):
        try:
            if not isinstance(given, Mapping):
                raise MemcoreError('each item is a dict, such as {"text": "..."}')
            draft = validation.checked(given, caller.agent)
            scope = _scope_for(caller.within(draft.get("scope")), draft, scopes)
            batches.setdefault(scope.name, []).append((number, draft))
        except MemcoreError as error:
            receipts[number] = refusal(error)
    for name, batch in batches.items():
        with changing(caller.within(name), scopes[name]) as store:
            for number, draft in batch:
                try:
                    receipts[number] = write(caller, store, draft)
                except MemcoreError as error:
                    receipts[number] = refusal(error)
        with_warnings(caller, receipts[batch[-1][0]], store)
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


def key_holders(store: Store, key: str | None, is_redline: bool) -> list[Entry]:
    """The active entries under a key. A merge can leave more than one."""
    holders = store.where("key", key) if key else []
    return [entry for entry in holders if entry.status == "active" and entry.is_redline == is_redline]


def replace(store: Store, old: list[Entry], new: Entry, reason: str | None) -> Receipt:
    leaving = {entry.id: entry for entry in (*old, *key_holders(store, new.key, new.is_redline))}
    replaced = [store.retire(entry, reason, new) for entry in leaving.values() if entry.id != new.id]
    return receipt(store, "updated", new, "restore", old[0].id, replaced=replaced)


def with_warnings(caller: Caller, result: Receipt, store: Store) -> Receipt:
    """Add what there is to say once the store has been saved."""
    warnings = result.setdefault("warnings", [])
    if store.damage:
        warnings.append(store.damage_notice())
    if result.entry and result.entry.is_redline:
        warnings += budget.advice(caller.home, store)
    return result


def usual_scope(caller: Caller, draft: Record) -> str:
    """A redline is for every project, unless it is a tenant's."""
    return "global" if draft.get("kind") == "redline" and not caller.tenant else "project"


def _scope_for(caller: Caller, draft: Record, known: dict[str, Scope]) -> Scope:
    is_redline = draft.get("kind") == "redline"
    name = draft.get("scope", usual_scope(caller, draft))
    if "supersedes" in draft:
        scope, draft["supersedes"] = caller.locate(draft["supersedes"])
        if draft.get("scope", scope.name) != scope.name:
            raise MemcoreError(
                f"{draft['supersedes']} is in the {scope.name} store; retire it, and save the new entry by itself"
            )
        name = scope.name
    elif name == "global" and not is_redline:
        raise MemcoreError("the global store holds only redlines; for a preference use the personal scope")
    if is_redline and name not in ("global", "project"):
        raise MemcoreError("a redline is for every project or for one, so its scope is global or project")
    if name not in known:
        known[name] = scope_to_write(caller, name)
    caller.require_reach(known[name])
    return known[name]


def require_active(entry: Entry) -> Entry:
    if entry.status == "proposed":
        raise MemcoreError(f"{entry.id} is a proposal; the user can approve or reject it")
    if entry.status != "active":
        successor = f", and {entry.superseded_by} took its place" if entry.superseded_by else ""
        raise MemcoreError(f"{entry.id} is already retired{successor}")
    return entry


def write(caller: Caller, store: Store, draft: Record) -> Receipt:
    """Apply one checked draft to an open store. A refusal leaves the store as it was."""
    if retried := _retried(store, draft):
        return receipt(store, "unchanged", retried)
    old = _predecessor(store, draft)
    is_redline = old.is_redline if old else _is_redline(store, draft)
    same_text = [entry for entry in store.where("text", draft["text"]) if not entry.retires]
    twin = _twin([entry for entry in same_text if entry.is_redline == is_redline], draft)
    proposing = bool(draft.get("propose")) or (is_redline and (caller.agent or draft["source"] != "user"))
    if store.author != changes.USER and not proposing:
        proposing = _would_undo_a_decision(store, draft, old, twin)
        if proposing and twin and twin.in_force and not old:
            return _add(caller, store, draft, twin, proposing)
    if not twin:
        return _add(caller, store, draft, old, proposing)
    if twin.status == "proposed":
        if proposing and (not old or old.id == twin.supersedes):
            return receipt(store, "unchanged", twin)
        # The user's own words settle the proposal, but not whatever else it wanted to retire.
        return _add(caller, store, draft, old, proposing, settled=None if proposing or caller.agent else twin)
    if twin.expired and twin.expires_at != draft.get("expires_at"):
        return _add(caller, store, draft, old or twin, proposing)
    if not old or old.id == twin.id:
        return receipt(store, "unchanged", twin) if proposing else _annotate(store, twin, draft)
    if proposing:
        return _add(caller, store, draft, old, proposing)
    return replace(store, [old], twin, draft.get("reason"))


def _is_redline(store: Store, draft: Record) -> bool:
    return store.scope.name == "global" or draft.get("kind") == "redline"


def _would_undo_a_decision(store: Store, draft: Record, old: Entry | None, twin: Entry | None) -> bool:
    """Whether an agent or an import would bring back what the user ended, or end what they decided on."""
    if old and not (twin and twin.id == old.id) and decisions.stands_by_the_user(store, old):
        return True
    if twin and twin.status == "active":
        changes_its_end = twin.expired or draft.get("expires_at", twin.expires_at) != twin.expires_at
        return changes_its_end and twin.source != "ai"
    # An import has its own rules for that, since the user can ask it for what they purged.
    return store.author == changes.AGENT and decisions.was_withdrawn(store, draft["text"])


def external_uid(external_id: str) -> str:
    """What stays of a purged entry's external id, so that a retry does not bring the entry back."""
    from memcore.storage.repair import uid_of

    return uid_of(f"external id {external_id}")


def _retried(store: Store, draft: Record) -> Entry | None:
    """The entry that an earlier try with this external id made or found."""
    if "external_id" not in draft:
        return None
    if store.header.get("purged") and external_uid(draft["external_id"]) in store.header["purged"]:
        raise MemcoreError("the entry with that external id was purged; use a new id to save it again")
    alias = store.header.get("external_ids", {}).get(draft["external_id"])
    for earlier in store.where("id", alias) if alias else store.where("external_id", draft["external_id"]):
        if earlier.text != draft["text"]:
            raise MemcoreError(f"that external id is {earlier.id}'s, whose text differs; supersede it, or use a new id")
        return earlier
    return None


def _predecessor(store: Store, draft: Record) -> Entry | None:
    if "supersedes" not in draft:
        return next(reversed(key_holders(store, draft.get("key"), _is_redline(store, draft))), None)
    old = require_active(store.get(draft["supersedes"]))
    if "kind" in draft and (draft["kind"] == "redline") != old.is_redline:
        raise MemcoreError(f"{old.id} is a {old.kind}; retire it, and save the new entry by itself")
    return old


def _twin(same_text: list[Entry], draft: Record) -> Entry | None:
    """The active entry with the same text, or else the proposal."""
    twins = [
        entry
        for entry in same_text
        if entry.status in ("active", "proposed") and entry.key in (None, draft.get("key", entry.key))
    ]
    return min(twins, key=lambda entry: entry.status != "active", default=None)


def _annotate(store: Store, twin: Entry, draft: Record) -> Receipt:
    """A repeat changes nothing, unless it brings a key, a tag or an end date that the entry lacks."""
    if "external_id" in draft:
        store.header.setdefault("external_ids", {})[draft["external_id"]] = twin.id
        store.dirty = True
    news: Record = {
        name: draft[name] for name in ("key", "expires_at") if name in draft and draft[name] != twin.get(name)
    }
    if not set(draft.get("tags", ())) <= set(twin.tags or ()):
        news["tags"] = sorted({*draft["tags"], *(twin.tags or ())})
    if not news:
        return receipt(store, "unchanged", twin)
    return receipt(store, "updated", store.change(twin, **news))


def new_fields(store: Store, draft: Record, old: Entry | None = None) -> Record:
    """The fields of an active entry. Its kind, key, tags and expiry default to those of the one it replaces."""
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
        fields |= {name: old[name] for name in INHERITED if name in old} | {"supersedes": old.id}
        if old.expired and "supersedes" not in draft:  # a repeat, or a key's next value, begins anew
            del fields["expires_at"]
    fields |= {name: draft[name] for name in validation.FIELDS if name in draft}
    return {name: value for name, value in fields.items() if value is not None}


def _add(
    caller: Caller, store: Store, draft: Record, old: Entry | None, proposing: bool, settled: Entry | None = None
) -> Receipt:
    fields = new_fields(store, draft, old)
    if proposing:
        fields["status"] = "proposed"
        entry = store.add({**fields, "reason": draft["reason"]} if "reason" in draft else fields)
        return receipt(store, "proposed", entry, "reject", entry.id)
    budget.check(caller.home, store, Entry(fields), [old] if old else [])
    entry = store.add(fields)
    if settled:
        store.retire(settled, "the user saved the same text", entry)
    if not old:
        return receipt(store, "created", entry, "supersede", entry.id)
    return replace(store, [old], entry, draft.get("reason"))
