"""The commands that take an entry out of its project: `+forget` and `+move`."""

from __future__ import annotations

from memcore.editing import move_entry
from memcore.editing.writing import require_active
from memcore.errors import MemcoreError
from memcore.hook.chat import deciding, errands, joining, listing, project_names, syntax
from memcore.hook.chat.conversation import about
from memcore.recall import search
from memcore.storage import versions
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat
    from memcore.recall.types import Offer

_MOST_VERSIONS_SHOWN = 10


def forget(chat: Chat, text: str) -> None:
    """Only asks."""
    ids, _ = syntax.ids_and_note(text, allows_reason=False)
    with about(ids[0]):
        scope, entry_id = chat.caller.locate(ids[0])
        store = Store(scope)
        entry = store.get(entry_id)
    others = [other for other in reversed(versions.forgotten_with(store, entry)) if other != entry]
    others.sort(key=lambda other: other.status != "active")  # none in force may go unseen
    chat.offer("deletion", [entry, *others])
    chat.state["offer"]["status"] = entry.status  # which decides what goes with it
    chat.say("chat.would_purge")
    listing.show(chat, [entry, *others[:_MOST_VERSIONS_SHOWN]], limit=200)
    if unshown := others[_MOST_VERSIONS_SHOWN:]:
        chat.say("chat.more_versions", ids=", ".join(other.id for other in unshown))
    if in_force := [other.id for other in others if other.in_force]:
        chat.say("chat.purges_in_force", ids=", ".join(in_force))
    for kept in versions.deleted_with(store, entry):
        if kept.status == "active" and kept != entry and kept not in others:
            chat.say("chat.purge_leaves", id=kept.id)
    deciding.say_left_alone(chat, [entry.id, *(other.id for other in others)], text)
    chat.say("chat.confirm_purge")


def forget_offered(chat: Chat, offer: Offer) -> None:
    status = offer.get("status")
    errands.run(chat, "purge", entry_id=offer["ids"][0], uids=offer["uids"], status=status)


def move(chat: Chat, text: str) -> None:
    if chat.is_repeat:
        chat.say("chat.done_already")
        return
    entry_id, after = syntax.id_and_rest(text)
    names = joining.recent_names(chat)
    name, request = project_names.destination(after, names)
    if not name:
        raise MemcoreError("chat.no_destination", names=joining.listed(names))
    with about(entry_id):
        source, entry_id, target = move_entry.route(chat.caller, entry_id, name)
        entry = require_active(search.entry(chat.caller, entry_id))
    chat.rest = f"{request}\n{chat.rest}".strip()
    errands.run(chat, "move", way=[source.id, entry.id, target.id], uid=entry.uid, is_undo=False)
    chat.say_of(entry, "chat.its_text")
