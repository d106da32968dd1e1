"""Deletes an entry for good. Its uid is kept, so that no merge brings it back."""

from __future__ import annotations

import os
import shutil
from collections import defaultdict

from memcore.editing import decisions, purge_conversations
from memcore.editing.transaction import changing
from memcore.editing.writing import external_uid
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model import blocking, changes
from memcore.model.entry import Entry
from memcore.model.lists import CUES
from memcore.projects.registry import Registry
from memcore.storage import scrub, settings, versions
from memcore.storage.home import STORE_FILE
from memcore.storage.repair import uid_of
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.editing.types import Purged
    from memcore.projects.caller import Caller
    from memcore.storage.home import Home, Scope

_TELLING = 12  # characters: a shorter text is part of others by chance
_HOLD_NO_MEMORY = ("bin", "conversations", "lib", "sessions")


def entry(caller: Caller, entry_id: str) -> Purged:
    caller.require_user("purge")
    own, target = _to_purge(caller, entry_id)
    # A proposal or an old version with the same text goes too, but no other active entry.
    same_text = own.where("text", target.text)
    going = [twin for twin in same_text if twin.status != "active" or twin == target]
    return together(caller, own, target, going)


def wordings(caller: Caller, entry_id: str) -> list[Entry]:
    scope, entry_id = caller.locate(entry_id)
    own = Store(scope)
    return versions.deleted_with(own, own.get(entry_id))


def with_versions(caller: Caller, entry_id: str) -> Purged:
    own, target = _to_purge(caller, entry_id)
    return together(caller, own, target, versions.deleted_with(own, target))


def alone(caller: Caller, entry_id: str) -> Purged:
    own, target = _to_purge(caller, entry_id)
    return together(caller, own, target, [target])


def _to_purge(caller: Caller, entry_id: str) -> tuple[Store, Entry]:
    scope, entry_id = caller.locate(entry_id)
    caller.require_reach(scope)
    own = Store(scope)
    return own, own.get(entry_id)


def together(caller: Caller, own: Store, target: Entry, going: list[Entry]) -> Purged:
    """Purge an entry, and the others of its store that go with it, in one write."""
    caller.require_user("purge")
    scope = own.scope
    other_versions = [other.id for other in versions.history(own, target) if other not in going]

    finish_moves(caller.home)
    cleaned = _purge_elsewhere(caller, scope, going)
    # Its own store comes last: until that is done, a purge that failed can be run again.
    cleaned += _purge_from(caller, scope, going)

    out_of_reach = beyond_the_home(caller, scope, going)
    out_of_reach += [say("purge.other_version", id=other) for other in other_versions]
    out_of_reach += _other_entries_with(Store(scope), target.text, other_versions)
    out_of_reach += _other_files_with(caller, scope, target.text)
    result: Purged = {
        "purged": [twin.id for twin in going],
        "cleaned": [path for path in cleaned if _may_hear_of(caller, scope, path)],
        "out_of_reach": out_of_reach,
    }
    if lifted := blocking.lifted([gone for gone in going if gone.status == "active"], None):
        result["lifted"] = lifted
    return result


def _purge_elsewhere(caller: Caller, scope: Scope, going: list[Entry]) -> list[str]:
    if scope.name != "project":
        return _scrub_projects(caller, scope, going)
    cleaned = []
    originals = {twin.uid for twin in going if not twin.copied}
    purged_in = {twin.uid: {scope.id} for twin in going}
    for other, copies in _copies(caller, purged_in, originals):
        cleaned += _purge_from(caller, other, copies)
    return cleaned


def _scrub_projects(caller: Caller, scope: Scope, gone: list[Entry]) -> list[str]:
    """An entry that projects share may have been extracted from any project's source."""
    registry = caller.registry()
    without_ids = [Entry(entry, id="") for entry in gone]
    cleaned = []
    for other in caller.home.scopes():
        if other.name != "project":
            continue
        # In the cases of another workspace's projects, the same ids name other entries.
        workspace = registry.project(other.id).get("workspace")
        has_other_ids = scope.name == "workspace" and workspace not in (None, scope.id)
        cleaned += scrub.beside(other, without_ids if has_other_ids else gone)
    return cleaned


def within_sync(store: Store, gone: list[Entry]) -> None:
    """What the user has purged singly on another machine, an agent may only propose here too."""
    purged_singly = set(store.purged_with_copies)
    if entries := [entry for entry in gone if entry.uid in purged_singly]:
        _mark_wordings(store, entries)


def after_merge(caller: Caller, scope: Scope, gone: list[Entry]) -> None:
    """Finish the purge of the entries that a merge has taken out of a store, once that is saved."""
    if not gone:
        return
    scrub.beside(scope, gone)
    if scope.name != "project":
        _scrub_projects(caller, scope, gone)
    purge_conversations.drop(caller, scope)


def follow_copies(caller: Caller) -> list[Entry]:
    """After a merge: purge the copies that have arrived of entries that were purged."""
    purged_in: dict[str, set[str]] = defaultdict(set)
    for store in project_stores(caller.home):
        for uid in store.purged_with_copies:
            purged_in[uid].add(store.scope.id)
    gone: list[Entry] = []
    if purged_in:
        for scope, copies in _copies(caller, purged_in, set(purged_in)):
            _purge_from(caller, scope, copies)
            gone += copies
    return gone


def project_stores(home: Home) -> Iterator[Store]:
    """Those that can be read."""
    for scope in home.scopes():
        if scope.name == "project" and scope.has_store():
            try:
                yield Store(scope)
            except MemcoreError:
                continue


def _copies(
    caller: Caller, purged_in: dict[str, set[str]], originals: set[str]
) -> Iterator[tuple[Scope, list[Entry]]]:
    """What `migrate` has made of these uids, each of which is given with its own projects' ids."""
    registry = caller.registry()
    for store in project_stores(caller.home):
        copies = []
        for uid in store.uids() & purged_in.keys():
            if store.scope.id in purged_in[uid]:
                continue
            [found] = store.where("uid", uid)
            was_given_it = any(store.scope.id in registry.receivers(own) for own in purged_in[uid])
            # Another machine's migration is not on record here. And a digest proves nothing,
            # since two unrelated projects that import the same words get the same one.
            is_copy = found.copied and uid in originals and uid != uid_of(found.text)
            if was_given_it or is_copy:
                copies.append(found)
        if copies:
            yield store.scope, copies


def _purge_from(caller: Caller, scope: Scope, entries: list[Entry]) -> list[str]:
    purge_conversations.drop(caller, scope)
    cleaned = scrub.beside(scope, entries)
    with changing(caller.as_owner(), scope) as store:
        drop(store, entries, with_copies={entry.uid for entry in entries if not entry.copied})
    if store.damage:  # saving it has just set its bytes aside
        cleaned += scrub.beside(scope, entries)
    return [scope.store, scope.index, *cleaned]


def drop(store: Store, entries: list[Entry], with_copies: Iterable[str] = ()) -> None:
    """Take entries out of an open store, and bar each way by which they could come back."""
    uids = {entry.uid for entry in entries}
    _mark_wordings(store, entries)
    ways_back = _absent_versions(store, uids) | _other_ways_back(store, entries)
    store.purge(uids | ways_back, with_copies)


def _mark_wordings(store: Store, entries: list[Entry]) -> None:
    marks = {decisions.wording_mark(entry.text) for entry in entries}
    store.header["purged_wordings"] = sorted(marks.union(store.header.get("purged_wordings", ())))


def _absent_versions(store: Store, uids: set[str]) -> set[str]:
    """The repeats and hand-edited wordings that these entries stand for."""
    successors = {uid: changes.successor(known) for uid, known in store.absent.items()}
    found = set(uids)
    while more := {uid for uid, successor in successors.items() if successor in found} - found:
        found |= more
    return found - uids


def _other_ways_back(store: Store, entries: list[Entry]) -> set[str]:
    """The digests by which a retry, or an import under another heading, is known as one of them."""
    digests = set()
    aliases = store.header.get("external_ids", {})
    for entry in entries:
        if entry.external_id:
            digests.add(external_uid(entry.external_id))
        for alias in [alias for alias, entry_id in aliases.items() if entry_id == entry.id]:
            digests.add(external_uid(alias))
            del aliases[alias]
        own_words = (entry.evidence or {}).get("own_words")
        if isinstance(own_words, str) and not store.where("uid", own_words):
            digests.add(own_words)
    return digests


def finish_moves(home: Home) -> None:
    """Remove what a killed anchor left of a project whose memory had all been moved."""
    for row in Registry(home.registry).projects_with("merged_into"):
        shutil.rmtree(home.project(row["id"]).folder, ignore_errors=True)


def beyond_the_home(caller: Caller, scope: Scope, entries: list[Entry]) -> list[str]:
    """The places outside the home where purged entries may still be."""
    places = [say("purge.exports"), say("purge.conversations")]
    if any("remote" in settings.read(chosen) for chosen in (caller.home.redlines, scope)):
        places.append(say("purge.remote"))
    imported = {(entry.evidence or {}).get("file") for entry in entries} - {None}
    for path in sorted(map(str, imported))[:10]:
        places.append(say("purge.imported_file", path=path))
    return places


def _may_hear_of(caller: Caller, own: Scope, path: str) -> bool:
    return not caller.tenant or os.path.dirname(path) == own.folder


def _other_entries_with(store: Store, text: str, named: list[str]) -> Iterator[str]:
    cued = [other.id for other in store.having("when") if _is_among_cues(text, other)]
    for other_id in cued:
        yield say("purge.cue_of_entry", id=other_id)
    for other in store.quoting(text):
        if other.text == text and other.status == "active":
            yield say("purge.active_twin", id=other.id)
        elif other.text == text and other.id not in named:
            yield say("purge.other_version", id=other.id)
        elif len(text) >= _TELLING and other.id not in (*named, *cued):
            yield say("purge.quoting_entry", id=other.id)


def _is_among_cues(text: str, other: Entry) -> bool:
    wanted = CUES.plain(text)
    phrases = map(CUES.plain, other.when or ())
    if len(wanted) < _TELLING:
        return wanted in phrases
    return any(wanted in phrase for phrase in phrases)


def _other_files_with(caller: Caller, own: Scope, text: str) -> Iterator[str]:
    """Whatever else in the home has the text, whoever put it there."""
    forms = scrub.spellings(text)
    if len(text) < _TELLING:
        forms = {b'"%s"' % form for form in forms}
    for path in _files(caller.home):
        if path == own.store or not _may_hear_of(caller, own, path):
            continue
        data = files.content(path)
        if not any(form in data for form in forms):
            continue
        if os.path.basename(path) == STORE_FILE:
            yield say("purge.other_project", path=path)
        else:
            yield say("purge.other_file", path=path)


def _files(home: Home) -> Iterator[str]:
    """All that can hold memory, but for the indexes, which hold only what their stores do."""
    for folder, subfolders, names in os.walk(home.path):
        if folder == home.path:
            subfolders[:] = [name for name in subfolders if name not in _HOLD_NO_MEMORY]
        for name in sorted(names):
            path = os.path.join(folder, name)
            if not name.endswith(("index.sqlite", ".lock")) and os.path.isfile(path):
                yield path
