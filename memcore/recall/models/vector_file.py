"""One model's vectors of one store's entries. Its writers hold the store's lock.

A vector is filed under its entry's number, and counts only while its digest is that of the entry's
text. A large store is searched through a sketch, which has for each dimension the set of the
entries that lie above the middle.
"""

from __future__ import annotations

import os
import sqlite3
from contextlib import ExitStack, closing, contextmanager, suppress
from hashlib import sha256
from itertools import islice

from memcore.recall.index import bitmaps
from memcore.recall.index.reader import select_in
from memcore.recall.models import vectors
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from memcore.model.entry import Entry
    from memcore.storage.home import Scope

    Rows = dict[int, tuple[bytes, bytes]]  # number -> digest and vector

DAMAGE = (sqlite3.Error, OSError, ValueError, TypeError, OverflowError)
_PREFIX, _SUFFIX = "vectors-", ".index.sqlite"
_MOST_MODELS = 3  # of a store. An endpoint that answers at random would make a file each time.
_BLOCK = 1024  # numbers in one row of the sketch, which a write makes anew
_SET_BYTES = _BLOCK // 8
_MOST_DIMENSIONS_COUNTED = 256
_MOST_POINTS = 7  # for one dimension
_TABLES = (
    "CREATE TABLE fixed (position INTEGER PRIMARY KEY, vector BLOB)",  # the probe, then references
    "CREATE TABLE vectors (number INTEGER PRIMARY KEY, digest BLOB, vector BLOB)",
    "CREATE INDEX shuffled ON vectors (digest)",
    "CREATE TABLE sketch (block INTEGER PRIMARY KEY, members BLOB, sets BLOB)",
)


def digest_of(text: str) -> bytes:
    return sha256(text.encode("utf-8", "replace")).digest()[:12]


def paths_of(scope: Scope) -> list[str]:
    names = sorted(os.listdir(scope.folder)) if os.path.isdir(scope.folder) else []
    own = [name for name in names if name.startswith(_PREFIX) and name.endswith(_SUFFIX)]
    return [os.path.join(scope.folder, name) for name in own]


def _connect(path: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=0.3))


def _discard(path: str) -> None:
    for suffix in ("-journal", ""):
        files.remove(path + suffix)


@contextmanager
def opened(scope: Scope, probe: bytes) -> Iterator[VectorFile | None]:
    """The file of the model that gave this vector for the probe, if there is one."""
    for path in paths_of(scope):
        with _connect(path) as connection:
            try:
                file = VectorFile(connection)
            except (sqlite3.DatabaseError, ValueError) as error:
                if "locked" in str(error):
                    raise
                continue
            if vectors.are_of_one_model(probe, file.probe):
                yield file
                return
    yield None


def add(scope: Scope, probe: bytes, references: list[bytes], rows: Rows) -> None:
    with opened(scope, probe) as file:
        if file:
            return file.change(rows)
    with _connect(_created(scope, probe, references)) as connection:
        return VectorFile(connection).change(rows)


def remove(scope: Scope, numbers: list[int]) -> None:
    for path in paths_of(scope):
        with suppress(*DAMAGE), _connect(path) as connection:
            VectorFile(connection).change({}, numbers)


def _created(scope: Scope, probe: bytes, references: list[bytes]) -> str:
    path = os.path.join(scope.folder, _PREFIX + sha256(probe).hexdigest()[:8] + _SUFFIX)
    _discard(path)
    for smallest in sorted(paths_of(scope), key=os.path.getsize)[: 1 - _MOST_MODELS]:
        _discard(smallest)
    os.close(files.private(path, os.O_WRONLY | os.O_CREAT))
    with _connect(path) as connection, connection:
        connection.execute("BEGIN")
        for statement in _TABLES:
            connection.execute(statement)
        connection.executemany("INSERT INTO fixed VALUES (?, ?)", enumerate([probe, *references]))
    return path


def keep_only(scope: Scope, entries: Iterable[Entry]) -> None:
    """Leave no trace of any other text, in any model's file. One that is damaged is removed."""
    wanted = {entry.number: digest_of(entry.text) for entry in entries}
    for path in paths_of(scope):
        with ExitStack() as unless_cleaned:
            unless_cleaned.callback(_discard, path)
            with suppress(*DAMAGE), _connect(path) as connection:
                file = VectorFile(connection)
                held = file.digests()
                gone = [number for number, digest in held.items() if wanted.get(number) != digest]
                if len(gone) < len(held):
                    file.change({}, gone, sketched=held)
                    connection.execute("VACUUM")  # SQLite keeps what was deleted in its free pages
                    unless_cleaned.pop_all()


class VectorFile:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        rows = connection.execute("SELECT vector FROM fixed ORDER BY position")
        self.probe: bytes
        self.references: list[bytes]
        self.probe, *self.references = (vector for (vector,) in rows)

    def digests(self) -> dict[int, bytes]:
        """That of a damaged vector is empty."""
        digest = "CASE length(vector) WHEN ? THEN digest ELSE x'' END"
        statement = f"SELECT number, {digest} FROM vectors"
        return dict(self.connection.execute(statement, (len(self.probe),)))

    def lacking(self, entries: list[Entry]) -> list[Entry]:
        statement = "SELECT number, digest FROM vectors WHERE number IN"
        held = dict(select_in(self.connection, statement, [entry.number for entry in entries]))
        return [entry for entry in entries if held.get(entry.number) != digest_of(entry.text)]

    def rows(self, numbers: Collection[int]) -> Rows:
        statement = "SELECT number, digest, vector FROM vectors WHERE number IN"
        return {row[0]: row[1:] for row in select_in(self.connection, statement, numbers)}

    def sample(self, count: int) -> Rows:
        """Always the same rows, and as good as random ones."""
        statement = "SELECT number, digest, vector FROM vectors ORDER BY digest LIMIT ?"
        return {row[0]: row[1:] for row in self.connection.execute(statement, (count,))}

    def change(
        self, added: Rows, removed: Collection[int] = (), sketched: Iterable[int] = ()
    ) -> None:
        """The sketch is made anew for those numbers, and for the `sketched` ones."""
        with self.connection as connection:
            connection.executemany("DELETE FROM vectors WHERE number = ?", zip(removed))
            rows = [(number, *row) for number, row in added.items()]
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            # Some models put all texts on one side of zero in many dimensions.
            middle = list(map(round, vectors.mean(self.references)))
            for block in {number // _BLOCK for number in (*added, *removed, *sketched)}:
                self._sketch(block, middle)

    # The sketch

    def _sketch(self, block: int, middle: list[int]) -> None:
        first = block * _BLOCK
        statement = "SELECT number - ?, vector FROM vectors WHERE number BETWEEN ? AND ?"
        held = dict(self.connection.execute(statement, (first, first, first + _BLOCK - 1)))
        absent = bytes(len(middle))
        matrix = b"".join(held.get(place, absent) for place in reversed(range(_BLOCK)))
        sets = []
        for dimension, value in enumerate(middle):
            digits = b"0" * (value + 129) + b"1" * (127 - value)  # from -128 up
            column = matrix[dimension :: len(middle)].translate(digits[128:] + digits[:128])
            sets.append(int(column, 2).to_bytes(_SET_BYTES, "little"))
        members = bitmaps.of(held).to_bytes(_SET_BYTES, "little")
        statement = "INSERT OR REPLACE INTO sketch VALUES (?, ?, ?)"
        self.connection.execute(statement, (block, members, b"".join(sets)))

    def probably_nearest(self, direction: list[float], count: int) -> list[int]:
        """An entry earns points for each telling dimension in which it lies in that direction."""
        blocks, members, sets = zip(*self.connection.execute("SELECT * FROM sketch"))
        everyone = int.from_bytes(b"".join(members), "little")
        telling = sorted(enumerate(direction), key=lambda pair: -abs(pair[1]))
        largest = abs(telling[len(telling) // 50][1]) or 1  # but for outliers
        tally = bitmaps.Tally()
        for dimension, offset in telling[:_MOST_DIMENSIONS_COUNTED]:
            part = slice(dimension * _SET_BYTES, (dimension + 1) * _SET_BYTES)
            above = int.from_bytes(b"".join([row[part] for row in sets]), "little")
            points = min(_MOST_POINTS, round(_MOST_POINTS * abs(offset) / largest))
            tally.add([(points, above if offset > 0 else above ^ everyone)])
        places = (divmod(place, _BLOCK) for place, _ in islice(tally.best_first(everyone), count))
        return [blocks[row] * _BLOCK + place for row, place in places]
