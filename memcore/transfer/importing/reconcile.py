"""Brings a store up to date with one file.

What is new is added, an edit supersedes, and nothing that the user has retired comes back.
"""

from __future__ import annotations

import os
from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING

from memcore.editing import additions, writing
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model import changes
from memcore.storage import late_arrivals, versions
from memcore.storage.repair import uid_of
from memcore.transfer.importing import edits, labels, reasons, rewordings
from memcore.transfer.importing.drafts import file_names
from memcore.transfer.importing.renames import Renames
from memcore.util import progress

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import Draft
    from memcore.transfer.importing.contents import Contents, Piece
    from memcore.transfer.importing.destination import Destination
    from memcore.transfer.importing.drafts import Drafts
    from memcore.transfer.importing.types import Outcome, Tally

_MOST_LISTS_SEARCHED = 200
_TOPS = ("via", "also_via")  # in evidence


def reconcile(destination: Destination, contents: Contents, drafts: Drafts) -> Tally:
    """There is at least one draft. Those that are left out are reported to `contents`."""
    return _Reconciliation(destination, contents, drafts).run()


class _Reconciliation:
    def __init__(self, destination: Destination, contents: Contents, drafts: Drafts) -> None:
        self.destination = destination
        self.store = destination.store
        self.by_text = destination.by_text
        self.contents = contents
        self.drafts = drafts
        self.file_names = file_names(next(iter(drafts.values()))["evidence"])
        self.stored: dict[Piece, Entry] = {}  # those whose text was in the store beforehand
        self.arriving: Drafts = {}  # those that are new, or back in the file
        for piece, draft in drafts.items():
            entry = self.by_text.get(draft["text"])
            if entry:
                self.stored[piece] = entry
            if not entry or self._is_back(piece, entry):
                self.arriving[piece] = draft

    def run(self) -> Tally:
        tally: Tally = Counter()
        vanished = self._vanished()
        renamed = self._renamed(vanished)
        # A new heading is no reason to ask again about what the user has decided.
        settled = {piece for piece, old in renamed.items() if self._is_settled(old)}
        for piece in settled:
            del self.arriving[piece]
        renamed_ids = {old.id for old in renamed.values()}
        vanished = [entry for entry in vanished if entry.id not in renamed_ids]
        reworded = rewordings.find(self.contents.lines, self.arriving, vanished)
        reworded |= {piece: [old] for piece, old in renamed.items() if piece not in settled}
        predecessors = self._predecessors(vanished, reworded)
        for piece, draft in progress.counted(self.drafts.items()):
            try:
                if piece in settled:
                    tally["unchanged"] += 1
                elif outcome := self._take(piece, draft, predecessors.get(piece)):
                    tally[outcome] += 1
            except MemcoreError as error:
                self.contents.skip(piece.lines[0], str(error), is_fault=True, last=piece.lines[1])
        self.store.set_absent(dict(self.destination.absent))
        edited_ids = {entry.id for entry in predecessors.values()}
        edited_ids |= self._retire_reworded(reworded)
        for entry in vanished:
            if entry.status != "active" or entry.id in edited_ids or entry.edit_of:
                continue
            if grown_list := self._list_that_took_in(entry):
                self.destination.retire(entry, reasons.EDITED, grown_list)
        self._link_successors()
        return tally

    def _renamed(self, vanished: list[Entry]) -> dict[Piece, Entry]:
        """The entry that each piece was before its title or a heading was renamed."""
        if not (vanished and self.arriving):
            return {}
        renames = Renames(self.contents)
        renamed: dict[Piece, Entry] = {}
        for entry in sorted(vanished, key=lambda entry: entry.status == "retired"):
            last_said = entry["evidence"].get("status", "active")
            for piece in renames.pieces_for(entry.text):
                if piece in self.arriving and piece not in renamed and piece.status == last_said:
                    renamed[piece] = entry
                    break
        return renamed

    def _is_settled(self, entry: Entry) -> bool:
        if entry.status == "proposed":
            # A new proposal would not know what this one replaces, and an agent cannot withdraw it.
            return bool(entry.supersedes or self.destination.caller.agent)
        return self._needs_approval_to_replace(entry)

    def _predecessors(
        self, vanished: list[Entry], reworded: dict[Piece, list[Entry]]
    ) -> dict[Piece, Entry]:
        """The entry that each piece replaces. One that the user has decided on goes first."""
        taken_ids = {entry.id for entries in reworded.values() for entry in entries}
        predecessors = edits.predecessors(
            {piece: draft for piece, draft in self.arriving.items() if piece not in reworded},
            [entry for entry in vanished if entry.id not in taken_ids],
        )
        replaced_ids = set()  # of several pieces that come of one entry, the first replaces it
        for piece, entries in reworded.items():
            decided = [old for old in entries if self._needs_approval_to_replace(old)]
            others = [old for old in entries if old.id not in replaced_ids]
            for old in (decided or others)[:1]:
                predecessors[piece] = old
                replaced_ids.add(old.id)
        return predecessors

    def _needs_approval_to_replace(self, entry: Entry) -> bool:
        return entry.status != "active" or self.destination.is_the_users(entry)

    def _retire_reworded(self, reworded: dict[Piece, list[Entry]]) -> set[str]:
        """Several entries can have become one piece. Returns the ids of all that have."""
        for piece, entries in reworded.items():
            successor = self.by_text.get(self.drafts[piece]["text"])
            if not successor or successor.status == "retired":
                continue
            for entry in (self.store.get(entry.id) for entry in entries):
                if entry.status == successor.status and self._may_retire(entry):
                    self.destination.retire(entry, reasons.EDITED, successor)
        return {entry.id for entries in reworded.values() for entry in entries}

    def _may_retire(self, entry: Entry) -> bool:
        if entry.status == "proposed":
            return not self.destination.caller.agent
        return not self.destination.is_the_users(entry)

    def _is_from_this_file(self, entry: Entry) -> bool:
        return not self.file_names.isdisjoint(file_names(entry.evidence))

    def _is_back(self, piece: Piece, entry: Entry) -> bool:
        """Whether only an import had retired the entry, and its file now holds it again."""
        if entry["status"] != "retired" or piece.status == "retired":
            return False
        if entry.reason == reasons.EDITED:
            return self._is_from_this_file(entry)
        return entry.reason == reasons.UNDONE

    def _vanished(self) -> list[Entry]:
        """The entries that came from this file and are no longer in it."""
        ids: set[str] = set()
        for name in self.file_names | self._earlier_names():
            ids.update(self.destination.ids_by_file.get(name, ()))
        texts = {draft["text"] for draft in self.drafts.values()}
        vanished = []
        for text, entry in self.by_text.items():
            is_gone = entry["id"] in ids and text not in texts
            if is_gone and entry.reason not in (reasons.EDITED, reasons.UNDONE):
                vanished.append(entry)
        return vanished

    def _earlier_names(self) -> set[str]:
        """A file that had some of these texts and no longer exists has been renamed to this one."""
        names = set()
        for entry in self.stored.values():
            if "evidence" in entry:
                names.add(str(entry["evidence"].get("file")))
        return {name for name in names if not os.path.exists(name)}

    def _take(self, piece: Piece, draft: Draft, old: Entry | None) -> Outcome | None:
        """`old` is the entry that the piece is an edit of. None says that it was skipped."""
        entry = self.by_text.get(draft["text"])
        if not entry:
            if reason := self._reason_to_keep_out(piece, draft):
                self.contents.skip(piece.lines[0], reason, last=piece.lines[1])
                return None
            return self._add(piece, draft, old)
        outcome: Outcome = "unchanged"
        if piece in self.stored:  # otherwise the file says the same thing twice
            if piece in self.arriving and entry.status == "retired":
                if old and old.status == "proposed" and entry.is_redline:
                    old = None  # it was never in force, so there is nothing to replace
                return self.destination.bring_back(entry, piece.status, old)
            outcome = self._follow_status(piece, draft, entry)
        if self._add_to_lists(draft, entry):
            outcome = "updated"
        if self._propose_triggers(draft, entry):
            outcome = "proposed"
        self._note_repeat(draft["uid"], entry)
        self._note_tops(draft, entry)
        return outcome

    def _note_tops(self, draft: Draft, entry: Entry) -> None:
        """Other files may have begun or ceased to include the entry's file."""
        old, new = entry.evidence or {}, draft["evidence"]
        if all(old.get(name) == new.get(name) for name in _TOPS):
            return
        entry = self.store.get(entry.id)  # this import may have changed it
        if self.destination.caller.agent and (entry.is_standing or entry.status != "active"):
            return
        if old.get("file") == new["file"]:  # the paths must all be of one checkout
            kept = {name: value for name, value in entry["evidence"].items() if name not in _TOPS}
            evidence = kept | {name: new[name] for name in _TOPS if name in new}
            self.by_text[entry.text] = self.store.note(entry, evidence=evidence)

    def _add_to_lists(self, draft: Draft, entry: Entry) -> bool:
        """Returns whether the file has cues or triggers that the entry lacked."""
        if "when" not in draft and "on" not in draft:
            return False
        if entry.is_redline and self.destination.caller.agent:
            return False
        entry = self.store.get(entry.id)  # this import may have changed it
        news = additions.brought(self.store, entry, draft)
        if not news or entry.status != "active":
            return False
        self.by_text[entry.text] = self.store.change(entry, **news)
        return True

    def _propose_triggers(self, draft: Draft, entry: Entry) -> bool:
        """What the file would add to the triggers or block of a redline is proposed, once."""
        if not (entry.is_redline and entry.status == "active" and draft.keys() & {"on", "block"}):
            return False
        proposal = draft.copy()
        proposal["uid"] = uid_of(
            changes.canonical([draft["text"], draft.get("on"), draft.get("block")])
        )
        if self.destination.knows_uid(proposal["uid"]):
            return False
        if changes.on(entry.changes or (), "block"):  # the user has decided that since
            proposal.pop("block", None)
        proposal["on"], proposal["block"] = additions.triggers_after(self.store, entry, proposal)
        if not additions.trigger_news(entry, proposal["on"], proposal["block"]):
            return False
        proposal["kind"], proposal["propose"] = "redline", True
        proposal["supersedes"], proposal["reason"] = entry.id, reasons.RETRIGGERED
        proposal.pop("key", None)
        proposal.pop("external_id", None)
        receipt = writing.write(self.destination.caller, self.store, proposal)
        if receipt.entry.uid != proposal["uid"]:  # the same is waiting already
            return False
        self.destination.note_arrival(receipt.entry)
        self.destination.uids.add(proposal["uid"])
        self.by_text[entry.text] = self.store.get(entry.id)
        return True

    def _reason_to_keep_out(self, piece: Piece, draft: Draft) -> str | None:
        if self.destination.revive_purged:
            return None
        if draft["uid"] in self.destination.absent:
            return say("importing.removed_by_hand")
        purged = self.destination.purged
        # By its own words, a purged text is known under another heading too.
        if draft["uid"] in purged or draft["evidence"].get("own_words") in purged:
            return say("importing.was_purged")
        if purged and not purged.isdisjoint(map(uid_of, piece.former())):
            return say("importing.was_purged")
        # Any other text that may be a purged one is proposed, which a retired one cannot be.
        if piece.status == "retired" and self.destination.may_be_purged(draft["text"]):
            return say("importing.was_purged")
        return None

    def _note_repeat(self, uid: str, entry: Entry) -> None:
        """If the text is here under another uid, what the user decides of it goes for both."""
        if uid != entry.uid and not self.destination.knows_uid(uid):
            self.destination.absent[uid] = late_arrivals.as_repeat(entry, entry.uid)

    def _follow_status(self, piece: Piece, draft: Draft, entry: Entry) -> Outcome:
        """A stored entry's status follows its own file, unless the user has changed it since."""
        last_said = entry.get("evidence", {}).get("status", "active")
        if piece.status in (last_said, "proposed") or entry.status != last_said:
            return "unchanged"
        if not self._is_from_this_file(entry) or self.destination.is_the_users(entry):
            return "unchanged"
        if self.destination.caller.agent and last_said != "active":
            return "unchanged"
        entry = self.store.note(entry, evidence=draft["evidence"])
        if piece.status == "retired":
            self.destination.retire(entry, draft.get("reason", reasons.SUPERSEDED))
        else:
            self.destination.activate(entry)
        return "updated"

    def _add(self, piece: Piece, draft: Draft, old: Entry | None) -> Outcome:
        while self.destination.knows_uid(draft["uid"]):
            draft["uid"] = uid_of(draft["uid"])
        if piece.status == "retired":
            return self._add_retired(draft, old)
        is_redline = draft.get("kind") == "redline"
        needs_approval = self.destination.needs_approval(piece.status, is_redline, old)
        draft["propose"] = needs_approval or self.destination.may_be_purged(draft["text"])
        if old:
            old = versions.latest(self.store, old)
        if old and old.status == "active" and old.is_redline == is_redline:
            draft["supersedes"] = old.id
            draft["reason"] = reasons.EDITED
            draft.pop("key", None)
            if labels.has_file_scope(old.text):  # which the file may have lost since
                draft.setdefault("on", [])
        receipt = writing.write(self.destination.caller, self.store, draft)
        if receipt.decision == "updated" and receipt.entry.supersedes:
            self.destination.note_replaced(self.store.get(receipt.entry.supersedes))
        # Otherwise both wordings would wait, and could be approved together.
        if old and old.status == "proposed" and not old.supersedes and self._may_retire(old):
            self.destination.retire(old, reasons.EDITED, receipt.entry)
        self.destination.note_arrival(receipt.entry)
        return receipt.decision

    def _add_retired(self, draft: Draft, old: Entry | None) -> Outcome:
        """It counts as an update if it ends an entry that was in force."""
        fields = writing.new_fields(self.store, draft)
        fields["status"] = "retired"
        fields["reason"] = draft.get("reason", reasons.ARRIVED_RETIRED)
        entry = self.store.add(fields)
        outcome: Outcome = "retired"
        if old and old.status == "active" and not self.destination.is_the_users(old):
            self.destination.retire(old, reasons.EDITED, entry)
            outcome = "updated"
        self.destination.note_arrival(entry)
        return outcome

    def _list_that_took_in(self, entry: Entry) -> Entry | None:
        """The new entry that has this one as an item, as when a short list has grown."""
        if self.destination.is_the_users(entry):
            return None
        for piece, draft in islice(self.arriving.items(), _MOST_LISTS_SEARCHED):
            whole = self.by_text.get(draft["text"])
            if not whole or whole.status != "active":
                continue
            item = entry.text.removeprefix(piece.opening.strip()).strip()
            if f"- {item}" in whole.text:
                return whole
        return None

    def _link_successors(self) -> None:
        """Point each retired newcomer at its successor, under the id that this store gave it."""
        superseded = [piece for piece in self.drafts if piece.successor]
        if not superseded:
            return
        texts = {piece.name: draft["text"] for piece, draft in self.drafts.items()}
        touched = {*self.destination.added_uids, *self.destination.retired_uids}
        for piece in superseded:
            entry = self.by_text.get(self.drafts[piece]["text"])
            successor = self.by_text.get(texts.get(piece.successor, ""))
            if not entry or not successor or successor is entry:
                continue
            if entry.status == "retired" and entry.uid in touched:
                self.store.change(entry, superseded_by=successor.id)
