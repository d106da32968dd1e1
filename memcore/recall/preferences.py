"""The personal entries that every conversation starts with, whatever its prompt is about."""

from __future__ import annotations

from memcore.recall.block import cost, line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.block import Block
    from memcore.recall.index.reader import Shelf
    from memcore.recall.session import Session
    from memcore.recall.types import Verdict

BUDGET = 1000  # bytes
_MOST_LOOKED_AT = 60  # on every prompt; that is over twice as many as can fit


class Preferences:
    """Those that fit the budget stand outside recall. The others go by relevance."""

    def __init__(self, shelf: Shelf) -> None:
        """The latest to be saved, approved or restored come first, so that a new one arrives."""
        latest = [entry for entry in shelf.newest(_MOST_LOOKED_AT) if entry.in_force]
        latest.sort(key=_last_change, reverse=True)
        room = BUDGET
        chosen = []
        for entry in latest:
            needed = cost(line(entry))
            if needed <= room:
                room -= needed
                chosen.append(entry)
        self.standing = sorted(chosen, key=lambda entry: entry.number)
        self._verdicts: dict[str, Verdict] = {}

    def send(self, block: Block, session: Session | None) -> None:
        """Add those that the model lacks. One that finds no room is tried again next time."""
        for entry in self.standing:
            if session and session.has_whole(entry.id):
                self._verdicts[entry.id] = "just sent"
            elif cost(text := line(entry)) <= block.room_for_preferences():
                block.preferences.append(text)
                self._verdicts[entry.id] = "preference"
            else:
                self._verdicts[entry.id] = "over budget"

    def sent(self) -> list[Entry]:
        return [entry for entry in self.standing if self._verdicts.get(entry.id) == "preference"]

    def verdicts(self) -> list[tuple[Entry, Verdict]]:
        return [(entry, self._verdicts.get(entry.id, "")) for entry in self.standing]


def _last_change(entry: Entry) -> tuple[str, int]:
    # A new entry is stamped to the second and a change more finely, so only seconds compare.
    return entry.updated_at[: len("2027-01-31T12:00:00")], entry.number
