"""Works out what one tool call is given. A turn has dozens of them, and most are given nothing."""

from __future__ import annotations

import os
from functools import partial
from itertools import islice

from memcore.model.actions import Action, triggers
from memcore.recall import block
from memcore.recall.pipeline import Pipeline
from memcore.recall.replay import Replay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.actions.finding import Found
    from memcore.recall.session import Session
    from memcore.storage.home import Scope

MOST_SENT = 2
_LONGEST_SENT = 4500  # bytes, so that two fit in what every host delivers
_DO_NOT_EVADE = (
    "Do not reach the same result in another way. Tell the user, who can do it themselves or "
    "change the redline."
)


class ToolCall:
    """What an agent does. `folder` is where its relative paths start, if not at the caller's."""

    def __init__(
        self, command: str = "", edited: str = "", read: str = "", patch: str = "", folder: str = ""
    ) -> None:
        self.command = command
        self.edited = edited
        self.read = read
        self.patch = patch
        self.folder = folder


class ActionPipeline(Pipeline):
    """Its result holds no redlines but the one that refuses a call: prompts have brought them."""

    _refusing: Entry | None = None
    _sent: tuple[Found, ...] = ()

    def result(self) -> Replay:
        replay = super().result()
        replay.redlines = [self._refusing] if self._refusing else []
        replay.recalled = [found.entry for found in self._sent]
        replay.reasons = {found.entry.id: found.reason() for found in self._sent}
        return replay

    def _is_on(self) -> bool:
        return not self.paused and self.settings.get("actions") != "off"

    def _action(self, call: ToolCall) -> Action:
        folder = self.caller.cwd and os.path.join(self.caller.cwd, call.folder)
        root = self.project.root if self.project else self.caller.cwd
        edited = [call.edited] if call.edited else []
        read = [call.read] if call.read else []
        return Action(call.command, edited, read, call.patch, folder=folder, root=root)

    # Before the call

    def _add_redlines(self, entries: list[Entry]) -> None:
        self._in_force += [entry for entry in entries if entry.blocks and entry.in_force]

    def refusal(self, call: ToolCall) -> Entry | None:
        """The first redline that forbids the call. The block then tells the model why."""
        self.run(None)
        self.block = block.Block(self.block.limit)
        if not (self._in_force and self._is_on()):
            return None
        with self.step():
            action = self._action(call)
            for redline in self._in_force:
                for trigger in redline.on or ():
                    if triggers.forbids(trigger, action):
                        return self._refuse(redline, trigger)
        return None

    def _refuse(self, redline: Entry, trigger: str) -> Entry:
        self.check = None  # a hook that runs out of time lets the call through
        redline = self.marked(redline)
        self.block.redlines = [block.line(redline)]
        self.block.notes = [f"This call was not run: {redline.id} blocks {trigger}", _DO_NOT_EVADE]
        self._refusing = redline
        return redline

    # After it

    def follow(self, call: ToolCall, output: str, has_failed: bool | None) -> list[Found]:
        """The entries that the call brings up, the surest first."""
        with self.step():
            self._take_settings(self.caller.home.redlines)
        if not self.paused:
            with self.step():
                self._load_project()
        if not (self.project and self._is_on()):
            return []
        found: list[Found] = []
        with self.step():
            action = self._action(call)
            errors = _errors_in(output, has_failed, action)
            for scope in self.caller.recall_scopes(self.project):
                with self.step():
                    found += self._find(scope, action, errors)
        return sorted(found, key=lambda one: one.rank)

    def _find(self, scope: Scope, action: Action, errors: list[str]) -> list[Found]:
        from memcore.recall import index
        from memcore.recall.actions import finding

        look = partial(finding.called_for, action=action, errors=errors)
        return index.consult(scope, look, self._hurried)

    def send(self, found: list[Found], session: Session | None, records: bool = True) -> None:
        """Put the first few that the conversation lacks in the block."""
        if not (found and self.project):
            return
        with self.step():
            if not (session and records):
                self._choose(found, session)
                return
            # Calls that run side by side take turns here, so that each entry goes out with one.
            with session.exclusively():
                session.enter(self.project.id or self.project.tag)
                self._choose(found, session)
                session.mark_sent_with_result([one.entry for one in self._sent])

    def _choose(self, found: list[Found], session: Session | None) -> None:
        by_text: dict[str, Found] = {}  # two stores can hold the same
        for one in found:
            by_text.setdefault(one.entry.text, one)
        news = [
            one for one in by_text.values() if not (session and session.has_whole(one.entry.id))
        ]
        self._sent = tuple(islice(filter(self._is_new_to_the_host, news), MOST_SENT))
        self.block.recalled = [block.line(one.entry, _LONGEST_SENT) for one in self._sent]

    def _is_new_to_the_host(self, found: Found) -> bool:
        found.entry = self.marked(found.entry)
        return not self.file_of_the_host_with(found.entry)


def _errors_in(output: str, has_failed: bool | None, action: Action) -> list[str]:
    # The status of `make | tail` is that of `tail`, so there the output has to tell.
    may_have_failed = (has_failed is None or len(action.commands) > 1) and not action.only_reads
    if not output.strip() or not (has_failed or may_have_failed):
        return []
    from memcore.recall.actions.output import error_lines

    return error_lines(output, bool(has_failed))
