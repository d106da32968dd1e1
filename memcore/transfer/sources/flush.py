"""Turns the sources that lie past the log's cursor into proposals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Union

from memcore.editing import capture, writing
from memcore.editing.transaction import changing, scope_to_write
from memcore.errors import MemcoreError, describe
from memcore.messages import say
from memcore.model import validation
from memcore.storage import scrub
from memcore.transfer.sources import endpoint, log, marked

if TYPE_CHECKING:
    from memcore.model.types import Draft, ScopeName
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import RecordFile
    from memcore.storage.types import RawSource
    from memcore.transfer.types import Flushed

Extractor = Callable[[str], Iterable[Union[str, Mapping[str, object]]]]


def run(caller: Caller, extractor: Extractor | None = None) -> Flushed:
    """No lock is held while the extractor runs, since it may take minutes."""
    scope = caller.project_scope()
    if not scope:
        return _Flush(caller, 0).result
    sources = log.read(scope)
    flush = _Flush(caller, _cursor(sources))
    if sources.size == flush.cursor:
        return flush.result
    extractor = extractor or endpoint.extractor(caller.home) or marked.statements
    for position, source in enumerate(sources.records(flush.cursor), flush.cursor + 1):
        flush.extract(extractor, source, position)
    flush.propose()
    # The cursor moves last. A crash before this repeats the work, which changes nothing.
    with log.editing(caller, scope) as current:
        cursor = max(_cursor(current), min(sources.size, current.size))
        current.header["cursor"] = cursor
        current.dirty = True
    flush.result["cursor_after"] = cursor
    return flush.result


def _cursor(sources: RecordFile[RawSource]) -> int:
    cursor = sources.header.get("cursor")
    if not isinstance(cursor, int):
        return 0
    return max(0, min(cursor, sources.size))


class _Flush:
    def __init__(self, caller: Caller, cursor: int) -> None:
        self.caller = caller
        self.cursor = cursor
        self.drafts: dict[ScopeName, list[Draft]] = {}
        self.result: Flushed = {
            "cursor_before": cursor,
            "cursor_after": cursor,
            "proposals": [],
            "skipped": [],
        }

    def extract(self, extractor: Extractor, source: RawSource, position: int) -> None:
        text = source.get("text", scrub.MARK)
        if text == scrub.MARK:
            return
        try:
            found = extractor(text) or ()
            statements = [found] if isinstance(found, (str, Mapping)) else found
            items = [_as_fields(item) for item in statements]
        except Exception as error:
            values = {"position": position, "cause": describe(error), "cursor": self.cursor}
            raise MemcoreError("source.extractor_failed", **values) from error
        evidence = {"source": source["id"], "position": position, "digest": log.digest(text)}
        for item in items:
            fields = {"source": "ai", **item, "evidence": evidence, "propose": True}
            try:
                draft = validation.checked(fields, self.caller.agent)
            except MemcoreError as error:
                self._skip(position, error)
            else:
                self.drafts.setdefault(capture.usual_scope(self.caller, draft), []).append(draft)

    def propose(self) -> None:
        for scope_name, drafts in self.drafts.items():
            with changing(self.caller, scope_to_write(self.caller, scope_name)) as store:
                for draft in drafts:
                    # What the user has rejected or retired is not proposed again.
                    if store.where("text", draft["text"]):
                        continue
                    try:
                        entry = writing.write(self.caller, store, draft).entry
                    except MemcoreError as error:
                        self._skip(draft["evidence"]["position"], error)
                        continue
                    if entry.status == "proposed":
                        self.result["proposals"].append(entry)

    def _skip(self, position: int, error: MemcoreError) -> None:
        where = say("source.position", position=position)
        self.result["skipped"].append({"where": where, "reason": str(error)})


def _as_fields(item: str | Mapping[str, object]) -> dict[str, object]:
    if isinstance(item, str):
        return {"text": item}
    return {name: value for name, value in dict(item).items() if name in validation.FIELDS}
