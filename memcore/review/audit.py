"""The monthly audit: the entries that deserve a look, each with its evidence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.model import contested
from memcore.model.entry import Entry
from memcore.recall import block, index, pairs
from memcore.recall.origins import Origins
from memcore.review import audit_dates, audit_items, changed_figures, rivals
from memcore.review.audit_dates import days_ago, just_after
from memcore.review.audit_items import SECTIONS
from memcore.storage import injection_log
from memcore.storage.store import Store
from memcore.util import clock
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from collections.abc import Container

    from memcore.model.types import Feedback, Verdict
    from memcore.projects.caller import Caller
    from memcore.recall.origins import Check
    from memcore.review.types import AuditAgenda, AuditItem, AuditReport, Section
    from memcore.storage.home import Scope

PER_SECTION = 20  # but for the redlines, so that an audit stays short; the rest wait their turn
_NOTES_SHOWN = 3
# In days:
_QUARTER = 92
_UNUSED_AFTER = 90
_KEPT_FOR = 180


def tokens(text: str) -> int:
    """About what a model's tokenizer would count."""
    wide = sum(not letter.isascii() for letter in text)
    return wide + (len(text) - wide + 3) // 4


def _feedback(entry: Entry, verdict: Verdict, since: str) -> list[Feedback]:
    given = entry.feedback or ()
    return [item for item in given if item["verdict"] == verdict and item["at"] >= since]


class Evidence:
    """What the log and the feedback say of entries."""

    def __init__(self, caller: Caller, scopes: list[Scope] | None = None) -> None:
        scope_ids = [scope.id for scope in scopes or caller.scopes()]
        self.recalled = injection_log.recall_counts(caller.home, scope_ids)
        self._refused = injection_log.refusals(
            caller.home, caller.project().marks, days_ago(_QUARTER)
        )

    def added_to(self, entry: Entry) -> Entry:
        overruled = _feedback(entry, "overruled", days_ago(_QUARTER))
        return Entry(
            entry,
            age_days=clock.days_since(entry.created_at),
            tokens=tokens(block.line(entry)),
            overruled=len(overruled),
            helpful=len(_feedback(entry, "helpful", days_ago(_QUARTER))),
            notes=[item["note"] for item in overruled if "note" in item][-_NOTES_SHOWN:],
            recalled=self.recalled.get(entry.id, 0),
            refused=self._refused.get(entry.id, 0),
        )


class _Survey:
    """Sorts the entries in reach into sections. Each section holds groups of one or two."""

    @without_cycle_collection()
    def __init__(
        self, caller: Caller, check: Check | None, scopes: list[Scope] | None = None
    ) -> None:
        self._origins = Origins(caller, caller.project(), check, caller.hurried)
        scopes = scopes or caller.scopes()
        self.groups: dict[Section, list[tuple[Entry, ...]]] = {name: [] for name in SECTIONS}
        self._evidence = Evidence(caller, scopes)
        self._old = days_ago(_UNUSED_AFTER)
        self._lately = days_ago(_KEPT_FOR)
        for store in map(Store, scopes):
            # The home's redlines are not a tenant's to audit.
            if store.scope.name != "global" or caller.reaches_home:
                self._add(store)

    def _add(self, store: Store) -> None:
        entries = store.entries()
        for entry in map(self._origins.marked, entries):
            if section := self._section_of(entry):
                self.groups[section].append((entry,))
        self.groups["disputed"] += [(entry,) for entry in rivals.disputed(entries)]
        self.groups["pairs"] += _pairs(store, entries)

    def _section_of(self, entry: Entry) -> Section | None:
        if entry["status"] == "proposed":
            return "proposals"
        if entry["status"] != "active":
            return None
        if contested.pending(entry):
            return "contested"
        if entry.expired:
            return "expired"
        if "gone_from" in entry:
            return "gone"
        if entry.is_redline:
            return "redlines"
        if "feedback" in entry and _feedback(entry, "overruled", just_after(entry.reviewed_at)):
            return "overruled"
        is_unused = entry["created_at"] < self._old and entry["id"] not in self._evidence.recalled
        if is_unused and entry.get("reviewed_at", "") < self._lately:
            return "unused"
        return None

    def shown(self, section: Section) -> list[list[Entry]]:
        groups = self.groups[section]
        if section != "redlines":
            groups = groups[:PER_SECTION]
        return [list(map(self._evidence.added_to, group)) for group in groups]

    def leave_out(self, skipped: Container[str]) -> int:
        """Drop the items with these keys, and return how many there were."""
        dropped = 0
        for section, groups in self.groups.items():
            keys = (audit_items.key(section, (entry.id for entry in group)) for group in groups)
            self.groups[section] = [group for group, key in zip(groups, keys) if key not in skipped]
            dropped += len(groups) - len(self.groups[section])
        return dropped

    def singles(self, section: Section) -> list[Entry]:
        return [entry for [entry] in self.shown(section)]


def _pairs(store: Store, entries: list[Entry]) -> list[tuple[Entry, ...]]:
    """Rivals, as a sync can leave them; then those that read alike or differ in a figure."""
    found = rivals.pairs(entries)
    if len(entries) > 1:
        alike = index.consult(store.scope, pairs.alike) + changed_figures.pairs(entries)
        found += [pair for pair in alike if not rivals.are_distinct(*pair)]
    return list({(first.id, second.id): (first, second) for first, second in found}.values())


def has_items(caller: Caller, scope: Scope) -> bool:
    """Whether an audit would ask about anything in this store."""
    return any(_Survey(caller, None, [scope]).groups.values())


def report(caller: Caller, check: Check | None) -> AuditReport:
    survey = _Survey(caller, check)
    return {
        "project": caller.project().label,
        "audited_at": audit_dates.last(caller),
        "redlines": survey.singles("redlines"),
        "contested": survey.singles("contested"),
        "proposals": survey.singles("proposals"),
        "disputed": survey.singles("disputed"),
        "gone": survey.singles("gone"),
        "pairs": survey.shown("pairs"),
        "overruled": survey.singles("overruled"),
        "expired": survey.singles("expired"),
        "unused": survey.singles("unused"),
        "totals": {section: len(groups) for section, groups in survey.groups.items()},
    }


def _was_just_kept(redline: Entry) -> bool:
    """Any other answer takes its item out of its section, but a redline stays a redline."""
    is_recent = (redline.reviewed_at or "") >= days_ago(audit_dates.RESUMED_WITHIN)
    return is_recent and not _feedback(redline, "overruled", just_after(redline.reviewed_at))


def agenda(caller: Caller, check: Check | None, skipped: Container[str] = ()) -> AuditAgenda:
    """What is still to be asked, in order. Items whose keys are `skipped` make way for others."""
    survey = _Survey(caller, check)
    redlines = survey.groups["redlines"]
    survey.groups["redlines"] = [group for group in redlines if not _was_just_kept(group[0])]
    skipped_count = survey.leave_out(skipped)
    items: list[AuditItem] = []
    for section in SECTIONS:
        items += [audit_items.item(section, entries) for entries in survey.shown(section)]
    return {
        "project": caller.project().label,
        "audited_at": audit_dates.last(caller),
        "next_due": audit_dates.next_due(caller),
        "items": items,
        "postponed": sum(map(len, survey.groups.values())) - len(items),
        "skipped": skipped_count,
    }
