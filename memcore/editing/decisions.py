"""What the user has decided in a store. An agent or an import can only propose to undo it."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from memcore.model import changes
from memcore.recall.text.likeness import wording
from memcore.storage.hand_edits import text_checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.storage.store import Store

_THE_USER = (changes.USER, changes.DELETION)


def stands_by_the_user(store: Store, entry: Entry) -> bool:
    """Whether the user approved, restored, retired or edited it, or wrote it as a correction."""
    if entry.edit_of or changes.status_author(entry) in _THE_USER:
        return True
    for old in store.where("id", entry.supersedes) if entry.supersedes else ():
        author = changes.status_author(old)
        if author == changes.FORMAT_1:  # which did not record who made a change
            return old.superseded_by == entry.id and entry.source == "user"
        return old.superseded_by == entry.id and author in _THE_USER
    return False


def wording_mark(text: str) -> str:
    """What stays of a purged text, to know it by if an agent or an import brings it again.

    Four figures are too few to find the text from, and a chance match only makes a proposal.
    """
    return text_checksum(" ".join(wording(text)))[:4]


class _Withdrawn:
    def __init__(self, store: Store) -> None:
        self.wordings = set()
        for entry in store.where("status", "retired"):
            by_the_user = changes.status_author(entry) not in (changes.AGENT, changes.IMPORT)
            if by_the_user and not entry.retires:
                self.wordings.add(wording(entry.text))
        self.removed_by_hand: set[str | None] = set()
        for known in store.absent.values():
            self.removed_by_hand.update(change.get("text_checksum") for change in known)
        self.purged = set(store.header.get("purged_wordings", ()))


# Worked out once for an open store, since an agent adds nothing to it.
_withdrawn: WeakKeyDictionary[Store, _Withdrawn] = WeakKeyDictionary()


def was_withdrawn(store: Store, text: str) -> bool:
    """Whether the user has taken these words out of force, however they were punctuated."""
    if store not in _withdrawn:
        _withdrawn[store] = _Withdrawn(store)
    known = _withdrawn[store]
    return (
        wording(text) in known.wordings
        or text_checksum(text) in known.removed_by_hand
        or wording_mark(text) in known.purged
    )
