"""Keeps track of whose conversation this is. Most prompts change nothing, and load no more."""

from __future__ import annotations

import os

from memcore.hosts import adapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.pipeline import Pipeline


def follow(pipeline: Pipeline, host: str, transcript: str) -> None:
    """Point the project at this transcript, and close the pointer of any that it has left."""
    session, project = pipeline.session, pipeline.project
    if not (session and os.path.isabs(transcript)):
        return
    mark = project.conversations_mark if project and not pipeline.paused else ""
    if session.state.get("pointer") == [mark, transcript]:
        return
    from memcore.storage import conversations

    owner = None if adapter.is_started_by_an_agent() else mark
    conversations.note(pipeline.caller.home, owner, host, transcript)
    session.state["pointer"] = [mark, transcript]
    session.save()  # at once: a run that is cut short later would leave the old one on record
