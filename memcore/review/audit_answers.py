"""What each answer in an audit does. The terminal, the chat and the console only pass it on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import amending, capture, combining, lifecycle, writing
from memcore.errors import MemcoreError
from memcore.model import expiry
from memcore.model.validation import NEVER
from memcore.recall import search
from memcore.review import audit_items
from memcore.review.audit_items import SECTIONS
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.entry import Entry, Receipt
    from memcore.projects.caller import Caller
    from memcore.review.types import Answer, Section

# These reasons are stored, and `reason.json` translates them.
REWORDED = "reworded in the audit"
RETIRED = "retired in the audit"
MERGED = "merged in the audit"
REWORDED_AS = "reworded as"
_WORDS_FOR_NEVER = (NEVER, "永久", "永不")


def decide(
    caller: Caller,
    section: Section,
    answer: Answer,
    ids: list[str],
    text: str | None = None,
    until: str | None = None,
    version: str | None = None,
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
    entries = [search.entry(caller, entry_id) for entry_id in ids]
    _require_as_shown(caller, section, entries, version)
    first, last = entries[0], entries[-1]
    if section == "proposals":
        return _decide_proposal(caller, answer, first.id, text)
    if section == "pairs":
        return _decide_pair(caller, answer, first.id, last.id, text)
    if answer == "retire" or not audit_items.asks_until(section, first):
        return _decide_entry(caller, section, answer, first, text, None)
    end = _checked_end(until or NEVER, must_lie_ahead=answer == "keep")
    receipt = _decide_entry(caller, section, answer, first, text, end)
    if not until:
        receipt.warnings.append(expiry.renewed(receipt.entry))
    return receipt


def _require_as_shown(
    caller: Caller, section: Section, entries: list[Entry], version: str | None
) -> None:
    is_open = audit_items.is_open(caller, section, entries)
    if not is_open or version not in (None, audit_items.version(section, entries)):
        raise MemcoreError("review.item_changed", ids=", ".join(entry.id for entry in entries))


def _checked_end(until: str, must_lie_ahead: bool) -> str:
    if str(until).strip().lower() in _WORDS_FOR_NEVER:
        return NEVER
    end = clock.parse_end(until)
    if must_lie_ahead and end <= clock.now():
        raise MemcoreError("review.end_has_passed")
    return clock.stamp(end)


def _decide_entry(
    caller: Caller,
    section: Section,
    answer: Answer,
    entry: Entry,
    text: str | None,
    end: str | None,
) -> Receipt:
    """`end` is the new expiry of an entry that has expired."""
    if section == "disputed":
        settled = lifecycle.settle(caller, entry.id)
        if settled.entry.status == "retired":
            if answer == "retire":
                return _reviewed(caller, settled)
            lifecycle.restore(caller, entry.id)
    if answer == "retire":
        return lifecycle.retire(caller, entry.id, None, RETIRED)
    if answer == "reword":
        return _reword(caller, entry.id, text, end)
    if end:
        return _reviewed(caller, amending.amend(caller, entry.id, {"expires_at": end}))
    if section == "gone":
        lifecycle.mark_kept(caller, entry.id)
    if section == "contested":
        lifecycle.decline_changes(caller, entry.id)
    return lifecycle.mark_reviewed(caller, entry.id)


def _reviewed(caller: Caller, receipt: Receipt) -> Receipt:
    """Mark its entry as answered, so that this audit counts it and no other section asks again."""
    marked = lifecycle.mark_reviewed(caller, receipt.entry.id).entry
    receipt.entry["reviewed_at"] = marked.reviewed_at
    return receipt


def _reword(caller: Caller, entry_id: str, text: str | None, end: str | None) -> Receipt:
    fields = {"text": text or "", "supersedes": entry_id, "reason": REWORDED, "expires_at": end}
    return _reviewed(caller, capture.capture(caller, fields))


def _decide_pair(
    caller: Caller, answer: Answer, entry_id: str, other_id: str, text: str | None
) -> Receipt:
    """A reworded entry stands for both."""
    if answer == "keep":
        return lifecycle.mark_distinct(caller, entry_id, other_id)
    if answer == "retire":
        return lifecycle.retire(caller, entry_id, other_id, RETIRED)
    return _reviewed(caller, combining.run(caller, entry_id, other_id, text or "", MERGED))


def _decide_proposal(caller: Caller, answer: Answer, entry_id: str, text: str | None) -> Receipt:
    if answer == "keep":
        return _reviewed(caller, lifecycle.approve(caller, entry_id))
    if answer == "retire":
        return _reviewed(caller, lifecycle.reject(caller, entry_id))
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
        lifecycle.retire(caller, old.id, receipt.entry.id, REWORDED)
    if Store(scope).get(entry_id).status == "proposed":
        lifecycle.reject(caller, entry_id, f"{REWORDED_AS} {receipt.entry.id}")
    return _reviewed(caller, receipt)
