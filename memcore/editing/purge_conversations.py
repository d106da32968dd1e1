"""Keeps a purged entry from coming back through the handoff, or through learning.

It may have been stated or discussed in any words, wherever it was in sight. So all that has been
said there goes, and not only what has its text.
"""

from __future__ import annotations

from memcore.projects.project import Project
from memcore.projects.registry import folder_of
from memcore.storage import conversations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope


def drop(caller: Caller, scope: Scope) -> None:
    """For a purge from this scope."""
    marks = _marks(caller, scope) if scope.name == "project" else None
    conversations.drop_the_past(caller.home, marks)


def _marks(caller: Caller, scope: Scope) -> set[str]:
    """A conversation that began before the project's first entry is kept under its folder."""
    marks = {scope.id}
    for place in caller.registry().places_with("project", scope.id):
        marks |= Project(folder_of(place)).marks
    own = caller.project()
    return marks | own.marks if own.id == scope.id else marks
