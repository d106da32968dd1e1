"""Replaces two entries by one text, which has all that either was found by or blocked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import advice, budget, writing
from memcore.editing.receipts import with_warnings
from memcore.editing.transaction import changing
from memcore.messages import say
from memcore.model import validation
from memcore.model.entry import Entry
from memcore.model.lists import CUES, TRIGGERS
from memcore.storage import versions

if TYPE_CHECKING:
    from memcore.model.entry import Receipt
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller

_MOST_TELLING_FIRST = ("redline", "decision", "lesson", "preference", "fact")


def run(caller: Caller, entry_id: str, other_id: str, text: str, reason: str) -> Receipt:
    """Always a new entry, in one write, so that an undo finds both as they were."""
    draft = validation.checked({"text": text}, caller.agent)
    scope, entry_id = caller.locate(entry_id)
    with changing(caller, scope) as store:
        old = [writing.require_active(store.get(one)) for one in (entry_id, other_id)]
        old.sort(key=lambda entry: not entry.is_redline)  # only a redline leads to a redline
        merged = Entry(old[0], text=draft["text"])
        old += [twin for twin in versions.twins(store, merged) if twin not in old]
        fields = writing.new_fields(store, draft, old[0])
        fields.pop("expires_at", None)
        fields.update(_details(old))
        budget.check(caller.home, store, fields, old)
        result = writing.replace(store, old, store.add(fields), reason)
    for entry in old:
        if entry.key not in (None, result.entry.key):
            result.warnings.append(say("editing.one_key", id=entry.id, key=entry.key))
    advice.add(result, scope, caller.hurried)
    return with_warnings(caller, result, store)


def _details(entries: list[Entry]) -> JsonObject:
    kinds = {entry.kind for entry in entries}
    ends = [entry["expires_at"] for entry in entries if entry.expires_at]
    details = {
        "kind": next((kind for kind in _MOST_TELLING_FIRST if kind in kinds), None),
        "key": next((entry.key for entry in entries if entry.key), None),
        "tags": sorted({tag for entry in entries for tag in entry.tags or ()}),
        "when": CUES.distinct(cue for entry in entries for cue in entry.when or ()),
        "on": TRIGGERS.distinct(trigger for entry in entries for trigger in entry.on or ()),
        "block": any(entry.blocks for entry in entries),
        "expires_at": max(ends) if len(ends) == len(entries) else None,
    }
    return {name: value for name, value in details.items() if value}
