"""What happens to an entry once written: retirement, approval, rejection, restoration, feedback."""

from __future__ import annotations

from memcore.editing import budget, decisions
from memcore.editing.receipts import name_the_reach, receipt, with_warnings
from memcore.editing.transaction import changing
from memcore.editing.writing import replace, require_active
from memcore.errors import MemcoreError
from memcore.model import changes, contested
from memcore.model.entry import REJECTED, Entry
from memcore.model.validation import checked_label
from memcore.storage import versions
from memcore.storage.store import new_uid
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.entry import Receipt
    from memcore.model.types import Feedback
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store

_APPROVED = "approved"  # the reason of a proposal to retire something, once it is carried out


def _on_entry(caller: Caller, entry_id: str, change: Callable[[Store, Entry], Receipt]) -> Receipt:
    scope, entry_id = caller.locate(entry_id)
    with changing(caller, scope) as store:
        result = change(store, store.get(entry_id))
    return with_warnings(caller, result, store)


def retire(
    caller: Caller, entry_id: str, by: str | None = None, reason: str | None = None
) -> Receipt:
    """`by` is the id of an entry that takes its place."""
    reason = checked_label(reason, "reason")

    def change(store: Store, entry: Entry) -> Receipt:
        require_active(entry)
        successor = require_active(store.get(by.strip().lower())) if by else None
        if successor == entry:
            raise MemcoreError("editing.own_successor", id=entry.id)
        if caller.agent and (entry.is_standing or decisions.stands_by_the_user(store, entry)):
            covered = f"{successor.id} covers it" if successor else None
            return _propose_retirement(store, entry, reason or covered)
        retired = store.retire(entry, reason, successor)
        return receipt(store, "updated", retired, ["restore", entry.id], before=entry)

    return _on_entry(caller, entry_id, change)


def _propose_retirement(store: Store, entry: Entry, reason: str | None) -> Receipt:
    for proposal in store.where("retires", entry.id):
        if proposal.status == "proposed":
            return receipt(store, "proposed", proposal, ["reject", proposal.id])
    fields = Entry(uid=new_uid(), kind=entry.kind, text=entry.text, source="ai", status="proposed")
    fields.update(created_at=clock.stamp(), updated_at=clock.stamp(), retires=entry.id)
    if reason:
        fields["reason"] = reason
    proposal = store.add(fields)
    return receipt(store, "proposed", proposal, ["reject", proposal.id])


def _proposals_about(store: Store, entry: Entry) -> list[Entry]:
    return [other for other in versions.history(store, entry) if other.status == "proposed"]


def _require_proposal(store: Store, entry: Entry) -> None:
    if entry.status == "proposed":
        return
    for proposal in _proposals_about(store, entry):
        raise MemcoreError("editing.has_a_proposal", id=entry.id, proposal=proposal.id)
    raise MemcoreError("editing.not_a_proposal", id=entry.id)


def to_be_replaced(store: Store, proposal: Entry) -> list[Entry]:
    """The active entries that a proposal names. The user saw those, so no others can stand in."""
    if replaced := versions.replaced_since(store, proposal):
        raise MemcoreError("editing.stale_proposal", id=replaced.id, proposal=proposal.id)
    return [entry for entry in versions.named_by(store, proposal) if entry.status == "active"]


def approve(caller: Caller, entry_id: str) -> Receipt:
    caller.require_user("approve")

    def change(store: Store, entry: Entry) -> Receipt:
        if entry.status == "active" and not _proposals_about(store, entry):
            return receipt(store, "unchanged", entry)
        if entry.retires:
            return _approve_retirement(store, entry, entry.retires)
        _require_proposal(store, entry)
        old = to_be_replaced(store, entry)
        budget.check(caller.home, store, entry, old)
        active = store.activate(entry)
        if old:
            return replace(store, old, active, entry.reason)
        return receipt(store, "created", active, ["supersede", entry.id])

    return name_the_reach(_on_entry(caller, entry_id, change))


def _approve_retirement(store: Store, proposal: Entry, target_id: str) -> Receipt:
    if proposal.reason != _APPROVED:
        _require_proposal(store, proposal)
        targets = to_be_replaced(store, proposal)
        store.retire(proposal, _APPROVED)
        for target in targets:
            retired = store.retire(target, proposal.reason)
            return receipt(store, "updated", retired, ["restore", target_id], before=target)
    return receipt(store, "unchanged", store.get(target_id))


def reject(caller: Caller, entry_id: str, reason: str | None = None) -> Receipt:
    caller.require_user("reject")
    reason = checked_label(reason, "reason")
    why = f"{REJECTED}: {reason}" if reason else REJECTED

    def change(store: Store, entry: Entry) -> Receipt:
        if entry.was_rejected:
            return receipt(store, "unchanged", entry)
        _require_proposal(store, entry)
        if entry.held:  # it is declined here, and stays in force where it came from
            rejected = store.note(entry, status="retired", reason=why)
        else:
            rejected = store.retire(entry, why)
        undo = [] if entry.retires else ["restore", entry.id]
        return receipt(store, "updated", rejected, undo)

    return _on_entry(caller, entry_id, change)


def restore(caller: Caller, entry_id: str) -> Receipt:
    caller.require_user("restore")

    def change(store: Store, entry: Entry) -> Receipt:
        if entry.in_force:
            return receipt(store, "unchanged", entry)
        if entry.status == "proposed" or entry.retires:
            raise MemcoreError("editing.proposal_is_not_retired", id=entry.id)
        leaving = _versions_in_force(store, entry)
        budget.check(caller.home, store, entry, leaving)
        if entry.expired:
            entry = store.change(entry, expires_at=None)
        entry = store.activate(entry)
        replaced = [store.retire(rival, f"{entry.id} was restored", entry) for rival in leaving]
        undo = ["restore", leaving[0].id] if leaving else ["supersede", entry.id]
        return receipt(store, "updated", entry, undo, replaced)

    return _on_entry(caller, entry_id, change)


def _versions_in_force(store: Store, entry: Entry) -> list[Entry]:
    """Those that must leave if it returns. An entry that was only said to cover it is not one."""
    history = versions.history(store, entry)
    family = versions.families(history)
    rivals = [version for version in history if family[version.id] == family[entry.id]]
    rivals += versions.key_holders(store, entry.key, entry.is_redline)
    rivals += versions.twins(store, entry)
    active = {rival.id: rival for rival in rivals if rival.status == "active"}
    active.pop(entry.id, None)
    return list(active.values())


def feedback(caller: Caller, entry_id: str, verdict: str, note: str | None = None) -> Receipt:
    if verdict not in ("overruled", "helpful"):
        raise MemcoreError("editing.unknown_verdict")
    item: Feedback = {
        "at": clock.stamp(),
        "verdict": "overruled" if verdict == "overruled" else "helpful",
        "by": "ai" if caller.agent else "user",
    }
    if note := checked_label(note, "note"):
        item["note"] = note

    def change(store: Store, entry: Entry) -> Receipt:
        for earlier in entry.feedback or ():
            if {**item, "at": earlier["at"]} == earlier and clock.days_since(earlier["at"]) < 1:
                return receipt(store, "unchanged", entry)
        return _add_feedback(store, entry, item)

    return _on_entry(caller, entry_id, change)


def _add_feedback(store: Store, entry: Entry, item: Feedback) -> Receipt:
    return receipt(store, "updated", store.note(entry, feedback=[*(entry.feedback or ()), item]))


def mark_reviewed(caller: Caller, entry_id: str) -> Receipt:
    def change(store: Store, entry: Entry) -> Receipt:
        return receipt(store, "updated", store.note(entry, reviewed_at=clock.stamp()))

    return _on_entry(caller, entry_id, change)


def mark_kept(caller: Caller, entry_id: str) -> Receipt:
    """Record that an imported entry holds whatever its file says, so that it is never marked."""

    def change(store: Store, entry: Entry) -> Receipt:
        return _add_feedback(store, entry, {"at": clock.stamp(), "verdict": "kept", "by": "user"})

    return _on_entry(caller, entry_id, change)


def decline_changes(caller: Caller, entry_id: str) -> Receipt:
    """Record that a redline stays as it is, so that no sync reports the same changes again."""

    def change(store: Store, entry: Entry) -> Receipt:
        return receipt(store, "updated", store.note(entry, contested=contested.declined(entry)))

    return _on_entry(caller, entry_id, change)


def mark_distinct(caller: Caller, entry_id: str, other_id: str) -> Receipt:
    """Record that two entries that read alike both hold, so that no audit asks again."""

    def change(store: Store, entry: Entry) -> Receipt:
        item: Feedback = {"at": clock.stamp(), "verdict": "distinct", "of": store.get(other_id).uid}
        return _add_feedback(store, entry, item)

    return _on_entry(caller, entry_id, change)


def settle(caller: Caller, entry_id: str) -> Receipt:
    """Confirm an entry's versions as they stand, over what another home decided otherwise."""

    def change(store: Store, entry: Entry) -> Receipt:
        for version in versions.history(store, entry):
            for aspect in changes.disputed(version):
                fields = {field: version.get(field) for field in changes.ASPECTS[aspect]}
                version = store.change(version, **fields)
        return receipt(store, "updated", store.get(entry.id))

    return _on_entry(caller, entry_id, change)
