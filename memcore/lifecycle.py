"""What happens to an entry after it is written: retirement, approval, rejection, restoration, feedback."""

from __future__ import annotations

from memcore import clock
from memcore.capture import check_budget, receipt, require_active, with_warnings
from memcore.draft import checked_label
from memcore.errors import MemcoreError
from memcore.store import new_uid
from memcore.transaction import changing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.context import Context
    from memcore.entry import Entry, Receipt
    from memcore.store import Store

VERDICTS = ("overruled", "helpful")


def _on_entry(context: Context, entry_id: str, change: Callable[[Store, Entry], Receipt]) -> Receipt:
    scope, entry_id = context.locate(entry_id)
    with changing(context, scope) as store:
        result = change(store, store.get(entry_id))
    return with_warnings(result, store)


def retire(context: Context, entry_id: str, by: str | None = None, reason: str | None = None) -> Receipt:
    reason = checked_label(reason, "the reason")

    def change(store: Store, entry: Entry) -> Receipt:
        require_active(entry)
        successor = require_active(store.get(by.strip().lower())) if by else None
        if successor and successor.id == entry.id:
            raise MemcoreError(f"{entry.id} cannot take its own place; name another entry")
        if context.agent and store.scope.name == "global":
            return _propose_retirement(store, entry, reason or (f"{successor.id} covers it" if successor else None))
        return receipt(store, "updated", store.retire(entry, reason, successor), "restore", entry.id)

    return _on_entry(context, entry_id, change)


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


def in_force_as(store: Store, entry_id: str | None) -> Entry | None:
    """The version of an entry that is in force, if there is one."""
    latest = [store.latest(entry) for entry in store.where("id", entry_id)] if entry_id else []
    return next((entry for entry in latest if entry.status == "active"), None)


def _approve(store: Store, entry: Entry) -> Receipt:
    if entry.status == "active" and not any(other.status == "proposed" for other in store.history(entry)):
        return receipt(store, "unchanged", entry)
    if entry.retires and entry.reason == "approved":
        return receipt(store, "unchanged", store.get(entry.retires))
    _require_proposal(store, entry)
    if entry.retires:
        # The user was shown that entry's text, so a later version of it is not theirs to lose by this approval.
        target = require_active(store.get(entry.retires))
        store.retire(entry, "approved")
        return receipt(store, "updated", store.retire(target, entry.reason), "restore", target.id)
    # What a held redline replaced was retired when it arrived; a rival correction stays, for the audit.
    old = None if entry.held else in_force_as(store, entry.supersedes)
    check_budget(store, entry, old)
    if old:
        store.retire(old, entry.reason, entry)
        return receipt(store, "updated", store.activate(entry), "restore", old.id)
    return receipt(store, "created", store.activate(entry), "supersede", entry.id)


def approve(context: Context, entry_id: str) -> Receipt:
    context.require_user("approve a proposal")
    return _on_entry(context, entry_id, _approve)


def reject(context: Context, entry_id: str, reason: str | None = None) -> Receipt:
    context.require_user("reject a proposal")
    why = ": ".join(filter(None, ("rejected", checked_label(reason, "the reason"))))

    def change(store: Store, entry: Entry) -> Receipt:
        if entry.status == "retired" and (entry.reason or "").startswith("rejected"):
            return receipt(store, "unchanged", entry)
        _require_proposal(store, entry)
        if entry.held:  # declined here; it stays in force where it came from
            entry = store.change(entry, status="retired", reason=why, updated_at=entry.updated_at)
            return receipt(store, "updated", entry, "restore", entry.id)
        return receipt(store, "updated", store.retire(entry, why), *(() if entry.retires else ("restore", entry.id)))

    return _on_entry(context, entry_id, change)


def _restore(store: Store, entry: Entry) -> Receipt:
    if entry.status == "active" and not entry.expired:
        return receipt(store, "unchanged", entry)
    if entry.status == "proposed" or entry.retires:
        raise MemcoreError(f"{entry.id} is a proposal, not a retired entry")
    # Only one version is in force at a time. An entry that was merely named as covering this one stays.
    line = {entry.id}
    versions = store.history(entry)
    for version in versions + versions[::-1]:
        if version.supersedes and line & {version.id, version.supersedes}:
            line |= {version.id, version.supersedes}
    rivals = [version for version in versions if version.id in line] + (
        store.where("key", entry.key) if entry.key else []
    )
    leaving = list({rival.id: rival for rival in rivals if rival.status == "active" and rival.id != entry.id}.values())
    check_budget(store, entry, leaving[0] if leaving else None)
    entry = store.activate(store.change(entry, expires_at=None) if entry.expired else entry)
    result = receipt(store, "updated", entry, *(("restore", leaving[0].id) if leaving else ("supersede", entry.id)))
    for rival in leaving:
        store.retire(rival, f"{entry.id} was restored", entry)
        result.warnings.append(f"{rival.id} is another version of it, and is now retired")
    return result


def restore(context: Context, entry_id: str) -> Receipt:
    context.require_user("restore an entry")
    return _on_entry(context, entry_id, _restore)


def feedback(context: Context, entry_id: str, verdict: str, note: str | None = None) -> Receipt:
    if verdict not in VERDICTS:
        raise MemcoreError(f"the verdict must be {' or '.join(VERDICTS)}")
    note = checked_label(note, "the note")
    item = {"verdict": verdict, "by": "ai" if context.agent else "user", **({"note": note} if note else {})}

    def change(store: Store, entry: Entry) -> Receipt:
        earlier = entry.feedback or []
        if any({**item, "at": other["at"]} == other and clock.days_since(other["at"]) < 1 for other in earlier):
            return receipt(store, "unchanged", entry)
        return _note(store, entry, feedback=[*earlier, {"at": clock.stamp(), **item}])

    return _on_entry(context, entry_id, change)


def mark_reviewed(context: Context, entry_id: str) -> Receipt:
    return _on_entry(context, entry_id, lambda store, entry: _note(store, entry, reviewed_at=clock.stamp()))


def mark_distinct(context: Context, entry_id: str, other_id: str) -> Receipt:
    """Record that two entries that read alike both hold, so that no audit asks again."""

    def change(store: Store, entry: Entry) -> Receipt:
        item = {"at": clock.stamp(), "verdict": "distinct", "of": store.get(other_id).uid}
        return _note(store, entry, feedback=[*(entry.feedback or ()), item])

    return _on_entry(context, entry_id, change)


def _note(store: Store, entry: Entry, **evidence: object) -> Receipt:
    # Evidence about an entry is not a change to it, so updated_at stays.
    return receipt(store, "updated", store.change(entry, updated_at=entry.updated_at, **evidence))
