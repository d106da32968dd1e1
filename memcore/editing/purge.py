"""Deleting for good. What is left of an entry is its uid, so that a merge cannot bring it back."""

from __future__ import annotations

import os
import re
import shutil
from collections import defaultdict
from typing import TYPE_CHECKING

from memcore.editing.capture import external_uid
from memcore.editing.transaction import changing, holding
from memcore.errors import MemcoreError
from memcore.model import changes
from memcore.projects import registry
from memcore.projects.identity import name_digest
from memcore.recall import session
from memcore.storage import injection_log, record_file, scrub, settings
from memcore.storage.repair import uid_of
from memcore.storage.store import Store
from memcore.util import files

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.storage.home import Home, Scope
    from memcore.storage.record_file import Record, RecordFile

_UID = re.compile(rb'"uid": ?"([^"]+)"')
_TELLING = 12  # characters: a shorter text is part of others by chance
_PROGRAM_FOLDERS = ("bin", "lib", "openclaw")


def entry(caller: Caller, entry_id: str) -> Record:
    caller.require_user("purge")
    scope, entry_id = caller.locate(entry_id)
    caller.require_reach(scope)
    own = Store(scope)
    target = own.get(entry_id)
    # A proposal or an old version with the same text goes too. An active entry goes only if it is the one named.
    twins = [twin for twin in own.where("text", target.text) if twin.status != "active" or twin.id == target.id]
    versions = [version.id for version in own.history(target) if version not in twins]
    result = _receipt(caller, scope, [target])
    _finish_moves(caller.home)
    # Its own store comes last: until that is done, a purge that failed can be run again.
    cleaned = []
    for other, copies in _copies(caller.home, {twin.uid: {scope.id} for twin in twins}):
        cleaned += _purge_from(caller, other, copies)
    for other in caller.home.scopes() if scope.name != "project" else ():
        if other.name == "project":
            cleaned += scrub.beside(other, twins)  # it may have been extracted from a source there
    cleaned += _purge_from(caller, scope, twins)
    result["cleaned"] = [path for path in cleaned if _may_hear_of(caller, scope, path)]
    result["out_of_reach"] += [f"{version}, another version of it" for version in versions]
    result["out_of_reach"] += _still_holding(caller, scope, target.text, versions)
    return result | {"purged": [twin.id for twin in twins]}


def follow_copies(caller: Caller) -> list[Entry]:
    """After a merge: purge what has arrived in one project and was purged, with its copies, from another."""
    purged_in: dict[str, set[str]] = defaultdict(set)
    for scope, data in _stores(caller.home):
        if b'"purged_with_copies"' in data:
            for uid in Store(scope).header.get("purged_with_copies", ()):
                purged_in[uid].add(scope.id)
    gone = []
    for scope, copies in _copies(caller.home, purged_in) if purged_in else ():
        _purge_from(caller, scope, copies)
        gone += copies
    return gone


def _copies(home: Home, purged_in: dict[str, set[str]]) -> Iterator[tuple[Scope, list[Entry]]]:
    """The copies that other stores hold of these uids, each of which is given with the ids of its own stores."""
    for scope, data in _stores(home):
        uids = [uid for uid in map(os.fsdecode, _UID.findall(data)) if scope.id not in purged_in.get(uid, [scope.id])]
        if not uids:
            continue
        store, kin = Store(scope), registry.kin(record_file.RecordFile(home.registry), scope.id)
        found = [entry for uid in uids for entry in store.where("uid", uid)]
        # Two unrelated projects that import the same words get the same uid.
        copies = [entry for entry in found if entry.uid != uid_of(entry.text) or kin & purged_in[entry.uid]]
        if copies:
            yield scope, copies


def _purge_from(caller: Caller, scope: Scope, entries: list[Entry]) -> list[str]:
    cleaned = scrub.beside(scope, entries)
    with changing(caller.as_owner(), scope) as store:
        uids = {entry.uid for entry in entries}
        store.purge(uids | _absent_versions(store, uids) | _other_ways_back(store, entries), with_copies=uids)
    if store.damage:  # saving it has just set its bytes aside
        cleaned += scrub.beside(scope, entries)
    return [scope.store, scope.index, *cleaned]


def _other_ways_back(store: Store, entries: list[Entry]) -> set[str]:
    """The digests by which a retry, or an import under another heading, is known for one of these entries."""
    ids = {entry.id for entry in entries}
    aliases = store.header.get("external_ids", {})
    external_ids = [name for name, entry_id in aliases.items() if entry_id in ids]
    for name in external_ids:
        del aliases[name]
    external_ids += [entry.external_id for entry in entries if entry.external_id]
    own_words = [
        str(entry.evidence["own_words"]) for entry in entries if entry.evidence and "own_words" in entry.evidence
    ]
    return {*map(external_uid, external_ids), *(uid for uid in own_words if not store.where("uid", uid))}


def _absent_versions(store: Store, uids: set[str]) -> set[str]:
    """The repeats and hand-edited wordings that these entries stand for, which an older copy could bring back."""
    successors = {
        uid: (changes.outcome(known, "status") or {}).get("superseded_by") for uid, known in store.absent.items()
    }
    found: set[str] = set()
    while more := {uid for uid, successor in successors.items() if successor in uids | found} - found:
        found |= more
    return found


def _finish_moves(home: Home) -> None:
    """Remove what a killed anchor left of a project whose memory had all been moved."""
    for record in record_file.RecordFile(home.registry).having("merged_into"):
        shutil.rmtree(home.project(record["id"]).folder, ignore_errors=True)


def _may_hear_of(caller: Caller, own: Scope, path: str) -> bool:
    return not caller.tenant or os.path.dirname(path) == own.folder


def _still_holding(caller: Caller, own: Scope, text: str, named: list[str]) -> Iterator[str]:
    """Whatever in the home has the text after all, whoever put it there."""
    forms = scrub.spellings(text) if len(text) >= _TELLING else {record_file.encode(text)}
    for entry in Store(own).entries():
        if entry.text == text:
            yield f"{entry.id}, an active entry with the same text"
        elif (
            len(text) >= _TELLING
            and entry.id not in named
            and record_file.encode(text)[1:-1] in record_file.encode(entry)
        ):
            yield f"{entry.id}, which quotes it"
    for path in _files(caller.home):
        is_store = os.path.basename(path) == os.path.basename(own.store)
        if path != own.store and _may_hear_of(caller, own, path):
            data = (files.read(path) or [b""])[0]
            if any(form in data for form in forms):
                yield f"the same text in another project, in {path}" if is_store else f"the same text in {path}"


def _files(home: Home) -> Iterator[str]:
    """All that can hold memory, but for the indexes, which hold only what their stores do."""
    for folder, subfolders, names in os.walk(home.path):
        if folder == home.path:
            subfolders[:] = [name for name in subfolders if name not in (*_PROGRAM_FOLDERS, "sessions")]
        paths = [os.path.join(folder, name) for name in sorted(names) if name != "index.sqlite"]
        yield from (path for path in paths if os.path.isfile(path) and not path.endswith(".lock"))


def _stores(home: Home) -> Iterator[tuple[Scope, bytes]]:
    for scope in home.scopes():
        found = files.read(scope.store)
        if found:
            yield scope, found[0]
        elif scope.has_traces():
            yield scope, b"".join(Store(scope).lines)


def project(caller: Caller) -> Record:
    caller.require_user("purge")
    found = caller.project()
    scope = caller.project_scope(found)
    _forget_use(caller.home, {found.tag, found.id or found.tag})
    if found.damage and not scope:
        raise MemcoreError(found.damage)
    if not scope and caller.tenant:
        return _receipt(caller, caller.home.redlines, [])
    if not scope:
        raise MemcoreError("this project has no memory to purge")
    _finish_moves(caller.home)
    with changing(caller, scope) as store:
        gone = store.purge({*store.absent, *(entry.uid for entry in store.entries())})
        for field in ("external_ids", "name"):
            store.header.pop(field, None)
    result = _receipt(caller, scope, gone)
    result["purged"] = [entry.id for entry in gone]
    result["cleaned"] = [scope.store, scope.index, *_empty_folder(caller, scope)]
    uids = {entry.uid for entry in gone}
    kin = registry.kin(record_file.RecordFile(caller.home.registry), scope.id)
    for other, data in _stores(caller.home):
        if other.store != scope.store and not uids.isdisjoint(map(os.fsdecode, _UID.findall(data))):
            if not caller.tenant:
                result["out_of_reach"].append(f"another project's copies, in {other.store}")
            elif other.id in kin:
                result["out_of_reach"].append("the copies that `migrate` made between this project and another")
    forget_emptied(caller, [scope])
    return result


def _empty_folder(caller: Caller, scope: Scope) -> list[str]:
    """Clear all but the store, its index and its settings. Returns the files that were there."""
    kept = (scope.store, scope.index, scope.next_id, scope.settings, scope.sources, scope.cases)
    with holding(caller, scope):
        paths = [os.path.join(scope.folder, name) for name in sorted(os.listdir(scope.folder))]
        strays = [path for path in paths if os.path.isfile(path) and path not in kept and not path.endswith(".lock")]
        for path in strays:
            files.remove(path)
        for path in (scope.sources, scope.cases):
            with record_file.editing(path) as records:
                records.header = {"was_purged": True}  # so that no restore brings them back
                records.rewrite([])
    return [path for path in (scope.sources, scope.cases) if path in paths] + strays


def forget_emptied(caller: Caller, scopes: list[Scope]) -> None:
    """Drop the names of emptied projects that no folder leads to, since a name can be a person's."""
    if not scopes:
        return
    with record_file.editing(caller.home.registry) as known:
        for scope in scopes:
            for record in known.find("id", scope.id):
                if "name" in record and not known.find("project", scope.id):
                    _forget_name(caller, known, scope, record)


def _forget_name(caller: Caller, known: RecordFile, scope: Scope, record: Record) -> None:
    """An id can spell the name too, so what is left moves to a new one."""
    nameless = caller.home.project(registry.new_id(""))
    with holding(caller, scope, known):
        if Store(scope).lines:  # written to meanwhile
            return
        emptied = Store(scope)
        if emptied.header.pop("name", None):
            emptied.save()
        for name in ("store", "sources", "cases", "settings"):
            if found := files.read(getattr(scope, name)):
                files.replace(getattr(nameless, name), found[0])
        record["purged_name"] = name_digest(record.pop("name"))
        known.put(record | {"was": registry.former_id(scope.id)})
        known.rewrite([registry.with_ids(row, {scope.id: nameless.id}) for row in known.records()])
        known.save()
        remove_store(scope)
    shutil.rmtree(scope.folder, ignore_errors=True)
    _forget_use(caller.home, {scope.id})


def _forget_use(home: Home, marks: set[str]) -> None:
    """Take a project, known by its id or its tag, out of the log, the conversation records and the import batches."""
    injection_log.forget(home, marks)
    session.forget(home, marks)
    if os.path.exists(home.imports):
        with record_file.editing(home.imports) as batches:
            batches.rewrite([batch for batch in batches.records() if batch.get("project") not in marks])


def remove_store(scope: Scope) -> None:
    """Remove a store so that it is not taken for one that was deleted by mistake."""
    for path in (scope.index, scope.next_id, scope.store):
        files.remove(path)


def _receipt(caller: Caller, scope: Scope, entries: list[Entry]) -> Record:
    beyond = ["exports and backups that you made earlier", "conversations that it was already sent to"]
    if any(settings.read(chosen).get("remote") for chosen in (caller.home.redlines, scope)):
        beyond.append("the sync remote's git history; other machines drop it at their next sync")
    imported = {str(entry.evidence["file"]) for entry in entries if entry.evidence and "file" in entry.evidence}
    beyond += [f"the file it was imported from, {path}" for path in sorted(imported)[:10]]
    return {"purged": [], "cleaned": [], "out_of_reach": beyond}
