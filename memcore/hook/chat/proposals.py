"""Shows the user each new proposal, once."""

from __future__ import annotations

from memcore.editing.quoting import quoted
from memcore.hook.chat.conversation import NOT_IN_FORCE, Chat
from memcore.messages import say
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.recall.pipeline import Pipeline
    from memcore.storage.home import Scope

FEW = 3
LONGEST = 3000  # bytes, of all that is said


def announce(pipeline: Pipeline, adapter: Adapter, shown: dict[Scope, int], relay: str) -> None:
    """`shown` has the stores with news, each with the number of the last that was shown."""
    chat = Chat(pipeline, adapter)
    new = []
    for scope, number in shown.items():
        new += [one for one in Store(scope).where("status", "proposed") if one.number > number]
    if not new:
        return
    notes = pipeline.block.notes
    if len(new) <= FEW:
        for proposal in new:
            chat.lines += quoted(chat.caller, proposal)
        chat.say("reminder.approve", ids=" ".join(proposal.id for proposal in new))
        if pipeline.proposals > len(new):
            chat.say("reminder.other_proposals", count=pipeline.proposals - len(new))
        notes.append(NOT_IN_FORCE + relay + chat.receipt)
        # `+yes` approves only what the user can have read whole.
        is_whole = display.inert(notes[-1]) in pipeline.block.render()
        if is_whole and display.size(chat.receipt) <= LONGEST:
            pipeline.notices.append(chat.receipt)
            chat.offer("proposal", new)
            return
        notes.pop()
    notice = say("reminder.proposals", count=pipeline.proposals)
    pipeline.notices.append(notice)
    notes.append(relay + notice)
