"""`+yes` to proposals that only the model has told of, and that it may have misreported."""

from __future__ import annotations

from memcore.editing.quoting import quoted
from memcore.errors import MemcoreError
from memcore.hook.chat import deciding, proposals
from memcore.storage import versions
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat
    from memcore.model.entry import Entry
    from memcore.recall.types import Offer


def approve_offered(chat: Chat, offer: Offer) -> None:
    """What is approved at once is shown whole, and can be undone. The rest is shown first."""
    waiting = [entry for entry in chat.offered(offer) if entry.status == "proposed"]
    if not waiting:
        raise MemcoreError("chat.offer_is_outdated")
    lines = [line for entry in waiting for line in quoted(chat.caller, entry)]
    if len(waiting) > proposals.FEW or display.size("\n".join(lines)) > proposals.LONGEST:
        raise MemcoreError("chat.too_much_for_a_yes")
    ids = " ".join(entry.id for entry in waiting)
    if offer["what"] == "relayed" and not any(_is_weighty(chat, entry) for entry in waiting):
        chat.longest_gist = proposals.LONGEST
        deciding.approve(chat, ids)
        return
    chat.say("chat.read_it_first")
    chat.lines += lines
    chat.say("reminder.approve", ids=ids)
    chat.quotes_inactive = True
    chat.offer("proposal", waiting)
    chat.undo = {"what": "asked"}  # on record, so that a resent prompt is no second yes


def _is_weighty(chat: Chat, proposal: Entry) -> bool:
    """Whether it blocks, or takes a redline out of force, which is also how a block is lifted."""
    store = Store(chat.caller.locate(proposal.id)[0])
    return proposal.blocks or any(old.is_redline for old in versions.named_by(store, proposal))
