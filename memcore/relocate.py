"""Moving memory between projects, which only the user may do: anchoring a folder, and migrating from one."""

from __future__ import annotations

import os
import shutil

from memcore import belongings, files, git, ledger, merge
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

# A repeat with no more than these fields is not worth a second entry.
_PLAIN = {"uid", "kind", "text", "source", "status", "created_at", "updated_at", "evidence"}


def _bring(context: Context, incoming: merge.Snapshot, target: Scope) -> Record:
    with changing(context, target) as store:
        entries = store.entries()
        incoming.purged -= {entry.uid for entry in entries}  # what the source has purged is not the target's to lose
        lasting = {entry.text: entry.uid for entry in entries if entry.status == "active" and not entry.expires_at}
        linked = {entry.get("superseded_by") for entry in incoming.entries.values()}
        repeats = [
            uid
            for uid, entry in incoming.entries.items()
            if lasting.get(entry["text"], uid) != uid
            and uid not in linked
            and entry.keys() <= _PLAIN
            and entry["status"] == "active"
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
    target = scope_to_write(context, "project")
    ends = [os.path.basename(scope.folder) for scope in (source, target)]
    with ledger.editing(context.home.registry) as registry:  # so that a purge can follow the copies
        registry.put({"id": " > ".join(ends), "migrated": ends})
    return _bring(context, merge.snapshot(Store(source)), target)


def anchor(context: Context, name: str) -> Record:
    context.require_user("anchor a folder")
    name = registries.checked_name(name)
    folder = projects.real_folder(context.cwd or "")
    if not os.path.isdir(folder):
        raise MemcoreError(f"{folder} is not a folder; check --cwd")
    with ledger.editing(context.home.registry, context.lock_seconds) as registry:
        before = context.project(registry)
        existing = projects.named(registry, name).id
        own = before.id if _is_this_folders(before, folder) else None
        target = existing or own or registries.add_project(registry, name)
        record: Record = next(iter(registry.find("id", target)), {"id": target}) | {"name": name}
        if own and before.repository and (origin := before.repository.origin()):
            record["origins"] = sorted({origin, *record.get("origins", ())})  # under which it may have been synced
        registry.put(record)
        registries.tie(registry, folder, before.repository, target, anchor=True)
        scope = context.home.project(target)
        copied = 0
        if own == target:
            copied = Store(scope).count("active")
        elif own:
            copied = _move(context, registry, own, target)
    left = before.name or before.folder if before.id and not own and before.id != target else None
    return {
        "name": name,
        "folder": folder,
        "joined": bool(existing),
        "copied": copied,
        "left": left,
        "store": scope.store,
    }


def _is_this_folders(project: Project, folder: str) -> bool:
    """Whether the entries are this folder's to take along. A named project's, or a whole repository's, are not."""
    top = project.repository.top if project.repository else project.folder
    return not project.name and git.same_folder(folder, top or "")


def _move(context: Context, registry: Ledger, project_id: str, target_id: str) -> int:
    """Move a project into another, leaving no second copy of its text for a purge to miss."""
    source, target = context.home.project(project_id), context.home.project(target_id)
    with changing(context, source) as store:
        if store.damage:
            store.save()  # which sets its bytes aside
        copied: int = _bring(context, merge.snapshot(store), target)["copied"] if store.status else 0
        belongings.take_along(store, target)
        for place in registry.find("project", project_id):
            registry.put(place | {"project": target_id})
        registry.put({"id": project_id, "merged_into": target_id})
        registry.save()
        files.remove(source.store)  # so that a writer who is waiting for the lock sees what has happened
    shutil.rmtree(source.folder, ignore_errors=True)
    return copied
