"""The commands that only show something."""

from __future__ import annotations

from itertools import islice

from memcore.editing import lifting
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.recall import block, origins, search
from memcore.recall.filters import Filter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.hook.chat.conversation import Chat
    from memcore.model.entry import Entry

_MOST_LISTED = 15
_MOST_FOUND = 8
_MOST_FOUND_INACTIVE = 3
_SHARED = {"personal": "chat.is_personal", "workspace": "chat.is_the_workspaces"}
_OUT_OF_FORCE = {
    "retired": "chat.is_retired",
    "expired": "chat.is_expired",
    "proposed": "chat.is_proposed",
}


def list_commands(chat: Chat, _text: str) -> None:
    chat.lines += say("chat.help").splitlines()


def list_entries(chat: Chat, _text: str) -> None:
    def warn(notice: str) -> None:
        if notice not in chat.lines:  # each section reads the same stores
            chat.lines.append(notice)

    def newest_first(wanted: Filter) -> Iterator[Entry]:
        return search.listing(chat.caller, wanted, warn, newest_first=True)

    proposals = newest_first(Filter(status="proposed"))
    memories = (entry for entry in newest_first(Filter()) if not entry.is_redline)
    redlines = list(newest_first(Filter(kind="redline")))
    redlines.reverse()
    _list_section(chat, "chat.heading_proposals", proposals)
    _list_section(chat, "chat.heading_project", memories)
    _list_section(chat, "chat.heading_redlines", block.redlines_among(redlines))
    if not chat.lines:
        chat.say("chat.nothing_saved")


def _list_section(chat: Chat, heading: str, entries: Iterable[Entry]) -> None:
    found = list(islice(entries, _MOST_LISTED + 1))
    if found:
        chat.say(heading, project=chat.caller.project().label)
    show(chat, found[:_MOST_LISTED], marks_state=heading != "chat.heading_proposals")
    if len(found) > _MOST_LISTED:
        chat.say("chat.more")


def search_entries(chat: Chat, words: str) -> None:
    if not words:
        raise MemcoreError("chat.no_words")

    caller = chat.caller
    found = search.search(caller, words, _MOST_FOUND, Filter(status="active"), chat.lines.append)
    # Those out of force are found too, since nothing else in a chat may give their ids.
    # The first search has warned of any damage, and has had the one answer of the embedder.
    for status in ("proposed", "expired", "retired"):
        wanted = Filter(status=status)
        found += search.search(
            caller, words, _MOST_FOUND_INACTIVE, wanted, lambda _: None, by_meaning=False
        )
    heading = "chat.heading_found" if found else "chat.nothing_found"
    chat.say(heading, project=chat.caller.project().label)
    show(chat, found, limit=400)
    if not any(entry.scope == "project" for entry in found) and (window := chat.window()):
        chat.pass_on(window.offer_for_search(words))


def show(chat: Chat, entries: list[Entry], limit: int = 120, marks_state: bool = True) -> None:
    """A line for each entry, and one for what it blocks."""
    entries = origins.all_marked(chat.caller, entries, chat.pipeline.check)
    for entry in lifting.all_marked(chat.caller, entries):
        # An entry that is shared is listed with the project's own.
        codes = [_SHARED.get(entry.scope), _OUT_OF_FORCE.get(entry.state) if marks_state else None]
        marks = "".join(map(say, filter(None, codes)))
        if entry.gone_from:
            marks += say("chat.is_gone", file=entry.gone_from)
        chat.lines.append(f"{entry.id}{marks}{_aim(entry)} {chat.gist(entry, limit)}")
        chat.say_what_is_blocked(entry)


def _aim(entry: Entry) -> str:
    """What approving a proposal would do to other entries."""
    if entry.status != "proposed":
        return ""
    if entry.retires:
        return say("chat.to_retire", id=entry.retires)
    if entry.would_replace:
        return say("chat.to_replace", ids=", ".join(entry.would_replace))
    return ""
