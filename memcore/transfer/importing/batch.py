"""One run of import: many files, one write to each store, and a record by which it can be taken back."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import ExitStack
from typing import TYPE_CHECKING

from memcore.editing import capture
from memcore.editing.transaction import changing, scope_to_write
from memcore.errors import MemcoreError, SecretError
from memcore.model import changes, validation
from memcore.projects import registry
from memcore.storage import repair, scrub
from memcore.storage.record_file import RecordFile
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store
from memcore.transfer.importing import absorb, formats
from memcore.transfer.importing.found import Found
from memcore.transfer.sources import log as sources
from memcore.util import clock
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.projects.caller import Caller
    from memcore.projects.project import Project
    from memcore.storage.home import Home, Scope
    from memcore.storage.record_file import Record

COUNTS = (
    "created",
    "updated",
    "unchanged",
    "proposed",
    "retired",
    "sources",
    "purged",
    "gone_from_file",
)
KEPT_BATCHES = 50


def _expanded(paths: list[str]) -> Iterator[str]:
    for path in paths:
        if not os.path.isdir(path):
            yield path
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(
                name for name in subfolders if name[0] != "." and name != "node_modules"
            )
            found = [
                os.path.join(folder, name)
                for name in sorted(names)
                if os.path.splitext(name)[1].lower() in formats.BY_EXTENSION
            ]
            yield from (
                file for file in found if not os.path.islink(file)
            )  # a link in a cloned folder could lead anywhere


class _Run:
    def __init__(
        self, caller: Caller, dry_run: bool, revive_purged: bool, stack: ExitStack
    ) -> None:
        self.caller = caller
        self.dry_run = dry_run
        self.revive_purged = revive_purged
        self.stack = stack
        self.absorbers: dict[str, absorb.Absorber] = {}
        self.source_ids: list[str] = []
        self._source_log: RecordFile | None = None

    def _scope(self, name: str) -> Scope:
        if name == "project" and self.dry_run:
            return self.caller.project_scope() or self.caller.home.project("none yet")
        return scope_to_write(self.caller, name)

    def open(self, name: str) -> None:
        scope = self._scope(name)
        store = (
            Store(scope) if self.dry_run else self.stack.enter_context(changing(self.caller, scope))
        )
        store.author = changes.IMPORT
        self.absorbers[name] = absorb.Absorber(self.caller, store, self.revive_purged)

    def messages(self, found: Found) -> Counter[str]:
        counts: Counter[str] = Counter()
        for lines, text in found.messages:
            if not self._source_log:
                path = self._scope("project").sources
                self._source_log = (
                    RecordFile(path)
                    if self.dry_run
                    else self.stack.enter_context(RecordFile.editing(path))
                )
            try:
                added = sources.append(
                    self._source_log, sources.checked(f"chat-{sources.digest(text)}", text)
                )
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
    return (
        f"{origin}:{inside}" if origin or not project.name else None
    )  # a name can cover several repositories


def _scope_name(record: Record, entry: Record) -> str:
    is_projects = str(record.get("id", "")).startswith("p")
    return "global" if entry["kind"] == "redline" and not is_projects else "project"


def _snapshots(found: Found) -> dict[str, Snapshot]:
    """A memcore store or export, as what it brings to each store here."""
    document = dict(found.store or {})
    records = [
        {"text": record} if isinstance(record, str) else record
        for record in document.pop("entries")
    ]
    parts: dict[str, list[Record]] = {"global": [], "project": []}
    now = clock.stamp()
    for number, record in enumerate(records, 2):
        try:
            validation.checked_text(record.get("text") if isinstance(record, dict) else None)
            entry = repair.fill(record, is_redline=False, written=now)
            validation.check_stored(changes.applied(entry, entry.get("changes", [])))
            parts[_scope_name(record, entry)].append(entry)
        except MemcoreError as error:
            found.skip((number, number), str(error), is_fault=not isinstance(error, SecretError))
    headers = {
        "global": {
            "purged": document.get("purged_redlines"),
            "absent": document.get("absent_redlines"),
        },
        "project": {"purged": document.get("purged"), "absent": document.get("absent")},
    }
    if (
        parts["global"] and not parts["project"] and "purged_redlines" not in document
    ):  # a home's own redline store
        headers = {"global": headers["project"], "project": {}}
    return {
        name: Snapshot.read(entries, headers[name], name == "global")
        for name, entries in parts.items()
        if entries or any(headers[name].values())
    }


@without_cycle_collection()
def run(
    caller: Caller,
    paths: list[str],
    format: str | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    revive_purged: bool = False,
    progress: Callable[[str], object] = len,
) -> Record:
    if revive_purged:
        caller.require_user("revive_purged")
    project = caller.project()
    folder = project.repository.top if project.repository else project.folder or ""
    work = []
    for path in dict.fromkeys(os.path.realpath(path) for path in _expanded(paths)):
        progress(f"reading {path}")
        report: Record = {"path": path, "error": None}
        found, snapshots = Found(format or "unknown"), {}
        try:
            found = formats.read(path, folder, format, encoding)
            if found.format in ("memcore", "nm-memory"):
                caller.require_user("move_memory")
            snapshots = _snapshots(found) if found.store else {}
        except MemcoreError as error:
            found, report["error"] = Found(found.format), str(error)
        pieces: dict[str, absorb.Drafted] = {}
        for piece, draft in absorb.drafted(found, path, _place(project, path)):
            pieces.setdefault(capture.usual_scope(caller, draft), []).append((piece, draft))
        work.append((report, found, pieces, snapshots))
    purged = []
    with ExitStack() as stack:
        batch = _Run(caller, dry_run, revive_purged, stack)
        # Always in this order, so that two imports cannot each hold a lock that the other wants.
        needed = {name for _, _, pieces, snapshots in work for name in (*pieces, *snapshots)}
        if any(found.messages for _, found, _, _ in work):
            needed.add("project")  # its lock guards its sources too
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
        batch_id = None if dry_run else _record(caller, batch)
    for scope, gone in () if dry_run else purged:
        scrub.beside(scope, gone)
    reports = [report for report, *_ in work]
    return {
        "batch": batch_id,
        "dry_run": dry_run,
        **{name: sum(report[name] for report in reports) for name in COUNTS},
        "ok": not any(
            report["error"] or any(item["fault"] for item in report["skipped"])
            for report in reports
        ),
        "files": reports,
        "stores": [absorber.store.path for absorber in batch.absorbers.values()],
        "entries": [
            entry
            for absorber in batch.absorbers.values()
            for entry in absorber.preview
            if dry_run or entry["status"] == "proposed"
        ],
    }


def _record(caller: Caller, batch: _Run) -> str | None:
    changed = {
        name: {"added": absorber.added, "retired": absorber.retired}
        for name, absorber in batch.absorbers.items()
        if absorber.added or absorber.retired
    }
    if not (changed or batch.source_ids):
        return None
    with RecordFile.editing(caller.home.imports) as batches:
        number = batches.header.get("next_id", 1)
        batches.header["next_id"] = number + 1
        batches.rewrite(batches.records()[1 - KEPT_BATCHES :])
        batches.append(
            {
                "id": f"b{number}",
                "at": clock.stamp(),
                "project": caller.project().id,
                "changes": changed,
                "sources": batch.source_ids,
            }
        )
    return f"b{number}"


def _recorded(home: Home, batch_id: str) -> Record:
    for record in RecordFile(home.imports).find("id", batch_id.lower()):
        return record
    raise MemcoreError(
        f"there is no batch {batch_id[:40]!r}; an import prints its batch, and the last {KEPT_BATCHES} are kept"
    )


def _project_of(home: Home, record: Record) -> Scope:
    """Where a batch's entries are now: its project may have been anchored into another since."""
    return home.project(registry.Registry(home.registry).successor(record["project"] or "none"))


def added_by(caller: Caller, batch_id: str) -> set[str]:
    """The uids of what a batch added. Another project can hold the same uids, from an import of its own."""
    record = _recorded(caller.home, batch_id)
    if (
        "project" in record["changes"]
        and _project_of(caller.home, record).id != caller.project().id
    ):
        raise MemcoreError(
            f"{record['id']} was imported into another project; run this in that project's folder"
        )
    return {uid for change in record["changes"].values() for uid in change["added"]}


def undo(caller: Caller, batch_id: str) -> Record:
    """Retire what a batch added, and restore what it retired. What has been corrected since is left alone."""
    caller.require_user("undo_import")
    record = _recorded(caller.home, batch_id)
    project = _project_of(caller.home, record)
    counts = Counter(retired=0, restored=0, sources=0)
    for name, change in record["changes"].items():
        with changing(caller, caller.home.redlines if name == "global" else project) as store:
            store.author = (
                changes.IMPORT
            )  # it takes back this import, and no decision made in another home
            entries = {entry["uid"]: entry for entry in store.entries()}
            taken = [
                entries[uid]
                for uid in change["added"]
                if uid in entries and entries[uid].status != "retired"
            ]
            taken_ids = {store.retire(entry, absorb.UNDONE).id for entry in taken}
            counts["retired"] += len(taken)
            replaced = [
                entries[uid]
                for uid in set(change["retired"]) - set(change["added"])
                if uid in entries
            ]
            replaced += [
                entry
                for entry in entries.values()
                if entry.reason == absorb.EDITED and entry.superseded_by in taken_ids
            ]
            for entry in {entry.id: entry for entry in replaced}.values():
                if entry.status == "retired" and (
                    not entry.superseded_by or entry.superseded_by in taken_ids
                ):
                    store.activate(entry)
                    counts["restored"] += 1
    if record["sources"]:
        counts["sources"] = sources.withdraw(caller, project, record["sources"])
    return {"batch": record["id"], **counts}
