"""The figures, dates, times and weekdays in a text, each with a value that ignores its spelling."""

from __future__ import annotations

import re

from memcore.recall.text import numerals
from memcore.recall.text.grammar import MONTHS

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH_NUMBERS = {name[:3]: number for name, number in MONTHS.items()}
# A unit's spellings -> what it measures, and its size.
_UNIT_SPELLINGS = {
    "k thousand": ("number", 1e3),
    "m million": ("number", 1e6),
    "% percent": ("share", 1),
    "ms": ("duration", 0.001),
    "s sec second seconds 秒": ("duration", 1),
    "min minute minutes 分钟": ("duration", 60),
    "h hour hours 小时 个小时": ("duration", 3600),
    "day days 天": ("duration", 86400),
    "week weeks 周 个星期": ("duration", 7 * 86400),
    "month months 个月": ("duration", 30 * 86400),
    "year years 年": ("duration", 360 * 86400),
    "kb": ("size", 1),
    "mb": ("size", 1 << 10),
    "g gb": ("size", 1 << 20),
    "tb": ("size", 1 << 30),
}
_UNITS = {name: unit for names, unit in _UNIT_SPELLINGS.items() for name in names.split()}

_HAN = "零一二两三四五六七八九十"
_SMALL = rf"(?:\d\d?|[{_HAN}]{{1,3}})"
_MONTH = rf"(?:{'|'.join([*MONTHS, *_MONTH_NUMBERS])})"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
# A lone Chinese numeral is mostly part of a word or a name, unless a measure follows it.
_MEASURES = "个人元块次名位台件条份张折倍岁天周年秒分小"
_NUMERAL = (
    rf"\d+(?:,\d{{3}})*(?:\.\d+)?[百千万亿]*|{'|'.join(list(numerals.WORDS)[2:])}|"
    rf"[{_HAN}][{_HAN}百千万亿]+|[{_HAN}](?=[{_MEASURES}])"
)
_FIGURE = (
    r"(?<![a-z\d_#第])(?<![a-z][-.])(?:"
    rf"(?P<weekday>{'|'.join(_WEEKDAYS)})s?|(?:周|星期|礼拜)(?P<weekday_zh>[一二三四五六日天])|"
    r"(?P<iso>\d{4}[-/]\d\d?[-/]\d\d?)|"
    rf"(?P<date>(?:{_MONTH}\.? {_DAY}|{_DAY} (?:of )?{_MONTH}|(?:(?<=in )|(?<=to )){_MONTH})"
    r"(?:,? \d{4})?)|"
    rf"(?:(?P<year>\d{{4}})年)?(?P<month>{_SMALL})月(?:(?P<day>{_SMALL})[日号]?)?|"
    rf"(?<=月)(?P<day_of_month>{_SMALL})[日号]|"
    r"(?P<clock>\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d|(?<=\bat )\d\d?(?=[,.]?$|, ))|"
    rf"(?P<hour>{_SMALL})点(?P<minute>半|{_SMALL})?分?|"
    r"(?P<version>v\d+(?:\.\d+)*|\d+(?:\.\d+){2,})|"
    rf"(?P<number>{_NUMERAL})(?: ?(?P<unit>{_UNIT}))?"
    r")(?:(?<![a-z\d])|(?![a-z\d]))"
)
_FIGURE_WORDS = frozenset(
    [*_WEEKDAYS, *(f"{day}s" for day in _WEEKDAYS), *MONTHS, *_MONTH_NUMBERS, *numerals.WORDS]
)


class Figure:
    def __init__(self, match: re.Match[str]) -> None:
        self.start, self.end = match.span()
        self.written = match[0]
        self.sort, self.value = _meaning(match)

    def agrees_with(self, other: Figure) -> bool:
        """A part of a date that only one of them gives is no difference."""
        pairs = zip(self.value, other.value)
        is_equal = all(ours == theirs or None in (ours, theirs) for ours, theirs in pairs)
        return self.sort == other.sort and is_equal


def find(text: str) -> list[Figure]:
    return [Figure(match) for match in re.finditer(_FIGURE, text, re.IGNORECASE | re.ASCII)]


def may_be_in(text: str) -> bool:
    """A quick test, for passing over the many texts that have no figure."""
    if re.search(rf"[\d{_HAN}]|[周期拜][日天]", text):
        return True
    return not _FIGURE_WORDS.isdisjoint(re.findall("[a-z]+", text.lower()))


def has_date(text: str) -> bool:
    """Whether it gives a month and a day."""
    return any(one.sort == "date" and None not in one.value[1:] for one in find(text))


def _meaning(match: re.Match[str]) -> tuple[str, tuple[float | None, ...]]:
    part = {name: found.lower() for name, found in match.groupdict().items() if found}

    def number(name: str) -> float | None:
        return numerals.value_of(part[name]) if name in part else None

    if "weekday" in part:
        return "weekday", (_WEEKDAYS.index(part["weekday"]),)
    if "weekday_zh" in part:
        return "weekday", (min(6, "一二三四五六日天".index(part["weekday_zh"])),)
    if "iso" in part:
        return "date", tuple(_numbers_in(part["iso"]))
    if "date" in part:
        return "date", _english_date(part["date"])
    if "month" in part or "day_of_month" in part:
        return "date", (number("year"), number("month"), number("day") or number("day_of_month"))
    # Times are on a twelve-hour dial, since people often leave out which half of the day it is.
    if "clock" in part:
        hour, minute, *_ = [*_numbers_in(part["clock"]), 0]
        return "time", (hour % 12, minute)
    if "hour" in part:
        minutes = 30 if part.get("minute") == "半" else number("minute") or 0
        return "time", (numerals.value_of(part["hour"]) % 12, minutes)
    if "version" in part:
        return "number", tuple(_numbers_in(part["version"]))
    sort, size = _UNITS.get(part.get("unit", ""), ("number", 1))
    return sort, (round(numerals.value_of(part["number"]) * size, 6),)


def _numbers_in(text: str) -> list[float]:
    return [float(digits) for digits in re.findall(r"\d+", text)]


def _english_date(text: str) -> tuple[float | None, ...]:
    month = next(number for name, number in _MONTH_NUMBERS.items() if name in text)
    numbers = _numbers_in(text)
    year = next((number for number in numbers if number > 99), None)
    return year, month, next((number for number in numbers if number <= 99), None)
