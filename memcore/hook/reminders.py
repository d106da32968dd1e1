"""What the hook brings to the user's attention unasked. Each is said rarely: it costs a moment."""

from __future__ import annotations

import os

from memcore.messages import say
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.projects.caller import Caller
    from memcore.recall.pipeline import Pipeline

OVERDUE_DAYS = 61  # an audit is due after a month, and this is a month later
RELAY = "For the user, who may not have seen it; please relay it in their language: "
_PROJECTS_OFFERED = 5


def add(pipeline: Pipeline, adapter: Adapter) -> None:
    _missing_memory(pipeline)
    _unanchored_window(pipeline, adapter)
    _overdue_audit(pipeline)
    _waiting_proposals(pipeline, adapter)


def _is_news(pipeline: Pipeline, topic: str) -> bool:
    """Whether this is a conversation that has yet to hear of it."""
    return pipeline.session is not None and topic not in pipeline.session.state["told"]


def _remind(pipeline: Pipeline, notice: str, topic: str) -> None:
    if pipeline.tell(notice, topic):
        pipeline.block.notes.append(RELAY + notice)


def _waiting_proposals(pipeline: Pipeline, adapter: Adapter) -> None:
    """Each store notes the last that any conversation was shown. After an offer, they wait."""
    session, newest = pipeline.session, pipeline.newest_proposals
    if not (newest and session) or session.has_offered:
        return
    latest = " ".join(f"{scope.prefix}{number}" for scope, number in newest.items())
    if not session.first_time(f"proposals {latest} in {session.state['project']}"):
        return
    shown = {}
    for scope, number in newest.items():
        noted = files.content(scope.last_shown)
        if (last := int(noted) if noted.isdigit() else 0) < number:
            shown[scope] = last
    if shown:
        from memcore.hook.chat import proposals

        proposals.announce(pipeline, adapter, shown, RELAY)
    for scope in shown:
        files.replace(scope.last_shown, b"%d" % newest[scope], is_copy=True)


def _missing_memory(pipeline: Pipeline) -> None:
    project = pipeline.project
    if not (project and project.is_missing_memory and _is_news(pipeline, "relative")):
        return
    if project.lost_anchor and project.lost_anchor[1] == project.folder:
        _remind(pipeline, say("reminder.lost_anchor", name=project.lost_anchor[0]), "relative")
        return
    from memcore.projects import hints

    command = hints.way_to_join(pipeline.caller.home, project)
    _remind(pipeline, say("reminder.missing_memory", command=command), "relative")


def _unanchored_window(pipeline: Pipeline, adapter: Adapter) -> None:
    project = pipeline.project
    if not (project and adapter.is_window(project) and _is_news(pipeline, "window")):
        return
    names = _recent_anchored_projects(pipeline.caller)
    if names:
        _remind(pipeline, say("reminder.window", names=", ".join(names)), "window")


def _recent_anchored_projects(caller: Caller) -> list[str]:
    def last_write(project_id: str) -> float:
        store = caller.home.project(project_id).store
        return os.path.getmtime(store) if os.path.exists(store) else 0

    registry = caller.registry()
    anchored = {place["project"] for place in registry.places() if place.get("anchor")}
    rows = [row for row in registry.projects_with("name") if row["id"] in anchored]
    rows.sort(key=lambda row: last_write(row["id"]))
    return [row["name"] for row in reversed(rows[-_PROJECTS_OFFERED:])]


def _overdue_audit(pipeline: Pipeline) -> None:
    first_redline = min((entry.created_at for entry in pipeline.redlines), default=None)
    since = pipeline.settings.get("audited_at") or first_redline
    if not since or clock.days_since(since) <= OVERDUE_DAYS:
        return
    home = pipeline.caller.home
    marker = home.join("sessions", "reminded")
    today = clock.local(clock.stamp())
    if files.content(marker) != today.encode():
        files.replace(marker, today.encode())
        _remind(pipeline, say("reminder.audit_overdue"), today)
