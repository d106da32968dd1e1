"""The prompt event has fired again after a tool result, with nothing typed."""

from __future__ import annotations

from memcore.hook.handlers import Handler


class RefireHandler(Handler):
    """Sends the redlines and the preferences only if a compaction has dropped them."""

    logs_silence = False

    def handle(self) -> None:
        if self.session and self.session.state.pop("owed", False):
            self.send_what_was_lost()
        else:
            self.silent = True
