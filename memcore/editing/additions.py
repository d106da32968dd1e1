"""What a repeat of an entry's text does to its cues, its triggers and its block."""

from __future__ import annotations

from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.model.lists import CUES, GROWING, TRIGGERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memcore.model.entry import Entry
    from memcore.model.lists import GrowingList
    from memcore.model.types import Draft, JsonObject
    from memcore.storage.store import Store


def with_more(
    store: Store, entry: Entry, growing: GrowingList, given: list[str] | None
) -> list[str] | None:
    """The entry's items followed by those given, or None if none of those is new."""
    if not given:
        return None
    own = growing.distinct(entry.get(growing.field, ()))
    if store.author == changes.USER:
        new = growing.new_to(own, given)
    else:  # nobody else puts back what the user took out, or pushes out what may be the user's
        new = growing.fitting_in(own, given, changes.removed(entry.changes or (), growing.field))
    if not new:
        return None
    if not growing.makes_room:
        return own + new
    # Those that are given again are the last to make room.
    repeated = set(map(growing.plain, given))
    spare = sorted(own, key=lambda item: growing.plain(item) in repeated)
    leaving = spare[: max(0, len(own) + len(new) - growing.most)]
    return [item for item in own if item not in leaving] + new


def brought(store: Store, entry: Entry, repeat: Mapping[str, Any]) -> JsonObject:
    """The lists that grow by a repeat from a file or another store. A redline gains only cues."""
    news: JsonObject = {}
    for growing in [CUES] if entry.is_redline else GROWING.values():
        if items := with_more(store, entry, growing, repeat.get(growing.field)):
            news[growing.field] = items
    return news


def triggers_after(store: Store, entry: Entry, draft: Draft) -> tuple[list[str], bool]:
    """The triggers and the block that a repeat asks for.

    It adds its triggers. Those of a correction, and an empty list, take the place of the old ones,
    unless that would let an agent remove one unasked.
    """
    own = entry.on or []
    given = draft.get("on")
    may_replace = store.author == changes.USER or entry.is_redline
    if given is not None and may_replace and (not given or draft.get("supersedes") == entry.id):
        on = given
    elif entry.is_redline and store.author == changes.AGENT:  # it only proposes, so nothing bars it
        on = TRIGGERS.distinct([*own, *(given or ())])
    else:
        on = with_more(store, entry, TRIGGERS, given) or own
    if len(on) > max(TRIGGERS.most, len(own)):
        raise MemcoreError("entry.too_many_triggers", count=len(on), limit=TRIGGERS.most)
    return on, block_after(draft, entry, on, entry.is_redline)


def block_after(draft: Draft, old: Entry | None, on: list[str], is_redline: bool) -> bool:
    """Whether an entry with these triggers is to block. Unless told, it does as `old` did."""
    if "block" not in draft:
        return bool(on and old and old.blocks)
    if draft["block"] and not is_redline:
        raise MemcoreError("entry.block_needs_a_redline")
    if draft["block"] and not on:
        raise MemcoreError("entry.block_needs_triggers")
    return draft["block"]


def trigger_news(entry: Entry, on: list[str], block: bool) -> JsonObject:
    """The fields that must change for the entry to have these triggers and this block."""
    news: JsonObject = {}
    if set(on) != set(entry.on or ()):
        news["on"] = on or None
    # A `block` that a hand edit left without triggers must not wake when some are added.
    if block != entry.blocks or (news and block != bool(entry.block)):
        news["block"] = block or None
    return news
