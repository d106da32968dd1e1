"""Corrects what is known about an entry, and leaves its text and its id as they are."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import additions, budget
from memcore.editing.receipts import receipt, with_warnings
from memcore.editing.transaction import changing
from memcore.editing.writing import require_active, require_fitting_kind
from memcore.messages import say
from memcore.model import validation
from memcore.model.lists import CUES

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memcore.model.entry import Entry, Receipt
    from memcore.model.types import Decision, JsonObject
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store


def amend(caller: Caller, entry_id: str, given: Mapping[str, object]) -> Receipt:
    """`given` has `kind`, `tags`, `expires_at` or `when`. A None leaves that field as it is."""
    caller.require_user("make_this_change")
    scope, entry_id = caller.locate(entry_id)
    with changing(caller, scope) as store:
        before = entry = require_active(store.get(entry_id))
        if news := _news(store, before, given):
            entry = store.change(before, **news)
        if entry.in_force and not before.in_force:
            budget.check(caller.home, store, entry, leaving=[entry])
        decision: Decision = "updated" if news else "unchanged"
        result = receipt(store, decision, entry, _way_back(before, news), before=before)
    if "expires_at" in news and entry.expired:
        result.warnings.append(say("editing.already_expired"))
    return with_warnings(caller, result, store)


def _news(store: Store, entry: Entry, given: Mapping[str, object]) -> JsonObject:
    # The text is not at issue, and one that was edited by hand might not pass.
    draft = validation.checked({**given, "text": entry.id}, agent=False)
    require_fitting_kind(draft, entry)
    wanted = {name: draft.get(name) for name, value in given.items() if value is not None}
    wanted["when"] = additions.with_more(store, entry, CUES, draft.get("when")) or entry.when
    return {name: value for name, value in wanted.items() if value != entry.get(name)}


def _way_back(before: Entry, news: JsonObject) -> list[str]:
    """There is none for cues, which are only ever added."""
    if not news or "when" in news:
        return []
    arguments = ["amend", before.id]
    if "kind" in news:
        arguments += ["--kind", before.kind]
    if "tags" in news:
        arguments += [f"--tag={tag}" for tag in before.tags or ()] or ["--no-tags"]
    if "expires_at" in news:
        arguments += ["--expires", before.expires_at or validation.NEVER]
    return arguments
