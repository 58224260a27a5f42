"""Reads a time as platforms and people write it. A form that could mean two days, as 01/02/2027 does, is not read."""

import re
from datetime import datetime, timedelta, timezone, tzinfo

from msgspec import Struct

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october")
_MONTHS_BY_NAME = {
    name[:letters]: number
    for number, name in enumerate((*_MONTHS, "november", "december"), 1)
    for letters in (3, 4, None)
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)[ -](?P<month>[a-z]+),?[ -](?P<year>\d{4})",
    r"(?P<month>[a-z]+) (?P<day>\d\d?),? (?P<year>\d{4})",
)
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?(?: ?(?P<half>[ap])\.?m\.?)?"
_OFFSET = r"(?P<utc>z|utc)|(?:utc)?(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?"
_FORMS = [rf"{_WEEKDAY}{date}(?:(?:t|,? ){_CLOCK}(?: ?(?:{_OFFSET}))?)?" for date in _DATES]
SECOND, MINUTE = timedelta(seconds=1), timedelta(minutes=1)


class WrittenTime(Struct, frozen=True):
    """It stands for the whole minute or second that begins at `start`, which has an offset only if one was written."""

    start: datetime
    length: timedelta
    # A date alone stands for its last minute.
    has_clock: bool

    def instants(self, zone: tzinfo) -> list[datetime]:
        """When it begins, in UTC: twice in the hour that clocks repeat, and never in the one that they skip."""
        if self.start.tzinfo:
            return [self.start.astimezone(timezone.utc)]
        readings = both_readings(self.start, zone)
        return [each for each in readings if each.astimezone(zone).replace(tzinfo=None) == self.start]


def both_readings(clock: datetime, zone: tzinfo) -> list[datetime]:
    """What a zone's clock time is in UTC, in order. There are two only where the clocks change."""
    return sorted({clock.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1)})


def read_time(text: str) -> WrittenTime | None:
    tidy = " ".join(text.lower().replace("\N{MINUS SIGN}", "-").split())
    match = next(filter(None, (re.fullmatch(form, tidy) for form in _FORMS)), None)
    if not match or not 1970 < int(match["year"]) < 3000:
        return None
    try:
        month = _MONTHS_BY_NAME.get(match["month"]) or int(match["month"])
        start = datetime(int(match["year"]), month, int(match["day"]), *_clock(match), tzinfo=_offset(match))
    except ValueError:
        return None
    return WrittenTime(start, SECOND if match["second"] else MINUTE, has_clock=bool(match["hour"]))


def _clock(match: re.Match[str]) -> tuple[int, int, int]:
    if not match["hour"]:
        return 23, 59, 0
    hour, minute, second = int(match["hour"]), int(match["minute"]), int(match["second"] or 0)
    if (hour, minute, second) == (24, 0, 0):
        return 23, 59, 59 if match["second"] else 0
    if match["half"] == "a" and hour > 12:
        raise ValueError("no such hour in the morning")
    if match["half"] and hour <= 12:  # some sites write 23:59 PM
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return hour, minute, second


def _offset(match: re.Match[str]) -> timezone | None:
    if not match["sign"]:
        return timezone.utc if match["utc"] else None
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return timezone(-offset if match["sign"] == "-" else offset)
