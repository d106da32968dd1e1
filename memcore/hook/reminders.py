"""What the hook brings to the user's attention unasked. Each is said rarely, since it costs them a moment."""

from __future__ import annotations

import os

from memcore.storage.record_file import RecordFile
from memcore.util import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.recall.pipeline import Pipeline

OVERDUE_DAYS = 61  # an audit is due after a month, and this is a month later
RELAY = "For the user, who may not have seen it; please relay it in their language: "


def add(replay: Pipeline, adapter: Adapter) -> None:
    if replay.session:
        _proposals(replay, adapter)
        _possible_memory(replay)
        _unanchored_window(replay, adapter)
    _overdue_audit(replay)


def _say(replay: Pipeline, notice: str, topic: str) -> None:
    if replay.tell(notice, topic):
        replay.block.notes.append(RELAY + notice)


def _proposals(replay: Pipeline, adapter: Adapter) -> None:
    if replay.proposals:
        how = (
            "+list shows them"
            if adapter.chat_commands
            else f"run {replay.caller.home.command('audit')}"
        )
        _say(
            replay,
            f"{replay.proposals} proposal(s) are waiting for your approval; {how}",
            "proposals",
        )


def _possible_memory(replay: Pipeline) -> None:
    project = replay.project
    if project and project.is_missing_memory:
        from memcore.projects import hints

        command = hints.way_to_join(replay.caller.home, project)
        _say(
            replay,
            f"some earlier memory is not in reach here; if it is this project's, run {command}",
            "relative",
        )


def _unanchored_window(replay: Pipeline, adapter: Adapter) -> None:
    if (
        not (replay.project and adapter.is_window(replay.project))
        or "window" in replay.session.state["told"]
    ):  # type: ignore[union-attr]
        return
    home = replay.caller.home
    records = RecordFile(home.registry).records()
    anchored = {record["project"] for record in records if record.get("anchor")}

    def last_write(record: dict[str, str]) -> float:
        store = home.project(record["id"]).store
        return os.path.getmtime(store) if os.path.exists(store) else 0

    recent = sorted(
        (record for record in records if record["id"] in anchored and "name" in record),
        key=last_write,
    )
    if recent:
        names = ", ".join(record["name"] for record in recent[:-6:-1])
        _say(
            replay,
            f"this window is in no project yet; to join one, type +project NAME (+项目). Recent: {names}",
            "window",
        )


def _overdue_audit(replay: Pipeline) -> None:
    since = replay.settings.get("audited_at") or min(
        (entry["created_at"] for entry in replay.redlines), default=None
    )
    if not since or clock.days_since(since) <= OVERDUE_DAYS:
        return
    home = replay.caller.home
    marker, today = home.join("sessions", "reminded"), clock.local(clock.stamp()).encode()
    if (files.read(marker) or (b"",))[0] != today:
        files.replace(marker, today)
        _say(
            replay,
            f"the monthly audit is overdue; it takes five minutes: {home.command('audit')}",
            today.decode(),
        )
