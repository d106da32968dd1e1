"""Moving memory between projects, which only the user may do: anchoring a folder, and migrating from one."""

from __future__ import annotations

import os
import shutil

from memcore.editing import purge, side_files
from memcore.editing.transaction import changing, holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.model import validation
from memcore.projects import git, identity
from memcore.projects import registry as registries
from memcore.storage import merge, record_file
from memcore.storage.home import STORE_FILE
from memcore.storage.record_file import RecordFile
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.projects.identity import Project
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

# A repeat with no more than these fields is not worth a second entry.
_PLAIN = {"uid", "kind", "text", "source", "status", "created_at", "updated_at", "evidence"}


def _bring(caller: Caller, source: Store, target: Scope, registry: RecordFile | None = None) -> Record:
    with changing(caller, target, registry) as store:
        entries = store.entries()
        theirs = Snapshot.of(source)
        held = {entry.uid for entry in entries}
        lasting = {_gist(entry): entry.uid for entry in entries if entry.status == "active" and not entry.expires_at}
        linked = {entry.get("superseded_by") for entry in theirs.entries.values()}
        new, absent = {}, dict(theirs.absent)
        for uid, entry in theirs.entries.items():
            is_plain = entry.keys() <= _PLAIN and entry["status"] == "active" and uid not in linked
            if is_plain and uid not in held and _gist(entry) in lasting:
                absent[uid] = merge.as_repeat(entry, lasting[_gist(entry)])
            elif not (is_plain and uid in store.absent):
                new[uid] = entry
        # What the source has purged is not the target's to lose.
        incoming = Snapshot(new, theirs.purged - held, theirs.purged_with_copies, absent)
        counts = merge.absorb(store, incoming, own_copy=source).counts
    unchanged = counts["unchanged"] + len(theirs.entries) - len(new)
    return {"copied": counts["added"], "updated": counts["updated"], "unchanged": unchanged, "store": target.store}


def _gist(entry: Record) -> tuple[str, bool]:
    return entry["text"], entry["kind"] == "redline"


def _source(caller: Caller, origin: str) -> Scope | None:
    """The project that a folder has or had, or that has this name."""
    registry = RecordFile(caller.home.registry)
    folder = identity.real_folder(origin)
    own = caller.project(registry).id
    found = [identity.resolve(caller.home, folder, registry).id] if os.path.isdir(folder) else []
    for place in reversed(registry.records()):
        if "project" in place and git.same_folder(registries.folder_of(place), folder):
            found.append(place["project"])
    found.append(identity.named(registry, origin).id)
    if git.same_folder(os.path.dirname(folder), caller.home.join("projects")):  # the folder of a store
        found.append(os.path.basename(folder))
    others = [project_id for project_id in found if project_id and project_id != own]
    if not others and own and own in found:
        raise MemcoreError(f"{origin} already shares this project's memory; there is nothing to migrate")
    return caller.home.project(others[0]) if others else None


def migrate(caller: Caller, origin: str) -> Record:
    caller.require_user("move memory between projects")
    source = _source(caller, origin)
    loose = [
        path
        for path in (os.path.join(origin, STORE_FILE), os.path.join(origin, ".workbuddy", STORE_FILE))
        if os.path.isfile(path)
    ]
    if loose and not source:
        from memcore.transfer.importing import batch

        report = batch.run(caller, loose[:1])["files"][0]
        if report["error"]:
            raise MemcoreError(f"{report['path']}: {report['error']}")
        counts = {
            "copied": report["created"] + report["proposed"] + report["retired"],
            "updated": report["updated"],
            "unchanged": report["unchanged"],
        }
        return counts | {"skipped": report["skipped"], "store": scope_to_write(caller, "project").store}
    if not source or not source.has_store():
        raise MemcoreError(f"no memory is stored for {origin}; `projects` lists the folders that have some")
    target = scope_to_write(caller, "project")
    with record_file.editing(caller.home.registry) as registry:
        registries.record_migration(registry, source.id, target.id)
    return _bring(caller, Store(source), target)


def anchor(caller: Caller, name: str) -> Record:
    caller.require_user("anchor a folder")
    name = validation.checked_text(registries.checked_name(name), "the name")
    folder = identity.real_folder(caller.cwd or "")
    if not os.path.isdir(folder):
        raise MemcoreError(f"{folder} is not a folder; check --cwd")
    with record_file.editing(caller.home.registry, caller.lock_seconds) as registry:
        before = caller.project(registry)
        existing = identity.named(registry, name).id
        own = before.id if _is_this_folders(before, folder) else _hidden_here(registry, folder, before)
        target = existing or own or registries.add_project(registry, name)
        scope = caller.home.project(target)
        registries.give_name(registry, target, name)
        copied = 0
        if own == target:
            copied = Store(scope).count("active")
        elif own:
            copied = move(caller, registry, own, target)
        registries.tie(caller.home, registry, folder, before.repository, target, anchor=True)
        below = [] if before.repository else _memories_below(registry, folder)
    left = before.name or before.folder if before.id and before.id not in (own, target) else None
    return {
        "name": name,
        "folder": folder,
        "joined": bool(existing),
        "copied": copied,
        "left": left,
        "below": below,
        "store": scope.store,
    }


def _is_this_folders(project: Project, folder: str) -> bool:
    """Whether the entries are this folder's to take along. A named project's, or a whole repository's, are not."""
    top = project.repository.top if project.repository else project.folder
    return not project.name and git.same_folder(folder, top or "")


def _hidden_here(registry: RecordFile, folder: str, project: Project) -> str | None:
    """The project that the folder had before an anchor or a repository above it took it in."""
    if not (project.hides_memory and project.relative == folder):
        return None
    place = identity.places_at(registry, folder)[0]
    return None if place.get("anchor") else str(place["project"])


def _memories_below(registry: RecordFile, folder: str) -> list[str]:
    """The plain folders with memory of their own that an anchor here takes in."""
    places = [place for place in registry.having("project") if not place.keys() & {"anchor", "token", "git"}]
    inside = [place for place in places if place["root"].startswith(os.path.join(folder, ""))]
    return [place["root"] for place in inside if place.get("mark") == identity.mark(place["root"])]


def move(caller: Caller, registry: RecordFile, project_id: str, target_id: str) -> int:
    """Move a project into another, leaving no second copy of its text for a purge to miss."""
    source, target = caller.home.project(project_id), caller.home.project(target_id)
    registries.record_migration(registry, project_id, target_id)
    registry.save()  # should this be killed half way, a purge still finds both copies
    with holding(caller, source, registry):
        store = Store(source)
        if store.damage:
            store.save()  # which sets its bytes aside
        copied: int = _bring(caller, store, target, registry)["copied"] if store.status else 0
        with holding(caller, target, registry):
            side_files.take_along(store, target)
        for place in registry.find("project", project_id):
            registry.put(place | {"project": target_id})
        for record in registry.find("id", project_id):
            if "synced_as" in record:
                kept = registry.find("id", target_id)[0]
                registry.put(kept | {"synced_as": kept.get("synced_as", {}) | record["synced_as"]})
        registry.put({"id": project_id, "merged_into": target_id})
        registry.save()
        purge.remove_store(source)  # so that a writer who is waiting for the lock sees what has happened
    shutil.rmtree(source.folder, ignore_errors=True)
    return copied
