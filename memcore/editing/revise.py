"""Corrects an entry from a form, in which every field that is given takes the old one's place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import advice, budget, capture, writing
from memcore.editing.receipts import receipt, with_warnings
from memcore.editing.transaction import changing
from memcore.messages import say
from memcore.model import validation

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memcore.model.entry import Entry, Receipt
    from memcore.model.types import Draft
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store

_DETAILS = ("kind", *writing.INHERITED)
_OF_THE_TEXT = ("source", "created_at", "evidence", "feedback", "reviewed_at")


def run(caller: Caller, entry_id: str, given: Mapping[str, object]) -> Receipt:
    scope, entry_id = caller.locate(entry_id)
    given = {**given, "supersedes": entry_id}
    if caller.agent:  # which may add to an entry, and take nothing from it
        return capture.capture(caller, given)
    draft = validation.checked(given, caller.agent)
    emptied: list[str] = [name for name in ("tags", "when") if name in given and name not in draft]
    with changing(caller, scope) as store:
        old = writing.require_active(store.get(entry_id))
        if draft["text"] == old.text:
            result = _with_other_details(caller, store, old, draft, emptied)
        else:
            result = writing.write(caller, store, draft)
            if emptied and result.entry.supersedes == old.id:
                result["entry"] = store.change(result.entry, **dict.fromkeys(emptied))
    if draft["text"] != old.text:
        advice.add(result, scope, caller.hurried)
    if result.decision != "unchanged" and result.entry.state == "expired":
        result.warnings.append(say("editing.already_expired"))
    return with_warnings(caller, result, store)


def _with_other_details(
    caller: Caller, store: Store, old: Entry, draft: Draft, emptied: list[str]
) -> Receipt:
    """A new version, so that the old one can be restored, and no merge brings back a cue."""
    writing.require_fitting_kind(draft, old)
    fields = writing.new_fields(store, draft, old)
    fields.update((name, old[name]) for name in _OF_THE_TEXT if name in old)
    for name in emptied:
        fields.pop(name, None)
    if all(fields.get(name) == old.get(name) for name in _DETAILS):
        return receipt(store, "unchanged", old)
    budget.check(caller.home, store, fields, [old])
    return writing.replace(store, [old], store.add(fields), draft.get("reason"))
