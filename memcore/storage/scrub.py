"""Takes purged text out of the files that lie beside a store."""

from __future__ import annotations

import json
import os
import re
from functools import reduce
from typing import TYPE_CHECKING

from memcore.storage import record_file
from memcore.util import files

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

MARK = "[purged]"
_COPIED_FILES = ("memory_store", "sources", "cases")


def withdrawn(position: int) -> Record:
    """What keeps the place of a source that is gone, so that no position moves."""
    return {"id": f"withdrawn-{position + 1}", "text": MARK}


def leftovers(scope: Scope) -> list[str]:
    """Set-aside files, what a killed writer left, and the copies that editors and file-syncing tools make."""
    live = (scope.store, scope.sources, scope.cases)
    found = []
    for name in sorted(os.listdir(scope.folder)):
        path = os.path.join(scope.folder, name)
        is_copy = name.lstrip(".#").startswith(_COPIED_FILES) and not name.endswith(".lock") and path not in live
        if (is_copy or ".corrupt-" in name or name.endswith(files.TEMP_SUFFIX)) and os.path.isfile(path):
            found.append(path)
    return found


def spellings(text: str) -> set[bytes]:
    """The bytes that a text can be in a file."""
    written = {json.dumps(text, ensure_ascii=escaped)[1:-1] for escaped in (True, False)} | {text}
    return {form.encode(encoding, "replace") for form in written for encoding in ("utf-8", "gb18030", "utf-16-le")}


def beside(scope: Scope, gone: list[Entry]) -> list[str]:
    """Take purged entries out of the files beside a store. Returns the files that held any."""
    cleaned = []
    for path, without in ((scope.sources, _source_without), (scope.cases, _case_without)):
        if gone and os.path.exists(path):
            with record_file.editing(path) as records:
                before = records.records()
                after = [record for record in (without(record, gone) for record in before) if record]
                if after != before:
                    records.rewrite(after)
                    cleaned.append(path)
    for path in leftovers(scope) if gone else ():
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
    own = re.compile(rb'\{"id": "\w+", "uid": ' + re.escape(record_file.encode(entry.uid)))
    data = b"".join(
        MARK.encode() + b"\n" if own.match(line) and line.count(b'"uid"') == 1 else line
        for line in data.splitlines(True)
    )
    for form in spellings(entry.text):
        data = data.replace(form, MARK.encode())
        cut = data.rfind(form[:8])
        if cut >= 0 and form.startswith(data[cut:]):  # the file ends in the middle of it
            data = data[:cut]
    return data
