"""A conversation has been started, resumed or compacted."""

from __future__ import annotations

from memcore.hook.handlers import Handler


class RestartHandler(Handler):
    def handle(self) -> None:
        # Compaction drops the redlines in mid-turn. After a start or a resume, a prompt follows.
        lost_redlines = self.event.follows_compaction
        # A host that fires after each tool result takes no text here: the next firing is owed them.
        self.silent = not lost_redlines or self.adapter.refires
        if not self.silent:
            self.pipeline.run(None)
        if self.session:
            self.session.restart()
            self.session.state["owed"] = lost_redlines and self.adapter.refires
            self.session.save()
