"""Chooses the optional models' endpoints, and makes all the vectors that are missing."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING

from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.recall.models import failures, vector_file
from memcore.recall.models.asking import Models, endpoint_of
from memcore.recall.models.filling import Filling, wanting_vectors
from memcore.storage import settings
from memcore.storage.store import Store

if TYPE_CHECKING:
    from memcore.editing.types import Embedded
    from memcore.projects.caller import Caller
    from memcore.storage.types import Endpoint, Role

_SECONDS_FOR_A_REQUEST = 300.0


def chosen(caller: Caller, role: Role) -> Endpoint | None:
    _require_role(caller, role)
    return endpoint_of(caller, role)


def choose(caller: Caller, role: Role, endpoint: Endpoint | None) -> None:
    from memcore.client.endpoint import check

    _require_role(caller, role)
    caller.require_user("choose_model")
    if endpoint:
        check(endpoint)
    settings.write(scope_to_write(caller, "global"), role, endpoint)
    failures.forget(caller.home, role)


def _require_role(caller: Caller, role: Role) -> None:
    caller.require_owner()
    if role not in settings.ROLES:
        raise MemcoreError("models.unknown_role")


def embed_all(caller: Caller, everywhere: bool) -> Embedded:
    """It also drops the vectors that are needless or damaged. A failure raises."""
    if everywhere:
        caller.require_owner()
        caller.require_user("choose_model")
    if not caller.has_model("embedder"):
        raise MemcoreError("models.no_embedder", command=caller.home.command("embedder", "--help"))
    models = Models(caller, lambda _: None)
    models.quotes_server = True

    def with_new_budget() -> bool:
        models.deadline = time.perf_counter() + _SECONDS_FOR_A_REQUEST
        return True

    result: Embedded = {"entries": 0, "embedded": 0}
    for scope in caller.home.scopes() if everywhere else caller.scopes():
        if scope.name == "global" or not scope.has_store():
            continue
        hold = partial(holding, caller, scope)
        with hold():
            store = Store(scope)
            entries = wanting_vectors(store.entries())
            vector_file.keep_only(scope, entries)
        if entries:
            result["entries"] += len(entries)
            result["embedded"] += Filling(models, store, hold, with_new_budget).run(entries)
    if "embedder" not in caller.models:
        failures.forget(caller.home, "embedder")
    return result
