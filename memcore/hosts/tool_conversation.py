"""The conversation in which a model calls a tool: its language, and what its user may say next."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.recall import session as sessions

if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.memory import Memory
    from memcore.messages import Language
    from memcore.model.entry import Entry, Receipt
    from memcore.recall.session import Session

# A `+yes` may be meant for one of these, so a model cannot turn it into an approval.
_QUESTIONS = ("deletion", "audit", "undo", "unshown")


class ToolConversation:
    def __init__(self, memory: Memory, host: Adapter, handle: str | None) -> None:
        home = memory.caller.home
        if handle:
            found = sessions.with_handle(home, handle)
        else:
            found = sessions.latest_in(home, memory.caller.cwd or "")
            if found and host.name not in ("mcp", found.state.get("host")):
                found = None
        # A record that has had no turn only carries a handle.
        self._session = found if found and found.state["turn"] else None
        self._takes_commands = host.chat_commands

    @property
    def language(self) -> Language | None:
        """A host seldom gives its servers the locale."""
        return self._session.state.get("language") if self._session else None

    def note(self, receipt: Receipt) -> bool:
        """Put a write on record for `+undo` and `+yes`. Returns whether `+yes` now answers it."""
        session = self._session
        if not (session and self._takes_commands):
            return False
        # The entry is saved, so trouble with the record must not read as a refusal.
        with suppress(MemcoreError, OSError), session.exclusively():
            if receipt.undo and receipt.decision != "unchanged":
                session.state.setdefault("undo", {"what": "nothing"})["overtaken"] = receipt.undo
            if receipt.entry.status == "proposed":
                _offer(session, receipt.entry)
        return session.has_offered


def _offer(session: Session, proposal: Entry) -> None:
    """The proposals of one turn are one offer."""
    state = session.state
    earlier = state.get("offer")
    what = "unshown" if earlier and earlier["what"] in _QUESTIONS else "relayed"
    offered = {}
    is_this_turns = state.get("relayed_in") == state["turn"]
    if earlier and earlier["what"] in ("relayed", "unshown") and is_this_turns:
        offered = dict(zip(earlier["ids"], earlier["uids"]))
    offered[proposal.id] = proposal.uid
    session.offer(what, list(offered), uids=offered.values())
    state["relayed_in"] = state["turn"]
