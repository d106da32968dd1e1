"""Finds the date of a record, and lets a file's clear dates settle its ambiguous ones."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.transfer.importing import fields
from memcore.util import clock, date_spellings

if TYPE_CHECKING:
    from memcore.model.types import JsonObject
    from memcore.transfer.importing.types import Rows

_CREATION = (*fields.CREATED, *fields.PERHAPS_CREATED, *fields.UPDATED)
NAMES = frozenset((*_CREATION, *fields.EXPIRES))


def created(row: JsonObject) -> object:
    """As it is written. The usual check refuses it if it cannot be read."""
    for name in filter(row.__contains__, _CREATION):
        value = _unwrapped(row[name])
        if fields.is_filled(value) and (name in fields.CREATED or is_date(value)):
            return value
    return None


def expires(row: JsonObject) -> object:
    if row.keys().isdisjoint(fields.EXPIRES):
        return None
    value = _unwrapped(fields.first(row, *fields.EXPIRES))
    return value if fields.is_filled(value) else None


def is_date(value: object) -> bool:
    """One that can be read in two ways is a date too."""
    try:
        clock.parse(value)
    except MemcoreError as error:
        return error.code == "storage.ambiguous_date"
    return True


def _unwrapped(value: object) -> object:
    """MongoDB and Firestore write a time as an object."""
    if isinstance(value, dict):
        return fields.first(value, "$date", "seconds", "_seconds") or value
    return value


def settle(rows: Rows) -> None:
    """Put the year first wherever the dates with the same separator allow only one order."""
    by_separator = defaultdict(list)
    for _, row in rows:
        for name in NAMES.intersection(row):
            value = row[name]
            figures = isinstance(value, str) and date_spellings.IN_FIGURES.match(value.strip())
            if figures and (days := date_spellings.readings(figures)):
                by_separator[figures[2]].append((row, name, days, figures.string[figures.end() :]))
    for dates in by_separator.values():
        orders = set.intersection(*(set(days) for _, _, days, _ in dates))
        if len(orders) == 1:
            [order] = orders
            for row, name, days, time in dates:
                row[name] = f"{days[order]}{time}"
