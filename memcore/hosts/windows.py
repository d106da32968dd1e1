"""A window is a folder that a host makes for one conversation, so it starts with no memory.

When the user asks there about something that another window or a named project holds, that one is
offered. It is named or dated, and none of its text is shown.
"""

from __future__ import annotations

import os
import re

from memcore.messages import language_of, say, speaking
from memcore.recall.session import latest_in
from memcore.storage import settings
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.memory import Memory
    from memcore.projects.caller import Caller
    from memcore.recall.session import Session

_FRESH_FOR = 3  # prompts, after which `+yes` more likely answers the model
_SHORTEST_NAME = 4  # bytes of a name that is looked for in a prompt


class Window:
    """Its methods put an offer on the conversation's record, and word it for the user."""

    def __init__(self, caller: Caller, host: Adapter, session: Session) -> None:
        self._caller = caller
        self._session = session
        self._registry = caller.registry()
        self._project = caller.project(self._registry)
        self._others = self._folders_by_project(host)
        self._has_joined = len(self._others.pop(self._project.id or "", ())) > 1
        self._has_joined |= self._project.is_named_by_the_user

    def _folders_by_project(self, host: Adapter) -> dict[str, list[str]]:
        """Of windows and anchors, the newest first. A library's tenants have neither."""
        is_window = re.compile(host.window_folder).fullmatch
        found: dict[str, list[str]] = {}
        for place in reversed(self._registry.places()):
            root = place.get("root", "")
            if place.get("anchor") or (
                "git" not in place and is_window(root.rpartition(os.sep)[2])
            ):
                found.setdefault(place["project"], []).append(root)
        return found

    def offer_for_prompt(self, prompt: str) -> str | None:
        """Each project is offered once."""
        found = None if self._has_joined else self._best(prompt, is_search=False)
        if found and self._session.first_time(f"offer of {found[0]}"):
            return self.offer(*found)
        return None

    def offer_for_search(self, words: str) -> str | None:
        found = self._best(words, is_search=True)
        if found and self._has_joined:  # to join a second would mix the two
            return say("window.in_another", place=self._described(found[0]))
        return self.offer(*found) if found else None

    def offer_to_continue(self, prompt: str) -> str | None:
        """The project that the prompt is about, or else the one that was last talked in."""
        if self._has_joined:
            return None
        found = self._best(prompt, is_search=True)
        project_id = found[0] if found else self._last_talked_in()
        return self.offer(project_id, [], continues=True) if project_id else None

    def _best(self, prompt: str, is_search: bool) -> tuple[str, list[str]] | None:
        if not self._others:
            return None
        from memcore.recall import elsewhere, query

        prompt = query.latest_turn(prompt)
        rows = [row for row in self._registry.projects_with("name") if row["id"] in self._others]
        named = [row["id"] for row in rows if _has_name(prompt.lower(), row["name"].lower())]
        home = self._caller.home
        return elsewhere.best_project(home, list(self._others), prompt, named, is_search)

    def _last_talked_in(self) -> str | None:
        from memcore.storage import conversations

        home = self._caller.home
        begun = {one: conversations.last_begun(home, one) for one in self._others}
        last = max(begun, key=begun.__getitem__, default=None)
        if not (last and begun[last]) or settings.read(home.project(last)).get("paused"):
            return None
        return last

    def offer(self, project_id: str, entry_ids: list[str], continues: bool = False) -> str:
        saved_here = self._saved_here()
        self._session.offer("project", entry_ids, project_id)
        turn = self._session.state["turn"]
        self._session.state["joining"] = {"turn": turn, "saved": saved_here, "continues": continues}
        place = self._described(project_id)
        offer = say("window.offer_to_continue" if continues else "window.offer", place=place)
        return offer + say("window.takes_entries", count=saved_here) if saved_here else offer

    def needs_asking_again(self) -> bool:
        """Whether the last offer is old, or did not tell of all that would leave this window."""
        made = self._session.state.get("joining")
        if not made:
            return False
        is_old = self._session.state["turn"] - made["turn"] >= _FRESH_FOR
        return is_old or self._saved_here() > made["saved"]

    def _saved_here(self) -> int:
        scope = self._caller.project_scope(self._project)
        return Store(scope).size if scope else 0

    def _described(self, project_id: str) -> str:
        if name := self._registry.project(project_id).get("name"):
            return say("window.named", name=name)
        folder = os.path.basename(self._others.get(project_id, [""])[-1])
        digits = "".join(filter(str.isdecimal, folder))
        time = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]} {digits[8:10]}:{digits[10:12]}"
        return say("window.dated", time=time)


def offer_to_a_tool(memory: Memory, host: Adapter, query: str) -> str | None:
    """For the model to pass on, when it has searched a window's memory in vain."""
    caller = memory.caller
    if not host.has_window_folder(caller.project()) or caller.settings().get("paused"):
        return None
    session = latest_in(caller.home, caller.cwd or "")
    if not session:
        return None
    with session.exclusively(), speaking(session.state.get("language") or language_of(query)):
        return Window(caller, host, session).offer_for_search(query)


def _has_name(prompt: str, name: str) -> bool:
    before, found, after = prompt.partition(name)
    beside = before[-1:] + after[:1]
    is_in_a_word = name.isascii() and any(each.isascii() and each.isalnum() for each in beside)
    return bool(found) and len(name.encode()) >= _SHORTEST_NAME and not is_in_a_word
