"""Turns the sources that lie past the log's cursor into proposals."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Union

from memcore.errors import MemcoreError, describe
from memcore.messages import say
from memcore.model import validation
from memcore.storage import scrub
from memcore.storage.repair import digest_of
from memcore.transfer.sources import extractor, log, marked, reading
from memcore.transfer.sources.proposing import Proposer
from memcore.transfer.sources.reading import Material, Passage
from memcore.util import clock, display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.client import Model
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import RecordFile
    from memcore.storage.types import RawSource
    from memcore.transfer.types import Flushed, Progress

Extractor = Callable[[str], Iterable[Union[str, Mapping[str, object]]]]

_BREAKS = ("\n\n", "\n", "。", ". ", " ")  # where a long source is cut, the best first


def run(caller: Caller, extract: Extractor | None, progress: Progress) -> Flushed:
    """No store is locked while the extractor runs, since it may take minutes."""
    scope = caller.project_scope()
    if not scope or not os.path.exists(scope.sources):
        return {"cursor_before": 0, "cursor_after": 0, "proposals": [], "skipped": []}
    model = None if extract else extractor.chosen_model(caller.home, progress)
    if not model:
        return _Flush(caller, scope).by_function(extract or marked.statements)
    with reading.alone(os.path.join(scope.folder, "flush")):
        return _Flush(caller, scope).by_model(model, progress)


def _place(sources: RecordFile[RawSource]) -> tuple[int, int]:
    """The cursor, and how many characters of the next source have been read."""
    cursor, offset = sources.header.get("cursor"), sources.header.get("offset")
    if not isinstance(cursor, int):
        return 0, 0
    return max(0, min(cursor, sources.size)), max(0, offset) if isinstance(offset, int) else 0


class _Flush:
    def __init__(self, caller: Caller, scope: Scope) -> None:
        self.caller = caller
        self.scope = scope
        self.sources = log.read(scope)
        self.place = self._saved = _place(self.sources)
        self.result: Flushed = {
            "cursor_before": self.place[0],
            "cursor_after": self.place[0],
            "proposals": [],
            "skipped": [],
        }
        self.proposer = Proposer(caller, self.result["proposals"], self.result["skipped"])

    def by_function(self, extract: Extractor) -> Flushed:
        def read(source: RawSource, position: int) -> None:
            found = extract(source["text"]) or ()
            statements = [found] if isinstance(found, (str, Mapping)) else found
            self.add(source, position, [_as_fields(item) for item in statements])

        return self._each_source(read)

    def by_model(self, model: Model, progress: Progress) -> Flushed:
        reader = reading.Reader(model, self.result["skipped"], progress)
        return self._each_source(lambda *source: reader.read(_Source(self, *source)))

    def _each_source(self, read: Callable[[RawSource, int], None]) -> Flushed:
        cursor = self.place[0]
        try:
            for position, source in enumerate(self.sources.records(cursor), cursor + 1):
                if source.get("text", scrub.MARK) != scrub.MARK and not source.get("is_quotation"):
                    read(source, position)
                self.place = position, 0
        except Exception as error:
            values = {"position": position, "cause": describe(error), "cursor": self.place[0]}
            raise MemcoreError("source.extractor_failed", **values) from error
        finally:
            self.save()
        return self.result

    def add(self, source: RawSource, position: int, found: Iterable[Mapping[str, object]]) -> None:
        digest = digest_of(source["text"])
        evidence = {"source": source["id"], "position": position, "digest": digest}
        date = source.get("said_at") or source.get("added_at")
        dated = {"created_at": date} if clock.is_stamp(date) or clock.is_day(date) else {}
        for fields in found:
            where = say("source.position", position=position)
            self.proposer.add(where, {**dated, **fields, "evidence": evidence})

    def save(self) -> None:
        self.proposer.save()
        if self.place == self._saved:
            return
        # The cursor moves last. A crash before this repeats the work, which changes nothing.
        with log.editing(self.caller, self.scope) as current:
            cursor, offset = max(_place(current), min(self.place, (current.size, 0)))
            current.header["cursor"] = cursor
            current.header.pop("offset", None)
            if offset:
                current.header["offset"] = offset
            current.dirty = True
        self._saved = self.place
        self.result["cursor_after"] = cursor


class _Source(Material):
    instructions = (
        "From the text that the user sends, extract what will still matter in later "
        f"conversations: decisions, lessons, facts and preferences. {extractor.ON_STATEMENTS}"
        'Answer with JSON only: {"memories": [{"text": "...", '
        '"kind": "decision|lesson|fact|preference", "when": ["..."]}]}. '
        "An empty list is a good answer."
    )

    def __init__(self, flush: _Flush, source: RawSource, position: int) -> None:
        passages = list(_passages(source["text"], flush.place[1]))
        super().__init__(say("source.position", position=position), passages)
        self.flush = flush
        self.source = source
        self.position = position

    def text_of(self, passages: list[Passage]) -> str:
        return "".join(passage.text for passage in passages)

    def keep(self, passages: list[Passage], items: list[JsonObject]) -> None:
        self.flush.add(self.source, self.position, map(extractor.statement_in, items))
        end = passages[-1].end
        is_done = end == len(self.source["text"])
        self.flush.place = (self.position, 0) if is_done else (self.position - 1, end)
        self.flush.save()


def _passages(text: str, start: int) -> Iterator[Passage]:
    limit = reading.PASSAGE_BYTES
    while start < len(text):
        part = display.opening(text[start : start + limit], limit)
        if start + len(part) < len(text):
            ends = (part.rfind(mark) + len(mark) for mark in _BREAKS)
            part = part[: next((end for end in ends if end > len(part) // 2), len(part))]
        start += len(part)
        yield Passage(part, start)


def _as_fields(item: str | Mapping[str, object]) -> dict[str, object]:
    if isinstance(item, str):
        return {"text": item}
    return {name: value for name, value in dict(item).items() if name in validation.FIELDS}
