"""The host is about to start a subagent, whose task can be rewritten."""

from __future__ import annotations

from memcore.hook.handlers import Handler
from memcore.hook.handlers.subagent import leave_out_what_the_start_sends
from memcore.hook.protocols import Answer


class DelegationHandler(Handler):
    """The pipeline gets no session: the record is the parent's, which never sees this block."""

    def handle(self) -> None:
        event = self.event
        # A host's matcher also lets through the tools whose names only contain it.
        starts_subagent = event.tool_name == self.adapter.matchers.get(event.name, "")
        if starts_subagent and event.task:
            self.pipeline.run(event.task)
        else:
            self.silent = True

    def answer(self) -> Answer:
        if self.adapter.announces_subagents:
            leave_out_what_the_start_sends(self.pipeline)
        block = self.pipeline.result().text
        if not block:
            return Answer()
        return Answer(task=f"{block}\n\n{self.event.task}")
