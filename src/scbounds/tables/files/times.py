"""Durations, times of day and dates as numbers.

Certificates trust this file: each is read from its own cell alone.
"""

import re
from collections.abc import Iterable

import numpy as np

from scbounds.tables.cells import is_missing, key

# The units that a model records. Days count from 1 January 1970.
HOURS, DAYS = "hours", "days"

# As in 14:16, 2:16 pm, 36:00:00, and "1 day, 12:00:00" or "2 days" as Python and pandas write them.
_DURATION = re.compile(
    r"(?:(?P<days>-?\d{1,9}) days?,? )?(?P<sign>[+-]?)(?P<hours>\d{1,9}):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?|(?P<whole_days>-?\d{1,9}) days?"
)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MONTH_NUMBERS = {name[:end]: at for at, name in enumerate(_MONTHS, 1) for end in (3, 4, None)}
_NAME = f"(?P<month>{'|'.join(_MONTH_NUMBERS)})"
_DAY, _MONTH = r"(?P<day>0?[1-9]|[12]\d|3[01])", r"(?P<month>0?[1-9]|1[0-2])"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:t|,? |:)(?P<time>\d\d?:[\d:.,]+(?: ?[ap]m)?) ?"
    r"(?:z|utc|gmt|(?P<zone>[+-]\d\d):?(?P<zone_minutes>[0-5]\d)?|(?P<unknown_zone>[a-z]{3,4}))?)?"
)
_DATES = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{pattern}{_TIME}")
    for pattern in (
        rf"(?P<year>\d{{4}}|\d{{5,6}}(?=-\d\d-\d\d))[-/.]{_MONTH}[-/.]{_DAY}",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
        rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
        rf"{_DAY}(?P<either_order>[-/ ]){_MONTH}[-/ ]{_YEAR}",
        rf"{_MONTH}[-/. ]{_DAY}[-/. ]{_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th|\.)?[-/ ]?{_NAME}[.,]?[-/ ]?{_YEAR}",
        rf"{_NAME}\.?[- ]{_DAY}(?:st|nd|rd|th)?,?[- ]{_YEAR}",
        rf"{_NAME}[- ](?P<year>\d{{4}})",
    )
]


def hours(cell: str) -> float | None:
    """A duration, or the time since midnight. None if the cell is neither."""
    if not (found := _DURATION.fullmatch(key(cell))):
        return None
    if found["whole_days"]:
        return 24.0 * int(found["whole_days"])
    whole = int(found["hours"])
    if found["half"]:
        whole = whole % 12 + 12 * (found["half"] == "pm")
    seconds = float((found["seconds"] or "0").replace(",", "."))
    seconds += 3600 * whole + 60 * int(found["minutes"])
    signed = -seconds if found["sign"] == "-" else seconds
    return (86_400 * int(found["days"] or 0) + signed) / 3600


def is_date(cell: str) -> bool:
    return _date_parts(cell) is not None


def holds_dates(cells: Iterable[str]) -> bool:
    """Whether there is a date, and nothing else but gaps."""
    filled = (cell for cell in cells if not is_missing(cell))
    return is_date(next(filled, "")) and all(map(is_date, set(filled)))


def days(cell: str) -> float | None:
    """The days since 1970. None if the cell is no date, or may be two, as 03/04/2020 may."""
    parts = _date_parts(cell)
    if parts is None or len(parts["year"]) < 4 or "unknown_zone" in parts:
        return None
    month = _MONTH_NUMBERS.get(parts["month"]) or int(parts["month"])
    day, time = int(parts.get("day", 1)), hours(parts.get("time", "0:00"))
    may_be_swapped = "either_order" in parts and day <= 12 and day != month
    if time is None or may_be_swapped:
        return None
    try:
        date = np.datetime64(f"{parts['year']}-{month:02}-{day:02}")
    except ValueError:  # Such as 30 February.
        return None
    zone = hours(f"{parts.get('zone', 0)}:{parts.get('zone_minutes', '00')}") or 0.0
    return int(date.astype(np.int64)) + (time - zone) / 24


def _date_parts(cell: str) -> dict[str, str] | None:
    text = key(cell)
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    return {name: part for name, part in found.groupdict().items() if part} if found else None
