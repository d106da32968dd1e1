"""The tables of a search index, and how a store's entries are entered in them."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from memcore.model.actions import triggers
from memcore.recall.index import bitmaps, reader
from memcore.recall.text import terms, topics
from memcore.storage.store import unpack
from memcore.util import clock, progress
from memcore.util.gc_pause import without_cycle_collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from sqlite3 import Connection

    from memcore.model.entry import Entry
    from memcore.storage.store import Store

_TOGETHER = 120  # seconds between entries that count as written together
_TABLES = {
    "shelves": (
        "active INTEGER PRIMARY KEY, signature TEXT, damage TEXT, size INTEGER, length INTEGER"
    ),
    "entries": (
        "position INTEGER PRIMARY KEY, id TEXT UNIQUE, active INTEGER, length INTEGER, "
        "marks TEXT, cues TEXT, line BLOB, is_redline INTEGER"
    ),
    "headers": "header BLOB",  # with the lines, all that is needed to make the store again
    "postings": "term TEXT UNIQUE, count INTEGER, entries BLOB",
}


@without_cycle_collection()
@progress.step("progress.rebuilding")
def rebuild(connection: Connection, store: Store) -> None:
    for table, columns in _TABLES.items():
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"CREATE TABLE {table} ({columns})")
    connection.execute("CREATE INDEX redlines ON entries (position) WHERE is_redline")
    connection.execute("INSERT INTO shelves VALUES (0, '', '', 0, 0), (1, '', '', 0, 0)")
    shelves = _no_changes()
    _enter(connection, store, range(store.size), shelves)
    for shelf in shelves.values():
        shelf.apply(connection, is_empty=True)


@progress.step("progress.indexing")
def update(connection: Connection, store: Store) -> None:
    """Enter the entries that have changed since the store was read."""
    positions = sorted(store.changed_positions)
    shelves = _no_changes()
    statement = "SELECT position, active, length, marks, line FROM entries WHERE position IN"
    for position, active, length, marks, packed in reader.select_in(
        connection, statement, positions
    ):
        held, _ = terms.index_terms(unpack(packed)["text"])
        shelves[bool(active)].remove(position, held + marks.split(), length)
    _enter(connection, store, positions, shelves)
    for shelf in shelves.values():
        shelf.apply(connection, is_empty=False)


class _ShelfChanges:
    """What one write adds to a shelf, and takes from it."""

    def __init__(self, active: bool) -> None:
        self.active = active
        self.added: dict[str, list[int]] = defaultdict(list)  # term -> positions
        self.removed: dict[str, list[int]] = defaultdict(list)
        self.size = 0
        self.length = 0

    def add(self, position: int, held: list[str], length: int) -> None:
        postings = self.added
        for term in held:
            postings[term].append(position)
        self.size += 1
        self.length += length

    def remove(self, position: int, held: list[str], length: int) -> None:
        for term in held:
            self.removed[term].append(position)
        self.size -= 1
        self.length -= length

    def apply(self, connection: Connection, is_empty: bool) -> None:
        prefix = "" if self.active else reader.INACTIVE
        changed = {prefix + term: term for term in sorted(self.added.keys() | self.removed.keys())}
        stored = {}
        if not is_empty:
            statement = "SELECT term, count, entries FROM postings WHERE term IN"
            for key, count, blob in reader.select_in(connection, statement, changed):
                stored[key] = count, blob
        rows = []
        for key, term in changed.items():
            if key in stored:
                count, blob = bitmaps.amend(*stored[key], self.added[term], self.removed[term])
            else:
                count, blob = len(self.added[term]), bitmaps.pack(self.added[term])
            if count:
                rows.append((key, count, blob))
            else:
                connection.execute("DELETE FROM postings WHERE term = ?", (key,))
        connection.executemany("INSERT OR REPLACE INTO postings VALUES (?, ?, ?)", rows)
        connection.execute(
            "UPDATE shelves SET size = size + ?, length = length + ? WHERE active = ?",
            (self.size, self.length, self.active),
        )


def _no_changes() -> dict[bool, _ShelfChanges]:
    return {active: _ShelfChanges(active) for active in (False, True)}


def _enter(
    connection: Connection,
    store: Store,
    positions: Collection[int],
    shelves: dict[bool, _ShelfChanges],
) -> None:
    rows = []
    previous, previous_position = None, -1
    for position in progress.counted(positions):
        if previous_position != position - 1:
            previous = store.at(position - 1)
        entry = store.at(position)
        active = entry["status"] == "active"
        held, length = terms.index_terms(entry["text"])
        cues = [terms.text_terms(cue) for cue in entry.get("when", ())]
        marks = [*_marks(entry, previous), *topics.of(entry["text"], held), *_cue_marks(cues)]
        shelves[active].add(position, held + marks, length)
        derived = (active, length, " ".join(marks), "\n".join(map(" ".join, cues)))
        rows.append((position, entry["id"], *derived, store.packed(position), entry.is_redline))
        previous, previous_position = entry, position
    connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _cue_marks(cues: list[list[str]]) -> list[str]:
    if not cues:
        return []
    return [reader.CUED, *{reader.CUE + term for cue in cues for term in cue}]


def _marks(entry: Entry, previous: Entry | None) -> list[str]:
    """Terms for what is known of an entry beside its text."""
    date_marks, has_time_of_day = _date_marks(entry["created_at"])
    marks = list(date_marks)
    # A bare date does not say what was written together.
    if has_time_of_day and previous and _are_neighbours(previous, entry):
        marks.append(reader.JOINED)
    if entry["text"].endswith(("?", "？")):
        marks.append(reader.ASKS)
    if entry["status"] == "proposed":
        marks.append(reader.PROPOSED)
    if "*" in entry["text"]:
        marks.append(reader.GLOBS)
    if entry.is_imported:
        marks.append(reader.IMPORTED + entry.file_mark)
    if "on" in entry:
        keys = {key for trigger in entry["on"] for key in triggers.keys_of(trigger)}
        marks += [reader.TRIGGER + key for key in sorted(keys)]
    return marks


@lru_cache(maxsize=64)
def _date_marks(created_at: str) -> tuple[tuple[str, ...], bool]:
    """The terms of a date's year, month and day, and whether it has a time of day."""
    year, month, day, time = clock.local(created_at, "%Y %m %d %H%M%S").split()
    return (f"@{year}", f"@-{month}", f"@-{month}-{day}"), time != "000000"


def _are_neighbours(first: Entry, second: Entry) -> bool:
    """Whether they seem to be turns of one conversation, and not just to have arrived together."""
    if any("file" in entry.get("evidence", ()) for entry in (first, second)):
        return False
    if first["created_at"] == second["created_at"]:
        # A batch is stamped with one time, which says something only if its writer gave it.
        return second.created_at != second.updated_at
    gap = clock.parse(second["created_at"]) - clock.parse(first["created_at"])
    return abs(gap.total_seconds()) <= _TOGETHER
