"""The prompt event has fired again after a tool result, with nothing typed."""

from __future__ import annotations

from memcore.hook.handlers import Handler


class RefireHandler(Handler):
    """Sends the redlines only if a compaction has dropped them."""

    logs_silence = False

    def handle(self) -> None:
        if self.session and self.session.state.pop("owed", False):
            self.pipeline.run(None)
            self.session.save()
        else:
            self.silent = True
