"""Notes on a redline what others have decided about it, so that the user can answer that once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.model import contested
from memcore.model.entry import Entry

if TYPE_CHECKING:
    from memcore.model.types import Dissent
    from memcore.storage.merge import Outcome
    from memcore.storage.store import Store


def record(store: Store, outcome: Outcome, from_team: bool) -> None:
    """It leaves in the outcome's `kept` only what still waits for the user."""
    kept = {entry.uid for entry in outcome.kept}
    waiting = [entry for entry in outcome.kept if not entry.is_redline]
    for uid, merged in outcome.redlines_as_merged.items():
        for ours in store.where("uid", uid):
            rewording = _rewording(store, outcome, ours) if uid in kept else None
            found = _dissents(ours, merged) if uid in kept and not rewording else []
            ours = _noted(store, ours, found + _unheard(ours, found, merged, from_team))
            if rewording and rewording.status == "proposed":
                waiting.append(Entry(ours, reworded_as=rewording.id))
            elif found and contested.pending(ours):
                waiting.append(ours)
    outcome.kept = waiting


def _rewording(store: Store, outcome: Outcome, ours: Entry) -> Entry | None:
    """The proposal to replace it, waiting or rejected. The answer to that settles the matter."""
    for last in store.where("uid", outcome.last_versions.get(ours.uid) or ours.uid):
        if last.held or last.status == "proposed":
            return last
    return None


def _dissents(ours: Entry, merged: Entry | None) -> list[Dissent]:
    found: list[Dissent] = []
    if not merged:
        found.append({"of": "status", "to": contested.PURGED, "refs": [contested.PURGED]})
    else:
        own = {change["ref"] for change in ours.changes or ()}
        others = [change for change in merged.changes or () if change["ref"] not in own]
        for aspect in contested.ASPECTS:
            if contested.differs(ours, aspect, merged.get(aspect)):
                refs = [change["ref"] for change in others if change["of"] == aspect]
                found.append({"of": aspect, "to": merged.get(aspect), "refs": refs})
    for dissent in found:
        if any(_settles(earlier, dissent) for earlier in ours.contested or ()):
            dissent["declined"] = True
    return found


def _settles(earlier: Dissent, dissent: Dissent) -> bool:
    """Whether the user has declined these very changes."""
    if not earlier.get("declined") or earlier["of"] != dissent["of"]:
        return False
    if not dissent["refs"]:  # the remote's file was edited, so only the value tells
        return earlier["to"] == dissent["to"]
    return set(dissent["refs"]) <= set(earlier["refs"])


def _unheard(
    ours: Entry, found: list[Dissent], merged: Entry | None, from_team: bool
) -> list[Dissent]:
    """The earlier dissents that this remote knows nothing of, as the user's own may not."""
    known = merged.changes or () if merged else ()
    heard = {ref for change in known for ref in (change["ref"], *change["over"])}
    renewed = {dissent["of"] for dissent in found}
    return [
        dissent
        for dissent in ours.contested or ()
        if dissent["of"] not in renewed
        and not (heard.issuperset(dissent["refs"]) if dissent["refs"] else from_team)
    ]


def _noted(store: Store, ours: Entry, dissents: list[Dissent]) -> Entry:
    dissents.sort(key=lambda dissent: contested.ASPECTS.index(dissent["of"]))
    if dissents == (ours.contested or []):
        return ours
    return store.note(ours, contested=dissents or None)
