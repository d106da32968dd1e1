"""The monthly audit: what deserves a look, with the evidence, and what each answer does.

An item is a dict with a `section` and its `entries`. The terminal and the console both only show items and pass on
answers.
"""

from __future__ import annotations

import os
from collections import defaultdict
from datetime import timedelta
from itertools import combinations
from typing import TYPE_CHECKING

from memcore import block, capture, clock, lifecycle, log, settings
from memcore.bulk import without_cycle_collection
from memcore.entry import Entry
from memcore.errors import MemcoreError
from memcore.recall import index, pairs
from memcore.store import Store

if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.entry import Receipt
    from memcore.ledger import Record

SECTIONS = ("redlines", "proposals", "pairs", "overruled", "expired", "unused")
PER_SECTION = 20  # of all but the redlines, so that an audit stays short; the rest wait for the next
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
    return [item for item in entry.get("feedback", ()) if item["verdict"] == verdict and item["at"] >= since]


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
    """Rival corrections of one entry, or rival values of one key, as a sync can leave; then those that read alike."""
    predecessors = {entry["id"]: entry["supersedes"] for entry in entries if "supersedes" in entry}
    rivals = defaultdict(list)
    for entry in active:
        first, seen = entry["id"], set()
        while first in predecessors and first not in seen:
            seen.add(first)
            first = predecessors[first]
        rivals[first].append(entry)
        if "key" in entry:
            rivals["key " + entry["key"]].append(entry)
    found = [pair for group in rivals.values() if len(group) > 1 for pair in combinations(group[:6], 2)]
    found += index.consult(store.scope, pairs.alike) if len(active) > 1 else []
    return [
        pair
        for pair in {(first.id, second.id): (first, second) for first, second in found}.values()
        if not any(item.get("of") == other.uid for entry, other in (pair, pair[::-1]) for item in entry.feedback or ())
    ]


@without_cycle_collection()
def report(context: Context) -> Record:
    scopes = context.scopes()
    counts = log.recall_counts(context.home, [os.path.basename(scope.folder) for scope in scopes[1:]])
    found: dict[str, list[tuple[Entry, ...]]] = {section: [] for section in SECTIONS}
    old, lately_kept = _ago(UNUSED_AFTER), _ago(KEPT_FOR)
    for store in map(Store, scopes):
        entries = store.entries()
        found["proposals"] += [(entry,) for entry in entries if entry["status"] == "proposed"]
        active = [entry for entry in entries if entry.in_force]
        found["expired"] += [(entry,) for entry in entries if entry["status"] == "active" and entry.expired]
        found["pairs"] += _pairs(store, entries, active)
        if store.scope.name == "global":
            found["redlines"] += [(entry,) for entry in block.redlines_among(active)]
            continue
        for entry in active:
            if "feedback" in entry and _verdicts(entry, "overruled", _after(entry.reviewed_at)):
                found["overruled"].append((entry,))
            elif entry["created_at"] < old and entry["id"] not in counts and entry.get("reviewed_at", "") < lately_kept:
                found["unused"].append((entry,))
    result: Record = {
        "project": context.project().label,
        "audited_at": settings.read(context.home.redlines).get("audited_at"),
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


def decide(context: Context, section: str, action: str, ids: list[str], text: str | None = None) -> Receipt:
    """Carry out keep, reword or retire on the first of an item's entries.

    To keep a proposal is to approve it. A reworded entry stands for both of a pair.
    """
    context.require_user("decide an audit")
    if section not in SECTIONS or action not in ("keep", "reword", "retire") or len(ids) != 1 + (section == "pairs"):
        raise MemcoreError("an audit's answers are keep, reword and retire")
    entry_id = ids[0]
    if section == "proposals":
        return _decide_proposal(context, action, entry_id, text)
    if action == "reword":
        receipt = capture.capture(
            context, {"text": text or "", "supersedes": entry_id, "reason": "reworded in the audit"}
        )
        lifecycle.mark_reviewed(context, receipt.entry.id)
        if section == "pairs" and ids[1] != receipt.entry.id:
            lifecycle.retire(context, ids[1], receipt.entry.id, "merged in the audit")
        return receipt
    if action == "retire":
        return lifecycle.retire(context, entry_id, ids[1] if section == "pairs" else None, "retired in the audit")
    if section == "expired":
        lifecycle.restore(context, entry_id)
    return lifecycle.mark_distinct(context, *ids) if section == "pairs" else lifecycle.mark_reviewed(context, entry_id)


def _decide_proposal(context: Context, action: str, entry_id: str, text: str | None) -> Receipt:
    if action != "reword":
        return (lifecycle.approve if action == "keep" else lifecycle.reject)(context, entry_id)
    scope, entry_id = context.locate(entry_id)
    store = Store(scope)
    proposal = store.get(entry_id)
    replaced = lifecycle.to_be_replaced(store, proposal)
    fields = {
        "kind": proposal.kind,
        "scope": scope.name,
        "supersedes": replaced and replaced.id,
        "evidence": proposal.evidence,
    }
    receipt = capture.capture(context, {"text": text or "", **fields})
    if Store(scope).get(entry_id).status == "proposed":
        lifecycle.reject(context, entry_id, f"reworded as {receipt.entry.id}")
    return receipt


def finish(context: Context) -> None:
    context.require_user("finish an audit")
    settings.write(context.home.redlines, "audited_at", clock.stamp())
