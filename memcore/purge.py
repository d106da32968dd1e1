"""Deleting for good. What is left of an entry is its uid, so that a merge cannot bring it back."""

from __future__ import annotations

import json
import os
import re
from functools import reduce
from typing import TYPE_CHECKING

from memcore import files, ledger, registry, settings
from memcore.errors import MemcoreError
from memcore.repair import uid_of
from memcore.store import Store
from memcore.transaction import changing

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.context import Context
    from memcore.entry import Entry
    from memcore.home import Home, Scope
    from memcore.ledger import Record

MARK = "[purged]"


def entry(context: Context, entry_id: str) -> Record:
    context.require_user("purge")
    scope, entry_id = context.locate(entry_id)
    own = Store(scope)
    target = own.get(entry_id)
    same_text = own.where("text", target.text)
    # A proposal or an old version with the same text goes too. An active entry goes only if it is the one named.
    twins = [twin for twin in same_text if twin.status != "active" or twin.id == target.id]
    result = _receipt(context.home, [target])
    result["out_of_reach"] += [
        f"{twin.id}, an active entry with the same text" for twin in same_text if twin not in twins
    ]
    kin = registry.kin(ledger.Ledger(context.home.registry), os.path.basename(scope.folder))
    # Two unrelated projects that import the same words get the same uid.
    uid_proves_a_copy = target.uid != uid_of(target.text)
    # Its own store comes last: until that is done, a purge that failed can be run again.
    for other, data in _other_stores(context.home, scope):
        has_uid = _mentions(data, "uid", target.uid)
        if has_uid and (uid_proves_a_copy or os.path.basename(other.folder) in kin):
            result["cleaned"] += _purge_from(context, other, Store(other).where("uid", target.uid))
        elif has_uid or _mentions(data, "text", target.text):
            result["out_of_reach"].append(f"the same text in another project, in {other.store}")
        if not has_uid and scope.name != "project" and other.name == "project":
            result["cleaned"] += scrub(other, twins)  # it may have been extracted from a source there
    result["cleaned"] += _purge_from(context, scope, twins)
    return result | {"purged": [twin.id for twin in twins]}


def _purge_from(context: Context, scope: Scope, entries: list[Entry]) -> list[str]:
    cleaned = scrub(scope, entries)
    with changing(context, scope) as store:
        store.purge({entry.uid for entry in entries})
    # Saving a damaged store has just set its bytes aside.
    return [scope.store, scope.index, *cleaned, *(scrub(scope, entries) if store.damage else ())]


def project(context: Context) -> Record:
    context.require_user("purge")
    scope = context.project_scope()
    if not scope or not os.path.isdir(scope.folder):
        raise MemcoreError("this project has no memory to purge")
    with changing(context, scope) as store:
        gone = store.purge({entry.uid for entry in store.entries()})
    result = _receipt(context.home, gone)
    result["purged"], result["cleaned"] = [entry.id for entry in gone], [scope.store, scope.index]
    for path in (scope.sources, scope.cases):
        if os.path.exists(path):
            with ledger.editing(path) as records:
                records.header = {"was_purged": True}  # so that no restore brings them back
                records.rewrite([])
            result["cleaned"].append(path)
    for path in _leftovers(scope):
        files.remove(path)
        result["cleaned"].append(path)
    sample = [entry.uid for entry in gone[:: len(gone) // 20 + 1]]
    copies = [
        other.store
        for other, data in _other_stores(context.home, scope)
        if any(_mentions(data, "uid", uid) for uid in sample)
    ]
    result["out_of_reach"] += [f"another project's copies, in {path}" for path in copies]
    return result


def _receipt(home: Home, entries: list[Entry]) -> Record:
    beyond = ["exports and backups that you made earlier", "conversations that it was already sent to"]
    if settings.read(home.redlines).get("remote"):
        beyond.append("the sync remote's git history; other machines drop it at their next sync")
    imported = {str(entry.evidence["file"]) for entry in entries if entry.evidence and "file" in entry.evidence}
    beyond += [f"the file it was imported from, {path}" for path in sorted(imported)[:10]]
    return {"purged": [], "cleaned": [], "out_of_reach": beyond}


def _other_stores(home: Home, own: Scope) -> Iterator[tuple[Scope, bytes]]:
    for scope in home.scopes():
        if scope.store != own.store:
            found = files.read(scope.store)
            yield scope, found[0] if found else b""


def _mentions(data: bytes, field: str, value: str) -> bool:
    return ledger.encode({field: value})[1:-1] in data


def _leftovers(scope: Scope) -> list[str]:
    """Set-aside files, and what a killed writer left."""
    names = [
        name for name in sorted(os.listdir(scope.folder)) if ".corrupt-" in name or name.endswith(files.TEMP_SUFFIX)
    ]
    return [os.path.join(scope.folder, name) for name in names]


def scrub(scope: Scope, gone: list[Entry]) -> list[str]:
    """Take purged entries out of the files beside a store. Returns the files that held any."""
    cleaned = []
    for path, without in ((scope.sources, _source_without), (scope.cases, _case_without)):
        if gone and os.path.exists(path):
            with ledger.editing(path) as records:
                before = records.records()
                after = [record for record in (without(record, gone) for record in before) if record]
                if after != before:
                    records.rewrite(after)
                    cleaned.append(path)
    for path in _leftovers(scope) if gone else ():
        data = original = (files.read(path) or (b"",))[0]
        for entry in gone:
            data = _without(data, entry)
        if data != original:
            files.replace(path, data)
            cleaned.append(path)
    return cleaned


def _blanked(text: object, gone: list[Entry]) -> str:
    return reduce(lambda rest, entry: rest.replace(entry.text, MARK), gone, str(text))


def _source_without(source: Record, gone: list[Entry]) -> Record | None:
    """A source that an entry cites may hold it in other words, so all of that goes."""
    is_cited = any(entry.evidence and entry.evidence.get("source") == source["id"] for entry in gone)
    return source | {"text": MARK if is_cited else _blanked(source.get("text", ""), gone)}


def _case_without(case: Record, gone: list[Entry]) -> Record | None:
    ids = {entry.id for entry in gone}
    kept = {side: [entry_id for entry_id in case.get(side, ()) if entry_id not in ids] for side in ("expect", "not")}
    return case | kept | {"prompt": _blanked(case.get("prompt", ""), gone)} if any(kept.values()) else None


def _without(data: bytes, entry: Entry) -> bytes:
    """Damaged bytes less one entry. The rest may be all that is left of others, so it stays."""
    own = re.compile(rb'\{"id": "\w+", "uid": ' + re.escape(ledger.encode(entry.uid)))
    data = b"".join(
        MARK.encode() + b"\n" if own.match(line) and line.count(b'"uid"') == 1 else line
        for line in data.splitlines(True)
    )
    written = {json.dumps(entry.text, ensure_ascii=escaped)[1:-1] for escaped in (True, False)} | {entry.text}
    for form in {
        text.encode(encoding, "replace") for text in written for encoding in ("utf-8", "gb18030", "utf-16-le")
    }:
        data = data.replace(form, MARK.encode())
        cut = data.rfind(form[:8])
        if cut >= 0 and form.startswith(data[cut:]):  # the file ends in the middle of it
            data = data[:cut]
    return data
