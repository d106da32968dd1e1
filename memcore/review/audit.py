"""The monthly audit: what deserves a look, with the evidence, and what each answer does.

An item is a dict with a `section` and its `entries`. The terminal and the console both only show items and pass on
answers.
"""

from __future__ import annotations

import os
from datetime import timedelta
from typing import TYPE_CHECKING

from memcore.editing import capture, lifecycle, writing
from memcore.errors import MemcoreError
from memcore.model.entry import Entry
from memcore.recall import block, pairs
from memcore.recall.index import reader as index_reader
from memcore.review import rivals
from memcore.storage import injection_log, settings
from memcore.storage.store import Store
from memcore.util import clock
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from memcore.model.entry import Receipt
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record

SECTIONS = ("redlines", "proposals", "disputed", "pairs", "overruled", "expired", "unused")
PER_SECTION = (
    20  # of all but the redlines, so that an audit stays short; the rest wait for the next
)
QUARTER, UNUSED_AFTER, KEPT_FOR = 92, 90, 180  # days


def tokens(text: str) -> int:
    """About what a model's tokenizer would count."""
    wide = sum(not letter.isascii() for letter in text)
    return wide + (len(text) - wide + 3) // 4


def _ago(days: int) -> str:
    return clock.stamp(clock.now() - timedelta(days=days))


def _after(stamp: str | None) -> str:
    """What only later stamps are greater than."""
    return stamp + "~" if stamp else ""


def _verdicts(entry: Entry, verdict: str, since: str) -> list[Record]:
    return [
        item
        for item in entry.get("feedback", ())
        if item["verdict"] == verdict and item["at"] >= since
    ]


def _described(entry: Entry, counts: dict[str, int]) -> Entry:
    overruled = _verdicts(entry, "overruled", _ago(QUARTER))
    return Entry(
        entry,
        age_days=clock.days_since(entry.created_at),
        tokens=tokens(block.line(entry)),
        overruled=len(overruled),
        helpful=len(_verdicts(entry, "helpful", _ago(QUARTER))),
        notes=[item["note"] for item in overruled if "note" in item][-3:],
        recalled=counts.get(entry.id, 0),
    )


def _pairs(store: Store, entries: list[Entry], active: list[Entry]) -> list[tuple[Entry, ...]]:
    """Rivals, as a sync can leave them; then those that read alike."""
    found = rivals.pairs(entries)
    alike = index_reader.consult(store.scope, pairs.alike) if len(active) > 1 else []
    found += [pair for pair in alike if not rivals.are_distinct(*pair)]
    return list({(first.id, second.id): (first, second) for first, second in found}.values())


@without_cycle_collection()
def report(caller: Caller) -> Record:
    scopes = caller.scopes()
    counts = injection_log.recall_counts(
        caller.home, [os.path.basename(scope.folder) for scope in scopes[1:]]
    )
    found: dict[str, list[tuple[Entry, ...]]] = {section: [] for section in SECTIONS}
    old, lately_kept = _ago(UNUSED_AFTER), _ago(KEPT_FOR)
    for store in map(Store, scopes):
        entries = store.entries()
        found["proposals"] += [(entry,) for entry in entries if entry["status"] == "proposed"]
        active = [entry for entry in entries if entry.in_force]
        found["expired"] += [
            (entry,) for entry in entries if entry["status"] == "active" and entry.expired
        ]
        found["pairs"] += _pairs(store, entries, active)
        found["disputed"] += [(entry,) for entry in rivals.disputed(entries)]
        for entry in active:
            if entry.is_redline:
                found["redlines"].append((entry,))
            elif "feedback" in entry and _verdicts(entry, "overruled", _after(entry.reviewed_at)):
                found["overruled"].append((entry,))
            elif (
                entry["created_at"] < old
                and entry["id"] not in counts
                and entry.get("reviewed_at", "") < lately_kept
            ):
                found["unused"].append((entry,))
    result: Record = {
        "project": caller.project().label,
        "audited_at": settings.read(caller.home.redlines).get("audited_at"),
    }
    for section, groups in found.items():
        shown = groups if section == "redlines" else groups[:PER_SECTION]
        described = [[_described(entry, counts) for entry in group] for group in shown]
        result[section] = described if section == "pairs" else [group[0] for group in described]
    return result | {"totals": {section: len(groups) for section, groups in found.items()}}


def items(result: Record) -> list[Record]:
    """What is left to ask, in order. Redlines kept in an audit that was stopped this week are not asked again."""
    resumed = max(_ago(7), _after(result["audited_at"]))
    return [
        {"section": section, "entries": found if section == "pairs" else [found]}
        for section in SECTIONS
        for found in result[section]
        if section != "redlines" or found.get("reviewed_at", "") < resumed
    ]


def decide(
    caller: Caller, section: str, action: str, ids: list[str], text: str | None = None
) -> Receipt:
    """Carry out keep, reword or retire on the first of an item's entries.

    To keep a proposal is to approve it. A reworded entry stands for both of a pair.
    """
    caller.require_user("audit")
    if (
        section not in SECTIONS
        or action not in ("keep", "reword", "retire")
        or len(ids) != 1 + (section == "pairs")
    ):
        raise MemcoreError("an audit's answers are keep, reword and retire")
    entry_id = ids[0]
    if section == "proposals":
        return _decide_proposal(caller, action, entry_id, text)
    if section == "disputed":
        settled = lifecycle.settle(caller, entry_id)
        if action == "retire" and settled.entry.status == "retired":
            return settled
    if section in ("disputed", "expired") and action != "retire":
        lifecycle.restore(caller, entry_id)
    if action == "reword":
        receipt = capture.capture(
            caller, {"text": text or "", "supersedes": entry_id, "reason": "reworded in the audit"}
        )
        lifecycle.mark_reviewed(caller, receipt.entry.id)
        if section == "pairs" and ids[1] != receipt.entry.id:
            lifecycle.retire(caller, ids[1], receipt.entry.id, "merged in the audit")
        return receipt
    if action == "retire":
        return lifecycle.retire(
            caller, entry_id, ids[1] if section == "pairs" else None, "retired in the audit"
        )
    return (
        lifecycle.mark_distinct(caller, *ids)
        if section == "pairs"
        else lifecycle.mark_reviewed(caller, entry_id)
    )


def _decide_proposal(caller: Caller, action: str, entry_id: str, text: str | None) -> Receipt:
    if action != "reword":
        return (lifecycle.approve if action == "keep" else lifecycle.reject)(caller, entry_id)
    scope, entry_id = caller.locate(entry_id)
    store = Store(scope)
    proposal = store.get(entry_id)
    replaced = lifecycle.to_be_replaced(store, proposal)
    fields = {
        "kind": proposal.kind,
        "scope": scope.name,
        "supersedes": replaced[0].id if replaced else None,
        **{name: proposal.get(name) for name in ("evidence", *writing.INHERITED)},
    }
    receipt = capture.capture(caller, {"text": text or "", **fields})
    for old in replaced[1:]:
        lifecycle.retire(caller, old.id, receipt.entry.id, "reworded in the audit")
    if Store(scope).get(entry_id).status == "proposed":
        lifecycle.reject(caller, entry_id, f"reworded as {receipt.entry.id}")
    return receipt


def finish(caller: Caller) -> None:
    caller.require_user("audit")
    settings.write(caller.home.redlines, "audited_at", clock.stamp())
