"""A conversation has been started, resumed, cleared or compacted."""

from __future__ import annotations

from memcore.hook.handlers import Handler


class RestartHandler(Handler):
    logs_silence = False

    def handle(self) -> None:
        # Compaction drops the redlines in mid-turn. In the other cases, a prompt follows.
        lost_redlines = self.event.follows_compaction
        # A host that fires after each tool result takes no text here: the next firing is owed them.
        self.silent = not lost_redlines or self.adapter.refires
        if self.session:  # first, so that it is on record even if time runs out
            with self.pipeline.step():
                if self._lost_earlier_blocks():
                    self.session.restart()
                self.session.state["owed"] = lost_redlines and self.adapter.refires
                self.session.save()
        if not self.silent:
            self.send_what_was_lost()

    def _lost_earlier_blocks(self) -> bool:
        if self.event.follows_compaction or self.event.clears_context:
            return True
        return self.adapter.resume_drops_context  # at a first start, there are none to lose
