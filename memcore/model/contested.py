"""What was decided elsewhere about a redline that stays in force here as it is.

An entry's `contested` has a dissent for each such aspect. It belongs to this home alone, so a
colleague can neither see that the user has declined a change, nor decline one for them.
"""

from __future__ import annotations

from memcore.messages import name_of, say
from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import Dissent

ASPECTS = ("status", "kind", "expires_at", "on", "block")
PURGED = "purged"  # as a status


def differs(entry: Entry, aspect: str, value: str | list[str] | bool | None) -> bool:
    if aspect == "on" and isinstance(value, list):
        return set(value) != set(entry.on or ())
    return (value or None) != (entry.get(aspect) or None)


def pending(entry: Entry) -> list[Dissent]:
    """Those that the user has neither declined nor followed."""
    if "contested" not in entry or entry.status != "active":
        return []
    undecided = [dissent for dissent in entry["contested"] if not dissent.get("declined")]
    return [dissent for dissent in undecided if differs(entry, dissent["of"], dissent["to"])]


def declined(entry: Entry) -> list[Dissent] | None:
    """The entry's dissents once the user has said that it stays as it is."""
    return [{**dissent, "declined": True} for dissent in entry.contested or ()] or None


def sentence(entry: Entry) -> str:
    """What was changed elsewhere. Most entries have ""."""
    if entry.reworded_as:
        parts = [say("contested.reworded", id=entry.reworded_as)]
    else:
        parts = [part for dissent in pending(entry) for part in _in_words(entry, dissent)]
    if not parts:
        return ""
    return display.visible(say("contested.elsewhere", what=say("contested.and").join(parts)))


def _in_words(entry: Entry, dissent: Dissent) -> list[str]:
    aspect, value = dissent["of"], dissent["to"]
    if aspect == "status":
        return [say("contested.purged" if value == PURGED else "contested.retired")]
    if aspect == "kind":
        return [say("contested.kind", kind=name_of(f"term.{value}"))]
    if aspect == "block":
        return [say("contested.blocked" if value else "contested.unblocked")]
    if aspect == "expires_at":
        if not value:
            return [say("contested.never_expires")]
        return [say("contested.expires", date=clock.local(str(value)))]
    ours, theirs = entry.on or [], value if isinstance(value, list) else []
    added = [trigger for trigger in theirs if trigger not in ours]
    removed = [trigger for trigger in ours if trigger not in theirs]
    return [
        say(code, triggers=say("cli.list_comma").join(f"`{trigger}`" for trigger in triggers))
        for code, triggers in (("contested.added", added), ("contested.removed", removed))
        if triggers
    ]
