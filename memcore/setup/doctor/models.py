"""Checks the optional models' endpoints. They are sent only fixed sentences."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model.entry import Entry
from memcore.recall.models import failures, texts, vector_file
from memcore.recall.models.asking import Models, endpoint_of
from memcore.recall.models.filling import wanting_vectors
from memcore.storage import settings
from memcore.storage.store import Store
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.setup.doctor.examination import Examination
    from memcore.storage.types import Failure

_SECONDS = 5.0


def check_models(exam: Examination) -> None:
    for role in settings.ROLES:
        if not (endpoint := endpoint_of(exam.caller, role)):
            continue
        exam.ok(role, say("models.in_use", **endpoint))
        mend = say("models.mend", command=exam.home.command(role, "--off"))
        failure = failures.last(exam.home, role)
        if failure and not failure["only_for"]:  # that one shows as missing vectors
            exam.note(role, _told(failure), mend)
        # A judge that needs longer than a prompt has is of no use.
        models = Models(exam.caller, lambda _: None, _SECONDS if role == "embedder" else None)
        models.quotes_server = True
        try:
            if role == "judge":
                _ask_judge(models)
            else:
                _check_vectors(exam, models)
        except MemcoreError as error:
            exam.problem(role, say("models.fails_now", error=error), mend)


def _told(failure: Failure) -> str:
    at = clock.local_minute(clock.from_seconds(failure["at"]))
    until = clock.local_minute(clock.from_seconds(failure["at"] + failure["pause"]))
    code = "models.last_failure" if failures.is_recent(failure) else "models.earlier_failure"
    return say(code, time=at, until=until, error=failure["error"])


def _ask_judge(models: Models) -> None:
    note = Entry(id="p1", text=texts.PROBE, created_at=clock.stamp())
    models.choice("How many ferries left the harbour?", [note])


def _check_vectors(exam: Examination, models: Models) -> None:
    [probe] = models.embed([])
    count = 0
    for scope in exam.caller.recall_scopes(exam.caller.project()):
        lacking = wanting_vectors(Store(scope).entries())
        with suppress(*vector_file.DAMAGE), vector_file.opened(scope, probe) as file:
            lacking = file.lacking(lacking) if file else lacking
        count += len(lacking)
    if count:
        exam.note("embedder", say("models.lacking", count=count), exam.command_here("embed"))
