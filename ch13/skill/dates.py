"""A column of dates, read by dateutil in one order of day and month. That order is never guessed."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, partial

from dateutil import parser

from ch13.skill import BadInput

# 20240131, perhaps with a time; or 202401.
_COMPACT = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d(T?[0-2]\d([0-5]\d){1,2})?)?")
_NUMBER = re.compile(r"[-+−]?[\d.,' \xa0]*(e[-+]?\d+)?", re.IGNORECASE)
_THREE_PARTS = re.compile(r"\d{1,4}[. ]+\d\d?[. ]+\d{1,4}")
_CLOCK_START = re.compile(r"[T, ]+(?=\d\d?:)")
_FIRST_DAY = datetime(1, 1, 1)


def are_dates(cells: Iterable[str]) -> bool:
    """The first cell decides, but 20240131 is also a number, so there nearly all of them must agree."""
    rest = iter(cells)
    first = next(rest)
    if _COMPACT.fullmatch(first):
        fits = [True, *(bool(_COMPACT.fullmatch(cell)) for cell in rest)]
        return sum(fits) >= 0.9 * len(fits)
    day = _CLOCK_START.split(first)[0]
    if (
        ":" in day
        or not re.search(r"\d", day)
        or (_NUMBER.fullmatch(day) and not _THREE_PARTS.fullmatch(day))
    ):
        return False
    with suppress(ValueError, OverflowError):
        return bool(parser.parse(day, ignoretz=True))
    return False


def read_dates(cells: Sequence[str], lines: Sequence[int], name: str, stated: str = "") -> list[datetime]:
    """`stated` is the user's own strptime format. Without a time zone, every day has 24 hours."""
    if stated:
        readings = [_as_far_as_it_reads(cells, lambda cell: datetime.strptime(cell, stated))]
    else:
        clock = cache(_clock)
        readings = [
            _as_far_as_it_reads(cells, partial(_moment, cache(partial(_day, order)), clock))
            for order in ("ymd", "dmy", "mdy")
        ]
    best = max(readings, key=len)
    if (i := len(best)) < len(cells):
        found = f"“{cells[i][:40]}”" if cells[i] else "an empty cell"
        if stated:
            cause = f"does not fit trajectory.date_format, “{stated}”."
        elif i:
            cause = "is not a date like those above it. Mend it, or put # before the line to leave it out."
        else:
            cause = 'cannot be read for certain. Set trajectory.date_format, such as "%d/%m/%y %H:%M".'
        raise BadInput(f"{name}, line {lines[i]}: {found} {cause}")
    for other in readings:
        if len(other) == len(best) and other != best:
            i = next(i for i, moment in enumerate(best) if moment != other[i])
            raise BadInput(
                f"{name}, line {lines[i]}: is “{cells[i][:40]}” in {best[i]:%B} or in {other[i]:%B}? No row "
                "shows whether the day or the month comes first. Set trajectory.date_format, such as "
                '"%d/%m/%Y" or "%m/%d/%Y %H:%M".'
            )
    return best


def _as_far_as_it_reads(cells: Sequence[str], read: Callable[[str], datetime]) -> list[datetime]:
    moments = []
    # strptime raises re.error for a format that repeats a field.
    with suppress(ValueError, OverflowError, re.error):
        for moment in map(read, cells):
            moments.append(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    return moments


def _moment(day: Callable[[str], datetime], clock: Callable[[str], datetime], cell: str) -> datetime:
    """A log repeats its days and its times of day, and dateutil is slow, so the two are read apart."""
    if _COMPACT.fullmatch(cell):
        return parser.isoparse(
            f"{cell[:8]}T{cell[8:].removeprefix('T') or '00'}" if cell[6:] else f"{cell}01"
        )
    date, *time = _CLOCK_START.split(cell, maxsplit=1)
    if not time:
        return day(date)
    at = clock(time[0])
    return day(date).replace(tzinfo=at.tzinfo) + (at.replace(tzinfo=None) - _FIRST_DAY)


def _day(order: str, text: str) -> datetime:
    """Left to itself, dateutil would guess a century, and swap a day and a month that do not fit."""
    numbers = re.findall(r"\d+", text)
    found = parser.parse(text, default=_FIRST_DAY, dayfirst=order == "dmy", ignoretz=True)
    parts = {"y": found.year, "m": found.month, "d": found.day}
    if len(numbers) < 3:
        # The month has a name, or there is no day, so the order is not in doubt.
        fits = order == "ymd" and not _NUMBER.fullmatch(text)
    else:
        fits = list(map(int, numbers)) == [parts[letter] for letter in order]
    if not fits or f"{found.year:04}" not in numbers:
        raise ValueError(text)
    return found


def _zone(name: str | None, offset: int | None) -> timezone:
    """A name such as CST stands for several zones."""
    if name and offset is None:
        raise ValueError(name)
    return timezone(timedelta(seconds=offset or 0))


def _clock(text: str) -> datetime:
    """A time of day, on `_FIRST_DAY`; 24:00 is the midnight after it."""
    if text.startswith("24:"):
        return _clock(f"00{text[2:]}") + timedelta(days=1)
    # dateutil reads UTC+1 as POSIX does, an hour behind.
    text = re.sub(r"(?i)(UTC|GMT)(?=[-+])", "", text)
    found = parser.parse(text, default=_FIRST_DAY, tzinfos=_zone)
    if found.date() != _FIRST_DAY.date():
        raise ValueError(text)
    return found
