"""Times are stored as UTC in ISO 8601, and shown as local dates.

A plain day is stored as `2027-01-31`. It belongs to no zone, so it is that day wherever it is read.
"""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone

from memcore.errors import MemcoreError

_LAST_SECOND = time(23, 59, 59)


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


def is_day(value: object) -> bool:
    """Whether it has the shape of a stored day."""
    if not isinstance(value, str) or len(value) != 10:
        return False
    return value[4] == value[7] == "-" and value.isascii() and value.replace("-", "").isdigit()


def later_than(previous: str) -> str:
    """The time of a change. It follows the change before, even if that clock ran fast."""
    just_after = parse(previous) + timedelta(milliseconds=1)
    return stamp(max(now(), just_after), "milliseconds")


def parse(value: object) -> datetime:
    """A time in UTC, or the start of a day. Without a zone it is local."""
    return _in_utc(_read(value), time.min, value)


def parse_end(value: object) -> datetime:
    """When something ends: `30d` from now, the close of a day, or an exact time."""
    return _in_utc(_read_end(value), _LAST_SECOND, value)


def stored(value: object) -> str:
    """A day or a time in its stored form."""
    read = _read(value)
    if isinstance(read, datetime) and not read.tzinfo and read.time() == time.min:
        read = read.date()  # it is how spreadsheets and databases write a plain day
    return _stored(read, value)


def stored_end(value: object) -> str:
    return _stored(_read_end(value), value)


def _stored(read: date, value: object) -> str:
    moment = _in_utc(read, time.min, value)
    return stamp(moment) if isinstance(read, datetime) else read.isoformat()


def _read(value: object) -> date:
    text = str(value).strip()
    try:
        if is_stamp(text) and text[4] == "-":
            return datetime.fromisoformat(text[:-1] + "+00:00")
        if is_day(text):
            return date.fromisoformat(text)
        from memcore.util import date_spellings  # the hook meets only the stored forms

        return date_spellings.read(text)
    except (ValueError, OverflowError, OSError):
        raise _bad_date(value) from None


def _read_end(value: object) -> date:
    if not (is_stamp(value) or is_day(value)):
        from memcore.util import date_spellings

        if (span := date_spellings.span(str(value).strip())) is not None:
            return now() + span
    return _read(value)


def _in_utc(read: date, time_of_a_day: time, value: object) -> datetime:
    moment = read if isinstance(read, datetime) else datetime.combine(read, time_of_a_day)
    if not 1 < moment.year < 9999:
        raise _bad_date(value)
    try:
        return moment.astimezone(timezone.utc)
    except (ValueError, OverflowError, OSError):
        raise _bad_date(value) from None


def _bad_date(value: object) -> MemcoreError:
    return MemcoreError("storage.bad_date", text=str(value).strip()[:40])


def local(value: object, pattern: str = "%Y-%m-%d") -> str:
    if is_day(value):
        return _read(value).strftime(pattern)
    moment = parse(value)
    if moment.year > 1970:  # Windows knows no local time before that
        moment = moment.astimezone()
    return moment.strftime(pattern)


def local_minute(value: object) -> str:
    return local(value, "%Y-%m-%d %H:%M")


def days_since(value: str) -> int:
    return (now() - parse(value)).days
