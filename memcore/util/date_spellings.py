"""Reads dates as people and programs write them. `clock` loads this only when it meets one."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone

from memcore.errors import MemcoreError
from memcore.util.chinese import simplified

_ISO = re.compile(r"(?a)\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{6})?)?(Z|[-+]\d\d:\d\d)?")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d*)?")  # in seconds, or thousandths of them
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)(z?))?")
_YEAR_BEFORE_THE_ZONE = re.compile(r"(\d\d:\d\d:\d\d) (\d{4})( [-+]\d{4})")  # as git has it
_TIME = re.compile(
    r"(?:(?<=\d)t|\bat |(?P<half_first>[上下中]午|凌晨|早上|晚上) ?)?"
    r"(?<!\d)(?P<hour>\d\d?)(?:[:时点](?P<minute>\d\d)分?|[时点]|(?= ?[ap]m\b))"
    r"(?::?(?P<second>\d\d)秒?(?:[.,](?P<fraction>\d+))?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    r"(?: ?(?P<zone>z|ut|utc|gmt|[ecmp][sd]t|ces?t|[jk]st)\b)?"
    r"(?: ?(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?"
    r"(?: \([^()]*\)|\[[\w/]+\]| utc)?"
)
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "jst": 9, "kst": 9}
_ZONES |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_WEEKDAY = re.compile(
    r"\(?(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
    r"|(?:星期|周)[一二三四五六日天])\)?"
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?) ?[日号일]?")
IN_FIGURES = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")  # in any order
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})"
_GAP = r"[-/., ]{1,3}"
_WITH_A_NAME = (
    rf"{_DAY}(?: of)?(?:{_GAP})?{_MONTH}(?:{_GAP})?(?P<year>\d{{4}}|\d\d)",
    rf"{_MONTH}{_GAP}{_DAY}{_GAP}(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
)
_MONTHS = "january february march april may june july august september october november december"
_CHINESE_DIGITS = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_SPAN = r"(\d{1,4}) ?([hdw天周]|小时)"
_HOURS = {"h": 1, "d": 24, "w": 168, "小时": 1, "天": 24, "周": 168}


def read(written: str) -> date | datetime:
    """A plain day is a `date`. Raises ValueError, or MemcoreError if it can be read two ways."""
    if _ISO.fullmatch(written):  # most are, and this is several times as fast
        return datetime.fromisoformat(written.replace("Z", "+00:00"))
    text = " ".join(simplified(unicodedata.normalize("NFKC", written)).lower().split())
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), timezone.utc)
    if compact := _COMPACT.fullmatch(text):
        text = compact.expand(r"\1-\2-\3 \4:\5:\6\7" if compact[4] else r"\1-\2-\3")
    text = _YEAR_BEFORE_THE_ZONE.sub(r"\2 \1\3", text)
    hour = _TIME.search(text)
    if not hour:
        return _day(text, written)
    if hour["zone"] == "cst" and not hour["sign"] and text[3:4] != ",":
        raise ValueError(text)  # Chicago or China; only RFC 2822 says which
    day = _day(f"{text[: hour.start()]} {text[hour.end() :]}", written)
    return datetime.combine(day, _time(hour))


def span(written: str) -> timedelta | None:
    """A period such as `30d`."""
    match = re.fullmatch(_SPAN, simplified(written))
    return timedelta(hours=int(match[1]) * _HOURS[match[2]]) if match else None


def readings(figures: re.Match[str]) -> dict[str, date]:
    """The day that a match of `IN_FIGURES` is, in each order that gives one."""
    first, _, second, third = figures.groups()
    orders = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if len(first) == len(third) == 2:
        orders["ymd"] = first, second, third
    days = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            days[order] = date(_year(year), int(month), int(day))
    return days


def _day(text: str, written: str) -> date:
    if match := _YEAR_FIRST.fullmatch(text.strip()):
        return date(*map(int, match.groups()))
    text = _in_digits(_WEEKDAY.sub("", text).strip(" ,.。"))
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, match.groups()))
    if match := IN_FIGURES.fullmatch(text):
        return _only_reading(match, written)
    for pattern in _WITH_A_NAME:
        if match := re.fullmatch(pattern, text):
            return date(_year(match["year"]), _month(match["month"]), int(match["day"]))
    raise ValueError(text)


def _only_reading(figures: re.Match[str], written: str) -> date:
    days = sorted(set(readings(figures).values()))
    if not days:
        raise ValueError(written)
    if len(days) > 1:
        raise MemcoreError("storage.ambiguous_date", text=written[:40], one=days[0], other=days[1])
    return days[0]


def _in_digits(text: str) -> str:
    """十四 is 14, 二十 is 20 and 二十四 is 24."""
    text = text.translate(_CHINESE_DIGITS)
    return re.sub(r"(\d?)十(\d?)", lambda ten: (ten[1] or "1") + (ten[2] or "0"), text)


def _year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    return int(digits) + (2000 if int(digits) < 69 else 1900)  # as POSIX has it


def _month(name: str) -> int:
    # strptime would want the names of the user's locale.
    for number, month in enumerate(_MONTHS.split(), 1):
        if month.startswith(name):
            return number
    raise ValueError(name)


def _time(match: re.Match[str]) -> time:
    hour = int(match["hour"])
    half = match["half"] or match["half_first"]
    if (half in ("p", "下午", "晚上") and hour < 12) or (half == "中午" and hour < 3):
        hour += 12
    elif half in ("a", "上午", "凌晨") and hour == 12:
        hour = 0
    microsecond = int(f"{match['fraction'] or '':0<6.6}")
    minute, second = int(match["minute"] or 0), int(match["second"] or 0)
    return time(hour, minute, second, microsecond, _zone(match))


def _zone(match: re.Match[str]) -> timezone | None:
    if match["sign"]:
        offset = timedelta(hours=int(match["zone_hours"]), minutes=int(match["zone_minutes"] or 0))
        return timezone(-offset if match["sign"] == "-" else offset)
    return timezone(timedelta(hours=_ZONES[match["zone"]])) if match["zone"] else None
