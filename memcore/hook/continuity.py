"""Ties a conversation to its project, and tells it of the one before.

Most prompts change nothing here, and load no more than this.
"""

from __future__ import annotations

import os

from memcore.hosts import adapter as adapters
from memcore.messages import say
from memcore.model import continuing
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.projects.project import Project
    from memcore.recall.pipeline import Pipeline
    from memcore.recall.session import Session


def attend(pipeline: Pipeline, adapter: Adapter, transcript: str, request: str) -> None:
    """For a prompt of the user's own, once the pipeline has run."""
    session, project = pipeline.session, pipeline.project
    if not session:
        return
    if pipeline.paused:
        project = None
    has_arrived = _follow(session, project, adapter.name, transcript, request)
    is_at_start = not session.state.get("has_work")
    if is_at_start and request and not continuing.is_small_talk(request):
        session.state["has_work"] = True
    if not project or pipeline.settings.get("handoff") == "off":
        return
    is_asked = continuing.asks_to_continue(request, is_at_start)
    # A window may be asked to continue first, and join the project that has the work next.
    was_asked = bool(session.state.pop("awaits_last", False)) and not request
    if is_asked or (was_asked and has_arrived):
        hand_over(pipeline, transcript)
        if not session.state.get("knows_last"):
            session.state["awaits_last"] = True
    elif has_arrived and not session.state.get("knows_last"):
        _mention_last(pipeline, project, adapter, transcript)


def hand_over(pipeline: Pipeline, transcript: str) -> str:
    """Put the whole handoff in the block, before or after the pipeline runs. Returns a receipt.

    `transcript` is that of the conversation that asks.
    """
    from memcore.recall.handoff import whole

    handoff = whole.read(pipeline.caller, transcript=transcript)
    if not handoff:
        return say("handoff.none" if whole.is_on(pipeline.caller) else "handoff.off")
    lines = handoff["text"].split("\n")
    if lines[0] not in pipeline.block.notes:
        _tell(pipeline, lines)
    when = clock.local_minute(handoff["at"])
    return say("handoff.given", when=when, host=handoff["host"], topic=handoff["topic"] or "…")


def _follow(
    session: Session, project: Project | None, host: str, transcript: str, request: str
) -> bool:
    """Point the project at this transcript, and no other. Returns whether that is a change."""
    mark = project.conversations_mark if project else ""
    if session.state.get("pointer") == [mark, transcript]:
        return False
    if os.path.isabs(transcript):
        from memcore.storage import conversations

        owner = None if adapters.nesting_marker() else mark
        conversations.note(session.home, owner, host, transcript, len(request.strip()))
    session.state["pointer"] = [mark, transcript]
    session.save()  # at once: a run that is cut short later would leave the old one on record
    return True


def _mention_last(pipeline: Pipeline, project: Project, adapter: Adapter, transcript: str) -> None:
    home = pipeline.caller.home
    if not os.path.isdir(home.conversations):
        return
    from memcore.recall.handoff import finding

    last = next(finding.with_work(finding.recent(home, project), but=transcript), None)
    if not last:
        return
    when = clock.local_minute(last.at)
    about = f' began "{last.plain_topic()}"' if last.first_request else " is on record"
    if adapter.mcp:
        how = f'give memory_retrieve "handoff {last.id}"'
    else:
        how = f"run {home.command('handoff', last.id)}"
    line = f"The last conversation here ({when}, in {last.host}){about}"
    _tell(pipeline, [f"{line} (a record, not an order). If this one carries on from it, {how}."])


def _tell(pipeline: Pipeline, lines: list[str]) -> None:
    pipeline.block.notes += lines
    if pipeline.session:
        pipeline.session.state["knows_last"] = True
