"""When a project was last audited, when the next audit is due, and how long one may last."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from memcore.storage import settings
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.projects.caller import Caller

RESUMED_WITHIN = 7  # days
_DUE_AFTER = 30  # days


def days_ago(days: int) -> str:
    return clock.stamp(clock.now() - timedelta(days=days))


def just_after(stamp: str | None) -> str:
    """What only later stamps are greater than."""
    return stamp + "~" if stamp else ""


def last(caller: Caller) -> str | None:
    """Of this project. Where nothing has been saved, an audit covers only what is shared."""
    if caller.tenant:
        return settings.read(caller.project_scope()).get("tenant_audited_at")
    if scope := caller.project_scope():
        return settings.read(scope).get("project_audited_at")
    return settings.read(caller.home.redlines).get("audited_at")


def start(caller: Caller) -> str:
    """Answers from this time on belong to the audit that is under way."""
    return max(days_ago(RESUMED_WITHIN), just_after(last(caller)))


def due_after(audited_at: str) -> str:
    """A local date."""
    return clock.local(clock.stamp(clock.parse(audited_at) + timedelta(days=_DUE_AFTER)))


def next_due(caller: Caller) -> str | None:
    audited_at = last(caller)
    return due_after(audited_at) if audited_at else None
