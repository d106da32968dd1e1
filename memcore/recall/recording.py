"""Notes what went out with a prompt: in the conversation's record, and in the injection log."""

from __future__ import annotations

import time

from memcore.storage import injection_log
from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.recall.pipeline import Pipeline
    from memcore.recall.replay import Replay
    from memcore.storage.types import Run

_LONGEST_ERROR = 600


def record(
    pipeline: Pipeline, replay: Replay, host: str, event: str = "prompt", late: bool = False
) -> None:
    lead_ids = [entry.id for entry in replay.leads]
    if pipeline.session:
        with pipeline.step():
            pipeline.session.mark_sent(replay.whole, replay.leads)
            pipeline.session.save()
    project = pipeline.project
    run: Run = {
        "time": clock.stamp(),
        "host": host,
        "event": event,
        "project": project.id if project else None,
        "ids": replay.ids,
        "redlines": len(replay.redlines),
        "bytes": display.size(replay.text),
        "ms": round((time.perf_counter() - pipeline.started) * 1000, 1),
        "error": "; ".join(pipeline.errors)[:_LONGEST_ERROR] or None,
    }
    if project and not project.id:
        run["tag"] = project.tag
    if project and project.workspace:
        run["workspace"] = project.workspace
    if lead_ids:
        run["leads"] = lead_ids
    if late:
        run["late"] = True
    injection_log.write(pipeline.caller.home, run)


def record_opened(caller: Caller, entries: list[Entry]) -> None:
    """The model has asked for these whole, which counts as their use."""
    project = caller.project()
    run: Run = {
        "time": clock.stamp(),
        "host": "agent",
        "event": "opened",
        "project": project.id,
        "ids": [entry.id for entry in entries if not entry.is_redline],
        "bytes": sum(display.size(entry.text) for entry in entries),
        "ms": 0,
    }
    if project.workspace:
        run["workspace"] = project.workspace
    injection_log.write(caller.home, run)
