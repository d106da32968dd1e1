"""Takes purged text out of the files that lie beside a store."""

from __future__ import annotations

import json
import os
import re

from memcore.model.lists import GROWING
from memcore.storage.record_file import RecordFile, encode
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import JsonObject
    from memcore.storage.home import Scope
    from memcore.storage.types import Case, RawSource

MARK = "[purged]"
_COPIED_FILES = ("memory_store", "sources", "cases")
_ENCODINGS = ("utf-8", "gb18030", "utf-16-le")


def withdrawn(position: int) -> RawSource:
    """What keeps the place of a source that is gone, so that no position moves."""
    return {"id": f"withdrawn-{position + 1}", "text": MARK}


def leftovers(scope: Scope) -> list[str]:
    """Set-aside files, what a killed writer left, and the copies of editors and sync tools."""
    found = []
    for name in sorted(os.listdir(scope.folder)):
        path = os.path.join(scope.folder, name)
        if path in (scope.store, scope.sources, scope.cases) or name.endswith(".lock"):
            continue
        is_copy = name.lstrip(".#").startswith(_COPIED_FILES)
        is_memcores = ".corrupt-" in name or name.endswith(files.TEMP_SUFFIX)
        if (is_copy or is_memcores) and os.path.isfile(path):
            found.append(path)
    return found


def spellings(text: str) -> set[bytes]:
    """The bytes that a text can be in a file."""
    forms = {text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]}
    return {form.encode(encoding, "replace") for form in forms for encoding in _ENCODINGS}


def beside(scope: Scope, gone: list[Entry]) -> list[str]:
    """Take purged entries out of the files beside a store. Returns the files that held any."""
    if not gone:
        return []
    cleaned = []
    if os.path.exists(scope.sources) and _clean_sources(scope.sources, gone):
        cleaned.append(scope.sources)
    if os.path.exists(scope.cases) and _clean_cases(scope.cases, gone):
        cleaned.append(scope.cases)
    for path in leftovers(scope):
        data = original = files.content(path)
        for entry in gone:
            data = _without(data, entry)
        if data != original:
            files.replace(path, data)
            cleaned.append(path)
    return cleaned


def _blanked(text: str, gone: list[Entry]) -> str:
    for entry in gone:
        text = text.replace(entry.text, MARK)
    return text


def _clean_sources(path: str, gone: list[Entry]) -> bool:
    citations = [entry["evidence"] for entry in gone if "source" in (entry.evidence or ())]
    with RecordFile["RawSource"].editing(path) as log:
        for source in log.records():
            # A source that an entry cites may hold it in other words, so all of that goes.
            if _is_cited(source, citations):
                source["text"] = MARK
            else:
                source["text"] = _blanked(str(source.get("text", "")), gone)
            log.put(source)
        return log.dirty


def _is_cited(source: RawSource, citations: list[JsonObject]) -> bool:
    """By its digest, since another log can use the same id, and a merge can give it a new one."""
    from memcore.storage.repair import digest_of

    if not citations:
        return False
    text = str(source.get("text", ""))
    digest = digest_of(text)
    for evidence in citations:
        only_the_id_tells = "digest" not in evidence or MARK in text
        if evidence.get("digest") == digest:
            return True
        if only_the_id_tells and evidence["source"] == source["id"]:
            return True
    return False


def _clean_cases(path: str, gone: list[Entry]) -> bool:
    ids = {entry.id for entry in gone}
    with RecordFile["Case"].editing(path) as file:
        kept = []
        for case in file.records():
            case["prompt"] = _blanked(str(case.get("prompt", "")), gone)
            case["expect"] = [other for other in case.get("expect", ()) if other not in ids]
            case["not"] = [other for other in case.get("not", ()) if other not in ids]
            if case["expect"] or case["not"]:
                kept.append(case)
        if kept != file.records():
            file.rewrite(kept)
        return file.dirty


def _without(data: bytes, entry: Entry) -> bytes:
    """Damaged bytes less one entry. The rest may be all that is left of others, so it stays."""
    own_line = re.compile(rb'\{"id": "\w+", "uid": ' + re.escape(encode(entry.uid)))
    lines = data.splitlines(keepends=True)
    for number, line in enumerate(lines):
        if own_line.match(line) and line.count(b'"uid"') == 1:
            lines[number] = MARK.encode() + b"\n"
    data = b"".join(lines)
    for form in spellings(entry.text):
        data = data.replace(form, MARK.encode())
        cut = data.rfind(form[:8])
        if cut >= 0 and form.startswith(data[cut:]):  # the file ends in the middle of it
            data = data[:cut]
    values = [entry, *(change["to"] for change in entry.changes or ())]
    for field in GROWING:
        for item in {item for value in values for item in value.get(field, ())}:
            data = _without_item(data, field, item)
    return data


def _without_item(data: bytes, field: str, item: str) -> bytes:
    """A cue can be a common word, so it stays where it is another field's name or value."""
    for encoding in _ENCODINGS:
        colon, any_field, own_field = (
            re.escape(part.encode(encoding)) for part in (":", ": ", f'"{field}": ')
        )
        for form in {json.dumps(item), json.dumps(item, ensure_ascii=False)}:
            quoted = form.encode(encoding, "replace")
            if quoted in data:
                parts = (any_field, own_field, re.escape(quoted), colon)
                pattern = b"(?:(?<!%s)|(?<=%s))%s(?!%s)" % parts
                data = re.sub(pattern, f'"{MARK}"'.encode(encoding), data)
    return data
