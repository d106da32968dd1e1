"""Times are stored as UTC in ISO 8601, and shown as local dates."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

from memcore.errors import MemcoreError

# Year first only: 01/02/2024 is January in one country and February in the next.
_IN_FIGURES = (
    r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?"
    r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:(Z|UTC)|([-+]\d\d):?(\d\d)?)?"
)
SPELT = (
    r"(?:(\d\d?)\w{0,2}[ -]([A-Z][a-z]{2})\w{0,6}|([A-Z][a-z]{2})\w{0,6}\.? (\d\d?)\w{0,2})"
    r",?[ -](\d{4})"
)
_HOURS = {"h": 1, "d": 24, "w": 168, "小时": 1, "天": 24, "周": 168}


def now() -> datetime:
    return datetime.now(timezone.utc)


def from_seconds(seconds: float) -> datetime:
    return datetime.fromtimestamp(max(seconds, 0), timezone.utc)


def stamp(moment: datetime | None = None, precision: str = "seconds") -> str:
    """A time in its stored form."""
    written = (moment or now()).astimezone(timezone.utc).isoformat(timespec=precision)
    return written.removesuffix("+00:00") + "Z"


def is_stamp(value: object) -> bool:
    """Whether it has the shape of a stored time, to the second or the millisecond."""
    if not isinstance(value, str) or len(value) not in (20, 24):
        return False
    return value[10] == "T" and value[-1] == "Z"


def later_than(previous: str) -> str:
    """The time of a change. It follows the change before, even if that clock ran fast."""
    just_after = parse(previous) + timedelta(milliseconds=1)
    return stamp(max(now(), just_after), "milliseconds")


def parse(value: object) -> datetime:
    """A date or a time, in UTC. Without a zone it is local."""
    text = str(value).strip()
    try:
        if is_stamp(text):
            moment = datetime.fromisoformat(text[:-1] + "+00:00")
        else:
            moment = _parse_loosely(text)
        if not 1 < moment.year < 9999:
            raise ValueError(moment.year)
        return moment.astimezone(timezone.utc)
    except (ValueError, OverflowError, OSError):
        raise MemcoreError("storage.bad_date", text=text[:40]) from None


def _parse_loosely(text: str) -> datetime:
    match = re.fullmatch(_IN_FIGURES, text)
    if not match:
        return _parse_spelt(text)
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    fraction, utc, zone_hours, zone_minutes = match.groups()[6:]
    zone = ""
    if utc:
        zone = "+00:00"
    elif zone_hours:
        zone = f"{zone_hours}:{zone_minutes or '00'}"
    time = f"{hour:02}:{minute:02}:{second:02}.{fraction or '':0<6.6}"
    return datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{time}{zone}")


def _parse_spelt(text: str) -> datetime:
    match = re.fullmatch(SPELT, text)
    if not match:
        raise ValueError(text)
    day, month = match[1] or match[4], match[2] or match[3]
    return datetime.strptime(f"{day} {month} {match[5]}", "%d %b %Y")


def parse_end(value: object) -> datetime:
    """When something ends: `30d` from now, the close of a bare date, or an exact time."""
    text = str(value).strip()
    if span := re.fullmatch(r"(\d{1,4}) ?([hdw天周]|小时)", text):
        return now() + timedelta(hours=int(span[1]) * _HOURS[span[2]])
    if ":" in text:
        return parse(text)
    return parse(f"{local(text)} 23:59:59")


def local(value: object, pattern: str = "%Y-%m-%d") -> str:
    moment = parse(value)
    if moment.year > 1970:  # Windows knows no local time before that
        moment = moment.astimezone()
    return moment.strftime(pattern)


def days_since(value: str) -> int:
    return (now() - parse(value)).days
