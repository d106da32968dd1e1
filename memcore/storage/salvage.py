"""Reads a record file that memcore did not write as it stands: edited, damaged or deleted."""

from __future__ import annotations

import json
import re
from contextlib import closing, suppress

from memcore.messages import say
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.storage.home import Scope

MAX_DEPTH = 64
# Most records fit the first size. A failure to parse a slice costs no more than the slice.
_WINDOWS = (1 << 11, 1 << 17)
_MAX_FAILURES = 5000
_decode = json.JSONDecoder().raw_decode


def read(data: bytes, required: str) -> tuple[JsonObject, list[JsonObject], str]:
    """The header, the usable records, and what is wrong with the file, if anything."""
    document, damage = _parsed(data)
    if isinstance(document, dict) and isinstance(document.get("entries"), list):
        listed = document.pop("entries")
        if is_shallow(document):
            return document, *_usable(listed, required)
    text = data.decode("utf-8-sig", "surrogateescape")
    return _header(text), _scavenge(text, required), damage or say("storage.has_no_entries")


def _parsed(data: bytes) -> tuple[object, str]:
    if not data.strip():
        return None, say("storage.is_empty")
    try:
        return json.loads(data), ""
    except json.JSONDecodeError as error:
        return None, say("storage.is_not_json", line=error.lineno)
    except UnicodeDecodeError:
        return None, say("storage.is_not_utf8")
    except (ValueError, RecursionError):
        return None, say("storage.is_too_deep")


def _usable(listed: list[object], required: str) -> tuple[list[JsonObject], str]:
    records = []
    for item in listed:
        record = {required: item} if isinstance(item, str) else item
        if isinstance(record, dict) and _is_record(record, required):
            records.append(record)
    lost = len(listed) - len(records)
    if lost:
        return records, say("storage.has_unusable_entries", count=lost, field=required)
    return records, ""


def is_shallow(value: object, depth: int = MAX_DEPTH) -> bool:
    if not isinstance(value, (dict, list)):
        return True
    if depth == 0:
        return False
    children = value.values() if isinstance(value, dict) else value
    return all(isinstance(child, str) or is_shallow(child, depth - 1) for child in children)


def _is_record(item: JsonObject, required: str) -> bool:
    value = item.get(required)
    return isinstance(value, str) and bool(value.strip()) and is_shallow(item)


def _header(text: str) -> JsonObject:
    header: JsonObject = {}
    with suppress(ValueError, RecursionError):
        first_line = json.loads(text[: text.index("\n")] + "]}")
        if isinstance(first_line, dict) and is_shallow(first_line):
            header = first_line
    if version := re.search(r'"format":\s{0,9}(\d{1,9})', text[:4096]):
        header["format"] = int(version[1])
    for name in ("purged", "fingerprints"):
        if listed := re.search(rf'"{name}":\s{{0,9}}\[([^\]]*)', text):
            header[name] = re.findall(r'"(\w{1,100})"', listed[1])
    # The ids of entries that are beyond saving must not be given out again.
    numbers = [int(number) for number in re.findall(r'"next_id":\s{0,9}(\d{1,9})\b', text)]
    numbers += [int(number) + 1 for number in re.findall(r'"id":\s{0,9}"[a-z](\d{1,9})"', text)]
    if numbers:
        header["next_id"] = max(numbers)
    return header


def _object_at(text: str, start: int) -> tuple[JsonObject, int]:
    """The object that opens there, and where it ends. An empty one if none can be read."""
    for window in _WINDOWS:
        with suppress(ValueError, RecursionError):
            item, size = _decode(text[start : start + window])
            return item, start + size
    return {}, start


def _scavenge(text: str, required: str) -> list[JsonObject]:
    undecodable = re.compile("[\udc80-\udcff]")
    records = []
    end_of_last = failures = 0
    for opening in re.finditer(r'\{\s{0,99}"', text):
        start = opening.start()
        is_a_field = text[max(0, start - 9) : start].rstrip().endswith(":")
        if start < end_of_last or is_a_field:
            continue
        item, end = _object_at(text, start)
        if _is_record(item, required) and not undecodable.search(text, start, end):
            records.append(item)
            end_of_last = end
        else:
            failures += 1
        if failures > _MAX_FAILURES + len(records):
            break
    return records


def redlines_in(data: bytes) -> list[JsonObject]:
    """The redlines of a store, found without parsing the rest."""
    text = data.decode("utf-8-sig", "replace")
    found = []
    for kind in re.finditer(r'"kind"\s*:\s*"redline"', text):
        start = kind.start()
        for _ in range(50):  # back over any objects within the entry, to its own opening
            start = text.rfind("{", 0, start)
            if start < 0:
                break
            item, end = _object_at(text, start)
            if end > kind.start():
                if _is_record(item, "text"):
                    found.append(item)
                break
    return found


def from_traces(scope: Scope) -> tuple[JsonObject, list[JsonObject]]:
    """The header and the entries of a store, as far as the files beside it still hold them."""
    import sqlite3
    from pathlib import Path

    header: JsonObject = {}
    records = []
    address = Path(scope.index).as_uri() + "?mode=ro"
    with (
        suppress(sqlite3.Error, ValueError, TypeError),
        closing(sqlite3.connect(address, timeout=0.3, uri=True)) as index,
    ):
        for (line,) in index.execute("SELECT line FROM entries ORDER BY position"):
            records.append(json.loads(line))
        header = json.loads(index.execute("SELECT header FROM headers").fetchone()[0])
    with suppress(ValueError, TypeError):
        header["next_id"] = max(header.get("next_id", 1), int(files.content(scope.next_id)))
    return header, records


def with_indexed(
    scope: Scope, data: bytes, header: JsonObject, salvaged: list[JsonObject]
) -> tuple[list[JsonObject], bool]:
    """What was salvaged of a store, with what its damage took and its index still holds.

    The header is filled too. Also returns whether what is still missing was deleted on purpose.
    """
    indexed_header, indexed = from_traces(scope)
    for name, value in indexed_header.items():
        header.setdefault(name, value)
    if isinstance(header.get("next_id"), int):
        header["next_id"] = max(header["next_id"], indexed_header.get("next_id", 1))

    known = {str(record.get("uid")) for record in salvaged}
    lost = [record for record in indexed if record["uid"] not in known]
    # A file that has its end has only a slip in it, such as the comma before a deleted line.
    has_its_end = "fingerprints" in header and b"\0" not in data
    mentioned = {uid.decode() for uid in re.findall(rb'"uid":\s*"(\w+)', data)}
    if has_its_end:
        lost = [record for record in lost if record["uid"] in mentioned]
    is_whole = has_its_end and mentioned <= known.union(record["uid"] for record in lost)
    if not lost:
        return salvaged, is_whole

    positions = {record["id"]: position for position, record in enumerate(indexed)}
    in_order = sorted(
        salvaged + lost, key=lambda record: positions.get(str(record.get("id")), len(positions))
    )
    return in_order, is_whole
