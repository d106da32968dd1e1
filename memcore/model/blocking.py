"""What a redline refuses, and the one sentence in which the user is told of it."""

from __future__ import annotations

from memcore.messages import say
from memcore.model import trigger_form
from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.model.entry import Entry


def refused_by(entry: Entry) -> list[str]:
    """The triggers that the entry refuses while it is active."""
    return entry["on"] if entry.blocks and not entry.expired else []


def is_meant_to_refuse(entry: Entry) -> bool:
    """Whether the user is told that it blocks, or that it will once they approve it."""
    return entry.status in ("active", "proposed") and bool(refused_by(entry))


def fault(entry: Entry) -> str:
    """What a hand edit has left without effect. It quotes nothing, since `doctor` shows it."""
    if entry["status"] != "active":
        return ""
    if _has_unread_trigger(entry):
        return say("blocking.malformed_trigger")
    if "on" in entry and not all(map(trigger_form.can_match, entry["on"])):
        return say("blocking.compound_trigger")
    if "block_unread" in entry and "block" not in entry:
        return say("blocking.malformed_block")
    if entry.get("block") and not entry.blocks:
        return say("blocking.idle_block")
    return ""


def _has_unread_trigger(entry: Entry) -> bool:
    """One that the user has since given in its proper form no longer counts."""
    unread = entry.get("on_unread")
    if not unread:
        return False
    written = unread if isinstance(unread, list) else [unread]
    meant = [
        {trigger_form.stored(f"{sort}:{item}") for sort in ("run", "path")} for item in written
    ]
    return any(forms.isdisjoint(entry.on or ()) for forms in meant)


def lifted(leaving: Iterable[Entry], successor: Entry | None) -> list[str]:
    """The triggers that these entries refuse, and the one that takes their place does not."""
    kept = refused_by(successor) if successor else []
    before = dict.fromkeys(trigger for entry in leaving for trigger in refused_by(entry))
    return [trigger for trigger in before if trigger not in kept]


def sentence(entry: Entry, lifts: list[str] | None = None) -> str:
    """What the entry refuses or would refuse, and which block it lifts. Most entries have "".

    A proposal says under `lifts` what it would lift. For a write, pass the receipt's `lifted`.
    A proposal and its approval also say which projects the redline is for.
    """
    if not entry.is_redline:
        return fault(entry)
    is_proposal = entry.status == "proposed"
    if is_proposal:
        lifts = entry.lifts
    parts = []
    refused = list(filter(trigger_form.can_match, refused_by(entry)))
    if refused and is_meant_to_refuse(entry):
        what = _in_words(refused)
        if entry.expires_at:
            what = say("blocking.until", what=what, date=clock.local(entry.expires_at))
        parts.append(say("blocking.would_refuse" if is_proposal else "blocking.refuses", what=what))
    if lifts:
        code = "blocking.would_lift" if is_proposal else "blocking.lifted"
        parts.append(say(code, what=_in_words(lifts)))
    if flaw := fault(entry):
        parts.append(flaw)
    if is_proposal or entry.reach:
        is_global = entry.scope == "global"
        parts.append(say("blocking.every_project" if is_global else "blocking.this_project"))
    return display.visible(" ".join(parts))


def ended(lifts: list[str] | None) -> str:
    """For a deletion, which leaves no entry to speak of."""
    return display.visible(say("blocking.ended", what=_in_words(lifts))) if lifts else ""


def _in_words(triggers: list[str]) -> str:
    parts = []
    for sort, code in (("run", "blocking.commands"), ("path", "blocking.edits")):
        if patterns := trigger_form.patterns(triggers, sort):
            quoted = say("cli.list_comma").join(f"`{pattern}`" for pattern in patterns)
            parts.append(say(code, patterns=quoted))
    return say("blocking.and").join(parts)
