"""Stores one file's pieces: what is new is added, an edit supersedes, and nothing that was retired comes back."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING

from memcore.editing import decisions, writing
from memcore.errors import MemcoreError, SecretError
from memcore.model import validation
from memcore.recall.text.likeness import similarity
from memcore.storage import late_arrivals, merge, versions
from memcore.storage.repair import uid_of
from memcore.transfer.importing.found import Piece

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record
    from memcore.storage.snapshot import Snapshot
    from memcore.storage.store import Store
    from memcore.transfer.importing.found import Found

    Drafted = list[tuple[Piece, Record]]

EDITED, UNDONE = "edited in its file", "its import was undone"
PURGED = "it was purged; --include-purged takes it again"
REMOVED = "you have reworded or deleted it by hand; --include-purged takes it again"
_MOST_COMPARISONS = 100_000


def drafted(found: Found, path: str, place: str | None) -> Drafted:
    """The pieces that may be stored. The others are reported by line. `place` names the file in every checkout."""
    result = []
    for piece in found.pieces:
        try:
            if "\ufffd" in piece.fields["text"]:
                raise MemcoreError("the text is garbled: it holds replacement characters")
            draft = validation.checked({**piece.fields, "reason": piece.reason}, agent=False)
        except MemcoreError as error:
            found.skip(piece.lines, str(error), is_fault=not isinstance(error, SecretError))
            continue
        # The uid comes from the text, so that two machines that import one file make one entry.
        draft["uid"] = uid_of(draft["text"])
        extra = {
            "place": place,
            "record": piece.name,
            "status": piece.status if piece.status != "active" else None,
        }
        if piece.section and draft["text"].startswith(piece.section):
            extra["own_words"] = uid_of(draft["text"][len(piece.section) :].strip())
        draft["evidence"] = {"file": path, "lines": list(piece.lines), "digest": draft["uid"][:16]}
        draft["evidence"].update((name, value) for name, value in extra.items() if value)
        result.append((piece, draft))
    return result


def _file_names(evidence: Record) -> set[str]:
    return {str(evidence[field]) for field in ("file", "place") if field in evidence}


class Absorber:
    """Works on one open store, and keeps what `undo` needs."""

    def __init__(self, caller: Caller, store: Store, revive_purged: bool) -> None:
        self.caller = caller
        self.store = store
        self.agent = caller.agent
        self.revive_purged = revive_purged
        self.purged = set(store.purged)
        self.absent = store.absent
        self.added: list[str] = []
        self.retired: list[str] = []
        self.preview: list[Entry] = []
        self.by_text: dict[str, Entry] = {}
        self.by_file: dict[str, list[str]] = {}  # the ids of each file's entries
        self.uids: set[str] = set()
        for entry in store.entries():
            self.uids.add(entry["uid"])
            if entry["text"] not in self.by_text or entry["status"] == "active":
                self.by_text[entry["text"]] = entry
            if "evidence" in entry:
                for name in _file_names(entry["evidence"]):
                    self.by_file.setdefault(name, []).append(entry["id"])

    def _note(self, counts: Counter[str], decision: str, entry: Entry) -> Entry:
        counts[decision] += 1
        self.added.append(entry["uid"])
        self.preview.append(entry)
        self.by_text[entry["text"]] = entry
        return entry

    def pieces(self, found: Found, pieces: Drafted) -> Counter[str]:
        counts: Counter[str] = Counter()
        names = _file_names(pieces[0][1]["evidence"])
        stored = {
            piece: self.by_text[draft["text"]]
            for piece, draft in pieces
            if draft["text"] in self.by_text
        }
        returning = {piece for piece, entry in stored.items() if self._is_back(piece, entry, names)}
        arriving = [
            (piece, draft) for piece, draft in pieces if piece not in stored or piece in returning
        ]
        vanished = self._vanished(
            names, {draft["text"] for _, draft in pieces}, list(stored.values())
        )
        predecessors = _predecessors(arriving, vanished)
        for piece, draft in pieces:
            entry, old = self.by_text.get(draft["text"]), predecessors.get(piece)
            try:
                if entry and piece in returning and entry.status == "retired":
                    self._bring_back(counts, piece, entry, old)
                elif entry:
                    counts[
                        self._revisit(piece, draft, entry, names)
                        if piece in stored
                        else "unchanged"
                    ] += 1
                    self._note_repeat(draft, entry)
                elif draft["uid"] in self.absent and not self.revive_purged:
                    found.skip(piece.lines, REMOVED)
                elif self._was_purged(draft) and not self.revive_purged:
                    found.skip(piece.lines, PURGED)
                else:
                    self._add(counts, piece, draft, old)
            except MemcoreError as error:
                found.skip(piece.lines, str(error), is_fault=True)
        matched = {entry.id for entry in predecessors.values()}
        self.store.set_absent(dict(self.absent))
        left = [
            entry
            for entry in vanished
            if entry.status == "active" and not (entry.id in matched or entry.edit_of)
        ]
        counts["gone_from_file"] = sum(not self._is_absorbed(entry, arriving) for entry in left)
        self._link(pieces)
        return counts

    def _was_purged(self, draft: Record) -> bool:
        """Also under another heading."""
        return draft["uid"] in self.purged or draft["evidence"].get("own_words") in self.purged

    def _note_repeat(self, draft: Record, entry: Entry) -> None:
        """The text is here under another uid. What the user decides of that entry then goes for this import too."""
        uid = draft["uid"]
        if (
            uid != entry.uid
            and uid not in self.uids
            and uid not in self.purged
            and uid not in self.absent
        ):
            self.absent[uid] = late_arrivals.as_repeat(entry, entry.uid)

    def _is_absorbed(self, entry: Entry, arriving: Drafted) -> bool:
        """Retire an entry whose words are now part of a larger one, as when a short list has grown."""
        for piece, draft in () if self._is_users(entry) else arriving[:200]:
            whole = self.by_text.get(draft["text"])
            if (
                whole
                and whole.status == "active"
                and f"- {entry.text.removeprefix(piece.section.strip()).strip()}" in whole.text
            ):
                self._retire(entry, EDITED, whole)
                return True
        return False

    def _vanished(self, names: set[str], texts: set[str], stored: list[Entry]) -> list[Entry]:
        """The entries that came from this file, perhaps under an earlier name, and are no longer in it."""
        earlier = {str(entry["evidence"].get("file")) for entry in stored if "evidence" in entry}
        names = names | {name for name in earlier if not os.path.exists(name)}
        ids = {entry_id for name in names for entry_id in self.by_file.get(name, ())}
        gone = [
            entry
            for text, entry in self.by_text.items()
            if entry["id"] in ids and text not in texts
        ]
        return [entry for entry in gone if entry.reason not in (EDITED, UNDONE)]

    def _is_back(self, piece: Piece, entry: Entry, names: set[str]) -> bool:
        """Whether only an import had retired the entry, and its file now holds it again."""
        if entry["status"] != "retired" or piece.status == "retired":
            return False
        return entry.reason == UNDONE or (
            entry.reason == EDITED and bool(_file_names(entry.evidence or {}) & names)
        )

    def _is_users(self, entry: Entry) -> bool:
        """Whether only the user may change the entry, so that an import can do no more than propose."""
        return entry.is_redline or decisions.stands_by_the_user(self.store, entry)

    def _is_proposal(self, piece: Piece, old: Entry | None, is_redline: bool) -> bool:
        return (
            is_redline
            or piece.status == "proposed"
            or bool(old and (old.status != "active" or self._is_users(old)))
        )

    def _bring_back(
        self, counts: Counter[str], piece: Piece, entry: Entry, old: Entry | None
    ) -> None:
        if self.agent:
            raise MemcoreError("it is retired, and only the user can bring it back")
        if self._is_proposal(piece, old, entry.is_redline):
            fields = {
                "retired_at": None,
                "reason": None,
                "superseded_by": None,
                "supersedes": old and old.id,
            }
            self._note(counts, "proposed", self.store.change(entry, status="proposed", **fields))
            return
        entry = self._note(counts, "updated" if old else "created", self.store.activate(entry))
        if old:
            self._retire(old, EDITED, entry)

    def _retire(self, entry: Entry, reason: str | None, successor: Entry | None = None) -> None:
        self.by_text[entry.text] = self.store.retire(entry, reason, successor)
        self.retired += [entry.uid] * (entry.status == "active")

    def _revisit(self, piece: Piece, draft: Record, entry: Entry, names: set[str]) -> str:
        """The text is stored already. Its status follows its own file, unless the user has changed it since."""
        evidence = entry.get("evidence", {})
        said = evidence.get("status", "active")
        if (
            piece.status in (said, "proposed")
            or entry.status != said
            or not _file_names(evidence) & names
        ):
            return "unchanged"
        if self._is_users(entry) or (self.agent and said != "active"):
            return "unchanged"
        entry = self.store.note(entry, evidence=draft["evidence"])
        if piece.status == "retired":
            self._retire(entry, draft.get("reason", "its file says that it is superseded"))
        else:
            self.by_text[entry.text] = self.store.activate(entry)
            self.added.append(entry.uid)
        return "updated"

    def _add(self, counts: Counter[str], piece: Piece, draft: Record, old: Entry | None) -> None:
        while any(draft["uid"] in taken for taken in (self.purged, self.uids, self.absent)):
            draft["uid"] = uid_of(draft["uid"])
        if piece.status == "retired":
            entry = self.store.add(
                writing.new_fields(self.store, draft)
                | {"status": "retired"}
                | {"reason": draft.get("reason", "retired in its file")}
            )
            if old and old.status == "active" and not self._is_users(old):
                self._retire(old, EDITED, entry)
            self._note(counts, "retired", entry)
            return
        draft["propose"] = self._is_proposal(piece, old, draft.get("kind") == "redline")
        old = old and versions.latest(self.store, old)
        if old and old.status == "active" and old.is_redline == (draft.get("kind") == "redline"):
            draft |= {"supersedes": old.id, "reason": EDITED}
            draft.pop("key", None)
        receipt = writing.write(self.caller, self.store, draft)
        if receipt.decision == "updated" and receipt.entry.supersedes:
            replaced = self.store.get(receipt.entry.supersedes)
            self.by_text[replaced.text] = replaced
            self.retired.append(replaced.uid)
        self._note(counts, receipt.decision, receipt.entry)

    def _link(self, pieces: Drafted) -> None:
        """Point each retired newcomer at its successor, under the id that this store gave it."""
        linked = [
            (piece, draft)
            for piece, draft in pieces
            if piece.successor and draft["text"] in self.by_text
        ]
        texts = {piece.name: draft["text"] for piece, draft in pieces} if linked else {}
        ours = set(self.added + self.retired) if linked else set()
        for piece, draft in linked:
            entry, successor = (
                self.by_text[draft["text"]],
                self.by_text.get(texts.get(piece.successor, "")),
            )
            if (
                successor
                and successor is not entry
                and entry.status == "retired"
                and entry.uid in ours
            ):
                self.store.change(entry, superseded_by=successor.id)

    def snapshot(self, found: Found, incoming: Snapshot) -> tuple[Counter[str], list[Entry]]:
        """Merge a memcore store. Returns the counts, and what its tombstones purged."""
        before = {entry["uid"]: entry for entry in self.store.entries()}
        # No file deletes a redline that is in force.
        incoming.purged -= {
            uid for uid, entry in before.items() if entry.is_redline and entry.status == "active"
        }
        for uid in [uid for uid in incoming.entries if uid in self.purged]:
            if self.revive_purged:
                incoming.entries[uid_of(uid)] = incoming.entries.pop(uid) | {"uid": uid_of(uid)}
            else:
                found.skip((1, 1), PURGED)
        outcome = merge.absorb(self.store, incoming)
        self.absent = self.store.absent
        counts = Counter(
            unchanged=outcome.unchanged, updated=len(outcome.updated), purged=len(outcome.purged)
        )
        for entry in outcome.changed:
            if entry.uid not in before:
                self._note(counts, {"active": "created"}.get(entry.status, entry.status), entry)
            elif before[entry.uid].status == "active" and entry.status != "active":
                self.retired.append(entry.uid)
        for uid, theirs in incoming.entries.items():
            if (
                uid in before
                and before[uid].reason == UNDONE
                and theirs["status"] != "retired"
                and uid not in incoming.purged
            ):
                counts["unchanged"] -= 1
                self._bring_back(counts, Piece((0, 0), status=theirs["status"]), before[uid], None)
        return counts, outcome.purged


def _predecessors(pieces: Drafted, vanished: list[Entry]) -> dict[Piece, Entry]:
    """Which vanished entry each new piece is an edit of: by the record's own id, or else by likeness."""
    if not vanished:
        return {}
    named = {
        entry["evidence"].get("record"): entry
        for entry in vanished
        if isinstance(entry["evidence"].get("record"), str)
    }
    matched = {piece: named.pop(piece.name) for piece, _ in pieces if piece.name in named}
    left = [entry for entry in vanished if "record" not in entry["evidence"]]
    new = [(piece, draft) for piece, draft in pieces if piece not in matched]
    by_line: dict[str, list[Entry]] = {}
    for entry in left:
        by_line.setdefault(str(entry["evidence"].get("lines")), []).append(entry)
    scored = []
    for piece, draft in new:
        in_place = by_line.get(str(list(piece.lines)), [])[:3]
        for entry in left if len(left) * len(new) <= _MOST_COMPARISONS else in_place:
            # Their shared heading says nothing about whether one is an edit of the other.
            skip = len(piece.section) if entry.text.startswith(piece.section) else 0
            score = similarity(entry.text[skip:], draft["text"][skip:]) + 0.25 * any(
                entry is other for other in in_place
            )
            if score >= 0.5:
                scored.append((score, piece, entry))
    taken: set[str] = set()
    for _, piece, entry in sorted(scored, key=lambda candidate: -candidate[0]):
        if piece not in matched and entry.id not in taken:
            matched[piece] = entry
            taken.add(entry.id)
    return matched
