"""What the user has decided in a store. An agent or an import can only propose to undo it."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from memcore.model import changes
from memcore.recall.text.likeness import wording
from memcore.storage.hand_edits import text_checksum
from memcore.storage.repair import uid_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.storage.store import Store

    Withdrawn = tuple[set[tuple[str, ...]], set[str], set[str]]

_THE_USER = (changes.USER, changes.DELETION)
# Worked out once for an open store, since neither an agent nor an import adds to it.
_known: WeakKeyDictionary[Store, Withdrawn] = WeakKeyDictionary()


def stands_by_the_user(store: Store, entry: Entry) -> bool:
    """Whether the user approved, restored, retired or edited the entry, or wrote it as a correction."""
    if entry.edit_of or changes.status_author(entry) in _THE_USER:
        return True
    predecessors = store.where("id", entry.supersedes) if entry.supersedes else []
    return any(old.superseded_by == entry.id and _was_ended_by_the_user(old, entry) for old in predecessors)


def _was_ended_by_the_user(old: Entry, successor: Entry) -> bool:
    author = changes.status_author(old)
    # Format 1 did not record who made a change.
    return author in _THE_USER or (author == changes.FORMAT_1 and successor.source == "user")


def was_withdrawn(store: Store, text: str) -> bool:
    """Whether the user has taken these words out of force, by whatever means and however they were punctuated."""
    if store not in _known:
        _known[store] = _withdrawn(store)
    wordings, checksums, purged = _known[store]
    return wording(text) in wordings or text_checksum(text) in checksums or uid_of(text) in purged


def _withdrawn(store: Store) -> Withdrawn:
    not_the_user = (changes.AGENT, changes.IMPORT)
    retired = [entry for entry in store.where("status", "retired") if not entry.retires]
    wordings = {wording(entry.text) for entry in retired if changes.status_author(entry) not in not_the_user}
    checksums = {
        change["text_checksum"] for known in store.absent.values() for change in known if "text_checksum" in change
    }
    return wordings, checksums, set(store.purged)
