"""The host is about to start a subagent, whose task can be rewritten."""

from __future__ import annotations

from memcore.hook.handlers import Handler
from memcore.hook.handlers.subagent import leave_out_what_the_start_sends
from memcore.hook.protocols import Answer


class DelegationHandler(Handler):
    """The pipeline gets no session: the record is the parent's, which never sees this block."""

    def handle(self) -> None:
        if self.event.task:
            self.pipeline.is_for_subagent = True
            self.pipeline.run(self.event.task)
        else:
            self.silent = True

    def answer(self) -> Answer:
        if self.adapter.announces_subagents:
            leave_out_what_the_start_sends(self.pipeline)
        block = self.pipeline.result().text
        if not block:
            return Answer()
        return Answer(task=f"{block}\n\n{self.event.task}")
