"""Makes the receipt for a write."""

from __future__ import annotations

from memcore.editing import budget, lifting, switches
from memcore.model import blocking
from memcore.model.entry import Entry, Receipt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from memcore.errors import MemcoreError
    from memcore.model.types import Decision
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store


def receipt(
    store: Store,
    decision: Decision,
    entry: Entry,
    undo: Sequence[str] = (),
    replaced: Iterable[Entry] = (),
    before: Entry | None = None,
) -> Receipt:
    """`before` is the entry as it was, if it was active and has been changed or retired."""
    result = Receipt(
        decision=decision,
        entry=lifting.marked(store, entry),
        similar=[],
        replaced=list(replaced),
        warnings=[],
        store=store.path,
        undo=list(undo) or None,
    )
    leaving = [*result.replaced, before] if before else result.replaced
    if lifted := blocking.lifted(leaving, entry if entry["status"] == "active" else None):
        result["lifted"] = lifted
    return result


def name_the_reach(result: Receipt) -> Receipt:
    """Have a redline's receipt say whether it is for every project, as a proposal's does."""
    if result.entry.is_redline:
        result["entry"] = Entry(result.entry, reach=result.entry.scope)
    return result


def refusal(error: MemcoreError) -> Receipt:
    """For one item of a batch."""
    return Receipt(decision="refused", entry=None, similar=[], error=str(error), code=error.code)


def with_warnings(caller: Caller, result: Receipt, store: Store) -> Receipt:
    """Add what there is to say once the store has been saved."""
    warnings = result.setdefault("warnings", [])
    if store.damage:
        warnings.append(store.damage_notice())
    if result.entry and result.entry.is_redline:
        warnings += budget.advice(caller.home, store)
        warnings += switches.in_the_way(caller, result.entry)
    return result
