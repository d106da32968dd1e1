"""`+reword ID TEXT`: corrects an entry. The audit has a form of it that needs no id."""

from __future__ import annotations

from memcore.editing import capture
from memcore.errors import MemcoreError
from memcore.hook.chat import syntax
from memcore.hook.chat.conversation import about

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat


def reword(chat: Chat, text: str) -> None:
    if chat.is_repeat:  # the id is retired by now
        chat.say("chat.done_already")
        return
    entry_id, wording = syntax.id_and_rest(text) if syntax.starts_with_id(text) else ("", "")
    if not wording:
        raise MemcoreError("chat.how_to_reword")
    with about(entry_id):
        fields = {"text": wording, "supersedes": entry_id, "source": "user"}
        receipt = capture.capture(chat.caller, fields)
    is_same = receipt.decision == "unchanged"
    chat.say_of(receipt.entry, "chat.already_saved" if is_same else "chat.reworded")
    chat.say_what_followed(receipt)
