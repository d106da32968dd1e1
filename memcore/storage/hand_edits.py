"""Turns what a person did to a store in an editor into changes, so that no merge undoes it.

A store ends with a fingerprint of each entry as memcore wrote it. An edited text is a correction:
the entry takes a new uid, and its old uid counts as retired. So does the uid of a deleted line.
"""

from __future__ import annotations

import zlib

from memcore.model import changes
from memcore.model.lists import GROWING, MARK_DIGITS
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import datetime

    from memcore.model.entry import Entry
    from memcore.model.types import Aspect, Change

EDITED, DELETED = "edited by hand", "deleted by hand"
_TEXT_DIGITS, _ASPECT_DIGITS = 8, 4
# Stores hold fingerprints of this width, so the aspects that few entries have follow in brackets.
_RARE_ASPECTS: tuple[Aspect, ...] = ("when", "on", "block")
_FIXED_ASPECTS = [aspect for aspect in changes.ASPECTS if aspect not in _RARE_ASPECTS]
_DIGITS = _TEXT_DIGITS + _ASPECT_DIGITS * len(_FIXED_ASPECTS)


def fingerprint(entry: Entry) -> str:
    """The uid, a checksum of the text and a shorter one of each aspect."""
    fixed: str = entry["uid"] + _checksums(entry)
    if entry.keys().isdisjoint(_RARE_ASPECTS):
        return fixed
    rare = "|".join(_of_rare_aspect(entry, aspect) for aspect in _RARE_ASPECTS)
    return f"{fixed}({rare.rstrip('|')})"


def _checksums(entry: Entry) -> str:
    parts = [_of_aspect(entry, aspect) for aspect in _FIXED_ASPECTS]
    return text_checksum(entry["text"]) + "".join(parts)


def _of_aspect(entry: Entry, aspect: Aspect) -> str:
    value = ascii([*map(entry.get, changes.ASPECTS[aspect])])
    return f"{zlib.crc32(value.encode()) & 0xFFFF:04x}"


def _of_rare_aspect(entry: Entry, aspect: Aspect) -> str:
    """Its checksum. For a list, then the mark of each item, which tells what an edit removed."""
    if not entry.get(aspect):
        return ""
    marks = map(GROWING[aspect].mark, entry[aspect]) if aspect in GROWING else ()
    return _of_aspect(entry, aspect) + "".join(marks)


def text_checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


class Edits:
    """The edits of one file. Every reader must find the same changes, whenever it reads."""

    def __init__(self, fingerprints: list[str], checksum: str, saved: datetime) -> None:
        self.written: dict[str, str] = {}
        self.written_rare: dict[str, dict[Aspect, str]] = {}
        for mark in fingerprints:
            fixed, _, rare = mark[:-1].rpartition("(") if mark.endswith(")") else (mark, "", "")
            self.written[fixed[:-_DIGITS]] = fixed[-_DIGITS:]
            self.written_rare[fixed[:-_DIGITS]] = dict(zip(_RARE_ASPECTS, rare.split("|")))
        self.written.pop("", None)
        self.salt = checksum  # it names the version that was edited
        self.at = clock.stamp(saved, "milliseconds")

    def record(self, entries: list[Entry], is_whole: bool) -> dict[str, list[Change]]:
        """Add their changes to the entries. Returns those of the versions that are gone.

        If the file is not whole, what is missing was lost, and not deleted.
        """
        absent = self._deletions(entries) if is_whole else {}
        edited = [(entry, entry["uid"], self._changed_aspects(entry)) for entry in entries]
        for entry in entries:
            old_uid = entry["uid"]
            before = self.written.get(old_uid)
            if before and not before.startswith(text_checksum(entry["text"])):
                absent[old_uid] = self._correct(entry)
        uids = {entry["id"]: entry["uid"] for entry in entries}
        for entry, written_uid, aspects in edited:
            for aspect in aspects:
                self._change(entry, aspect, uids, written_uid)
        for uid, known in absent.items():
            for change in known:
                change["text_checksum"] = self.written[uid][:_TEXT_DIGITS]
        return absent

    def _deletions(self, entries: list[Entry]) -> dict[str, list[Change]]:
        deleted = self.written.keys() - {entry["uid"] for entry in entries}
        return {
            uid: changes.retirement(DELETED, None, changes.DELETION, self.at, self.salt)
            for uid in sorted(deleted)
        }

    def _changed_aspects(self, entry: Entry) -> list[Aspect]:
        before = self.written.get(entry["uid"])
        if before is None:
            return _contradicted(entry)
        rare = self.written_rare[entry["uid"]]
        found = [
            aspect
            for aspect in _RARE_ASPECTS
            if _of_rare_aspect(entry, aspect) != rare.get(aspect, "")
        ]
        now = _checksums(entry)
        if now == before:
            return found
        for number, aspect in enumerate(_FIXED_ASPECTS):
            start = _TEXT_DIGITS + number * _ASPECT_DIGITS
            part = slice(start, start + _ASPECT_DIGITS)
            if now[part] != before[part]:
                found.append(aspect)
        return found

    def _correct(self, entry: Entry) -> list[Change]:
        """Make the entry a new version. Returns the changes of the old one."""
        from memcore.storage.repair import as_new_version

        known = changes.on(entry.changes or (), "status")
        as_new_version(entry)
        value = {"status": "retired", "reason": EDITED, "superseded_by": entry.uid}
        return changes.adding(known, "status", value, changes.USER, self.at, self.salt + entry.uid)

    def _change(self, entry: Entry, aspect: Aspect, uids: dict[str, str], written_uid: str) -> None:
        if aspect == "status":
            entry.pop("held", None)
            entry.pop("replaces", None)
        value = changes.value_of(entry, aspect)
        if successor := uids.get(value.pop("superseded_by", "")):
            value["superseded_by"] = successor
        salt = self.salt + changes.canonical(value)
        known = entry.changes or ()
        had = self._item_marks(written_uid, aspect)
        entry["changes"] = changes.adding(known, aspect, value, changes.USER, self.at, salt, had)
        entry["updated_at"] = self.at

    def _item_marks(self, uid: str, aspect: Aspect) -> list[str]:
        marks = self.written_rare.get(uid, {}).get(aspect, "")
        starts = range(_ASPECT_DIGITS, len(marks), MARK_DIGITS)
        return [marks[start : start + MARK_DIGITS] for start in starts]


def _contradicted(entry: Entry) -> list[Aspect]:
    """For an entry that was pasted in: the aspects that are not as its own changes left them."""
    if "changes" not in entry or entry.held:
        return []
    expected = changes.applied(entry, entry["changes"])
    return [aspect for aspect in changes.ASPECTS if expected.get(aspect) != entry.get(aspect)]
