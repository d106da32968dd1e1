"""The redlines that a new home starts with."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from memcore.editing.transaction import changing
from memcore.messages import say
from memcore.projects.caller import Caller
from memcore.storage.home import bundled
from memcore.storage.repair import uid_of
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.storage.home import Home


def plant(home: Home) -> bool:
    """Seed a home that has never had redlines. Returns whether this was one."""
    if home.redlines.has_store():
        return False
    with open(bundled("seeds", "memory_store.seed.json"), "rb") as file:
        seeds = json.load(file)["entries"]
    # The seeds are memcore's own words, whoever runs the installer.
    with changing(Caller(home, None), home.redlines) as store:
        if not store.status:  # or another installer was quicker
            for seed in seeds:
                store.add(_fields_of(seed))
    return True


def _fields_of(seed: JsonObject) -> JsonObject:
    # The same uid in every language, and the earliest time: a sync neither doubles nor revives it.
    return {
        "uid": uid_of(seed["text"]),
        "kind": seed["kind"],
        "source": seed["source"],
        "text": say(seed["message"]),
        "status": "active",
        "created_at": clock.stamp(),
        "updated_at": "2000-01-01T00:00:00Z",
    }
