"""A tool is about to run, or has run."""

from __future__ import annotations

import os

from memcore.hook.handlers import Handler
from memcore.hook.protocols import Answer
from memcore.messages import language_of, say, speaking
from memcore.recall.actions.pipeline import ActionPipeline, ToolCall
from memcore.util import display


class _ToolHandler(Handler):
    """On any failure or delay it says nothing, and the tool runs."""

    pipeline: ActionPipeline
    pipeline_type = ActionPipeline
    has_session = False  # few calls need the record, so it is opened late
    logs_silence = False

    def prepare(self) -> None:
        self.find_folder()

    def cut_short(self) -> None:
        self.silent = True

    def _call(self) -> ToolCall:
        event = self.event
        folder = os.path.join(event.cwd, event.tool_folder)
        return ToolCall(event.command, event.edited, event.read, event.patch, folder)


class BeforeToolHandler(_ToolHandler):
    logged_as = "refusal"
    _notice = ""

    def handle(self) -> None:
        if redline := self.pipeline.refusal(self._call()):
            with speaking(language_of(redline.text)):  # the event has none of the user's words
                self._notice = display.visible(
                    say("hook.refused", id=redline.id, text=redline.text)
                )

    def answer(self) -> Answer:
        return Answer(refusal=self.pipeline.result().text, notice=self._notice)


class AfterToolHandler(_ToolHandler):
    logged_as = "action"

    def handle(self) -> None:
        event = self.event
        found = self.pipeline.follow(self._call(), event.output, event.has_failed)
        if found:
            self.pipeline.send(found, self.open_session())
