"""What each answer in an audit does. The terminal and the console only pass the answers on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import capture, lifecycle, writing
from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.review.audit import SECTIONS
from memcore.storage import settings
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.entry import Receipt
    from memcore.projects.caller import Caller
    from memcore.review.types import Answer, Section

_REWORDED = "reworded in the audit"
_RETIRED = "retired in the audit"


def decide(
    caller: Caller, section: Section, answer: Answer, ids: list[str], text: str | None = None
) -> Receipt:
    """Keep, reword or retire the first of an item's entries."""
    caller.require_user("audit")
    if section not in SECTIONS:
        raise MemcoreError("review.bad_section", sections=", ".join(SECTIONS))
    if answer not in ("keep", "reword", "retire"):
        raise MemcoreError("review.bad_answer")
    count = 2 if section == "pairs" else 1
    if len(ids) != count:
        raise MemcoreError("review.bad_ids", section=section, count=count)
    if section == "proposals":
        return _decide_proposal(caller, answer, ids[0], text)
    if section == "pairs":
        return _decide_pair(caller, answer, ids[0], ids[1], text)
    return _decide_entry(caller, section, answer, ids[0], text)


def finish(caller: Caller) -> None:
    caller.require_user("audit")
    if caller.tenant:
        with holding(caller, scope_to_write(caller, "project")) as scope:
            settings.write(scope, "tenant_audited_at", clock.stamp())
        return
    settings.write(scope_to_write(caller, "global"), "audited_at", clock.stamp())
    if caller.project().id:
        with holding(caller, scope_to_write(caller, "project")) as scope:
            settings.write(scope, "project_audited_at", clock.stamp())


def _decide_entry(
    caller: Caller, section: Section, answer: Answer, entry_id: str, text: str | None
) -> Receipt:
    if section == "disputed":
        settled = lifecycle.settle(caller, entry_id)
        if answer == "retire" and settled.entry.status == "retired":
            return settled
    if answer == "retire":
        return lifecycle.retire(caller, entry_id, None, _RETIRED)
    if section in ("disputed", "expired"):
        lifecycle.restore(caller, entry_id)
    if answer == "reword":
        return _reword(caller, entry_id, text)
    if section == "gone":
        lifecycle.mark_kept(caller, entry_id)
    if section == "contested":
        lifecycle.decline_changes(caller, entry_id)
    return lifecycle.mark_reviewed(caller, entry_id)


def _reword(caller: Caller, entry_id: str, text: str | None) -> Receipt:
    fields = {"text": text or "", "supersedes": entry_id, "reason": _REWORDED}
    receipt = capture.capture(caller, fields)
    lifecycle.mark_reviewed(caller, receipt.entry.id)
    return receipt


def _decide_pair(
    caller: Caller, answer: Answer, entry_id: str, other_id: str, text: str | None
) -> Receipt:
    """A reworded entry stands for both."""
    if answer == "keep":
        return lifecycle.mark_distinct(caller, entry_id, other_id)
    if answer == "retire":
        return lifecycle.retire(caller, entry_id, other_id, _RETIRED)
    receipt = _reword(caller, entry_id, text)
    if other_id != receipt.entry.id:
        lifecycle.retire(caller, other_id, receipt.entry.id, "merged in the audit")
    return receipt


def _decide_proposal(caller: Caller, answer: Answer, entry_id: str, text: str | None) -> Receipt:
    if answer == "keep":
        return lifecycle.approve(caller, entry_id)
    if answer == "retire":
        return lifecycle.reject(caller, entry_id)
    scope, entry_id = caller.locate(entry_id)
    store = Store(scope)
    proposal = store.get(entry_id)
    replaced = lifecycle.to_be_replaced(store, proposal)
    fields = {name: proposal.get(name) for name in ("kind", "evidence", *writing.INHERITED)}
    fields.update(text=text or "", scope=scope.name)
    if replaced:
        fields["supersedes"] = replaced[0].id
    receipt = capture.capture(caller, fields)
    for old in replaced[1:]:
        lifecycle.retire(caller, old.id, receipt.entry.id, _REWORDED)
    if Store(scope).get(entry_id).status == "proposed":
        lifecycle.reject(caller, entry_id, f"reworded as {receipt.entry.id}")
    return receipt
