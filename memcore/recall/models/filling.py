"""Makes the vectors of a store's entries. The store is locked only to save what has arrived."""

from __future__ import annotations

import sqlite3
from functools import partial
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.recall.index.reader import signature, store_status
from memcore.recall.models import texts, vector_file, vectors
from memcore.recall.models.asking import Models
from memcore.storage.store import Store
from memcore.util import progress

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from contextlib import AbstractContextManager

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller

    Hold = Callable[[], AbstractContextManager[object]]  # takes the store's lock

_BATCH = 16  # texts in one request
_SECONDS_FOR_A_WRITE = 5.0  # No request is begun in the second half.
_CAUGHT_UP = 64  # A write also embeds those of the newest entries that were missed.


def wanting_vectors(entries: Iterable[Entry]) -> list[Entry]:
    """A redline goes out whatever the prompt, and so needs none."""
    return [entry for entry in entries if entry.status == "active" and not entry.is_redline]


def after_write(caller: Caller, store: Store, hold: Hold) -> None:
    """No lock is held by now. What is not done here is left for a later write, or for `embed`."""
    # A purge moves the lines, so the entries that a sync brings with it are known only as newest.
    changes = [] if store.reshuffled else list(store.changed_entries())
    if left := [after.number for before, after in changes if before and after.status != "active"]:
        with hold():
            vector_file.remove(store.scope, left)
    new = wanting_vectors(
        after
        for before, after in changes
        if not before or (before.text, before.status) != (after.text, after.status)
    )
    if not (new or (store.reshuffled and store.has_new_entries)):
        return
    newest = wanting_vectors(map(store.at, range(store.size)[-_CAUGHT_UP:]))
    entries = list({entry.id: entry for entry in new + newest}.values())
    models = Models(caller, lambda _: None, _SECONDS_FOR_A_WRITE)
    half = models.seconds_left() / 2

    def has_time() -> bool:
        return "embedder" in caller.models or models.seconds_left() > half

    models.attempt("embedder", partial(Filling(models, store, hold, has_time).run, entries))


class Filling:
    def __init__(
        self, models: Models, store: Store, hold: Hold, goes_on: Callable[[], bool]
    ) -> None:
        self.models = models
        self.store = store
        self.scope = store.scope
        self.hold = hold
        self.goes_on = goes_on  # asked before each request
        self._probe = b""
        self._texts_now: dict[str, str] | None = None  # by id, once the store has changed

    @progress.step("progress.embedding")
    def run(self, entries: list[Entry]) -> int:
        """Returns how many vectors were made."""
        try:
            return self._fill(entries) if self.goes_on() else 0
        except sqlite3.Error as error:
            path = self.scope.folder
            raise MemcoreError("storage.cannot_write", path=path, cause=error) from None

    def _fill(self, entries: list[Entry]) -> int:
        [self._probe] = self.models.embed([])
        with vector_file.opened(self.scope, self._probe) as file:
            entries = file.lacking(entries) if file else entries
            references = file.references if file else []
        while wanted := texts.REFERENCES[len(references) :][:_BATCH]:
            if not self.goes_on():
                return 0
            references += self._embed(list(wanted))
        made = 0
        for start in progress.counted(range(0, len(entries), _BATCH)):
            if not self.goes_on():
                break
            if batch := self._still_there(entries[start : start + _BATCH]):
                made += self._make(batch, references)
        return made

    def _make(self, batch: list[Entry], references: list[bytes]) -> int:
        """A text that the endpoint refuses stays without a vector, and holds up no other."""
        try:
            embedded = self._embed([texts.of_entry(entry.text) for entry in batch])
        except MemcoreError as error:
            if error.code != "source.http_error":
                raise
            self._embed([])  # which raises if it refuses everything
            half = len(batch) // 2
            halves = (batch[:half], batch[half:]) if half else ()
            return sum(self._make(part, references) for part in halves if self.goes_on())
        return self._save(batch, embedded, references)

    def _embed(self, some: list[str]) -> list[bytes]:
        probe, *embedded = self.models.embed(some)
        if not vectors.are_of_one_model(probe, self._probe):
            raise MemcoreError("models.changing_answers")
        return embedded

    def _still_there(self, entries: list[Entry]) -> list[Entry]:
        """One may have been purged while the model was at work."""
        if signature(store_status(self.scope)) != signature(self.store.status):
            self.store = Store(self.scope)
            self._texts_now = {entry.id: entry.text for entry in self.store.entries()}
        now = self._texts_now
        return [entry for entry in entries if now is None or now.get(entry.id) == entry.text]

    def _save(self, batch: list[Entry], embedded: list[bytes], references: list[bytes]) -> int:
        by_id = {entry.id: vector for entry, vector in zip(batch, embedded)}
        with self.hold():
            rows = {
                entry.number: (vector_file.digest_of(entry.text), by_id[entry.id])
                for entry in self._still_there(batch)
            }
            if rows:
                vector_file.add(self.scope, self._probe, references, rows)
        return len(rows)
