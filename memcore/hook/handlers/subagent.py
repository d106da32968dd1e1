"""A subagent has started. It gets the redlines once, though some hosts call the hook twice."""

from __future__ import annotations

from memcore.hook.handlers import Handler
from memcore.hook.handlers.prompt import PromptHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.protocols import Answer
    from memcore.recall.pipeline import Pipeline

_GOT_REDLINES = "redlines at the start"  # a topic in the subagent's own record


class SubagentHandler(Handler):
    """The event does not show the task, so the subagent gets the redlines alone."""

    def handle(self) -> None:
        self.pipeline.run(None)
        arrived_whole = self.pipeline.redlines and not self.pipeline.errors
        if self.session and self.event.agent_id and arrived_whole:
            self.session.first_time(_GOT_REDLINES)
            self.session.save()


class SubagentPromptHandler(PromptHandler):
    """A prompt to a subagent. The first is its task, which directly follows its start."""

    _has_redlines = False

    def handle(self) -> None:
        if self.session and self.session.state["turn"] == 0:
            self._has_redlines = _GOT_REDLINES in self.session.state["told"]
        super().handle()

    def answer(self) -> Answer:
        if self._has_redlines:
            leave_out_what_the_start_sends(self.pipeline)
        return super().answer()


def leave_out_what_the_start_sends(pipeline: Pipeline) -> None:
    pipeline.redlines = []
    pipeline.block.redlines = []
    pipeline.block.how_to_save = ""
