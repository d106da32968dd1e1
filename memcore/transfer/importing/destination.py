"""A store that is being imported into: what it holds, and what the import has done to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import decisions
from memcore.errors import MemcoreError
from memcore.transfer.importing import reasons
from memcore.transfer.importing.drafts import file_names

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import Status
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store
    from memcore.transfer.importing.types import Outcome


class Destination:
    def __init__(self, caller: Caller, store: Store, revive_purged: bool) -> None:
        self.caller = caller
        self.store = store
        self.revive_purged = revive_purged
        self.purged = set(store.purged)
        self._purged_wordings = set(store.header.get("purged_wordings", ()))
        self.absent = store.absent
        self.by_text: dict[str, Entry] = {}  # kept up to date; the next two are as it was opened
        self.uids: set[str] = set()
        self.ids_by_file: dict[str, list[str]] = {}
        self.arrivals: list[Entry] = []
        self.added_uids: list[str] = []  # these two are what an undo takes back
        self.retired_uids: list[str] = []
        for entry in store.entries():
            self._index(entry)

    def _index(self, entry: Entry) -> None:
        self.uids.add(entry["uid"])
        if entry["text"] not in self.by_text or entry["status"] == "active":
            self.by_text[entry["text"]] = entry
        for name in file_names(entry.get("evidence")):
            self.ids_by_file.setdefault(name, []).append(entry["id"])

    def knows_uid(self, uid: str) -> bool:
        return uid in self.uids or uid in self.purged or uid in self.absent

    def is_the_users(self, entry: Entry) -> bool:
        """Whether only the user may change the entry, so that an import can only propose."""
        return entry.is_redline or decisions.stands_by_the_user(self.store, entry)

    def needs_approval(self, status: Status, is_redline: bool, old: Entry | None) -> bool:
        """`status` is what the file says of the newcomer, and `old` the entry that it edits."""
        if is_redline or status == "proposed":
            return True
        return old is not None and (old.status != "active" or self.is_the_users(old))

    def may_be_purged(self, text: str) -> bool:
        """A text that was saved directly, and then purged, has left only a mark of its wording."""
        if self.revive_purged or not self._purged_wordings:
            return False
        return decisions.wording_mark(text) in self._purged_wordings

    def note_arrival(self, entry: Entry) -> None:
        self.added_uids.append(entry["uid"])
        self.arrivals.append(entry)
        self.by_text[entry["text"]] = entry

    def note_replaced(self, entry: Entry) -> None:
        self.by_text[entry.text] = entry
        self.retired_uids.append(entry.uid)

    def retire(self, entry: Entry, reason: str, successor: Entry | None = None) -> None:
        self.by_text[entry.text] = self.store.retire(entry, reason, successor)
        if entry.status == "active":
            self.retired_uids.append(entry.uid)

    def activate(self, entry: Entry) -> None:
        self.by_text[entry.text] = self.store.activate(entry)
        self.added_uids.append(entry.uid)

    def bring_back(self, entry: Entry, status: Status, old: Entry | None = None) -> Outcome:
        """Take in again an entry that only an import had retired."""
        if self.caller.agent:
            raise MemcoreError("importing.only_the_user_restores")
        if self.needs_approval(status, entry.is_redline, old):
            proposal = self.store.change(
                entry,
                status="proposed",
                retired_at=None,
                reason=None,
                superseded_by=None,
                supersedes=old.id if old else None,
            )
            self.note_arrival(proposal)
            return "proposed"
        entry = self.store.activate(entry)
        self.note_arrival(entry)
        if not old:
            return "created"
        self.retire(old, reasons.EDITED, entry)
        return "updated"
