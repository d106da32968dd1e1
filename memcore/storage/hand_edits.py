"""Turns what a person did to a store in an editor into changes, so that no merge undoes it.

A store ends with a fingerprint of each entry as memcore wrote it. An edited text is a correction: the entry takes
a new uid, and its old uid counts as retired. So does the uid of an entry whose line was deleted.
"""

from __future__ import annotations

import zlib

from memcore.model import changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.record_file import Record

EDITED, DELETED = "edited by hand", "deleted by hand"
_TEXT_DIGITS, _ASPECT_DIGITS = 8, 4
_DIGITS = _TEXT_DIGITS + _ASPECT_DIGITS * len(changes.ASPECTS)


def fingerprint(entry: Record) -> str:
    """The uid, a checksum of the text, and a shorter one of each aspect."""
    checksums = text_checksum(entry["text"])
    for fields in changes.ASPECTS.values():
        checksums += _checksum(ascii([*map(entry.get, fields)]))
    return f"{entry['uid']}{checksums}"


def text_checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()) & 0xFFFF:04x}"


class Edits:
    """The edits of one file. Every reader must find the same changes, so none of them depends on the clock."""

    def __init__(self, fingerprints: list[str], checksum: str, saved_at: str) -> None:
        self.written = {mark[:-_DIGITS]: mark[-_DIGITS:] for mark in fingerprints if len(mark) > _DIGITS}
        self.salt = checksum  # names the version that was edited
        self.saved_at = saved_at

    def record(self, entries: list[Record], is_whole: bool) -> dict[str, list[Record]]:
        """Add their changes to the entries. Returns the changes of the versions that are no longer in the file."""
        absent = {}
        deleted = self.written.keys() - {entry["uid"] for entry in entries}
        for uid in sorted(deleted) if is_whole else ():  # what damage took was not the user's to lose
            absent[uid] = changes.retirement(DELETED, None, changes.DELETION, self.saved_at, self.salt)
        edited = {entry["id"]: self._differences(entry) for entry in entries}
        for entry in entries:
            if "text" in edited[entry["id"]]:
                old_uid = entry["uid"]
                absent[old_uid] = self._correct(entry)
        uids = {entry["id"]: entry["uid"] for entry in entries}
        for entry in entries:
            for aspect in edited[entry["id"]]:
                if aspect != "text":
                    self._change(entry, aspect, uids)
        for uid, known in absent.items():
            for change in known:
                change["text_checksum"] = self.written[uid][:_TEXT_DIGITS]
        return absent

    def _differences(self, entry: Record) -> list[str]:
        before = self.written.get(entry["uid"])
        if before is None:
            return _contradicted(entry)
        now = fingerprint(entry)[-_DIGITS:]
        if now == before:
            return []
        found = ["text"] if now[:_TEXT_DIGITS] != before[:_TEXT_DIGITS] else []
        for start, aspect in zip(range(_TEXT_DIGITS, _DIGITS, _ASPECT_DIGITS), changes.ASPECTS):
            if now[start : start + _ASPECT_DIGITS] != before[start : start + _ASPECT_DIGITS]:
                found.append(aspect)
        return found

    def _correct(self, entry: Record) -> list[Record]:
        """Make the entry a new version. Returns the changes of the old one."""
        from memcore.storage.repair import as_new_version

        known = entry.get("changes", ())
        as_new_version(entry)
        value = {"status": "retired", "reason": EDITED, "superseded_by": entry["uid"]}
        salt = self.salt + entry["uid"]
        retired = changes.adding(known, "status", value, changes.USER, self.saved_at, salt)
        return [change for change in retired if change["of"] == "status"]

    def _change(self, entry: Record, aspect: str, uids: dict[str, str]) -> None:
        if aspect == "status":
            entry.pop("held", None)
            entry.pop("replaces", None)
        value = changes.value_of(entry, aspect)
        if successor := uids.get(value.pop("superseded_by", "")):
            value["superseded_by"] = successor
        salt = self.salt + changes.canonical(value)
        entry["changes"] = changes.adding(entry.get("changes", ()), aspect, value, changes.USER, self.saved_at, salt)
        entry["updated_at"] = self.saved_at


def _contradicted(entry: Record) -> list[str]:
    """For an entry that was pasted in: the aspects that are not as its own changes left them."""
    if "changes" not in entry or entry.get("held"):
        return []
    expected = changes.applied(entry, entry["changes"])
    return [aspect for aspect in changes.ASPECTS if expected.get(aspect) != entry.get(aspect)]
