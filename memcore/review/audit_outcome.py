"""The end of an audit: its date, what was decided, and what remains."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing.transaction import holding, scope_to_write
from memcore.messages import say
from memcore.model.entry import REJECTED
from memcore.review import audit, audit_dates
from memcore.review.audit_answers import MERGED, RETIRED, REWORDED, REWORDED_AS
from memcore.storage import settings
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.recall.origins import Check
    from memcore.review.types import AuditOutcome, Fate

_FATES: tuple[Fate, ...] = ("kept", "reworded", "retired", "rejected")
_REWORDED_PROPOSAL = f"{REJECTED}: {REWORDED_AS}"


def finish(caller: Caller, check: Check | None) -> AuditOutcome:
    caller.require_user("audit")
    since = audit_dates.start(caller)
    now = _record(caller)
    changed = _decided_since(caller, since)
    left = audit.agenda(caller, check)
    remaining = len(left["items"]) + left["postponed"]
    next_due = audit_dates.due_after(now)
    counts = {fate: len(ids) for fate, ids in changed.items()}
    summary = [say("audit.decided", **counts) if any(counts.values()) else say("audit.undecided")]
    summary.append(say("audit.next_due", date=next_due))
    if remaining:
        summary.append(say("audit.remaining", count=remaining))
    return {
        "audited_at": now,
        "next_due": next_due,
        "changed": changed,
        "remaining": remaining,
        "summary": summary,
    }


def _record(caller: Caller) -> str:
    now = clock.stamp()
    if not caller.tenant:
        settings.write(scope_to_write(caller, "global"), "audited_at", now)
    if caller.tenant or caller.project().id:
        name = "tenant_audited_at" if caller.tenant else "project_audited_at"
        with holding(caller, scope_to_write(caller, "project")) as scope:
            settings.write(scope, name, now)
    return now


def _decided_since(caller: Caller, since: str) -> dict[Fate, list[str]]:
    """It is read from the entries, since one audit can go on in several places."""
    decided: dict[Fate, list[str]] = {fate: [] for fate in _FATES}
    new_wordings = set()
    for scope in caller.scopes():
        if scope.name == "global" and not caller.reaches_home:
            continue
        for entry in Store(scope).entries():
            if fate := _fate(entry, since):
                decided[fate].append(entry.id)
            if fate == "reworded":
                new_wordings.add(entry.superseded_by or entry["reason"].split()[-1])
    decided["kept"] = [entry_id for entry_id in decided["kept"] if entry_id not in new_wordings]
    return decided


def _fate(entry: Entry, since: str) -> Fate | None:
    is_reviewed = entry.get("reviewed_at", "") >= since
    if entry["status"] != "retired":
        given = entry.get("feedback", ())
        is_distinct = any(item["verdict"] == "distinct" and item["at"] >= since for item in given)
        return "kept" if is_reviewed or is_distinct else None
    reason = entry.get("reason", "") if entry.get("retired_at", "") >= since else ""
    if reason in (REWORDED, MERGED) or reason.startswith(_REWORDED_PROPOSAL):
        return "reworded"
    if is_reviewed and entry.was_rejected:
        return "rejected"
    return "retired" if is_reviewed or reason == RETIRED else None
