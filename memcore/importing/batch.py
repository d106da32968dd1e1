"""One run of import: many files, one write to each store, and a record by which it can be taken back."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import ExitStack
from typing import TYPE_CHECKING

from memcore import clock, ledger, merge, purge, sources
from memcore import draft as drafts
from memcore.bulk import without_cycle_collection
from memcore.errors import MemcoreError, SecretError
from memcore.importing import absorb, formats
from memcore.importing.found import Found
from memcore.store import Store
from memcore.transaction import changing, scope_to_write

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.context import Context
    from memcore.home import Home, Scope
    from memcore.ledger import Record
    from memcore.project import Project

COUNTS = ("created", "updated", "unchanged", "proposed", "retired", "sources", "purged", "gone_from_file")
KEPT_BATCHES = 50


def _expanded(paths: list[str]) -> Iterator[str]:
    for path in paths:
        if not os.path.isdir(path):
            yield path
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if name[0] != "." and name != "node_modules")
            found = [
                os.path.join(folder, name)
                for name in sorted(names)
                if os.path.splitext(name)[1].lower() in formats.BY_EXTENSION
            ]
            yield from (
                file for file in found if not os.path.islink(file)
            )  # a link in a cloned folder could lead anywhere


class _Run:
    def __init__(self, context: Context, dry_run: bool, revive_purged: bool, stack: ExitStack) -> None:
        self.context = context
        self.dry_run = dry_run
        self.revive_purged = revive_purged
        self.stack = stack
        self.absorbers: dict[str, absorb.Absorber] = {}
        self.source_ids: list[str] = []
        self._source_log: ledger.Ledger | None = None

    def _scope(self, name: str) -> Scope:
        if name == "project" and self.dry_run:
            return self.context.project_scope() or self.context.home.project("none yet")
        return scope_to_write(self.context, name)

    def open(self, name: str) -> None:
        scope = self._scope(name)
        store = Store(scope) if self.dry_run else self.stack.enter_context(changing(self.context, scope))
        self.absorbers[name] = absorb.Absorber(store, self.context.agent, self.revive_purged)

    def messages(self, found: Found) -> Counter[str]:
        counts: Counter[str] = Counter()
        for lines, text in found.messages:
            if not self._source_log:
                path = self._scope("project").sources
                self._source_log = (
                    ledger.Ledger(path) if self.dry_run else self.stack.enter_context(ledger.editing(path))
                )
            try:
                added = sources.append(self._source_log, sources.checked(f"chat-{sources.digest(text)}", text))
            except MemcoreError as error:
                found.skip(lines, str(error), is_fault=not isinstance(error, SecretError))
                continue
            counts["sources" if added["decision"] == "created" else "unchanged"] += 1
            self.source_ids += [added["id"]] * (added["decision"] == "created")
        return counts


def _place(project: Project, path: str) -> str | None:
    """A name for a file of the repository that is the same in its worktrees and clones, and after a move."""
    repository = project.repository
    if not repository or not path.startswith(os.path.join(repository.top, "")):
        return None
    origin = repository.origin()
    inside = os.path.relpath(path, repository.top).replace(os.sep, "/")
    return f"{origin}:{inside}" if origin or not project.name else None  # a name can cover several repositories


def _scope_name(fields: Record) -> str:
    return "global" if fields.get("kind") == "redline" else "project"


def _snapshots(context: Context, found: Found) -> dict[str, merge.Snapshot]:
    """A memcore store or export, as what it brings to each store here."""
    document = found.store or {}
    parts: dict[str, list[Record]] = {"global": [], "project": []}
    for number, record in enumerate(document["entries"], 2):
        try:
            record = {"text": record} if isinstance(record, str) else record
            drafts.checked_text(record.get("text") if isinstance(record, dict) else None)
            parts[_scope_name(record)].append(record)
        except MemcoreError as error:
            found.skip((number, number), str(error), is_fault=not isinstance(error, SecretError))
    is_global_store = parts["global"] and not parts["project"] and "purged_redlines" not in document
    purged = {
        "global": document.get("purged" if is_global_store else "purged_redlines"),
        "project": None if is_global_store else document.get("purged"),
    }
    return {
        name: merge.Snapshot.read(records, purged[name], name == "global")
        for name, records in parts.items()
        if records or purged[name]
    }


@without_cycle_collection()
def run(
    context: Context,
    paths: list[str],
    format: str | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    revive_purged: bool = False,
    progress: Callable[[str], object] = len,
) -> Record:
    if revive_purged:
        context.require_user("bring back what was purged")
    project = context.project()
    folder = project.repository.top if project.repository else project.folder or ""
    work = []
    for path in dict.fromkeys(os.path.realpath(path) for path in _expanded(paths)):
        progress(f"reading {path}")
        report: Record = {"path": path, "error": None}
        found, snapshots = Found(format or "unknown"), {}
        try:
            found = formats.read(path, folder, format, encoding)
            if found.format in ("memcore", "nm-memory"):
                context.require_user("move memory between projects")
            snapshots = _snapshots(context, found) if found.store else {}
        except MemcoreError as error:
            found, report["error"] = Found(found.format), str(error)
        pieces: dict[str, absorb.Drafted] = {}
        for piece, draft in absorb.drafted(found, path, _place(project, path)):
            pieces.setdefault(_scope_name(draft), []).append((piece, draft))
        work.append((report, found, pieces, snapshots))
    purged = []
    with ExitStack() as stack:
        batch = _Run(context, dry_run, revive_purged, stack)
        # Always in this order, so that two imports cannot each hold a lock that the other wants.
        needed = {name for _, _, pieces, snapshots in work for name in (*pieces, *snapshots)}
        for name in sorted(needed, reverse=True):
            batch.open(name)
        for report, found, pieces, snapshots in work:
            progress(f"storing {len(found.pieces):,} entries of {report['path']}")
            counts = batch.messages(found)
            for name, drafted in pieces.items():
                counts += batch.absorbers[name].pieces(found, drafted)
            for name, snapshot in snapshots.items():
                merged, gone = batch.absorbers[name].snapshot(found, snapshot)
                counts += merged
                purged.append((batch.absorbers[name].store.scope, gone))
            report |= {"format": found.format, **{name: counts[name] for name in COUNTS}}
            report["skipped"] = sorted(found.skipped, key=lambda item: item["line"])
        progress("writing")
        # Recorded first: after a crash, a batch that names entries which never arrived does no harm.
        batch_id = None if dry_run else _record(context, batch)
    for scope, gone in () if dry_run else purged:
        purge.scrub(scope, gone)
    reports = [report for report, *_ in work]
    return {
        "batch": batch_id,
        "dry_run": dry_run,
        **{name: sum(report[name] for report in reports) for name in COUNTS},
        "ok": not any(report["error"] or any(item["fault"] for item in report["skipped"]) for report in reports),
        "files": reports,
        "stores": [absorber.store.path for absorber in batch.absorbers.values()],
        "entries": [
            entry
            for absorber in batch.absorbers.values()
            for entry in absorber.preview
            if dry_run or entry["status"] == "proposed"
        ],
    }


def _path(home: Home) -> str:
    return home.join("imports.json")


def _record(context: Context, batch: _Run) -> str | None:
    changes = {
        name: {"added": absorber.added, "retired": absorber.retired}
        for name, absorber in batch.absorbers.items()
        if absorber.added or absorber.retired
    }
    if not (changes or batch.source_ids):
        return None
    with ledger.editing(_path(context.home)) as batches:
        number = batches.header.get("next_id", 1)
        batches.header["next_id"] = number + 1
        del batches.lines[: 1 - KEPT_BATCHES]
        batches.append(
            {
                "id": f"b{number}",
                "at": clock.stamp(),
                "project": context.project().id,
                "changes": changes,
                "sources": batch.source_ids,
            }
        )
    return f"b{number}"


def _recorded(home: Home, batch_id: str) -> Record:
    for record in ledger.Ledger(_path(home)).find("id", batch_id.lower()):
        return record
    raise MemcoreError(
        f"there is no batch {batch_id[:40]!r}; an import prints its batch, and the last {KEPT_BATCHES} are kept"
    )


def added_by(home: Home, batch_id: str) -> set[str]:
    return {uid for change in _recorded(home, batch_id)["changes"].values() for uid in change["added"]}


def undo(context: Context, batch_id: str) -> Record:
    """Retire what a batch added, and restore what it retired. What has been corrected since is left alone."""
    context.require_user("undo an import")
    record = _recorded(context.home, batch_id)
    own = context.home.project(record["project"] or "none")
    project = own if os.path.isdir(own.folder) else context.project_scope() or own  # it may have been anchored since
    counts = Counter(retired=0, restored=0, sources=0)
    for name, change in record["changes"].items():
        with changing(context, context.home.redlines if name == "global" else project) as store:
            entries = {entry["uid"]: entry for entry in store.entries()}
            taken = [entries[uid] for uid in change["added"] if uid in entries and entries[uid].status != "retired"]
            taken_ids = {store.retire(entry, absorb.UNDONE).id for entry in taken}
            counts["retired"] += len(taken)
            replaced = [entries[uid] for uid in set(change["retired"]) - set(change["added"]) if uid in entries]
            replaced += [
                entry
                for entry in entries.values()
                if entry.reason == absorb.EDITED and entry.superseded_by in taken_ids
            ]
            for entry in {entry.id: entry for entry in replaced}.values():
                if entry.status == "retired" and (not entry.superseded_by or entry.superseded_by in taken_ids):
                    store.activate(entry)
                    counts["restored"] += 1
    if record["sources"]:
        counts["sources"] = sources.withdraw(project, record["sources"])
    return {"batch": record["id"], **counts}
