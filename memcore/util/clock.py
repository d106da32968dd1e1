"""Times are stored as UTC in ISO 8601, and shown as local dates."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

from memcore.errors import MemcoreError

# Year first only: 01/02/2024 is January in one country and February in the next.
_LOOSE = (
    r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?"
    r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:(Z|UTC)|([-+]\d\d):?(\d\d)?)?"
)
SPELT = r"(?:(\d\d?)\w{0,2}[ -]([A-Z][a-z]{2})\w{0,6}|([A-Z][a-z]{2})\w{0,6}\.? (\d\d?)\w{0,2}),?[ -](\d{4})"


def now() -> datetime:
    return datetime.now(timezone.utc)


def stamp(moment: datetime | None = None, precision: str = "seconds") -> str:
    return (moment or now()).astimezone(timezone.utc).isoformat(timespec=precision)[:-6] + "Z"


def just_after(previous: str) -> str:
    return stamp(parse(previous) + timedelta(milliseconds=1), "milliseconds")


def later_than(previous: str) -> str:
    """The time of a change. It follows the change before, even if that came from a clock that runs fast."""
    return max(stamp(precision="milliseconds"), just_after(previous))


def parse(value: object) -> datetime:
    """A date or a time, in UTC. Without a zone it is local."""
    text = str(value).strip()
    try:
        moment = datetime.fromisoformat(
            text[:-1] + "+00:00" if len(text) in (20, 24) and text[-1] == "Z" else _iso(text)
        )
        if not 1 < moment.year < 9999:
            raise ValueError(moment.year)
        return moment.astimezone(timezone.utc)
    except (ValueError, OverflowError, OSError):
        raise MemcoreError(f"{text[:40]!r} is not a date that memcore can read; write it as 2027-01-31") from None


def _iso(text: str) -> str:
    match = re.fullmatch(_LOOSE, text)
    if not match:
        spelt = re.fullmatch(SPELT, text)
        if not spelt:
            raise ValueError(text)
        return datetime.strptime(f"{spelt[1] or spelt[4]} {spelt[2] or spelt[3]} {spelt[5]}", "%d %b %Y").isoformat()
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    fraction, utc, zone_hours, zone_minutes = match.groups()[6:]
    zone = "+00:00" if utc else f"{zone_hours}:{zone_minutes or '00'}" if zone_hours else ""
    return f"{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{fraction or '':0<6.6}{zone}"


def parse_end(value: object) -> datetime:
    """When something ends: `30d` from now, the close of a bare date, or an exact time."""
    text = str(value).strip()
    span = re.fullmatch(r"(\d{1,4})([hdw])", text)
    if span:
        return now() + timedelta(hours=int(span[1]) * {"h": 1, "d": 24, "w": 168}[span[2]])
    return parse(text) if ":" in text else parse(f"{local(text)} 23:59:59")


def local(value: object, pattern: str = "%Y-%m-%d") -> str:
    moment = parse(value)
    # Windows knows no local time before 1970.
    return (moment.astimezone() if moment.year >= 1971 else moment).strftime(pattern)


def days_since(value: str) -> int:
    return (now() - parse(value)).days
