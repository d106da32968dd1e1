"""Checksums of the terms of many projects in one file, since to open each index would be slow.

The first line lists each project with its store's signature and the size of its part. The parts
follow. The file is derived, and only says which indexes are worth opening.
"""

from __future__ import annotations

import json
import os
import time
import zlib
from contextlib import suppress
from math import log

from memcore.errors import MemcoreError
from memcore.recall import index
from memcore.recall.index.reader import VERSION
from memcore.storage.home import STORE_FILE
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.query import Word
    from memcore.storage.home import Home

_WIDTH = 4  # bytes of a checksum
_TIME_TO_CATCH_UP = 0.5  # seconds, after which the older projects wait for the next prompt
_MOST_TERMS = 40  # of a prompt
_MOST_HOLDERS = 60  # A term that more projects have does not tell them apart.


def _checksum(term: str) -> bytes:
    return zlib.crc32(term.encode("utf-8", "replace")).to_bytes(_WIDTH, "big")


class TermFile:
    def __init__(self, home: Home, project_ids: list[str]) -> None:
        """The newest project comes first."""
        self._home = home
        self._rows, self._data = self._read()
        signatures = self._signatures(project_ids)
        if {row[0]: row[1] for row in self._rows} != signatures:
            self._catch_up(signatures)

    def _read(self) -> tuple[list[tuple[str, str, int]], bytes]:
        header, _, data = files.content(self._home.term_file).partition(b"\n")
        with suppress(ValueError, TypeError):
            rows = [(project_id, mark, size) for project_id, mark, size in json.loads(header)]
            if sum(size for _, _, size in rows) == len(data):
                return rows, data
        return [], b""

    def _signatures(self, project_ids: list[str]) -> dict[str, str]:
        # This loop is hot, so it makes no Scope and joins no paths.
        folder = self._home.join("projects")
        signatures = {}
        for project_id in project_ids:
            try:
                status = os.stat(f"{folder}/{project_id}/{STORE_FILE}")
            except OSError:
                continue
            signatures[project_id] = f"{VERSION}:{status.st_size}:{status.st_mtime_ns}"
        return signatures

    def _catch_up(self, signatures: dict[str, str]) -> None:
        from memcore.util.lock import locked

        known = {}
        start = 0
        for project_id, signature, size in self._rows:
            known[project_id, signature] = self._data[start : start + size]
            start += size
        deadline = time.monotonic() + _TIME_TO_CATCH_UP
        parts = {}
        for key in signatures.items():
            if key in known:
                parts[key] = known[key]
            elif time.monotonic() < deadline:
                with suppress(MemcoreError):
                    terms = index.consult(self._home.project(key[0]), index.Shelf.words, True)
                    parts[key] = b"".join(map(_checksum, terms))
        self._rows = [(*key, len(part)) for key, part in parts.items()]
        self._data = b"".join(parts.values())
        with suppress(MemcoreError), locked(self._home.term_file, 0.01):
            content = json.dumps(self._rows).encode() + b"\n" + self._data
            files.replace(self._home.term_file, content, is_copy=True)

    def likeliest(self, words: list[Word]) -> list[str]:
        """The projects that hold any of the telling words, the likeliest first."""
        from bisect import bisect_right
        from itertools import accumulate

        ends = list(accumulate(size for _, _, size in self._rows))
        weights = {
            term: word.weight * share
            for word in words
            if not word.generic
            for term, share in word.terms.items()
        }
        scores: dict[int, float] = {}
        for term in sorted(weights, key=lambda term: -weights[term])[:_MOST_TERMS]:
            holders = [bisect_right(ends, place) for place in self._places_of(term)]
            for holder in holders:
                # A project with many terms holds any one of them by chance.
                surprise = log(1 + len(self._data) / len(holders) / self._rows[holder][2])
                scores[holder] = scores.get(holder, 0) + weights[term] * surprise
        return [self._rows[holder][0] for holder in sorted(scores, key=lambda one: -scores[one])]

    def _places_of(self, term: str) -> list[int]:
        checksum = _checksum(term)
        places = []
        place = -1
        while (place := self._data.find(checksum, place + 1)) >= 0:
            if place % _WIDTH == 0:
                places.append(place)
            if len(places) > _MOST_HOLDERS:
                return []
        return places
