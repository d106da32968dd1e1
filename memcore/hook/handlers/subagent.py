"""A subagent has started. The host does not tell its task, so it gets the redlines alone."""

from __future__ import annotations

from memcore.hook.handlers import Handler


class SubagentHandler(Handler):
    has_session = False

    def handle(self) -> None:
        self.pipeline.run(None)
