"""Works out what one prompt is given: redlines, preferences, and the entries that bear on it."""

from __future__ import annotations

from functools import partial

from memcore.recall import block
from memcore.recall.groundwork import Groundwork
from memcore.recall.replay import Replay
from memcore.storage import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from memcore.model.entry import Entry
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller
    from memcore.recall.gate import Candidate
    from memcore.recall.index.reader import Shelf
    from memcore.recall.models.asking import Models
    from memcore.recall.origins import Check, Origins
    from memcore.recall.origins.loaded import HostFiles
    from memcore.recall.preferences import Preferences
    from memcore.recall.query import Word
    from memcore.recall.session import Session
    from memcore.recall.types import Verdict
    from memcore.storage.home import Scope
    from memcore.storage.types import Policy

_FILES_WATCHED = 6  # at one prompt, beside those of the entries that it brings up


class Pipeline(Groundwork):
    """Runs step by step. A step that fails is noted and skipped, and `result` holds after each.

    `settle` is called for a repository that has moved, before its memory is read, and `check`
    for an imported file that has changed.
    """

    def __init__(
        self,
        caller: Caller,
        session: Session | None = None,
        *,
        limit: int = block.LIMIT,
        patient: bool = False,
        even_if_paused: bool = False,
        settle: Callable[[Caller], None] | None = None,
        check: Check | None = None,
    ) -> None:
        super().__init__(caller, session, limit, patient, even_if_paused, settle)
        # A subagent answers to another agent, so it gets a preference only by relevance.
        self.is_for_subagent = False
        self.asked_for: list[str] = []  # ids of the project's entries that go whatever the prompt
        self.host: JsonObject = {}  # its adapter, which lists the files that it loads by itself
        self.check = check
        self.origins: Origins | None = None  # None until an imported entry comes up
        self.watches_files = False  # whether to look at imported files that no entry brings up
        self._host_files: HostFiles | None = None
        self._watched: list[Entry] = []
        self._brought: list[Entry] = []
        self._preferences: Preferences | None = None
        self._candidates: list[Candidate] = []
        self._models: Models | None = None

    def result(self) -> Replay:
        replay = Replay(
            text=self.block.render(),
            redlines=self.redlines,
            preferences=self._preferences,
            recalled=self._brought + self._with_verdict("selected"),
            leads=self._with_verdict("lead"),
            candidates=self._candidates,
            paused=self.paused,
            notices=self.notices,
            errors=self.errors,
        )
        if self._models:
            replay.models = self._models.notes
        return replay

    def _with_verdict(self, verdict: Verdict) -> list[Entry]:
        return [candidate.entry for candidate in self._candidates if candidate.verdict == verdict]

    def run(
        self, prompt: str | None, policy: Mapping[str, object] | None = None, typed: str = ""
    ) -> Replay:
        """Redlines come first, so that they arrive whatever happens to recall.

        `typed` is the user's own words in the prompt, which may be worth saving.
        """
        self.load_home_redlines()
        if not self.paused:
            with self.step():
                self._load_project()
        if self.paused:
            self.block = block.Block(self.block.limit)
            self.redlines = []
            self.notices = []
            return self.result()
        with self.step():
            self._load_project_redlines()
        self._report_left_out()
        with self.step():
            self._mark_redlines()
        if typed:
            with self.step():
                from memcore.recall.worth_saving import sounds_lasting

                self.block.asks_to_save = sounds_lasting(typed)
        if prompt is not None:
            with self.step():
                self._recall(prompt, settings.policy({**self.settings, **(policy or {})}))
        for entry in self._watched:  # last, since the block is whole without it
            self.marked(entry)
        return self.result()

    # Imported entries

    def _origins(self) -> Origins | None:
        if self.project and not self.origins:
            from memcore.recall.origins import Origins

            self.origins = Origins(self.caller, self.project, self.check, self._hurried)
            self.origins.errors = self.errors
        return self.origins

    def marked(self, entry: Entry) -> Entry:
        """With `gone_from`, if its text has left its file."""
        if entry.is_imported:
            with self.step():
                origins = self._origins()
                return origins.marked(entry) if origins else entry
        return entry

    def file_of_the_host_with(self, entry: Entry) -> str | None:
        """Some subagents are not given the host's files, so all of them get every entry."""
        if not (entry.is_imported and self.host.get("loads")) or self.is_for_subagent:
            return None
        with self.step():
            origins = self._origins()
            if origins and self.caller.cwd and not self._host_files:
                from memcore.recall.origins.loaded import HostFiles

                self._host_files = HostFiles(origins, self.host, self.caller.cwd)
            return self._host_files.holding(entry) if self._host_files else None
        return None

    def _sift(self, strictness: float, candidate: Candidate) -> bool:
        if not candidate.entry.is_imported or candidate.verdict:
            return True
        from memcore.recall.gate import POSSIBLE

        if candidate.probability(strictness) < POSSIBLE:
            return True
        candidate.entry = self.marked(candidate.entry)
        candidate.file = self.file_of_the_host_with(candidate.entry)
        if candidate.file:
            candidate.verdict = "host has it"
        return not candidate.file

    def _mark_redlines(self) -> None:
        """They are in the block already, and no mark may take another redline's room."""
        unmarked = []
        for number, entry in enumerate(map(self.marked, self.redlines)):
            if entry.gone_from:
                self.redlines[number] = entry
                if not self.block.reword_redline(number, block.line(entry)):
                    unmarked.append(entry.id)
        if unmarked:
            self.block.notes.append(f"No longer in their files: {', '.join(unmarked)}.")

    # Recall

    def _recall(self, prompt: str, policy: Policy) -> None:
        scopes = self.caller.recall_scopes(self.project) if self.project else []
        if not scopes:
            return
        from memcore.recall import index, query, selection

        prompt = query.latest_turn(prompt)
        if self.session:
            self.session.note_prompt(prompt)
        words = query.parse(prompt)
        is_question = query.is_direct_question(prompt)
        has_model = self.caller.models or not self.settings.keys().isdisjoint(settings.ROLES)
        if has_model and words and policy["top_k"]:
            with self.step():
                from memcore.recall.models.asking import Models

                self._models = Models(self.caller, self.errors.append)
                self._models.read(prompt, words, scopes)
        for scope in scopes:
            if scope.store != self._unavailable:
                with self.step(), self._telling_if_unreadable(scope):
                    look = partial(self._look, scope, words, is_question, policy)
                    self._candidates += index.consult(scope, look, self._hurried)
        if self._models:
            with self.step():
                for chosen in self._models.judge(prompt, self._candidates):
                    self._sift(0, chosen)  # it may have been too weak to be looked at
        if self._preferences:
            self._preferences.send(self.block, self.session)
        self._brought = list(filter(self.block.add_if_room, map(self.marked, self._brought)))
        has_wider_scopes = any(scope.name != "project" for scope in scopes)
        selection.Selection(self.block, policy, self.session, has_wider_scopes).run(
            self._candidates
        )

    def _look(
        self, scope: Scope, words: list[Word], is_question: bool, policy: Policy, shelf: Shelf
    ) -> list[Candidate]:
        from memcore.recall import gate

        if shelf.damage:
            self._report_damage(shelf.damage, scope)
        if waiting := shelf.proposals():
            self.proposals += waiting
            self.newest_proposals[scope] = shelf.newest_proposal()
        if self.session and self.session.is_news(scope.name, shelf.signature):
            self._note_withdrawn(scope, shelf.by_id(self.session.shown_from(scope.name)))
        sent_anyway = self._choose_preferences(shelf) if scope.name == "personal" else ()
        if scope.name == "project" and self.asked_for:
            self._brought = [entry for entry in shelf.by_id(self.asked_for) if entry.in_force]
            sent_anyway = set(self.asked_for)
        if scope.name == "project" and self.watches_files:
            self._watched = shelf.one_of_each_file(_FILES_WATCHED)
        sift = partial(self._sift, policy["strictness"])
        top_k = policy["top_k"]
        find = partial(gate.candidates, shelf, words, is_question, top_k, sent_anyway, sift)
        return self._models.consult(scope, find) if self._models else find()

    def _choose_preferences(self, shelf: Shelf) -> set[str]:
        if self.is_for_subagent:
            return set()
        from memcore.recall.preferences import Preferences

        self._preferences = Preferences(shelf)
        return {entry.id for entry in self._preferences.standing}
