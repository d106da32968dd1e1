"""How long an entry holds, in words."""

from __future__ import annotations

from memcore.messages import say
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry


def renewed(entry: Entry) -> str:
    """For an entry that had expired, and is in force again."""
    if entry.expires_at:
        return say("audit.holds_until", id=entry.id, date=clock.local(entry.expires_at))
    return say("audit.has_no_end", id=entry.id)
