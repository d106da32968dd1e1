"""`+undo`, and the record of a conversation's last command that it works from."""

from __future__ import annotations

import os
import zlib
from contextlib import contextmanager

from memcore.editing import unanchor
from memcore.editing import undo as entry_undo
from memcore.errors import MemcoreError
from memcore.hook.chat import audit, errands
from memcore.model import blocking
from memcore.model.entry import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.hook.chat.conversation import Chat
    from memcore.recall.types import Offer, Undo

_REFUSALS = {
    "nothing": "chat.last_changed_nothing",
    "asked": "chat.last_changed_nothing",
    "purge": "chat.purge_is_final",
    "errand": "chat.errand_under_way",
    "undone": "chat.undone_already",
}
# By the first word of a receipt's `undo`.
_REVERSALS = {
    "restore": "chat.model_retired",
    "supersede": "chat.model_saved",
    "reject": "chat.model_proposed",
}
_NOW = {
    "active": "chat.restored",
    "expired": "chat.expired_again",
    "proposed": "chat.waiting_again",
    "retired": "chat.retired",
}


@contextmanager
def on_record(chat: Chat, words: str) -> Iterator[None]:
    """Note what a command changes, even if it fails half way."""
    if not chat.session:
        yield
        return
    last = chat.state.get("undo", {})
    record: Undo = {"words": zlib.crc32(words.encode("utf-8", "replace")), "heard": 0}
    if os.path.isfile(chat.transcript):
        record["heard"] = os.path.getsize(chat.transcript)
    chat.is_repeat = last.get("words") == record["words"] and last.get("what") != "nothing"
    chat.is_resent = chat.is_repeat and 0 < record["heard"] == last.get("heard")
    # Should time run out, `+undo` must not take back the command before this one.
    chat.state["undo"] = {"what": "nothing"}
    chat.session.save()
    chat.last = last
    journal: list[tuple[Entry | None, Entry]] = []
    chat.caller.journal = journal
    try:
        yield
    finally:
        chat.caller.journal = None
        if journal and chat.undo.get("what", "entries") == "entries":
            chat.undo.update({"what": "entries", "steps": entry_undo.steps(journal)})
        if chat.undo:
            last = chat.undo | record
        elif not (chat.is_repeat or words.startswith("undo")):  # a failed undo can be tried again
            last = {"what": "nothing"}
        chat.state["undo"] = last
    if _is_worth_a_mention(last):
        chat.say("chat.undo")


def _is_worth_a_mention(last: Undo) -> bool:
    if "overtaken" in last:
        return False
    if last.get("what") == "join":
        return not last["tie"]["merged"]
    return last.get("what") in _WAYS_BACK and "audit_at" not in last  # the next question ends that


def undo(chat: Chat, _text: str) -> None:
    chat.require_session()
    last = chat.last
    if not last:
        raise MemcoreError("chat.nothing_to_undo")
    if "overtaken" in last:
        _ask_which(chat, last)
    elif last["what"] in _REFUSALS:
        raise MemcoreError(_REFUSALS[last["what"]])
    else:
        _take_back(chat)


def _ask_which(chat: Chat, last: Undo) -> None:
    """The user more likely means what the model has done since their own last command."""
    verb, entry_id, *_ = last["overtaken"]
    chat.say("chat.model_came_after")
    chat.say(_REVERSALS.get(verb, "chat.model_changed"), id=entry_id)
    if last["what"] not in _WAYS_BACK:
        return
    if last["what"] == "join":
        chat.say("chat.or_undo_join", name=chat.caller.project().label)
    elif last["what"] == "move":
        chat.say("chat.or_undo_move")
    elif "audit_at" in last:
        chat.say("chat.or_undo_answer")
    else:
        chat.say("chat.or_undo_entries", ids=", ".join(step["id"] for step in last["steps"]))
    chat.offer("undo", [])


def undo_offered(chat: Chat, _offer: Offer) -> None:
    _take_back(chat)


def _take_back(chat: Chat) -> None:
    _WAYS_BACK[chat.last["what"]](chat, chat.last)
    chat.undo = chat.undo or {"what": "undone"}


def _undo_entries(chat: Chat, last: Undo) -> None:
    changed = entry_undo.take_back(chat.caller, last.get("steps", []))
    chat.undo = {"what": "undone"}
    chat.say("chat.undone")
    for before, entry in changed:
        is_same = entry.state == before.state
        chat.say_of(entry, "chat.as_before" if is_same else _NOW[entry.state])
        if entry.in_force and not before.in_force:
            chat.say_what_is_blocked(entry)
        elif before.in_force and not entry.in_force:
            chat.say_what_is_blocked(Entry(entry, status="retired"), blocking.refused_by(before))
    if "audit_at" in last:
        audit.go_back(chat, last["audit_at"])


def _undo_join(chat: Chat, last: Undo) -> None:
    name = chat.caller.project().label
    unanchor.take_back(chat.caller, last["tie"])
    chat.say("chat.left_project", name=name)
    here = chat.caller.project()
    if here.name:
        chat.say("chat.in_project", name=here.name)
    if here.id != last["tie"]["project"] and chat.caller.registry().named(name):
        chat.say("chat.saved_there_stays")


def _undo_move(chat: Chat, last: Undo) -> None:
    errands.run(chat, "move", way=last["way_back"], uid=last["uid"], is_undo=True)


_WAYS_BACK: dict[str, Callable[[Chat, Undo], None]] = {
    "entries": _undo_entries,
    "join": _undo_join,
    "move": _undo_move,
}
