"""Reads a ledger that memcore did not write as it stands: edited by hand, or damaged."""

from __future__ import annotations

import json
import re
from contextlib import closing, suppress

from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

MAX_DEPTH = 64
_WINDOWS = (1 << 11, 1 << 17)  # most records fit the first; a failure in a slice costs no more than the slice
_MAX_FAILURES = 5000


def read(data: bytes, required: str) -> tuple[Record, list[Record], str]:
    """The header, the usable records, and what is wrong with the file, if anything."""
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        damage = f"invalid JSON at line {error.lineno}" if data.strip() else "it is empty"
    except UnicodeDecodeError:
        damage = "it is not UTF-8"
    except (ValueError, RecursionError):
        damage = "a value is too large or too deeply nested"
    else:
        if isinstance(document, dict) and isinstance(document.get("entries"), list):
            listed = [{required: item} if isinstance(item, str) else item for item in document.pop("entries")]
            records = [item for item in listed if _is_record(item, required)]
            if is_shallow(document):
                lost = len(listed) - len(records)
                return document, records, f"{lost} of its entries have no usable {required}" if lost else ""
        damage = 'it has no "entries" list'
    text = data.decode("utf-8-sig", "surrogateescape")
    return _header(text), _scavenge(text, required), damage


def is_shallow(value: object, depth: int = MAX_DEPTH) -> bool:
    if not isinstance(value, (dict, list)):
        return True
    children = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(isinstance(child, str) or is_shallow(child, depth - 1) for child in children)


def _is_record(item: object, required: str) -> bool:
    return (
        isinstance(item, dict) and isinstance(item.get(required), str) and item[required].strip() and is_shallow(item)
    )


def _header(text: str) -> Record:
    header: Record = {}
    with suppress(ValueError, RecursionError):
        first_line = json.loads(text[: text.index("\n")] + "]}")
        if isinstance(first_line, dict) and is_shallow(first_line):
            header = first_line
    version = re.search(r'"format":\s{0,9}(\d{1,9})', text[:4096])
    if version:
        header["format"] = int(version[1])
    purged = re.search(r'"purged":\s{0,9}\[([^\]]*)', text)
    if purged:
        header["purged"] = re.findall(r'"(\w{1,64})"', purged[1])
    fingerprints = re.search(r'"fingerprints":\s{0,9}\[([^\]]*)', text)
    if fingerprints:
        header["fingerprints"] = re.findall(r'"(\w+)"', fingerprints[1])
    # The ids of entries that are beyond saving must not be given out again.
    numbers = re.findall(r'"(?:next_id":\s{0,9}|id":\s{0,9}"[a-z])(\d{1,9})\b(")?', text)
    if numbers:
        header["next_id"] = max(int(number) + len(quote) for number, quote in numbers)
    return header


def _scavenge(text: str, required: str) -> list[Record]:
    decode = json.JSONDecoder().raw_decode
    undecodable = re.compile("[\udc80-\udcff]")
    records = []
    end = failures = 0
    for opening in re.finditer(r'\{\s{0,99}"', text):
        start = opening.start()
        if start < end or text[max(0, start - 9) : start].rstrip().endswith(":"):  # a field of an entry is no entry
            continue
        for window in _WINDOWS:
            with suppress(ValueError, RecursionError):
                item, size = decode(text[start : start + window])
                if _is_record(item, required) and not undecodable.search(text, start, start + size):
                    records.append(item)
                    end = start + size
                break
        failures += end <= start
        if failures > _MAX_FAILURES + len(records):
            break
    return records


def from_traces(scope: Scope) -> tuple[Record, list[Record]]:
    """The header and the entries of a deleted store, as far as the files beside it still hold them."""
    import sqlite3
    from pathlib import Path

    header: Record = {}
    records = []
    address = Path(scope.index).as_uri() + "?mode=ro"
    with suppress(sqlite3.Error, ValueError, TypeError), closing(sqlite3.connect(address, 0.3, uri=True)) as index:
        records = [json.loads(line) for (line,) in index.execute("SELECT line FROM entries ORDER BY position")]
        header = json.loads(index.execute("SELECT header FROM headers").fetchone()[0])
    with suppress(ValueError, TypeError):
        header["next_id"] = max(header.get("next_id", 1), int((files.read(scope.next_id) or [b""])[0]))
    return header, records


def with_indexed(scope: Scope, data: bytes, header: Record, salvaged: list[Record]) -> tuple[list[Record], bool]:
    """What was salvaged of a store, with what its damage took and its index still holds. The header is filled too.

    Also returns whether any entry that is still missing was deleted on purpose.
    """
    indexed_header, indexed = from_traces(scope)
    for name, value in indexed_header.items():
        header.setdefault(name, value)
    if isinstance(header.get("next_id"), int):
        header["next_id"] = max(header["next_id"], indexed_header.get("next_id", 1))
    # A file that still has its end has a slip of the hand in it, such as the comma before a deleted line.
    has_its_end = "fingerprints" in header and b"\0" not in data
    entries_part = data.partition(b'"fingerprints"')[0]
    mentioned = set(re.findall(rb'"uid":\s*"(\w+)', entries_part))
    known = {str(record.get("uid")) for record in salvaged}.union(map(str, header.get("purged") or ()))
    lost = [record for record in indexed if record["uid"] not in known]
    if has_its_end:
        lost = [record for record in lost if record["uid"].encode() in mentioned]
    positions = {record["id"]: position for position, record in enumerate(indexed)}
    records = salvaged
    if lost:
        records = sorted(salvaged + lost, key=lambda record: positions.get(str(record.get("id")), len(positions)))
    found = {str(record.get("uid")).encode() for record in records}
    return records, has_its_end and mentioned <= found


def redlines_in(data: bytes) -> list[Record]:
    """The redlines of a store that is too large to be read in time, found without parsing the rest."""
    text, decode = data.decode("utf-8-sig", "replace"), json.JSONDecoder().raw_decode
    found = []
    for kind in re.finditer(r'"kind"\s*:\s*"redline"', text):
        start = kind.start()
        for _ in range(50):  # back over any objects within the entry, to its own opening
            start = text.rfind("{", 0, max(start, 0))
            with suppress(ValueError, RecursionError):
                item, size = decode(text[start : start + _WINDOWS[-1]])
                if start + size > kind.start():
                    found += [item] if _is_record(item, "text") else []
                    break
    return found
