"""The date that a clause mentions, in English, in Chinese or in ISO form."""

from __future__ import annotations

from memcore.recall.text.grammar import MONTHS

_ORDINAL_LETTERS = "stndrh"  # as in 1st, 2nd, 3rd and 4th


def find(chunks: list[str]) -> tuple[int, int, int]:
    """The year, month and day that were mentioned last, with 0 for any that was not."""
    year = month = day = 0
    lowered = [chunk.lower() for chunk in chunks]
    for index, chunk in enumerate(lowered):
        if _starts_with_a_year(chunk):
            year = int(chunk[:4])
            month, day = _iso_month_and_day(chunk) or (month, day)
        elif chunk in MONTHS and not _is_the_verb_may(chunks, index):
            month = MONTHS[chunk]
            day = _day_among(lowered[max(0, index - 1) : index + 2])
        elif chunk[0] == "月" and index > 0 and _is_small_number(lowered[index - 1]):
            month = int(lowered[index - 1])
            day = 0
            if chunk == "月" and index + 1 < len(lowered) and _is_small_number(lowered[index + 1]):
                day = int(lowered[index + 1])
    return year, month, day


def _starts_with_a_year(chunk: str) -> bool:
    digits = chunk.partition("-")[0]
    return len(digits) == 4 and digits.startswith("20") and digits.isdecimal()


def _iso_month_and_day(date: str) -> tuple[int, int] | None:
    fields = date.split("-")[1:3]
    numbers = [int(field[:2]) for field in fields if field[:2].isdecimal()]
    if not numbers:
        return None
    if len(numbers) == 1:
        return numbers[0], 0
    return numbers[0], numbers[1]


def _is_the_verb_may(chunks: list[str], index: int) -> bool:
    """Only a capital in the middle of a clause shows that the month is meant."""
    return chunks[index].lower() == "may" and (index == 0 or chunks[index] != "May")


def _day_among(chunks: list[str]) -> int:
    for chunk in chunks:
        number = chunk.rstrip(_ORDINAL_LETTERS)
        if _is_small_number(number):
            return int(number)
    return 0


def _is_small_number(chunk: str) -> bool:
    return chunk.isdecimal() and len(chunk) <= 2
