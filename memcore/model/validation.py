"""What may be remembered: checks the fields of a new entry before any store is touched."""

from __future__ import annotations

from memcore.errors import MemcoreError, SecretError
from memcore.model import credentials
from memcore.model.entry import KINDS, STATUSES, TEAM, source_named
from memcore.recall import block
from memcore.storage.record_file import encode
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memcore.storage.record_file import Record

MAX_TEXT = 16 * 1024
MAX_LABEL = 1024
FIELDS = ("text", "kind", "source", "key", "external_id", "tags", "created_at", "expires_at", "evidence")
NEVER = "never"  # as an expiry, for a correction that is not to inherit one
OPTIONS = ("supersedes", "reason", "scope", "propose")
_BOOKKEEPING = ("id", "uid", "status", "updated_at")


def checked_text(text: object, what: str = "the text", limit: int = MAX_TEXT) -> str:
    if not isinstance(text, str):
        raise MemcoreError(f"{what} must be a string")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").strip()
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise MemcoreError(f"{what} is not valid Unicode; send it as UTF-8") from None
    if not size:
        raise MemcoreError(f"{what} is empty")
    if size > limit:
        raise MemcoreError(f"{what} is {size:,} bytes, over the limit of {limit:,}; split or shorten it")
    _refuse_credential(credentials.find(text), what)
    return text


def _refuse_credential(found: str | None, what: str) -> None:
    if found:
        raise SecretError(f"{what} seems to hold {found}, so it was not saved; note where the secret is kept instead")


def checked_label(value: object, what: str) -> str | None:
    return None if value in (None, "") else checked_text(str(value), what, MAX_LABEL)


def checked(given: Mapping[str, Any], agent: bool) -> Record:
    """The fields and options that were given, in their stored form."""
    unknown = [name for name in given if name not in FIELDS and name not in OPTIONS]
    if unknown:
        raise MemcoreError(f"{unknown[0]!r} is not a field of an entry; use {', '.join(FIELDS)}")
    draft = {name: value for name, value in given.items() if value is not None}
    text = draft["text"] = checked_text(draft.get("text", ""))
    if block.is_echo(text):
        raise MemcoreError("this is memcore's own injected text, which is already in memory; save only what is new")
    if draft.get("kind", "fact") not in KINDS:
        raise MemcoreError(f"the kind must be one of {', '.join(KINDS)}")
    draft["source"] = source_named(draft.get("source", "ai" if agent else "user"))
    if not draft["source"]:
        raise MemcoreError("the source must be user, ai or doc")
    for name in ("key", "external_id", "reason"):
        if name in draft:
            draft[name] = checked_label(draft[name], f"the {name}")
    if "tags" in draft:
        tags = draft["tags"] if isinstance(draft["tags"], (list, tuple, set)) else [draft["tags"]]
        draft["tags"] = sorted({label for tag in tags if (label := checked_label(tag, "a tag"))}) or None
    if "created_at" in draft:
        draft["created_at"] = clock.stamp(clock.parse(draft["created_at"]))
    never_expires = draft.get("expires_at") == NEVER
    if "expires_at" in draft and not never_expires:
        draft["expires_at"] = clock.stamp(clock.parse_end(draft["expires_at"]))
    if "evidence" in draft:
        _check_evidence(draft["evidence"])
    draft = {name: value for name, value in draft.items() if value is not None}
    return draft | {"expires_at": None} if never_expires else draft


def _check_evidence(evidence: object) -> None:
    try:
        fits = isinstance(evidence, dict) and len(encode(evidence)) <= MAX_TEXT
    except (TypeError, ValueError, RecursionError):
        fits = False
    if not fits:
        raise MemcoreError("the evidence must be a JSON object of at most 16 KB")
    _refuse_credential(credentials.find_in(evidence), "the evidence")


def check_stored(entry: Record) -> None:
    """Put an entry that comes whole from another store through the checks of any write."""
    given = {name: entry[name] for name in (*FIELDS, "reason") if name in entry}
    checked(given | {"source": None} if entry["source"] == TEAM else given, agent=False)
    if entry["status"] not in STATUSES:
        raise MemcoreError(f"the status must be one of {', '.join(STATUSES)}")
    others = {name: value for name, value in entry.items() if name not in given and name not in _BOOKKEEPING}
    _refuse_credential(credentials.find_in(others), "one of its fields")
