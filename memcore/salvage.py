"""Reads a ledger that memcore did not write as it stands: edited by hand, or damaged."""

from __future__ import annotations

import json
import re
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.ledger import Record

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
