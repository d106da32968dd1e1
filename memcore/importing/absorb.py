"""Stores one file's pieces: what is new is added, an edit supersedes, and nothing that was retired comes back."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING

from memcore import capture, merge
from memcore import draft as drafts
from memcore.errors import MemcoreError, SecretError
from memcore.importing.found import Piece
from memcore.recall.likeness import similarity
from memcore.repair import uid_of

if TYPE_CHECKING:
    from memcore.entry import Entry
    from memcore.importing.found import Found
    from memcore.ledger import Record
    from memcore.store import Store

    Drafted = list[tuple[Piece, Record]]

EDITED, UNDONE = "edited in its file", "its import was undone"
_MOST_COMPARISONS = 100_000


def drafted(found: Found, path: str) -> Drafted:
    """The pieces that may be stored. The others are reported by line."""
    result = []
    for piece in found.pieces:
        try:
            if "\ufffd" in piece.fields["text"]:
                raise MemcoreError("the text is garbled: it holds replacement characters")
            draft = drafts.checked({**piece.fields, "reason": piece.reason}, agent=False)
        except MemcoreError as error:
            found.skip(piece.lines, str(error), is_fault=not isinstance(error, SecretError))
            continue
        # The uid comes from the text, so that two machines that import one file make one entry.
        draft["uid"] = uid_of(draft["text"])
        extra = {"record": piece.name, "status": piece.status if piece.status != "active" else None}
        draft["evidence"] = {"file": path, "lines": list(piece.lines), "digest": draft["uid"][:16]}
        draft["evidence"].update((name, value) for name, value in extra.items() if value)
        result.append((piece, draft))
    return result


class Absorber:
    """Works on one open store, and keeps what `undo` needs."""

    def __init__(self, store: Store, agent: bool, revive_purged: bool) -> None:
        self.store = store
        self.agent = agent
        self.revive_purged = revive_purged
        self.purged = set(store.purged)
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
                self.by_file.setdefault(str(entry["evidence"].get("file")), []).append(entry["id"])

    def _note(self, counts: Counter[str], decision: str, entry: Entry) -> Entry:
        counts[decision] += 1
        self.added.append(entry["uid"])
        self.preview.append(entry)
        self.by_text[entry["text"]] = entry
        return entry

    def pieces(self, found: Found, pieces: Drafted, path: str) -> Counter[str]:
        counts: Counter[str] = Counter()
        known = [(piece, draft) for piece, draft in pieces if draft["text"] in self.by_text]
        fresh = [(piece, draft) for piece, draft in pieces if draft["text"] not in self.by_text]
        vanished = self._vanished(path, pieces, known)
        returning = [
            (piece, draft) for piece, draft in known if self._is_back(piece, self.by_text[draft["text"]], path)
        ]
        predecessors = _predecessors(fresh + returning, vanished)
        counts["gone_from_file"] = sum(entry.status == "active" for entry in vanished) - sum(
            entry.status == "active" for entry in predecessors.values()
        )
        coming_back = {piece for piece, _ in returning}
        for piece, draft in pieces:
            try:
                if piece in coming_back and self.by_text[draft["text"]].status == "retired":
                    self._bring_back(counts, piece, self.by_text[draft["text"]], predecessors.get(piece))
                elif draft["text"] in self.by_text:
                    self._revisit(counts, piece, draft, path)
                elif draft["uid"] in self.purged and not self.revive_purged:
                    found.skip(piece.lines, "it was purged; --include-purged takes it again")
                else:
                    self._add(counts, piece, draft, predecessors.get(piece))
            except MemcoreError as error:
                found.skip(piece.lines, str(error), is_fault=True)
        self._link(pieces)
        return counts

    def _vanished(self, path: str, pieces: Drafted, known: Drafted) -> list[Entry]:
        """The entries that came from this file, perhaps under an earlier name, and are no longer in it."""
        names = {str((self.by_text[draft["text"]].evidence or {}).get("file", path)) for _, draft in known}
        paths = {path, *(name for name in names if not os.path.exists(name))}
        ids = {entry_id for name in paths for entry_id in self.by_file.get(name, ())}
        texts = {draft["text"] for _, draft in pieces}
        return [
            entry
            for text, entry in self.by_text.items()
            if entry["id"] in ids and text not in texts and entry.reason not in (EDITED, UNDONE)
        ]

    def _is_back(self, piece: Piece, entry: Entry, path: str) -> bool:
        """Whether only an import had retired the entry, and its file now holds it again."""
        if entry["status"] != "retired" or piece.status == "retired":
            return False
        return entry.reason == UNDONE or (entry.reason == EDITED and (entry.evidence or {}).get("file") == path)

    def _is_proposal(self, piece: Piece, old: Entry | None) -> bool:
        # An edit to what the user has retired or corrected must not overrule them.
        return self.store.scope.name == "global" or piece.status == "proposed" or bool(old and old.status != "active")

    def _bring_back(self, counts: Counter[str], piece: Piece, entry: Entry, old: Entry | None) -> None:
        if self.agent:
            raise MemcoreError("it is retired, and only the user can bring it back")
        if self._is_proposal(piece, old):
            fields = {"retired_at": None, "reason": None, "superseded_by": None, "supersedes": old and old.id}
            self._note(counts, "proposed", self.store.change(entry, status="proposed", **fields))
            return
        entry = self._note(counts, "updated" if old else "created", self.store.activate(entry))
        if old:
            self._retire(old, EDITED, entry)

    def _retire(self, entry: Entry, reason: str | None, successor: Entry | None = None) -> None:
        self.by_text[entry.text] = self.store.retire(entry, reason, successor)
        self.retired += [entry.uid] * (entry.status == "active")

    def _revisit(self, counts: Counter[str], piece: Piece, draft: Record, path: str) -> None:
        """The text is stored already. All that can be new is that its own file now calls it superseded."""
        entry = self.by_text[draft["text"]]
        evidence = entry.get("evidence", {})
        is_news = piece.status == "retired" and evidence.get("status") != "retired" and evidence.get("file") == path
        if is_news and entry.status == "active" and self.store.scope.name != "global" and entry.uid in self.uids:
            self._retire(
                self.store.change(entry, evidence=draft["evidence"]),
                draft.get("reason", "its file says that it is superseded"),
            )
            counts["updated"] += 1
        else:
            counts["unchanged"] += 1

    def _add(self, counts: Counter[str], piece: Piece, draft: Record, old: Entry | None) -> None:
        while draft["uid"] in self.purged or draft["uid"] in self.uids:
            draft["uid"] = uid_of(draft["uid"])
        if piece.status == "retired":
            entry = self.store.add(
                capture.new_fields(self.store, draft)
                | {"status": "retired"}
                | {"reason": draft.get("reason", "retired in its file")}
            )
            if old and old.status == "active" and self.store.scope.name != "global":
                self._retire(old, EDITED, entry)
            self._note(counts, "retired", entry)
            return
        draft["propose"] = self._is_proposal(piece, old)
        if old and old.status == "active":
            draft |= {"supersedes": old.id, "reason": EDITED}
            draft.pop("key", None)
        receipt = capture.write(self.store, draft, self.agent)
        if receipt.decision == "updated" and receipt.entry.supersedes:
            replaced = self.store.get(receipt.entry.supersedes)
            self.by_text[replaced.text] = replaced
            self.retired.append(replaced.uid)
        self._note(counts, receipt.decision, receipt.entry)

    def _link(self, pieces: Drafted) -> None:
        """Point each retired newcomer at its successor, under the id that this store gave it."""
        linked = [(piece, draft) for piece, draft in pieces if piece.successor and draft["text"] in self.by_text]
        texts = {piece.name: draft["text"] for piece, draft in pieces} if linked else {}
        ours = set(self.added + self.retired) if linked else set()
        for piece, draft in linked:
            entry, successor = self.by_text[draft["text"]], self.by_text.get(texts.get(piece.successor, ""))
            if successor and successor is not entry and entry.status == "retired" and entry.uid in ours:
                self.store.put(entry | {"superseded_by": successor.id})

    def snapshot(self, incoming: merge.Snapshot) -> tuple[Counter[str], list[Entry]]:
        """Merge a memcore store. Returns the counts, and what its tombstones purged."""
        before = {entry["uid"]: entry for entry in self.store.entries()}
        outcome = merge.absorb(self.store, incoming)
        counts = Counter(
            unchanged=outcome.counts["unchanged"], updated=outcome.counts["updated"], purged=len(outcome.purged)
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
        entry["evidence"].get("record"): entry for entry in vanished if isinstance(entry["evidence"].get("record"), str)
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
