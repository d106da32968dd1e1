"""What each chat command does. Each takes the text after its word, and adds to the receipt."""

from __future__ import annotations

from functools import partial
from itertools import islice

from memcore.editing import anchor, capture, lifecycle, lifting, receipts
from memcore.errors import MemcoreError
from memcore.hook.chat import syntax
from memcore.hosts.adapter import window_warning
from memcore.messages import say
from memcore.model import blocking
from memcore.recall import block, search
from memcore.recall.filters import Filter
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from memcore.hook.chat.syntax import CommandName
    from memcore.hosts.adapter import Adapter
    from memcore.model.entry import Entry, Receipt
    from memcore.projects.caller import Caller

_MOST_LISTED = 15
_MOST_SIMILAR = 2
_MOST_IDS_NAMED = 20
_LONGEST_NOTE = 1000
# The refusals that name a terminal command, and their wordings for a chat.
_IN_A_CHAT = {"entry.not_found": "chat.not_found", "editing.not_a_proposal": "chat.not_a_proposal"}


class Chat:
    """Where a command was typed, and the lines of its receipt."""

    def __init__(self, caller: Caller, adapter: Adapter, rest: str) -> None:
        self.caller = caller
        self.adapter = adapter
        self.rest = rest  # of the prompt, after the command
        self.lines: list[str] = []

    def say(self, code: str, /, **values: object) -> None:
        self.lines.append(say(code, **values))

    def say_of(self, entry: Entry, code: str, /, **values: object) -> None:
        self.say(code, id=entry.id, text=_gist(entry), **values)

    def say_what_is_blocked(self, entry: Entry, lifted: list[str] | None = None) -> None:
        if sentence := blocking.sentence(entry, lifted):
            self.lines.append(sentence)


def _gist(entry: Entry, limit: int = 200) -> str:
    """A redline is shown whole, since the user must know all that will be in force."""
    text = display.visible(entry.text)
    if entry.kind == "redline" or display.size(text) <= limit:
        return text
    return display.opening(text, limit) + "…"


# Saving


def remember(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved", text=text)


def redline(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved_redline", text=text, kind="redline")


def rule(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved_rule", text=text, kind="redline", scope="project")


def personal(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved_personal", text=text, kind="preference", scope="personal")


def _save(chat: Chat, code: str, **fields: str) -> None:
    receipt = capture.capture(chat.caller, {"source": "user", **fields})
    entry = receipt.entry
    project = chat.caller.project() if entry.scope == "project" else None
    if receipt.decision == "unchanged":
        chat.say_of(entry, "chat.already_saved")
    else:
        chat.say_of(entry, code, project=project.label if project else "")
    chat.say_what_is_blocked(entry, receipt.lifted)
    chat.say_of(entry, "chat.undo")
    for other in receipt.similar[:_MOST_SIMILAR]:
        chat.say_of(other, "chat.similar")
    chat.lines += receipt.warnings
    if project and chat.adapter.is_window(project):
        chat.lines.append(window_warning())


# Acting on entries


def approve(chat: Chat, text: str) -> None:
    def act(entry_id: str, _note: str | None) -> Receipt:
        return lifecycle.approve(chat.caller, entry_id)

    for entry in _for_each_id(chat, text, act, allows_reason=False):
        if entry.status == "retired":
            chat.say_of(entry, "chat.approved_retirement")
        else:
            chat.say_of(entry, "chat.approved")


def reject(chat: Chat, text: str) -> None:
    for entry in _for_each_id(chat, text, partial(lifecycle.reject, chat.caller)):
        if entry.retires:
            chat.say_of(entry, "chat.rejected_retirement", kept=entry.retires)
        else:
            chat.say_of(entry, "chat.rejected")


def retire(chat: Chat, text: str) -> None:
    def act(entry_id: str, reason: str | None) -> Receipt:
        scope, entry_id = chat.caller.locate(entry_id)
        store = Store(scope)
        entry = store.get(entry_id)
        if entry.status == "retired" and not entry.superseded_by:  # a host can send a prompt twice
            return receipts.receipt(store, "unchanged", entry)
        return lifecycle.retire(chat.caller, entry_id, reason=reason)

    for entry in _for_each_id(chat, text, act):
        chat.say_of(entry, "chat.retired")


def overruled(chat: Chat, text: str) -> None:
    def act(entry_id: str, note: str | None) -> Receipt:
        return lifecycle.feedback(chat.caller, entry_id, "overruled", note)

    for entry in _for_each_id(chat, text, act):
        chat.say_of(entry, "chat.overruled")


def _for_each_id(
    chat: Chat, text: str, act: Callable[[str, str | None], Receipt], allows_reason: bool = True
) -> Iterator[Entry]:
    """Act on each id at the start, with the rest of the line as a reason or a note."""
    ids, note = syntax.ids_and_note(text, allows_reason)
    for entry_id in ids:
        try:
            receipt = act(entry_id, display.opening(note, _LONGEST_NOTE) or None)
        except MemcoreError as error:
            if error.code in _IN_A_CHAT:
                raise MemcoreError(_IN_A_CHAT[error.code], id=entry_id) from error
            raise
        yield receipt.entry
        chat.say_what_is_blocked(receipt.entry, receipt.lifted)
        for old in receipt.replaced:
            chat.say_of(old, "chat.retired")
        chat.lines += receipt.warnings
    acted_on = {entry_id.lower() for entry_id in ids}
    mentioned = syntax.mentioned_ids(f"{note} {chat.rest}")
    others = [entry_id for entry_id in mentioned if entry_id not in acted_on]
    if others:
        chat.say("chat.left_alone", ids=", ".join(others[:_MOST_IDS_NAMED]))


# The project


def join_project(chat: Chat, name: str) -> None:
    anchored = anchor.anchor(chat.caller, name)
    chat.say("chat.joined", name=anchored["name"], copied=anchored["copied"])
    if anchored["left"]:
        chat.say("chat.left_behind", left=anchored["left"])
    for folder in anchored["below"]:
        chat.say("chat.out_of_sight", folder=folder)


def list_entries(chat: Chat, _text: str) -> None:
    def newest_first(wanted: Filter) -> Iterator[Entry]:
        return search.listing(chat.caller, wanted, chat.lines.append, newest_first=True)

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
    for entry in lifting.all_marked(chat.caller, found[:_MOST_LISTED]):
        chat.lines.append(f"{entry.id}{_reach(entry)}{_aim(entry)} {_gist(entry, 120)}")
        chat.say_what_is_blocked(entry)
    if len(found) > _MOST_LISTED:
        chat.say("chat.more")


def _reach(entry: Entry) -> str:
    """A mark on an entry that is listed with the project's own, but is shared."""
    if entry.scope == "personal":
        return say("chat.is_personal")
    if entry.scope == "workspace":
        return say("chat.is_the_workspaces")
    return ""


def _aim(entry: Entry) -> str:
    """What approving a proposal would do to other entries."""
    if entry.status != "proposed":
        return ""
    if entry.retires:
        return say("chat.to_retire", id=entry.retires)
    if entry.would_replace:
        return say("chat.to_replace", ids=", ".join(entry.would_replace))
    return ""


COMMANDS: dict[CommandName, Callable[[Chat, str], None]] = {
    "remember": remember,
    "redline": redline,
    "rule": rule,
    "personal": personal,
    "approve": approve,
    "reject": reject,
    "retire": retire,
    "overruled": overruled,
    "list": list_entries,
    "project": join_project,
}
