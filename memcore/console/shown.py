"""Adds to each entry what the page shows with it, and the version that an action must name."""

from __future__ import annotations

import hashlib
import json

from memcore.model import blocking, contested, seed, stored_reasons
from memcore.model.entry import Entry, Receipt

# Feedback and reviews are left out, since they do not change what the user decides on.
_DECIDED_ON = (
    "uid",
    "text",
    "kind",
    "status",
    "updated_at",
    "expires_at",
    "tags",
    "when",
    "on",
    "block",
    "contested",
)


def version(entry: Entry) -> str:
    fields = json.dumps([entry.get(name) for name in _DECIDED_ON], sort_keys=True)
    return hashlib.sha256(fields.encode()).hexdigest()[:16]


def worded(answer: object) -> object:
    if isinstance(answer, (list, tuple)):
        return [worded(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    result = {name: worded(value) for name, value in answer.items()}
    if isinstance(answer, Receipt):
        result["blocking"] = blocking.sentence(answer.entry, answer.lifted)
    elif isinstance(answer, Entry):
        result["blocking"] = blocking.sentence(answer)
        result["elsewhere"] = contested.sentence(answer)
        result["reason"] = answer.reason and stored_reasons.in_words(answer.reason)
        result["scope"] = answer.scope
        result["state"] = answer.state
        result["text"] = seed.translated(answer.text)
        result["version"] = version(answer)
    return result
