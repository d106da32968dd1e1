"""The library's front door. The command line, the MCP server and the console all go through it.

A method imports what only it needs, so that a short command starts quickly.
"""

from __future__ import annotations

import os
from functools import partial
from itertools import islice

from memcore.editing import capture, lifecycle, lifting
from memcore.errors import MemcoreError
from memcore.model.entry import Entry, kind_named
from memcore.projects import folders
from memcore.projects.caller import Caller
from memcore.projects.registry import checked_name
from memcore.recall import origins, search
from memcore.recall.filters import Filter
from memcore.storage import settings
from memcore.storage.home import Home, declared_adapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, Literal, TypeVar, Union

    from typing_extensions import Unpack

    from memcore.editing.types import Anchored, Embedded, Migrated, Moved, Purged
    from memcore.model.entry import Receipt
    from memcore.model.types import ScopeName, Verdict
    from memcore.recall.actions.pipeline import ActionPipeline, ToolCall
    from memcore.recall.origins.records import Record, Task
    from memcore.recall.pipeline import Pipeline
    from memcore.recall.replay import Replay
    from memcore.recall.session import Session
    from memcore.recall.types import Explanation, Filters, Handoff, Step
    from memcore.review import types as review
    from memcore.storage.types import Case, Endpoint, Role
    from memcore.transfer import types as transfer
    from memcore.transfer.importing.types import Format, ImportReport, UndoneImport
    from memcore.transfer.sources.flush import Extractor

    Path = Union[str, os.PathLike[str]]
    Actor = Literal["user", "agent"]
    Result = TypeVar("Result")
    # Within the class, `list` is a method.
    List = builtins.list

_NOT_GIVEN: Any = object()


def _warn(notice: str) -> None:
    import warnings

    warnings.warn(notice, RuntimeWarning, stacklevel=2)


def _ignore(_: str) -> None:
    pass


def _settle(caller: Caller) -> None:
    from memcore.editing import moves

    moves.settle(caller)


def _explanations(ran: Pipeline, prompt: str, policy: Mapping[str, object]) -> list[Explanation]:
    from memcore.recall.explaining import Explainer

    return Explainer(ran, prompt, policy).all()


def _check(task: Task) -> Record:
    from memcore.transfer.importing import standing

    return standing.check(task)


def _filter(all: bool, filters: Filters) -> Filter:
    if kind := kind_named(filters.get("kind")):
        filters = {**filters, "kind": kind}
    return Filter(all, **filters)


def _text(value: object) -> str:
    """For the calls that never raise. A harness may have bytes, a path, or a command's words."""
    if isinstance(value, (list, tuple)):
        import shlex

        return shlex.join(map(_text, value))
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return "" if value is None else str(value)


def _as_list(ids: Iterable[str] | str) -> list[str]:
    return [ids] if isinstance(ids, str) else list(ids)


class Memory:
    """One project's memory, and the user's redlines.

    Name the project by a folder (`cwd`, the current one by default) or by a name (`project`).
    `actor` says who is behind the calls, "user" or "agent". A refusal raises MemcoreError, and
    `on_warning` hears of damage to the home. Nothing is cached, so a Memory is safe to keep and to
    share between threads.

    A project that is opened by name is a tenant: its redlines are its own. It is given the home's
    too. It changes one of those, or reaches another project's memory, only with `scope="global"`.
    It is refused whatever concerns the whole home.

    An `embedder` turns texts into vectors, and a `judge` gives the ids of the entries that a prompt
    needs. Each takes the place of the endpoint that the home may have for it.
    """

    def __init__(
        self,
        cwd: Path | None = None,
        home: Path | None = None,
        *,
        project: str | None = _NOT_GIVEN,
        actor: Actor = "user",
        on_warning: Callable[[str], object] = _warn,
        embedder: Callable[[List[str]], Iterable[Iterable[float]]] | None = None,
        judge: Callable[[str, List[Entry]], Iterable[str]] | None = None,
    ) -> None:
        if actor not in ("user", "agent"):
            raise MemcoreError("caller.unknown_actor")
        # As from a request that lacks its user. All such requests would share one memory.
        if project is None and cwd is None:
            raise MemcoreError("caller.name_is_none")
        is_agent = actor == "agent"
        if project is None or project is _NOT_GIVEN:
            folder = folders.real("." if cwd is None else cwd)
            self._caller = Caller(Home(home), folder, agent=is_agent)
        elif cwd is None:
            if checked_name(project) != project:  # to mend it would give two users one memory
                raise MemcoreError("caller.inexact_name")
            self._caller = Caller(Home(home), None, project, agent=is_agent)
        else:
            raise MemcoreError("caller.folder_and_name")
        self._warn = on_warning
        for role, model in zip(settings.ROLES, (embedder, judge)):
            if callable(model):
                self._caller.models[role] = model
            elif model is not None:
                raise MemcoreError("models.not_callable", role=role)

    # Who and where

    @property
    def home(self) -> str:
        return self._caller.home.path

    @property
    def cwd(self) -> str | None:
        """None for a project that was opened by name."""
        return self._caller.cwd

    @property
    def actor(self) -> Actor:
        return "agent" if self._caller.agent else "user"

    @property
    def caller(self) -> Caller:
        """What the engine's functions take. A repository that has moved is put on record first."""
        if self._caller.cwd and self._caller.project().is_unsettled:
            _settle(self._caller)
        return self._caller

    def where(self) -> review.Whereabouts:
        """Which project this is, why, and where its store is."""
        from memcore.review import whereabouts

        return whereabouts.where(self.caller)

    def damage(self) -> str | None:
        """What is wrong with the registry, or with this project's folder in the home."""
        return self.caller.project().damage or None

    def warnings(self) -> List[str]:
        """All that is wrong with the files in reach: `damage`, and each damaged store."""
        found = [damage] if (damage := self.damage()) else []
        search.listing(self.caller, Filter(), found.append)
        return found

    def command(self, *arguments: str) -> str:
        """A memcore command line for this home, quoted for the user's shell."""
        return self._caller.home.command(*arguments)

    # Recall

    def replay(self, prompt: str, session_id: str | None = None) -> Replay:
        """What to put in front of the model for this prompt. It never raises."""
        from memcore.recall import recording

        pipeline = self._pipeline(session_id, patient=False)
        prompt = prompt if isinstance(prompt, str) else ""
        replay = pipeline.run(prompt, typed=prompt)
        recording.record(pipeline, replay, "library")
        replay.explain = partial(_explanations, pipeline, prompt, {})
        return self._with_redlines_in_view(replay)

    def preview(
        self,
        prompt: str,
        policy: Mapping[str, float] | None = None,
        session_id: str | None = None,
        *,
        host: str | None = None,
    ) -> Replay:
        """As `replay`, but it records nothing, and it waits for an index that is being rebuilt.

        With `host`, it leaves out what that host loads by itself.
        """
        checked = {name: settings.checked(name, value) for name, value in (policy or {}).items()}
        pipeline = self._pipeline(session_id, patient=True)
        pipeline.host = declared_adapter(host) if host else {}
        replay = pipeline.run(prompt, checked, typed=prompt)
        replay.explain = partial(_explanations, pipeline, prompt, checked)
        return self._with_redlines_in_view(replay)

    def explain(
        self, prompt: str, id: str, session_id: str | None = None, *, host: str | None = None
    ) -> Explanation:
        """Why this prompt would, or would not, bring one entry, and what to do about that."""
        from memcore.recall.explaining import Explainer

        if not isinstance(prompt, str):
            raise MemcoreError("recall.bad_search")
        pipeline = self._pipeline(session_id, patient=True)
        pipeline.host = declared_adapter(host) if host else {}
        pipeline.run(prompt)
        return Explainer(pipeline, prompt, {}).one(id)

    def replay_action(
        self,
        command: str | None = None,
        path: Path | None = None,
        output: str | None = None,
        session_id: str | None = None,
    ) -> Replay:
        """What to add to the result of a tool that ran a command, or read or edited a file.

        Give `output` only if the command failed. It never raises.
        """
        from memcore.recall import recording

        pipeline, call = self._action_pipeline(command, path, patient=False)
        found = pipeline.follow(call, _text(output), has_failed=True)
        pipeline.send(found, self._session(session_id))
        replay = pipeline.result()
        if replay.recalled or replay.errors:
            recording.record(pipeline, replay, "library", "action")
        return replay

    def refusal(self, command: str | None = None, path: Path | None = None) -> Entry | None:
        """The redline that forbids this command, or an edit of this path. It never raises."""
        from memcore.recall import recording

        pipeline, call = self._action_pipeline(command, path, patient=False)
        redline = pipeline.refusal(call)
        if redline or pipeline.errors:
            recording.record(pipeline, pipeline.result(), "library", "refusal")
        return self._caller.view_of(redline) if redline else None

    def preview_action(
        self,
        command: str | None = None,
        path: Path | None = None,
        output: str | None = None,
        session_id: str | None = None,
        *,
        host: str | None = None,
    ) -> Replay:
        """What the model would read: a refusal, whose redline is in `redlines`, or the entries."""
        pipeline, call = self._action_pipeline(command, path, patient=True)
        pipeline.host = declared_adapter(host) if host else {}
        if not pipeline.refusal(call):
            found = pipeline.follow(call, _text(output), has_failed=True)
            pipeline.send(found, self._session(session_id), records=False)
        return self._with_redlines_in_view(pipeline.result())

    def handoff(self, id: str | None = None, *, asked_in: Iterable[str] = ()) -> Handoff | None:
        """Where this project's last conversation stopped, or the one that a block gave this id.

        `asked_in` names the host of an agent that asks, whose own conversation is passed over.
        There is none for a tenant, while paused, or with the handoff switched off.
        """
        from memcore.recall.handoff import whole

        return whole.read(self.caller, id, hosts=_as_list(asked_in))

    def _action_pipeline(
        self, command: object, path: object, patient: bool
    ) -> tuple[ActionPipeline, ToolCall]:
        from memcore.recall.actions.pipeline import ActionPipeline, ToolCall

        call = ToolCall(_text(command), edited=_text(path))
        return ActionPipeline(self._caller, patient=patient, settle=_settle, check=_check), call

    def _with_redlines_in_view(self, replay: Replay) -> Replay:
        replay.redlines = [*map(self._caller.view_of, replay.redlines)]
        return replay

    def _in_view(self, entries: Iterable[Entry]) -> List[Entry]:
        marked = origins.all_marked(self._caller, lifting.all_marked(self._caller, entries), _check)
        return [*map(self._caller.view_of, marked)]

    def _pipeline(self, session_id: str | None, patient: bool) -> Pipeline:
        from memcore.recall.pipeline import Pipeline

        session = self._session(session_id)
        return Pipeline(self._caller, session, patient=patient, settle=_settle, check=_check)

    def _session(self, session_id: str | None) -> Session | None:
        from memcore.recall.session import Session

        if not session_id:
            return None
        # Two tenants can each have a conversation of the same id. No name holds a line break.
        tenant = f"\n{self._caller.name}" if self._caller.name else ""
        return Session(self._caller.home, f"{session_id}{tenant}", "")

    # The model's tools

    def tools(self, style: Literal["openai", "anthropic"] = "openai") -> List[dict[str, Any]]:
        """The MCP server's tools, for the `tools` of your own request to a model."""
        from memcore.tools import harness

        return [tool.in_style(style) for tool in harness.offered(self._caller)]

    def call_tool(
        self, name: str, arguments: dict[str, Any] | str | None, session_id: str | None = None
    ) -> str:
        """Run the model's call of one of `tools`, as an agent. A bad call is answered in words."""
        from memcore.tools import harness

        agent = self._copy()
        agent._caller.agent = True
        return harness.answer(agent, name, arguments, self._session(session_id))

    # Reading entries

    def search(
        self, query: str, limit: int = 5, *, all: bool = False, **filters: Unpack[Filters]
    ) -> List[Entry]:
        """The best first, each with its `score`, with no relevance gate. `list` has the filters."""
        found = search.search(self.caller, query, limit, _filter(all, filters), self._warn)
        return self._in_view(found)

    def find(
        self, text: str, limit: int = 20, *, all: bool = False, **filters: Unpack[Filters]
    ) -> List[Entry]:
        """For a search box: the entry of that id, those that show the text, then related ones.

        Each says which it is under `found_by`. An id finds a retired entry or a proposal too.
        """
        from memcore.recall import finding

        wanted, named = _filter(all, filters), _filter(True, filters)
        return self._in_view(finding.find(self.caller, text, limit, wanted, named, self._warn))

    def list(
        self,
        all: bool = False,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
        **filters: Unpack[Filters],
    ) -> List[Entry]:
        """Redlines, then the other entries. `all` adds the retired and the proposed ones."""
        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise MemcoreError("recall.bad_limit")
        if not isinstance(offset, int) or offset < 0:
            raise MemcoreError("recall.bad_offset")
        entries = search.listing(self.caller, _filter(all, filters), self._warn, newest_first)
        return self._in_view(islice(islice(entries, offset, None), limit))

    def get(self, id: str) -> Entry:
        return self.get_many([id])[0]

    def get_many(self, ids: Iterable[str]) -> List[Entry]:
        return self._in_view(search.by_id(self.caller, ids))

    def show(self, id: str) -> Entry:
        """An entry, with all its versions under `history`, and its source under `cited`."""
        from memcore.transfer.sources import log

        [entry] = self._in_view([search.show(self.caller, id)])
        entry["history"] = self._in_view(entry["history"])
        cited = log.cited_by(self.caller, entry)
        return Entry(entry, cited=cited) if cited else entry

    def open(self, *ids: str) -> List[Entry]:
        """Entries that the model asks for after seeing their leads. That counts as their use."""
        from memcore.recall import recording

        entries = self.get_many(ids)
        recording.record_opened(self.caller, entries)
        return entries

    def with_versions(self, entries: Iterable[Entry]) -> List[Entry]:
        """These entries, and the versions before and after each."""
        return self._in_view(search.with_linked(self.caller, [*entries]))

    def proposals(self, batch: str | None = None) -> List[Entry]:
        """Those that wait for the user, or only the ones that an import batch brought."""
        waiting = self.list(status="proposed")
        if batch is None:
            return waiting
        from memcore.transfer.importing.batch import added_by

        uids = added_by(self.caller, batch)
        return [entry for entry in waiting if entry.uid in uids]

    # Changing entries

    def capture(
        self, text: str, kind: str | None = None, source: str | None = None, **fields: object
    ) -> Receipt:
        """Store one entry: a fact, unless `kind` or the entry that it supersedes says otherwise.

        The other fields are `supersedes`, `reason`, `key`, `external_id`, `tags`, `created_at`,
        `expires_at`, `evidence` and `scope`. `propose=True` holds it for the user's approval.
        `when` lists its cues: short phrases that a request which needs it would contain.
        `on` lists its triggers, each `path:GLOB` or `run:PATTERN`; an empty list removes them.
        With `block=True`, a redline has the host refuse what its triggers match.
        """
        fields.update(text=text, kind=kind, source=source)
        return capture.capture(self.caller, fields)

    def capture_many(self, items: Iterable[Mapping[str, object]]) -> List[Receipt]:
        """Store many in one write, with a receipt for each. A refusal does not stop the rest."""
        return capture.capture_many(self.caller, items)

    def supersede(
        self,
        id: str,
        text: str | None = None,
        reason: str | None = None,
        *,
        by: str | None = None,
        scope: ScopeName | None = None,
        **fields: object,
    ) -> Receipt:
        """Retire an entry. `text` writes its successor at once; `by` names one that exists."""
        if text is None:
            if fields.get("when"):
                raise MemcoreError("entry.cues_without_text")
            if fields.get("on") is not None or fields.get("block") is not None:
                raise MemcoreError("entry.triggers_without_text")
            return lifecycle.retire(self.caller.within(scope), id, by, reason)
        if by:
            raise MemcoreError("entry.text_and_successor")
        fields.update(text=text, supersedes=id, reason=reason, scope=scope)
        return capture.capture(self.caller, fields)

    def amend(
        self,
        id: str,
        *,
        kind: str | None = None,
        tags: List[str] | str | None = None,
        expires_at: str | None = None,
        when: List[str] | str | None = None,
        scope: ScopeName | None = None,
    ) -> Receipt:
        """Correct an entry in place. `tags` take the old ones' place, and `when` adds cues."""
        from memcore.editing import amending

        given = {"kind": kind, "tags": tags, "expires_at": expires_at, "when": when}
        return amending.amend(self.caller.within(scope), id, given)

    def approve(self, id: str, *, scope: ScopeName | None = None) -> Receipt:
        return lifecycle.approve(self.caller.within(scope), id)

    def reject(
        self, id: str, reason: str | None = None, *, scope: ScopeName | None = None
    ) -> Receipt:
        return lifecycle.reject(self.caller.within(scope), id, reason)

    def restore(self, id: str, *, scope: ScopeName | None = None) -> Receipt:
        """Undo a retirement. A later version of the entry is retired in its place."""
        return lifecycle.restore(self.caller.within(scope), id)

    def feedback(
        self, id: str, verdict: Verdict, note: str | None = None, *, scope: ScopeName | None = None
    ) -> Receipt:
        """Record that an entry was "overruled" or "helpful", for the audit."""
        return lifecycle.feedback(self.caller.within(scope), id, verdict, note)

    def revise(self, id: str, text: str, **fields: object) -> Receipt:
        """Correct an entry. Each field that is given replaces the old one, even an empty list."""
        from memcore.editing import revise

        return revise.run(self.caller, id, {**fields, "text": text})

    def undoable(self, change: Callable[[Memory], Result]) -> tuple[Result, List[Step]]:
        """Call `change` with this memory. Returns its result, and the steps for `take_back`."""
        from memcore.editing import undo

        watched = self._copy()
        watched._caller.journal = []
        result = change(watched)
        return result, undo.steps(watched._caller.journal)

    def take_back(self, steps: List[Step]) -> List[Entry]:
        """Undo all of the steps, or none if one of their entries has changed since."""
        from memcore.editing import undo

        return [entry for _, entry in undo.take_back(self.caller, steps)]

    def _copy(self) -> Memory:
        from copy import copy

        other = copy(self)
        other._caller = copy(self._caller)
        return other

    def purge(
        self,
        id: str,
        *,
        scope: ScopeName | None = None,
        versions: bool = False,
        alone: bool = False,
    ) -> Purged:
        """Delete an entry's text from everything in the home. There is no undo.

        With `versions`, all that `wordings` returns goes with it. With `alone`, nothing does.
        """
        from memcore.editing import purge

        if alone:
            return purge.alone(self.caller.within(scope), id)
        if versions:
            return purge.with_versions(self.caller.within(scope), id)
        return purge.entry(self.caller.within(scope), id)

    def wordings(self, id: str) -> List[Entry]:
        """An entry, its other versions, and the inactive entries with its text, oldest first.

        A proposal, waiting or rejected, has no other versions.
        """
        from memcore.editing import purge

        return self._in_view(filter(self._caller.sees, purge.wordings(self.caller, id)))

    # Projects

    def purge_project(self) -> Purged:
        """Delete all of this project's entries, sources and cases. There is no undo."""
        from memcore.editing import purge_project

        return purge_project.run(self.caller)

    def anchor(self, name: str) -> Anchored:
        """Tie this folder to a named project, and bring its entries along."""
        from memcore.editing import anchor

        # Not settled first: memory that a sync brought for this origin is not to be taken along.
        return anchor.anchor(self._caller, name)

    def suggest_name(self, name: str) -> bool:
        """Name an unnamed folder's project, as an agent may. False if the name is not free."""
        from memcore.editing import anchor

        return anchor.name_provisionally(self.caller, name)

    def migrate(self, from_cwd: Path, *, scope: ScopeName | None = None) -> Migrated:
        """Copy another folder's project memory here. Doing it again changes nothing."""
        from memcore.transfer import migrate_from

        self._caller.within(scope).require_other_projects()
        return migrate_from.run(self.caller, os.fspath(from_cwd))

    def move(self, id: str, name: str) -> Moved:
        """Move an entry, with its versions, to another named project that a folder leads to."""
        from memcore.editing import move_entry

        return move_entry.to_project(self.caller, id, name)

    def projects(self) -> List[review.ProjectSummary]:
        """Every project in the home, the last used first."""
        from memcore.review import project_list

        self._caller.require_owner()
        return project_list.projects(self._caller.home)

    def other_projects(self) -> dict[str, Memory]:
        """The home's other projects by id, each opened as the home's owner sees it."""
        from memcore.review import project_list

        self._caller.require_owner()
        others = {}
        for project_id, caller in project_list.others(self.caller).items():
            others[project_id] = Memory(".", self.home, on_warning=self._warn)
            others[project_id]._caller = caller
            caller.models = self._caller.models
        return others

    def set_workspace(self, name: str | None, *, scope: ScopeName | None = None) -> None:
        """Put this named project in a workspace, or with None take it out."""
        from memcore.editing import configure

        if name is not None:
            self._caller.within(scope).require_other_projects()
        configure.set_workspace(self.caller, name)

    # Settings

    def pause(self, *, everywhere: bool = False) -> None:
        """Switch injection off for this project or for all, redlines included."""
        self._set("paused", True, everywhere)

    def resume(self, *, everywhere: bool = False) -> None:
        self._set("paused", None, everywhere)

    def policy(self, *, everywhere: bool = False) -> dict[str, review.PolicyValue]:
        """Each value of the recall policy, and where it is set."""
        from memcore.review import whereabouts

        if everywhere:
            self._caller.require_owner()
        return whereabouts.policy(self.caller, everywhere, self._warn)

    def set_policy(self, name: str, value: float | str | None, *, everywhere: bool = False) -> None:
        """Set one value of the recall policy, or with None go back to the inherited one."""
        settings.require_policy_name(name)
        self._set(name, None if value is None else settings.checked(name, value), everywhere)

    def _set(self, name: str, value: object, everywhere: bool) -> None:
        from memcore.editing import configure

        if everywhere:
            self._caller.require_owner()
        configure.set_value(self.caller, name, value, everywhere)

    # Optional models

    def endpoint(self, role: Role) -> Endpoint | None:
        """Where the home's "embedder" or "judge" is, if the user has chosen one."""
        from memcore.editing import embedding

        return embedding.chosen(self._caller, role)

    def set_endpoint(
        self, role: Role, url: str | None, model: str = "", key_env: str | None = None
    ) -> None:
        """Send the whole home's prompts and entries to an OpenAI-compatible API. None stops it."""
        from memcore.editing import embedding

        chosen: Endpoint | None = {"url": url, "model": model, "key_env": key_env} if url else None
        embedding.choose(self.caller, role, chosen)

    def embed(self, *, everywhere: bool = False) -> Embedded:
        """Make the vectors that are missing, for the entries in reach or for the whole home."""
        from memcore.editing import embedding

        return embedding.embed_all(self.caller, everywhere)

    # Review

    def stats(self) -> review.Stats:
        from memcore.review import stats

        return stats.gather(self.caller)

    def log(self, limit: int = 20, *, all_projects: bool = False) -> List[review.Injection]:
        """The latest injections, the newest first."""
        from memcore.review import stats

        if all_projects:
            self._caller.require_owner()
        return stats.injections(self.caller, limit, all_projects)

    def audit(self) -> review.AuditReport:
        """The entries that deserve a look, by section. It changes nothing."""
        from memcore.review import audit

        report = audit.report(self.caller, _check)
        report["proposals"] = [*lifting.all_marked(self._caller, report["proposals"])]
        return report

    def audit_agenda(self, skipped: Iterable[str] = ()) -> review.AuditAgenda:
        """The items still to ask the user about, in order, less those with the `skipped` keys."""
        from memcore.review import audit, audit_items

        agenda = audit.agenda(self.caller, _check, set(_as_list(skipped)))
        for item in agenda["items"]:
            item["entries"] = [*lifting.all_marked(self._caller, item["entries"])]
            item["question"] = audit_items.question(item["section"], item["entries"][0])
        return agenda

    def answer_audit(
        self,
        section: review.Section,
        action: review.Answer,
        ids: List[str] | str,
        text: str | None = None,
        *,
        until: str | None = None,
        version: str | None = None,
    ) -> Receipt:
        """Keep, reword or retire the first of an item's entries, unless the item has changed.

        `until` is the new end of an expired entry: a date, a period, or "never".
        """
        from memcore.review import audit_answers

        ids = _as_list(ids)
        return audit_answers.decide(self.caller, section, action, ids, text, until, version)

    def finish_audit(self) -> review.AuditOutcome:
        """Record today's date, and say what was decided and what remains."""
        from memcore.review import audit_outcome

        return audit_outcome.finish(self.caller, _check)

    def add_case(
        self, prompt: str, expect: Iterable[str] = (), unwanted: Iterable[str] = ()
    ) -> Case:
        """Save the ids that a prompt should, and should not, recall."""
        from memcore.review import cases

        return cases.add(self.caller, prompt, _as_list(expect), _as_list(unwanted))

    def cases(self) -> List[Case]:
        from memcore.review import cases

        return cases.listing(self.caller)

    def remove_case(self, id: str) -> None:
        from memcore.review import cases

        cases.remove(self.caller, id)

    def run_cases(self, policy: Mapping[str, object] | None = None) -> review.CaseReport:
        """Replay every case, and again under a candidate `policy` if one is given."""
        from memcore.review import cases

        return cases.run(self.caller, policy)

    # In and out

    def importable_files(self) -> List[str]:
        """The files in and around this project's folder that usually hold an agent's notes."""
        from memcore.transfer.importing import discover

        return discover.candidates(self.caller.registry(), self.caller.project())

    def import_files(
        self,
        paths: Iterable[Path] | Path,
        *,
        format: Format | None = None,
        encoding: str | None = None,
        dry_run: bool = False,
        include_purged: bool = False,
        retire_gone: bool | Callable[[List[Entry]], bool] = False,
        on_progress: Callable[[str], object] = _ignore,
    ) -> ImportReport:
        """Bring in files and folders as one batch. A file that fails does not stop the rest.

        `retire_gone` retires the entries that have left these files. A function is shown them, and
        says whether to.
        """
        from memcore.transfer.importing import batch

        if isinstance(paths, (str, os.PathLike)):
            paths = [paths]
        names = [os.fspath(path) for path in paths]
        return batch.run(
            self.caller, names, format, encoding, dry_run, include_purged, on_progress, retire_gone
        )

    def undo_import(self, batch: str) -> UndoneImport:
        from memcore.transfer.importing.batch import undo

        return undo(self.caller, batch)

    def add_source(self, id: str, text: str) -> transfer.AddedSource:
        """Append raw material to the source log. It is never injected."""
        from memcore.transfer.sources import log

        return log.add(self.caller, id, text)

    def flush_sources(
        self, extractor: Extractor | None = None, *, on_progress: transfer.Progress = _ignore
    ) -> transfer.Flushed:
        """Turn new sources into proposals. An extractor gives strings, or dicts of fields."""
        from memcore.transfer.sources import flush

        return flush.run(self.caller, extractor, on_progress)

    def learn(
        self,
        *,
        cues: bool = False,
        again: bool = False,
        host: str | None = None,
        dry_run: bool = False,
        confirm: Callable[[List[transfer.Sending]], bool] | None = None,
        on_progress: transfer.Progress = _ignore,
    ) -> transfer.Learned:
        """Have a model propose entries from new conversations, or give `cues` to those without.

        With `again`, it also reads what earlier runs have read.
        `confirm` is shown what would be sent to which model, and says whether to send it.
        """
        from memcore.transfer.learning.run import Learning

        return Learning(self.caller, host, on_progress).run(cues, dry_run, confirm, again)

    def extractor(self) -> Endpoint | None:
        """The model that `flush_sources` and `learn` ask by default, if the user has chosen one."""
        from memcore.transfer.sources import extractor

        self._caller.require_owner()
        return extractor.chosen(self._caller.home)

    def set_extractor(self, url: str | None, model: str = "", key_env: str | None = None) -> None:
        """Choose an OpenAI-compatible API for the whole home, or with None stop using one."""
        from memcore.transfer.sources import extractor

        self._caller.require_owner()
        chosen: Endpoint | None = {"url": url, "model": model, "key_env": key_env} if url else None
        extractor.choose(self.caller, chosen)

    def export(self, format: transfer.ExportFormat = "json") -> bytes:
        """The redlines and this project's entries, retired ones too."""
        from memcore.transfer import export

        return export.run(self.caller, format)

    def create_backup(self, path: Path) -> transfer.Backup:
        """Pack the whole home into a new zip file."""
        from memcore.transfer.backup import archive

        self._caller.require_owner()
        return archive.create(self.caller, os.fspath(path))

    def verify_backup(self, path: Path) -> transfer.VerifiedBackup:
        from memcore.transfer.backup import archive

        self._caller.require_owner()
        return archive.verify(os.fspath(path))

    def restore_backup(self, path: Path) -> transfer.RestoredBackup:
        """Merge a backup into the home. Nothing that is there is destroyed."""
        from memcore.transfer.backup import restore

        self._caller.require_owner()
        return restore.run(self.caller, os.fspath(path))

    def sync(
        self,
        remote: Path | None = None,
        extent: transfer.Extent | None = None,
        *,
        dry_run: bool = False,
    ) -> transfer.SyncReport:
        """Share "everything", or this "project", through a git remote. The choice is remembered."""
        from memcore.transfer import sync

        if extent == "everything":
            self._caller.require_owner()
        return sync.run(self.caller, os.fspath(remote) if remote else None, extent, dry_run)
