"""The library's front door."""

from __future__ import annotations

import os
from itertools import islice

from memcore.editing import capture, moves
from memcore.errors import MemcoreError
from memcore.projects import folders, registry
from memcore.projects.caller import Caller
from memcore.recall import recording, search
from memcore.recall.pipeline import Pipeline
from memcore.recall.session import Session
from memcore.storage.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, Union

    from memcore.model.entry import Entry, Receipt
    from memcore.recall.replay import Replay
    from memcore.storage.record_file import Record
    from memcore.transfer.sources import Extractor

    Path = Union[str, os.PathLike[str]]


_NOT_GIVEN: Any = object()


def _warn(notice: str) -> None:
    import warnings

    warnings.warn(notice, RuntimeWarning, stacklevel=2)


class Memory:
    """One project's memory, and the user's redlines.

    Name the project by a folder (`cwd`, the current one by default) or by a name (`project`). `actor` says who is
    behind the calls, "user" or "agent". Nothing is cached, so a Memory is safe to keep and to share between threads.
    A refusal raises MemcoreError. `on_warning` hears of a damaged store.

    A project that is opened by name is a tenant: its redlines are its own. It is given the home's too, and changes
    one of those only with `scope="global"`.
    """

    def __init__(
        self,
        cwd: Path | None = None,
        home: Path | None = None,
        *,
        project: str | None = _NOT_GIVEN,
        actor: str = "user",
        on_warning: Callable[[str], object] = _warn,
    ) -> None:
        if actor not in ("user", "agent"):
            raise MemcoreError('the actor must be "user" or "agent"')
        if (
            project is None and cwd is None
        ):  # as from a request that lacks its user; all such would share one memory
            raise MemcoreError(
                "the project's name is None; give a name, or leave it out to use a folder"
            )
        if project is _NOT_GIVEN:
            project = None
        if project is not None and cwd is not None:
            raise MemcoreError("give a folder or a project name, not both")
        name = None if project is None else registry.checked_name(project)
        folder = None if name else folders.real("." if cwd is None else cwd)
        self._caller = Caller(Home(home), folder, name, agent=actor == "agent")
        self._warn = on_warning

    @property
    def caller(self) -> Caller:
        """Who acts where. If the repository has moved, that is put on record first."""
        if self._caller.cwd and self._caller.project().is_unsettled:
            moves.settle(self._caller)
        return self._caller

    def replay(self, prompt: str, session_id: str | None = None) -> Replay:
        """What to put in front of the model for this prompt: `.text`, `.redlines` and `.recalled`. Never raises."""
        pipeline = Pipeline(self._caller, self._session(session_id), settle=moves.settle)
        result = pipeline.run(prompt if isinstance(prompt, str) else "")
        recording.record(pipeline, result, "library")
        return result

    def preview(
        self, prompt: str, policy: Mapping[str, float] | None = None, session_id: str | None = None
    ) -> Replay:
        """As `replay`, but it records nothing, and waits for a stale index. `.candidates` says why."""
        session = self._session(session_id)
        return Pipeline(self._caller, session, patient=True, settle=moves.settle).run(
            prompt, policy
        )

    def _session(self, session_id: str | None) -> Session | None:
        if not session_id:
            return None
        # Two tenants can each have a conversation of the same id.
        tenant = f" {self._caller.name}" if self._caller.name else ""
        return Session(self._caller.home, f"{session_id}{tenant}", "")

    def search(self, query: str, limit: int = 5, **filters: Any) -> builtins.list[Entry]:
        """The best entries first, with no relevance gate. The filters are those of `list`."""
        return search.search(self.caller, query, limit, search.Filter(**filters), self._warn)

    def list(
        self,
        all: bool = False,
        *,
        limit: int | None = None,
        newest_first: bool = False,
        **filters: Any,
    ) -> builtins.list[Entry]:
        """Redlines, then the other entries. Filter by `kind`, `source`, `status`, `tag`, `since` and `until`."""
        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise MemcoreError("the limit is a whole number, 0 or more")
        return [
            *islice(
                search.listing(
                    self.caller, search.Filter(all, **filters), self._warn, newest_first
                ),
                limit,
            )
        ]

    def show(self, id: str) -> Entry:
        """An entry, with every version of it under `history`, and the source that it cites under `cited`."""
        from memcore.transfer import sources

        entry = search.show(self.caller, id)
        cited = sources.cited_by(self.caller, entry)
        return type(entry)(entry, cited=cited) if cited else entry

    def where(self) -> Record:
        """Which project this is, why, and where its store is."""
        from memcore.review import project_list

        return project_list.where(self.caller)

    def capture(
        self, text: str, kind: str | None = None, source: str | None = None, **fields: Any
    ) -> Receipt:
        """Store one entry: a fact, unless `kind` or the entry that it supersedes says otherwise.

        Also takes `supersedes`, `reason`, `key`, `external_id`, `tags`, `created_at`, `expires_at`, `evidence`,
        `scope`, and `propose=True` to hold it for the user's approval.
        """
        return capture.capture(
            self.caller, {"text": text, "kind": kind, "source": source, **fields}
        )

    def capture_many(self, items: Iterable[Mapping[str, Any]]) -> builtins.list[Receipt]:
        """Store many in one write, with a receipt each. A refused item has the decision "refused" and an `error`."""
        return capture.capture_many(self.caller, items)

    def supersede(
        self,
        id: str,
        text: str | None = None,
        reason: str | None = None,
        *,
        by: str | None = None,
        **fields: Any,
    ) -> Receipt:
        """Retire an entry. `text` writes its successor in the same step; `by` names one that exists."""
        from memcore.editing import lifecycle

        if text is None:
            caller = self.caller.within(fields.pop("scope", None))
            return lifecycle.retire(caller, id, by, reason)
        if by:
            raise MemcoreError("give the new text or the id of a successor, not both")
        return self.capture(text, supersedes=id, reason=reason, **fields)

    def approve(self, id: str, *, scope: str | None = None) -> Receipt:
        from memcore.editing import lifecycle

        return lifecycle.approve(self.caller.within(scope), id)

    def reject(self, id: str, reason: str | None = None, *, scope: str | None = None) -> Receipt:
        from memcore.editing import lifecycle

        return lifecycle.reject(self.caller.within(scope), id, reason)

    def restore(self, id: str, *, scope: str | None = None) -> Receipt:
        """Undo a retirement. A later version of the entry is retired in its place."""
        from memcore.editing import lifecycle

        return lifecycle.restore(self.caller.within(scope), id)

    def feedback(
        self, id: str, verdict: str, note: str | None = None, *, scope: str | None = None
    ) -> Receipt:
        """Record that an entry was "overruled" or "helpful", for the audit."""
        from memcore.editing import lifecycle

        return lifecycle.feedback(self.caller.within(scope), id, verdict, note)

    def purge(self, id: str, *, scope: str | None = None) -> Record:
        """Delete an entry's text from everything in the home. There is no undo."""
        from memcore.editing import purge

        return purge.entry(self.caller.within(scope), id)

    def purge_project(self) -> Record:
        """Delete all of this project's entries, sources and cases. There is no undo."""
        from memcore.editing import purge_project

        return purge_project.run(self.caller)

    def anchor(self, name: str) -> Record:
        """Tie this folder to a named project, and bring its entries along."""
        from memcore.editing import anchor

        return anchor.anchor(self._caller, name)

    def migrate(self, from_cwd: Path) -> Record:
        """Copy another folder's project memory here. Doing it again changes nothing."""
        from memcore.transfer import migration

        return migration.run(self.caller, os.fspath(from_cwd))

    def add_source(self, id: str, text: str) -> Record:
        """Append raw material to the source log. It is never injected."""
        from memcore.transfer import sources

        return sources.add(self.caller, id, text)

    def flush_sources(self, extractor: Extractor | None = None) -> Record:
        """Turn new sources into proposals. An extractor takes a source's text and gives strings or dicts of fields."""
        from memcore.transfer import sources

        return sources.flush(self.caller, extractor)
