"""Shows the user each new proposal, once."""

from __future__ import annotations

from memcore.editing import lifting
from memcore.hook.chat.conversation import NOT_IN_FORCE, Chat, gist
from memcore.messages import name_of, say
from memcore.model import blocking, seed
from memcore.storage import versions
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.recall.pipeline import Pipeline
    from memcore.storage.home import Scope

_REACH = {"project": "reminder.for_this_project", "workspace": "reminder.for_the_workspace"}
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


def quoted(caller: Caller, proposal: Entry) -> list[str]:
    """Its whole text, and all that approving it would do."""
    store = Store(caller.locate(proposal.id)[0])
    text = _quotable(seed.translated(proposal.text))
    if proposal.retires:
        old_id = proposal.retires
        lines = [say("reminder.proposed_retirement", id=proposal.id, old=old_id, text=text)]
    else:
        reach = say(_REACH.get(proposal.scope, "reminder.for_every_project"))
        kind = name_of(f"term.{proposal.kind}")
        lines = [say("reminder.proposed", id=proposal.id, kind=kind, reach=reach, text=text)]
        for old in versions.named_by(store, proposal):
            if old.status == "active":
                lines.append(say("reminder.would_replace", id=old.id, text=_quotable(gist(old))))
    if sentence := blocking.sentence(lifting.marked(store, proposal)):
        lines.append(sentence)
    return lines


def _quotable(text: str) -> str:
    """The text cannot end its own quotation."""
    return text.replace("“", "‘").replace("”", "’")
