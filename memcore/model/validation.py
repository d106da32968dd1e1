"""What may be remembered: checks the fields of a new entry before any store is touched."""

from __future__ import annotations

import json
import re

from memcore.errors import MemcoreError, SecretError
from memcore.messages import say
from memcore.model import block_words, credentials, trigger_form
from memcore.model.entry import ID_PREFIXES, KINDS, STATUSES, TEAM, kind_named, source_named
from memcore.model.lists import CUES, TRIGGERS
from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memcore.model.entry import Entry
    from memcore.model.types import Draft, JsonObject, Kind, ScopeName, Source

MAX_TEXT = 16 * 1024
MAX_LABEL = 1024
MAX_CUE = 200
MAX_TRIGGER = 400
FIELDS = (
    "text",
    "kind",
    "source",
    "key",
    "external_id",
    "tags",
    "when",
    "on",
    "block",
    "created_at",
    "expires_at",
    "evidence",
)
OPTIONS = ("supersedes", "reason", "scope", "propose")
NEVER = "never"  # as an expiry, for a correction that is not to inherit one
NO_TRIGGERS = "none"  # likewise, and to take an entry's triggers away
_BOOKKEEPING = ("id", "uid", "status", "updated_at", "edit_of", "replaced_purged")


def checked_text(text: object, field: str = "text", limit: int = MAX_TEXT) -> str:
    """`field` is the name of a message in `field.json`, which says what the text is."""
    if not isinstance(text, str):
        raise MemcoreError("entry.not_a_string", what=_named(field))
    text = text.lstrip("\ufeff").replace("\r\n", "\n").strip()
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise MemcoreError("entry.not_unicode", what=_named(field)) from None
    if not size:
        raise MemcoreError("entry.empty", what=_named(field))
    if size > limit:
        raise MemcoreError("entry.too_long", what=_named(field), size=size, limit=limit)
    _refuse_credential(credentials.find(text), field)
    return text


def _named(field: str) -> str:
    return say(f"field.{field}")


def _refuse_credential(sort: str | None, field: str) -> None:
    if sort:
        raise SecretError("entry.credential", what=_named(field), sort=say(f"credential.{sort}"))


def checked_label(value: object, field: str) -> str | None:
    if value in (None, ""):
        return None
    return checked_text(str(value), field, MAX_LABEL)


def checked_cues(when: object) -> list[str]:
    """From a list of phrases, or from one."""
    given = [when] if isinstance(when, str) else when
    if not isinstance(given, (list, tuple)) or not all(isinstance(cue, str) for cue in given):
        raise MemcoreError("entry.bad_cues")
    if not given:  # as for most imported records
        return []
    lines = (" ".join(cue.replace("\ufeff", "").split()) for cue in given)
    phrases = CUES.distinct(filter(None, lines))
    if len(phrases) > CUES.most:
        raise MemcoreError("entry.too_many_cues", count=len(phrases), limit=CUES.most)
    for phrase in phrases:
        checked_text(phrase, "cue", MAX_CUE)
    # A password's name and its value can be two phrases.
    for joint in (" ", ": "):
        _refuse_credential(credentials.find(joint.join(phrases)), "cues")
    return phrases


def checked_triggers(on: object) -> list[str]:
    """From a list of triggers, or from one."""
    given = [on] if isinstance(on, str) else on
    if not isinstance(given, (list, tuple)) or not all(isinstance(item, str) for item in given):
        raise MemcoreError("entry.bad_triggers")
    if [item.strip().lower() for item in given] == [NO_TRIGGERS]:
        return []
    apart = [trigger for item in given for trigger in trigger_form.separated(item)]
    triggers = TRIGGERS.distinct(map(_checked_trigger, apart))
    if len(triggers) > TRIGGERS.most:
        raise MemcoreError("entry.too_many_triggers", count=len(triggers), limit=TRIGGERS.most)
    return triggers


def _checked_trigger(written: str) -> str:
    # First, since the other refusals quote it.
    written = checked_text(written, "trigger", MAX_TRIGGER)
    trigger = trigger_form.stored(written)
    if not trigger:
        raise MemcoreError("entry.bad_trigger", trigger=display.visible(written))
    sort, _, pattern = trigger.partition(":")
    _refuse_credential(credentials.find(pattern), "trigger")
    if sort == "run" and (operator := trigger_form.operator_in(pattern)):
        raise MemcoreError("entry.compound_trigger", trigger=trigger, operator=operator)
    return trigger


def checked_kind(kind: object) -> Kind:
    if known := kind_named(kind):
        return known
    raise MemcoreError("entry.unknown_kind", kinds=", ".join(KINDS))


def checked_scope(scope: object) -> ScopeName:
    for known in ID_PREFIXES:
        if scope == known:
            return known
    raise MemcoreError("entry.unknown_scope", scopes=", ".join(ID_PREFIXES))


def _checked_source(label: object) -> Source:
    source = source_named(label)
    if not source:
        raise MemcoreError("entry.unknown_source")
    return source


def checked(given: Mapping[str, Any], agent: bool) -> Draft:
    """The fields and options that were given, in their stored form."""
    for name in given:
        if name not in FIELDS and name not in OPTIONS:
            raise MemcoreError("entry.unknown_field", name=name, names=", ".join(FIELDS))
    given = {name: value for name, value in given.items() if value is not None}
    text = checked_text(given.get("text", ""))
    if _is_echo(text):
        raise MemcoreError("entry.echo")
    usual_source = "ai" if agent else "user"
    draft: Draft = {"text": text, "source": _checked_source(given.get("source", usual_source))}
    if "kind" in given:
        draft["kind"] = checked_kind(given["kind"])
    _add_labels(draft, given)
    _add_triggers(draft, given)
    _add_details(draft, given)
    return draft


def _add_labels(draft: Draft, given: Mapping[str, Any]) -> None:
    for name in ("key", "external_id", "reason"):
        if label := checked_label(given.get(name), name):
            draft[name] = label
    tags = given.get("tags", ())
    if not isinstance(tags, (list, tuple, set)):
        tags = [tags]
    if labels := {label for tag in tags if (label := checked_label(tag, "tag"))}:
        draft["tags"] = sorted(labels)
    if "when" in given and (phrases := checked_cues(given["when"])):
        draft["when"] = phrases


def _add_triggers(draft: Draft, given: Mapping[str, Any]) -> None:
    if "on" in given:
        draft["on"] = checked_triggers(given["on"])
    if "block" in given:
        if not isinstance(given["block"], bool):  # the word "false" must not switch it on
            raise MemcoreError("entry.bad_block")
        draft["block"] = given["block"]


def _add_details(draft: Draft, given: Mapping[str, Any]) -> None:
    if "created_at" in given:
        draft["created_at"] = clock.stored(given["created_at"])
    if given.get("expires_at") == NEVER:
        draft["expires_at"] = None
    elif "expires_at" in given:
        draft["expires_at"] = clock.stored_end(given["expires_at"])
    if "evidence" in given:
        draft["evidence"] = _checked_evidence(given["evidence"])
    if "supersedes" in given:
        draft["supersedes"] = str(given["supersedes"])
    if "scope" in given:
        draft["scope"] = checked_scope(given["scope"])
    if given.get("propose"):
        draft["propose"] = True


def _checked_evidence(evidence: object) -> JsonObject:
    try:
        size = display.size(json.dumps(evidence, ensure_ascii=False, allow_nan=False))
    except (TypeError, ValueError, RecursionError):
        raise MemcoreError("entry.bad_evidence") from None
    if not isinstance(evidence, dict) or size > MAX_TEXT:
        raise MemcoreError("entry.bad_evidence")
    _refuse_credential(credentials.find_in(evidence), "evidence")
    return evidence


def _is_echo(text: str) -> bool:
    """Whether the text is a block, or a line of one, coming back to be stored."""
    if block_words.PREAMBLE in text:
        return True
    if block_words.REDLINES in text and block_words.RECALLED in text:
        return True
    return "[" in text[:4] and bool(re.match(block_words.ENTRY_LABEL, text))


def check_stored(entry: Entry) -> None:
    """Put an entry that comes whole from another store through the checks of any write."""
    given = {name: entry[name] for name in (*FIELDS, "reason") if name in entry}
    others = {name: entry[name] for name in entry.keys() - given.keys() - set(_BOOKKEEPING)}
    # A hand edit or a merge can leave lists in a number or an order that no write would take.
    for cue in given.pop("when", ()):
        _refuse_credential(credentials.find(cue), "cue")
    for trigger in given.pop("on", ()):
        _refuse_credential(credentials.find(trigger.partition(":")[2]), "trigger")
    if entry.source == TEAM:
        del given["source"]
    checked(given, agent=False)
    if entry.status not in STATUSES:
        raise MemcoreError("entry.unknown_status", statuses=", ".join(STATUSES))
    _refuse_credential(credentials.find_in(others), "other")
