"""Files extracted statements as proposals, unless the user has had them before."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.editing import advice, capture, decisions, writing
from memcore.editing.transaction import changing, scope_to_write
from memcore.errors import MemcoreError
from memcore.model import validation
from memcore.model.entry import Receipt
from memcore.recall.text.likeness import wording
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.transfer.sources import log
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memcore.model.entry import Entry
    from memcore.model.types import Draft, ScopeName
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.types import RawSource
    from memcore.transfer.types import Skipped


class Proposer:
    def __init__(
        self,
        caller: Caller,
        proposals: list[Entry],
        skipped: list[Skipped],
        warnings: dict[str, list[str]] | None = None,
    ) -> None:
        self.caller = caller
        self.proposals = proposals
        self.skipped = skipped
        self.warnings = warnings  # by id, if they are wanted
        self._waiting: dict[ScopeName, list[tuple[str, Draft, RawSource | None]]] = {}
        self._wordings: dict[ScopeName, set[tuple[str, ...]]] = {}

    def add(
        self, where: str, fields: Mapping[str, object], quoted: RawSource | None = None
    ) -> None:
        """`quoted` is a source that the proposal cites, and that enters the log only with it."""
        try:
            draft = validation.checked(
                {"source": "ai", **fields, "propose": True}, self.caller.agent
            )
        except MemcoreError as error:
            self.skip(where, str(error))
        else:
            scope_name = capture.usual_scope(self.caller, draft)
            self._waiting.setdefault(scope_name, []).append((where, draft, quoted))

    def skip(self, where: str, reason: str) -> None:
        self.skipped.append({"where": where, "reason": reason})

    @without_cycle_collection()
    def save(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for scope_name, drafts in waiting.items():
            scope, first = scope_to_write(self.caller, scope_name), len(self.proposals)
            with changing(self.caller, scope) as store:
                for where, draft, quoted in drafts:
                    if not self._is_known(store, draft["text"]) and not _was_purged(store, quoted):
                        self._propose(store, where, draft, quoted)
            for entry in self.proposals[first:]:
                self._warn_of(entry, scope)

    def _warn_of(self, entry: Entry, scope: Scope) -> None:
        if self.warnings is None:
            return
        receipt = Receipt(entry=entry, warnings=[])
        advice.add(receipt, scope, hurried=False)
        if receipt.warnings:
            self.warnings[entry.id] = receipt.warnings

    def _is_known(self, store: Store, text: str) -> bool:
        """Stored, waiting, rejected, retired or purged, however it was punctuated."""
        name = store.scope.name
        if name not in self._wordings:
            others = [Store(scope) for scope in self.caller.scopes() if scope.name != name]
            # A redline that repeats one project's fact does say something new.
            stores = [store] if name == "global" else [store, *others]
            seen = (entry for one in stores for entry in one.entries() if self.caller.sees(entry))
            self._wordings[name] = {wording(entry.text) for entry in seen}
        if wording(text) in self._wordings[name]:
            return True
        return bool(store.where("text", text)) or decisions.was_withdrawn(store, text)

    def _propose(self, store: Store, where: str, draft: Draft, quoted: RawSource | None) -> None:
        replaced = store.where("id", draft["supersedes"]) if "supersedes" in draft else []
        if not any(entry.status == "active" for entry in replaced):  # it may have gone meanwhile
            draft.pop("supersedes", None)
        try:
            entry = writing.write(self.caller, store, draft).entry
        except MemcoreError as error:
            self.skip(where, str(error))
            return
        self._wordings[store.scope.name].add(wording(entry.text))
        if entry.status == "proposed":
            self.proposals.append(entry)
        if quoted:
            with RecordFile["RawSource"].editing(store.scope.sources) as sources:
                log.append(sources, quoted)


def _was_purged(store: Store, quoted: RawSource | None) -> bool:
    """The model may put purged words in its own, but it has to quote them as they were."""
    if not quoted:
        return False
    held = log.read(store.scope).find("id", quoted["id"])
    is_blanked = any(source.get("text") != quoted["text"] for source in held)
    return is_blanked or decisions.wording_mark(quoted["text"]) in store.header.get(
        "purged_wordings", ()
    )
