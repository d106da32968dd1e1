"""The commands that decide on entries, by their ids."""

from __future__ import annotations

from functools import partial

from memcore.editing import lifecycle, receipts
from memcore.hook.chat import syntax
from memcore.hook.chat.conversation import about
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.hook.chat.conversation import Chat
    from memcore.model.entry import Entry, Receipt
    from memcore.recall.types import Offer

_MOST_IDS_NAMED = 20
_LONGEST_NOTE = 1000


def approve(chat: Chat, text: str) -> None:
    def act(entry_id: str, _note: str | None) -> Receipt:
        return lifecycle.approve(chat.caller, entry_id)

    for receipt in _for_each_id(chat, text, act, allows_reason=False):
        say_approved(chat, receipt.entry)


def approve_offered(chat: Chat, offer: Offer) -> None:
    approve(chat, " ".join(entry.id for entry in chat.offered(offer)))


def say_approved(chat: Chat, entry: Entry) -> None:
    chat.say_of(entry, "chat.approved_retirement" if entry.status == "retired" else "chat.approved")


def reject(chat: Chat, text: str) -> None:
    for receipt in _for_each_id(chat, text, partial(lifecycle.reject, chat.caller)):
        say_rejected(chat, receipt.entry)


def say_rejected(chat: Chat, entry: Entry) -> None:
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

    for receipt in _for_each_id(chat, text, act):
        chat.say_of(receipt.entry, "chat.retired")


def overruled(chat: Chat, text: str) -> None:
    def act(entry_id: str, note: str | None) -> Receipt:
        return lifecycle.feedback(chat.caller, entry_id, "overruled", note)

    for receipt in _for_each_id(chat, text, act):
        chat.say_of(receipt.entry, "chat.overruled")


def restore(chat: Chat, text: str) -> None:
    def act(entry_id: str, _note: str | None) -> Receipt:
        return lifecycle.restore(chat.caller, entry_id)

    for receipt in _for_each_id(chat, text, act, allows_reason=False):
        was_in_force = receipt.decision == "unchanged" and not chat.is_repeat
        chat.say_of(receipt.entry, "chat.in_force_already" if was_in_force else "chat.restored")


def _for_each_id(
    chat: Chat, text: str, act: Callable[[str, str | None], Receipt], allows_reason: bool = True
) -> Iterator[Receipt]:
    """Act on each id at the start, with the rest of the line as a reason or a note."""
    ids, note = syntax.ids_and_note(text, allows_reason)
    for entry_id in ids:
        with about(entry_id):
            receipt = act(entry_id, display.opening(note, _LONGEST_NOTE) or None)
        yield receipt
        chat.say_what_followed(receipt)
    say_left_alone(chat, ids, note)


def say_left_alone(chat: Chat, ids: list[str], note: str) -> None:
    acted_on = {entry_id.lower() for entry_id in ids}
    mentioned = syntax.mentioned_ids(f"{note} {chat.rest}")
    others = [entry_id for entry_id in mentioned if entry_id not in acted_on]
    if others:
        chat.say("chat.left_alone", ids=", ".join(others[:_MOST_IDS_NAMED]))
