"""What every run of recall starts with: the settings, the project and the redlines."""

from __future__ import annotations

import os
import time
from contextlib import contextmanager, suppress

from memcore.errors import BusyError, MemcoreError, describe
from memcore.messages import name_of, say
from memcore.recall import block
from memcore.storage import settings
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.recall.session import Session
    from memcore.storage.home import Scope
    from memcore.storage.types import Settings

_MOST_IDS_NAMED = 40


def is_disabled() -> bool:
    return os.environ.get("MEMCORE_DISABLE", "").lower() not in ("", "0", "false", "no")


def _keep_guarded(scope: Scope, entries: list[Entry]) -> None:
    """A block that was set by hand has left no mark."""
    if any(entry.blocks and entry.in_force for entry in entries):
        with suppress(OSError):
            scope.mark_guarded(True)


class Groundwork:
    """The first steps of a `Pipeline`, and the means by which any step reports its trouble."""

    def __init__(
        self,
        caller: Caller,
        session: Session | None,
        limit: int,
        patient: bool,
        even_if_paused: bool,
        settle: Callable[[Caller], None] | None,
    ) -> None:
        self.caller = caller
        self.session = session
        self.block = block.Block(limit)
        self.started = time.perf_counter()
        self.paused = is_disabled() and not even_if_paused
        self.project: Project | None = None
        self.settings: Settings = {}
        self.redlines: list[Entry] = []
        self.proposals = 0
        self.newest_proposals: dict[Scope, int] = {}  # the number in each one's id
        self.notices: list[str] = []
        self.errors: list[str] = []
        self._hurried = not patient  # do without a large index that has to be rebuilt
        self._even_if_paused = even_if_paused
        self._settle = settle
        self._in_force: list[Entry] = []
        self._left_out: list[str] = []
        self._unavailable = ""  # the path of a store that could not be consulted

    # Trouble, and what the user hears of it

    @contextmanager
    def step(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.errors.append(describe(error))

    def tell(self, notice: str, topic: str) -> bool:
        """Tell the user, once in a conversation. Returns whether this was that once."""
        if self.session and not self.session.first_time(topic):
            return False
        self.notices.append(display.visible(notice))
        return True

    @contextmanager
    def _telling_if_unreadable(self, scope: Scope) -> Iterator[None]:
        try:
            yield
        except BusyError:
            raise
        except MemcoreError as error:
            notice = say("recall.store_left_out", scope=name_of(f"term.{scope.name}"), error=error)
            self.tell(notice, f"unreadable {scope.name}")
            raise

    def _report_damage(self, notice: str, scope: Scope) -> None:
        self.errors.append(notice)
        if self.tell(notice, f"damage in {scope.name}"):
            self.block.notes.append(
                f"The user may not know yet that the {scope.name} memory store is damaged, "
                "and partly salvaged."
            )

    def _report_left_out(self) -> None:
        if not self._left_out:
            return
        ids = ", ".join(self._left_out[:_MOST_IDS_NAMED])
        if len(self._left_out) > _MOST_IDS_NAMED:
            ids += f" and {len(self._left_out) - _MOST_IDS_NAMED} more"
        self.block.notes.insert(0, f"Redlines left out for lack of room: {ids}.")
        self.tell(say("recall.redlines_left_out", ids=ids), ids)

    def _note_withdrawn(self, scope: Scope, in_force: list[Entry]) -> None:
        """Tell the model which of the entries that it has been shown no longer stand."""
        session = self.session
        if not session:
            return
        ids = {entry.id for entry in in_force}
        retired = [entry_id for entry_id in session.shown_from(scope.name) if entry_id not in ids]
        edited = [entry.id for entry in in_force if session.was_shown_otherwise(entry)]
        session.forget(retired + edited)
        if retired:
            self.block.notes.append(f"Shown earlier, now retired: {', '.join(retired)}.")
        if edited:
            self.block.notes.append(f"Shown earlier, now worded otherwise: {', '.join(edited)}.")

    # Redlines

    def load_home_redlines(self) -> None:
        """They need no project, so the hook can still send them when all else has failed."""
        scope = self.caller.home.redlines
        with self.step():
            self._take_settings(scope)
        if self.paused:
            return
        with self.step(), self._telling_if_unreadable(scope):
            store = Store(scope)
            entries = store.entries()
            self._add_redlines(entries)
            _keep_guarded(scope, entries)
            waiting = [entry.number for entry in entries if entry.status == "proposed"]
            if waiting and self.caller.reaches_home:
                self.proposals += len(waiting)
                self.newest_proposals[scope] = waiting[-1]
            if store.damage:
                self._report_damage(store.damage_notice(), scope)
            self._note_withdrawn(scope, self._in_force)

    def _take_settings(self, scope: Scope | None) -> None:
        self.settings.update(settings.read(scope))
        if self.settings.get("paused") and not self._even_if_paused:
            self.paused = True
            self.block.how_to_save = ""

    def _add_redlines(self, entries: list[Entry]) -> None:
        self._in_force += block.redlines_among(entries)
        lines, self._left_out = block.fitting(self._in_force, self.block.limit)
        self.block.redlines = list(lines.values())
        self.redlines = [entry for entry in self._in_force if entry.id in lines]

    def _load_project(self) -> None:
        self.project = self.caller.project()
        if self.project.is_unsettled and self._settle:
            self._settle(self.caller)
            self.project = self.caller.project()
        if self.session:
            self.session.begin_turn(self.project.id or self.project.tag)
        if self.project.damage:
            self.errors.append(self.project.damage)
            self.tell(self.project.damage, "damaged registry")
        self._take_settings(self.caller.project_scope(self.project))

    def _load_project_redlines(self) -> None:
        scope = self.caller.project_scope(self.project) if self.project else None
        if not (scope and scope.has_store()):
            return
        from memcore.recall import index

        self._unavailable = scope.store  # so that a failure is not waited for a second time
        try:
            with self._telling_if_unreadable(scope):
                redlines = index.consult(scope, index.Shelf.redlines, self._hurried)
        except BusyError:
            from memcore.storage import repair

            self._add_redlines(repair.redlines_of(scope))
            raise
        self._unavailable = ""
        if redlines:
            self._add_redlines(redlines)
            _keep_guarded(scope, redlines)
