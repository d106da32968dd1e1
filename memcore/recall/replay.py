"""What one prompt is given: the redlines, and the few entries that bear on it."""

from __future__ import annotations

import os
import time
from contextlib import contextmanager
from functools import partial

from memcore.errors import BusyError, MemcoreError, describe
from memcore.recall import block
from memcore.storage import injection_log, settings
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.projects.identity import Project
    from memcore.recall.gate import Candidate
    from memcore.recall.index.reader import Shelf
    from memcore.recall.query import Word
    from memcore.recall.session import Session
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record


def is_disabled() -> bool:
    return os.environ.get("MEMCORE_DISABLE", "").lower() not in ("", "0", "false", "no")


class Replay:
    """Filled in step by step. A step that fails is recorded and skipped, and `text` is valid after each one."""

    def __init__(
        self,
        caller: Caller,
        session: Session | None = None,
        limit: int = block.LIMIT,
        patient: bool = False,
        even_if_paused: bool = False,
    ) -> None:
        self.caller = caller
        self.session = session
        self.limit = min(limit, block.LIMIT)
        self.patient = patient  # wait for a large index to be rebuilt, instead of doing without it
        self.started = time.perf_counter()
        self.redlines: list[Entry] = []
        self.recalled: list[Entry] = []
        self.candidates: list[Candidate] = []
        self.notes: list[str] = []  # for the model, most important first
        self.notices: list[str] = []  # for the user
        self.errors: list[str] = []
        self.hint = ""
        self.proposals = 0
        self.project: Project | None = None
        self.settings: Record = {}
        self.even_if_paused = even_if_paused
        self.paused = is_disabled() and not even_if_paused
        self._in_force: list[Entry] = []
        self._left_out: list[str] = []
        self._unavailable = ""  # the path of a store that could not be consulted
        self._redline_lines: list[str] = []
        self._recalled_lines: list[str] = []

    @property
    def text(self) -> str:
        return block.render(self._redline_lines, self._recalled_lines, self._all_notes(), self.limit)

    def _all_notes(self) -> list[str]:
        return [*self.notes, self.hint] if self.hint and not self.paused else self.notes

    @contextmanager
    def step(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.errors.append(describe(error))

    def tell(self, notice: str, topic: str) -> bool:
        """Tell the user, once in a conversation."""
        if self.session and not self.session.first_time(topic):
            return False
        self.notices.append(display.visible(notice))
        return True

    @contextmanager
    def _telling_if_unreadable(self, scope: Scope) -> Iterator[None]:
        try:
            yield
        except MemcoreError as error:
            if not isinstance(error, BusyError):
                self.tell(f"the {scope.name} store was left out: {error}", f"unreadable {scope.name}")
            raise

    def _report_damage(self, notice: str, scope: Scope) -> None:
        self.errors.append(notice)
        if self.tell(notice, f"damage in {scope.name}"):
            self.notes.append(
                f"The user may not know yet that the {scope.name} memory store is damaged, and partly salvaged."
            )

    def run(self, prompt: str | None, policy: Record | None = None) -> Replay:
        """Redlines first, so that they arrive whatever happens to recall."""
        self.load_redlines()
        if not self.paused:
            with self.step():
                self._load_project()
        if self.paused:
            self.redlines, self._redline_lines, self.notes, self.notices = [], [], [], []
            return self
        with self.step():
            self._load_project_redlines()
        self._report_left_out()
        if prompt is not None:
            with self.step():
                self._recall(prompt, settings.policy(self.settings | (policy or {})))
        return self

    def load_redlines(self) -> None:
        """The home's redlines, unless all injection is off. Neither needs a project."""
        scope = self.caller.home.redlines
        with self.step():
            self._take_settings(scope)
        if self.paused:
            return
        with self.step(), self._telling_if_unreadable(scope):
            store = Store(scope)
            entries = store.entries()
            self._add_redlines(entries)
            if self.caller.reaches_home:
                self.proposals += sum(entry["status"] == "proposed" for entry in entries)
            if store.damage:
                self._report_damage(store.damage_notice(), scope)
            self._note_withdrawn(scope, {entry["id"] for entry in self._in_force})

    def _take_settings(self, scope: Scope | None) -> None:
        self.settings |= settings.read(scope)
        self.paused = self.paused or (bool(self.settings.get("paused")) and not self.even_if_paused)

    def _add_redlines(self, entries: list[Entry]) -> None:
        self._in_force += block.redlines_among(entries)
        lines, self._left_out = block.fitting(self._in_force, self.limit)
        self._redline_lines = list(lines.values())
        self.redlines = [entry for entry in self._in_force if entry["id"] in lines]

    def _report_left_out(self) -> None:
        left_out = self._left_out
        if left_out:
            named = ", ".join(left_out[:40]) + (f" and {len(left_out) - 40} more" if len(left_out) > 40 else "")
            self.notes.insert(0, f"Redlines left out for lack of room: {named}.")
            self.tell(f"the redlines do not all fit in a prompt; left out: {named}. Shorten or retire some", named)

    def _load_project(self) -> None:
        self.project = self.caller.project()
        if self.project.is_unsettled:
            from memcore.editing import moves

            moves.follow(self.caller.as_owner())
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
        from memcore.recall.index import reader as index_reader

        self._unavailable = scope.store  # so that a failure is not met, and waited for, a second time
        try:
            with self._telling_if_unreadable(scope):
                redlines = index_reader.consult(scope, index_reader.Shelf.redlines, not self.patient)
        except BusyError:
            from memcore.storage import repair

            self._add_redlines(repair.redlines_of(scope))
            raise
        self._unavailable = ""
        if redlines:
            self._add_redlines(redlines)

    def _shown(self, scope: Scope) -> list[str]:
        return [entry_id for entry_id in self.session.sent if entry_id[0] == scope.prefix] if self.session else []

    def _note_withdrawn(self, scope: Scope, in_force: set[str]) -> None:
        withdrawn = [entry_id for entry_id in self._shown(scope) if entry_id not in in_force]
        if withdrawn and self.session:
            self.session.forget(withdrawn)
            self.notes.append(f"Shown earlier, now retired: {', '.join(withdrawn)}.")

    def _recall(self, prompt: str, policy: dict[str, float]) -> None:
        scopes = self.caller.recall_scopes(self.project) if self.project else []
        if not scopes:
            return
        from memcore.recall import gate, query
        from memcore.recall.index import reader as index_reader

        prompt = query.latest_turn(prompt)
        if self.session:
            self.session.note_prompt(prompt)
        words = query.parse(prompt)
        for scope in scopes:
            if scope.store == self._unavailable:
                continue
            with self.step(), self._telling_if_unreadable(scope):
                self.candidates += index_reader.consult(
                    scope, partial(self._look, scope, words, policy), not self.patient
                )
        self.candidates.sort(key=lambda candidate: -candidate.score)
        gate.judge(self.candidates, policy["strictness"])
        conflicts = gate.conflicts(self.candidates, int(policy["top_k"]))
        self._select(policy, scoped=any(scope.name != "project" for scope in scopes))
        for group in conflicts:
            shown = [candidate.entry.id for candidate in group if candidate.verdict in ("selected", "just sent")]
            if len(shown) > 1 and any(candidate.verdict == "selected" for candidate in group):
                self.notes.append(f"These may conflict, the newest first: {', '.join(shown)}.")

    def _look(self, scope: Scope, words: list[Word], policy: dict[str, float], shelf: Shelf) -> list[Candidate]:
        from memcore.recall import gate

        if shelf.damage:
            self._report_damage(shelf.damage, scope)
        self.proposals += shelf.proposals()
        self._note_withdrawn(scope, shelf.holds(self._shown(scope)))
        return gate.candidates(shelf, words, int(policy["top_k"]))

    def _select(self, policy: dict[str, float], scoped: bool) -> None:
        room = min(int(policy["budget"]), block.room(self._redline_lines, self._all_notes(), self.limit))
        places = policy["top_k"]
        for candidate in self.candidates:
            if candidate.verdict:
                continue
            entry = candidate.entry
            # The last of the room still takes an opening, if enough is left for that to say something.
            line = block.line(entry, max(160, min(block.LONGEST_RECALLED, room - 1)), scoped)
            if places < 1:
                candidate.verdict = "outranked"
            elif self.session and self.session.just_sent(entry.id):
                candidate.verdict = "just sent"  # it keeps its place, or weaker entries would trickle in turn by turn
            elif block.cost(line) > room:
                candidate.verdict = "over budget"
            else:
                candidate.verdict = "selected"
                room -= block.cost(line)
                self._recalled_lines.append(line)
                self.recalled.append(entry)
            places -= 1
        omitted = [candidate.entry.id for candidate in self.candidates if candidate.verdict == "over budget"]
        if omitted:
            self.notes.append(f"Also relevant, left out for lack of room: {', '.join(omitted)}.")

    def record(self, host: str, event: str = "prompt") -> None:
        """Note what went out, in the conversation's record and in the log."""
        ids = [entry["id"] for entry in self.redlines + self.recalled]
        if self.session:
            with self.step():
                self.session.mark_sent(ids)
                self.session.save()
        run: Record = {"host": host, "event": event, "project": self.project and self.project.id, "ids": ids}
        run["redlines"] = len(self.redlines)
        if self.project and not self.project.id:
            run["tag"] = self.project.tag
        if self.project and self.project.workspace:
            run["workspace"] = self.project.workspace
        run |= {"bytes": display.size(self.text), "ms": round((time.perf_counter() - self.started) * 1000, 1)}
        injection_log.write(self.caller.home, run | {"error": "; ".join(self.errors)[:600] or None})

    def as_json(self, explain: bool = False) -> Record:
        result = {name: getattr(self, name) for name in ("text", "redlines", "recalled", "paused", "notices", "errors")}
        return result | {"candidates": [candidate.as_json() for candidate in self.candidates]} if explain else result
