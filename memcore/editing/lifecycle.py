"""What happens to an entry after it is written: retirement, approval, rejection, restoration, feedback."""

from __future__ import annotations

from functools import partial

from memcore.editing import budget, decisions
from memcore.editing.capture import key_holders, receipt, replace, require_active, with_warnings
from memcore.editing.transaction import changing
from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.model.entry import REJECTED
from memcore.model.validation import checked_label
from memcore.storage.store import families, new_uid
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.entry import Entry, Receipt
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store

VERDICTS = ("overruled", "helpful")


def _on_entry(caller: Caller, entry_id: str, change: Callable[[Store, Entry], Receipt]) -> Receipt:
    scope, entry_id = caller.locate(entry_id)
    with changing(caller, scope) as store:
        result = change(store, store.get(entry_id))
    return with_warnings(caller, result, store)


def retire(caller: Caller, entry_id: str, by: str | None = None, reason: str | None = None) -> Receipt:
    reason = checked_label(reason, "the reason")

    def change(store: Store, entry: Entry) -> Receipt:
        require_active(entry)
        successor = require_active(store.get(by.strip().lower())) if by else None
        if successor and successor.id == entry.id:
            raise MemcoreError(f"{entry.id} cannot take its own place; name another entry")
        if caller.agent and (entry.is_redline or decisions.stands_by_the_user(store, entry)):
            return _propose_retirement(store, entry, reason or (f"{successor.id} covers it" if successor else None))
        return receipt(store, "updated", store.retire(entry, reason, successor), "restore", entry.id)

    return _on_entry(caller, entry_id, change)


def _propose_retirement(store: Store, entry: Entry, reason: str | None) -> Receipt:
    waiting = [proposal for proposal in store.where("retires", entry.id) if proposal.status == "proposed"]
    now = clock.stamp()
    fields = {"uid": new_uid(), "kind": entry.kind, "text": entry.text, "source": "ai", "status": "proposed"}
    fields |= {"created_at": now, "updated_at": now, "retires": entry.id, **({"reason": reason} if reason else {})}
    proposal = waiting[0] if waiting else store.add(fields)
    return receipt(store, "proposed", proposal, "reject", proposal.id)


def _require_proposal(store: Store, entry: Entry) -> None:
    if entry.status != "proposed":
        about = [other.id for other in store.history(entry) if other.status == "proposed"]
        way_out = f"the proposal about it is {about[0]}" if about else "`list --all` shows the proposals"
        raise MemcoreError(f"{entry.id} is {entry.status}, not a proposal; {way_out}")


def to_be_replaced(store: Store, proposal: Entry) -> list[Entry]:
    """The active entries that a proposal names. The user was shown those, so no other can stand in for them."""
    if proposal.held:  # several rewordings may have arrived at once; a rival correction stays, for the audit
        named = [entry for entry_id in proposal.replaces or () for entry in store.where("id", entry_id)]
        return [entry for entry in named or store.ancestors(proposal) if entry.status == "active"]
    named = store.where("id", proposal.retires or proposal.supersedes or "")
    for entry in named:
        if entry.status != "active" and store.latest(entry).status == "active":
            raise MemcoreError(f"{entry.id} has been replaced since {proposal.id} was proposed; reject the proposal")
    return [entry for entry in named if entry.status == "active"]


def _approve(caller: Caller, store: Store, entry: Entry) -> Receipt:
    if entry.status == "active" and not any(other.status == "proposed" for other in store.history(entry)):
        return receipt(store, "unchanged", entry)
    if entry.retires and entry.reason == "approved":
        return receipt(store, "unchanged", store.get(entry.retires))
    _require_proposal(store, entry)
    old = to_be_replaced(store, entry)
    if entry.retires:
        store.retire(entry, "approved")
        if not old:
            return receipt(store, "unchanged", store.get(entry.retires))
        return receipt(store, "updated", store.retire(old[0], entry.reason), "restore", old[0].id)
    budget.check(caller.home, store, entry, old)
    active = store.activate(entry)
    if old:
        return replace(store, old, active, entry.reason)
    return receipt(store, "created", active, "supersede", entry.id)


def approve(caller: Caller, entry_id: str) -> Receipt:
    caller.require_user("approve a proposal")
    return _on_entry(caller, entry_id, partial(_approve, caller))


def reject(caller: Caller, entry_id: str, reason: str | None = None) -> Receipt:
    caller.require_user("reject a proposal")
    why = ": ".join(filter(None, (REJECTED, checked_label(reason, "the reason"))))

    def change(store: Store, entry: Entry) -> Receipt:
        if entry.was_rejected:
            return receipt(store, "unchanged", entry)
        _require_proposal(store, entry)
        if entry.held:  # declined here; it stays in force where it came from
            entry = store.note(entry, status="retired", reason=why)
            return receipt(store, "updated", entry, "restore", entry.id)
        return receipt(store, "updated", store.retire(entry, why), *(() if entry.retires else ("restore", entry.id)))

    return _on_entry(caller, entry_id, change)


def _restore(caller: Caller, store: Store, entry: Entry) -> Receipt:
    if entry.in_force:
        return receipt(store, "unchanged", entry)
    if entry.status == "proposed" or entry.retires:
        raise MemcoreError(f"{entry.id} is a proposal, not a retired entry")
    # Only one version is in force at a time. An entry that was merely named as covering this one stays.
    history = store.history(entry)
    family = families(history)
    versions = [version for version in history if family[version.id] == family[entry.id]]
    rivals = {rival.id: rival for rival in versions + key_holders(store, entry.key, entry.is_redline)}
    leaving = [rival for rival in rivals.values() if rival.status == "active" and rival.id != entry.id]
    budget.check(caller.home, store, entry, leaving)
    entry = store.activate(store.change(entry, expires_at=None) if entry.expired else entry)
    replaced = [store.retire(rival, f"{entry.id} was restored", entry) for rival in leaving]
    undo = ("restore", leaving[0].id) if leaving else ("supersede", entry.id)
    return receipt(store, "updated", entry, *undo, replaced=replaced)


def restore(caller: Caller, entry_id: str) -> Receipt:
    caller.require_user("restore an entry")
    return _on_entry(caller, entry_id, partial(_restore, caller))


def feedback(caller: Caller, entry_id: str, verdict: str, note: str | None = None) -> Receipt:
    if verdict not in VERDICTS:
        raise MemcoreError(f"the verdict must be {' or '.join(VERDICTS)}")
    note = checked_label(note, "the note")
    item = {"verdict": verdict, "by": "ai" if caller.agent else "user", **({"note": note} if note else {})}

    def change(store: Store, entry: Entry) -> Receipt:
        earlier = entry.feedback or []
        if any({**item, "at": other["at"]} == other and clock.days_since(other["at"]) < 1 for other in earlier):
            return receipt(store, "unchanged", entry)
        return _note(store, entry, feedback=[*earlier, {"at": clock.stamp(), **item}])

    return _on_entry(caller, entry_id, change)


def mark_reviewed(caller: Caller, entry_id: str) -> Receipt:
    return _on_entry(caller, entry_id, lambda store, entry: _note(store, entry, reviewed_at=clock.stamp()))


def mark_distinct(caller: Caller, entry_id: str, other_id: str) -> Receipt:
    """Record that two entries that read alike both hold, so that no audit asks again."""

    def change(store: Store, entry: Entry) -> Receipt:
        item = {"at": clock.stamp(), "verdict": "distinct", "of": store.get(other_id).uid}
        return _note(store, entry, feedback=[*(entry.feedback or ()), item])

    return _on_entry(caller, entry_id, change)


def _note(store: Store, entry: Entry, **evidence: object) -> Receipt:
    return receipt(store, "updated", store.note(entry, **evidence))


def settle(caller: Caller, entry_id: str) -> Receipt:
    """Confirm an entry and its other versions as they stand, over any decisions that another home made otherwise."""

    def change(store: Store, entry: Entry) -> Receipt:
        for version in store.history(entry):
            for aspect in changes.disputed(version):
                version = store.change(version, **{field: version.get(field) for field in changes.ASPECTS[aspect]})
        return receipt(store, "updated", store.get(entry.id))

    return _on_entry(caller, entry_id, change)
