"""Moving memory between projects, which only the user may do: anchoring a folder, and migrating from one."""

from __future__ import annotations

import os
import shutil

from memcore import files, git, ledger, merge
from memcore import project as projects
from memcore import registry as registries
from memcore.errors import MemcoreError
from memcore.home import STORE_FILE
from memcore.ledger import Ledger
from memcore.store import Store
from memcore.transaction import changing, scope_to_write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.home import Scope
    from memcore.ledger import Record
    from memcore.project import Project


def _bring(context: Context, incoming: merge.Snapshot, target: Scope) -> Record:
    with changing(context, target) as store:
        # What the source has purged is not the target's to lose, and a plain repeat is not worth a second entry.
        incoming.purged.clear()
        held = {entry.text: entry.uid for entry in store.entries() if entry.status == "active"}
        linked = {entry.get("superseded_by") for entry in incoming.entries.values()}
        repeats = [
            uid
            for uid, entry in incoming.entries.items()
            if entry["status"] == "active" and uid not in linked and held.get(entry["text"], uid) != uid
        ]
        for uid in repeats:
            del incoming.entries[uid]
        counts = merge.absorb(store, incoming).counts
    unchanged = counts["unchanged"] + len(repeats)
    return {"copied": counts["added"], "updated": counts["updated"], "unchanged": unchanged, "store": target.store}


def _source(context: Context, origin: str) -> Scope | None:
    """The project that a folder has or had, or that has this name."""
    registry = Ledger(context.home.registry)
    folder = projects.real_folder(origin)
    own = context.project(registry).id
    found = [projects.resolve(context.home, folder, registry).id] if os.path.isdir(folder) else []
    for place in reversed(registry.records()):
        if "project" in place and git.same_folder(registries.folder_of(place), folder):
            found.append(place["project"])
    found.append(projects.named(registry, origin).id)
    others = [project_id for project_id in found if project_id and project_id != own]
    if not others and own and own in found:
        raise MemcoreError(f"{origin} already shares this project's memory; there is nothing to migrate")
    return context.home.project(others[0]) if others else None


def migrate(context: Context, origin: str) -> Record:
    context.require_user("move memory between projects")
    source = _source(context, origin)
    loose = [
        path
        for path in (os.path.join(origin, STORE_FILE), os.path.join(origin, ".workbuddy", STORE_FILE))
        if os.path.isfile(path)
    ]
    if loose and not source:
        from memcore.importing import batch

        report = batch.run(context, loose[:1])["files"][0]
        if report["error"]:
            raise MemcoreError(f"{report['path']}: {report['error']}")
        counts = {
            "copied": report["created"] + report["proposed"] + report["retired"],
            "updated": report["updated"],
            "unchanged": report["unchanged"],
        }
        return counts | {"skipped": report["skipped"], "store": scope_to_write(context, "project").store}
    if not source or not os.path.exists(source.store):
        raise MemcoreError(f"no memory is stored for {origin}; `projects` lists the folders that have some")
    return _bring(context, merge.snapshot(Store(source)), scope_to_write(context, "project"))


def anchor(context: Context, name: str) -> Record:
    context.require_user("anchor a folder")
    name = registries.checked_name(name)
    folder = projects.real_folder(context.cwd or "")
    if not os.path.isdir(folder):
        raise MemcoreError(f"{folder} is not a folder; check --cwd")
    with ledger.editing(context.home.registry, context.lock_seconds) as registry:
        before = context.project(registry)
        target = projects.named(registry, name).id
        is_own = _is_only_here(registry, before, folder)
        result: Record = {"name": name, "folder": folder, "joined": bool(target), "copied": 0, "left": None}
        if before.id and not is_own and before.id != target:
            result["left"] = before.name or before.folder
        if before.id and is_own and not target:
            target = before.id
            for record in registry.find("id", target) or [{"id": target}]:
                registry.put(record | {"name": name})
        target = target or registries.add_project(registry, name, name=name)
        registries.tie(registry, folder, before.repository, target, anchor=True)
        scope = context.home.project(target)
        if before.id and is_own and before.id != target:
            result["copied"] = _move(context, registry, before.id, scope)
    return result | {"store": scope.store}


def _is_only_here(registry: Ledger, project: Project, folder: str) -> bool:
    """Whether the project's entries are this folder's to take along, and no other folder's."""
    repository = project.repository
    at_top = git.same_folder(folder, project.folder or "") or bool(repository and folder == repository.top)
    return at_top and len({place.get("root") for place in registry.find("project", project.id or "")}) < 2


def take_along(source: Scope, target: Scope) -> None:
    """Copy the rest of a scope's folder: its sources, cases, settings and set-aside files."""
    for path in (source.sources, source.cases, source.settings):
        ledger.add_missing(
            os.path.join(target.folder, os.path.basename(path)), Ledger(path), keep_rivals=path != source.settings
        )
    for name in os.listdir(source.folder):
        if ".corrupt-" in name and (found := files.read(os.path.join(source.folder, name))):
            files.replace(os.path.join(target.folder, name), found[0])


def _move(context: Context, registry: Ledger, project_id: str, target: Scope) -> int:
    """Move a project into another, leaving no second copy of its text for a purge to miss."""
    source = context.home.project(project_id)
    with changing(context, source) as store:
        if store.damage:
            store.save()  # which sets its bytes aside
        copied: int = _bring(context, merge.snapshot(store), target)["copied"] if store.lines else 0
        take_along(source, target)
        kept = [record for record in registry.records() if project_id not in (record["id"], record.get("project"))]
        registry.rewrite(kept)
        registry.save()
    shutil.rmtree(source.folder, ignore_errors=True)
    return copied
