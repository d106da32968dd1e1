"""What the hook brings to the user's attention unasked. Each is said rarely: it costs a moment."""

from __future__ import annotations

from memcore.messages import say
from memcore.model.continuing import asks_to_continue
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.recall.origins import Origins
    from memcore.recall.pipeline import Pipeline
    from memcore.recall.session import Session
    from memcore.storage.home import Scope

OVERDUE_DAYS = 61  # an audit is due after a month, and this is a month later
RELAY = "For the user, who may not have seen it; please relay it in their language: "
_PROJECTS_OFFERED = 5
_IDS_NAMED = 8


def add(pipeline: Pipeline, adapter: Adapter, prompt: str) -> None:
    _missing_memory(pipeline)
    _unanchored_window(pipeline, adapter, prompt)
    _overdue_audit(pipeline)
    _waiting_proposals(pipeline, adapter)


def _is_news(pipeline: Pipeline, topic: str) -> bool:
    """Whether this is a conversation that has yet to hear of it."""
    return pipeline.session is not None and topic not in pipeline.session.state["told"]


def _remind(pipeline: Pipeline, notice: str, topic: str) -> None:
    if pipeline.tell(notice, topic):
        pipeline.block.notes.append(RELAY + notice)


def _waiting_proposals(pipeline: Pipeline, adapter: Adapter) -> None:
    """Each store notes the last that any conversation was shown."""
    session, newest = pipeline.session, pipeline.newest_proposals
    if not (newest and session):
        return
    if session.has_offered:
        count_new_proposals(pipeline)
        return
    latest = " ".join(f"{scope.prefix}{number}" for scope, number in newest.items())
    if not session.first_time(f"proposals {latest} in {session.state['project']}"):
        return
    shown = _stores_with_news(pipeline)
    if shown:
        from memcore.hook.chat import proposals

        proposals.announce(pipeline, adapter, shown, RELAY)
    for scope in shown:
        files.replace(scope.last_shown, b"%d" % newest[scope], is_copy=True)


def tell_of_changed_files(pipeline: Pipeline, origins: Origins) -> None:
    """Once for each entry, whichever conversation hears of it."""
    for path, record in origins.records.items():
        if not (record and record.header["untold"]):
            continue
        from memcore.recall.origins import news

        if ids := [entry.id for entry in news.take(origins, path)]:
            named = say("chat.comma").join(ids[:_IDS_NAMED]) + "…" * (len(ids) > _IDS_NAMED)
            command = pipeline.caller.home.command("import", path)
            name = origins.places.name_of(path)
            notice = say("reminder.gone_from_file", file=name, ids=named, command=command)
            _remind(pipeline, notice, f"gone {named}")


def count_new_proposals(pipeline: Pipeline) -> None:
    """For a turn that has no room to show them, as when `+yes` would answer something else."""
    if _is_news(pipeline, "proposal count") and _stores_with_news(pipeline):
        _remind(pipeline, say("reminder.proposals", count=pipeline.proposals), "proposal count")


def _stores_with_news(pipeline: Pipeline) -> dict[Scope, int]:
    """Each has the number of its last proposal that was shown."""
    shown = {}
    for scope, number in pipeline.newest_proposals.items():
        noted = files.content(scope.last_shown)
        if (last := int(noted) if noted.isdigit() else 0) < number:
            shown[scope] = last
    return shown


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


def _unanchored_window(pipeline: Pipeline, adapter: Adapter, prompt: str) -> None:
    project, session = pipeline.project, pipeline.session
    if not (project and session and adapter.is_window(project)):
        return
    if not project.id and pipeline.block.how_to_save:
        pipeline.block.how_to_save += " With the first one, give a topic."
    if not pipeline.block.recalled and (offer := _offer(pipeline, adapter, session, prompt)):
        session.first_time("window")
        pipeline.notices.append(offer)
        pipeline.block.notes.append(RELAY + offer)
    if project.id or not _is_news(pipeline, "window"):
        return
    from memcore.projects import hints

    names = hints.recent_names(pipeline.caller.home, pipeline.caller.registry())
    if names:
        listed = say("chat.comma").join(names[:_PROJECTS_OFFERED])
        _remind(pipeline, say("reminder.window", names=listed), "window")


def _offer(pipeline: Pipeline, adapter: Adapter, session: Session, prompt: str) -> str | None:
    from memcore.hosts.windows import Window

    window = Window(pipeline.caller, adapter, session)
    is_at_start = not session.state.get("has_work")
    if pipeline.settings.get("handoff") != "off" and asks_to_continue(prompt, is_at_start):
        return window.offer_to_continue(prompt)
    return window.offer_for_prompt(prompt)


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
