"""Quotes an entry or a proposal to the user, in a chat or through a tool's answer."""

from __future__ import annotations

from memcore.editing import lifting
from memcore.messages import name_of, say
from memcore.model import blocking, seed
from memcore.storage import versions
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller

LONGEST_GIST = 200  # bytes
_REACH = {"project": "reminder.for_this_project", "workspace": "reminder.for_the_workspace"}


def gist(entry: Entry, limit: int = LONGEST_GIST) -> str:
    """A redline or a preference is whole, since the user must know all that is in force."""
    text = display.visible(seed.translated(entry.text))
    if entry.is_standing or display.size(text) <= limit:
        return text
    return display.opening(text, limit) + "…"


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
