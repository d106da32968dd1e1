"""A window is a folder that a host makes for one conversation, so it starts with no memory.

When the user asks there about something that another window or a named project holds, that one is
offered. It is named or dated, and none of its text is shown.
"""

from __future__ import annotations

import os
import re

from memcore.messages import language_of, say, speaking
from memcore.recall.session import latest_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.memory import Memory
    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.projects.registry import Registry
    from memcore.recall.session import Session


def offer(
    caller: Caller,
    host: Adapter,
    project: Project,
    prompt: str,
    session: Session,
    even_if_made: bool = False,
) -> str | None:
    """Put an offer on the conversation's record, and word it for the user."""
    registry = caller.registry()
    places = _places_by_project(registry, host)
    if len(places.pop(project.id or "", ())) > 1 or not places:  # it has joined one already
        return None
    from memcore.recall import elsewhere

    found = elsewhere.best_project(caller.home, list(places), prompt)
    if not found:
        return None
    project_id, entry_ids = found
    if not session.first_time(f"offer of {project_id}") and not even_if_made:
        return None
    session.offer("project", entry_ids, project_id)
    if name := registry.project(project_id).get("name"):
        return say("reminder.join_project", name=name)
    return say("reminder.join_window", time=_opening_time(places[project_id][-1]))


def offer_for_search(memory: Memory, host: Adapter, query: str) -> str | None:
    """The same, when the model has searched a window's memory in vain."""
    caller = memory.caller
    project = caller.project()
    if not host.is_window(project) or caller.settings(project).get("paused"):
        return None
    session = latest_in(caller.home, caller.cwd or "")
    if not session:
        return None
    with session.exclusively(), speaking(language_of(query)):
        return offer(caller, host, project, query, session, even_if_made=True)


def _places_by_project(registry: Registry, host: Adapter) -> dict[str, list[str]]:
    """The folders of windows and anchors, the newest first. A library's tenants have neither."""
    is_window = re.compile(host.window_folder).fullmatch
    found: dict[str, list[str]] = {}
    for place in reversed(registry.places()):
        root = place.get("root", "")
        if place.get("anchor") or ("git" not in place and is_window(root.rpartition(os.sep)[2])):
            found.setdefault(place["project"], []).append(root)
    return found


def _opening_time(window: str) -> str:
    digits = "".join(filter(str.isdecimal, os.path.basename(window)))
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:8]} {digits[8:10]}:{digits[10:12]}"
