"""A column of dates, in whichever one spelling fits all of it. Day and month are never guessed."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, partial

from ch13.skill import BadInput

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?
    ( \d{{1,4}} [-/. ]+ \d\d? [-/. ]+ \d{{1,4}}
    | (?:{_DAY}|\d{{4}}) [-/. ]* {_MONTH} [-/., ]* \d{{1,4}}
    | {_MONTH} (?:[-/. ]+ {_DAY})? [-/., ]+ \d{{2,4}}
    | \d{{4}} [-/] \d\d? | \d\d? [-/] \d{{4}}
    ) (?:[t, ]+ (\d\d?:.*))?""",
    re.IGNORECASE | re.VERBOSE,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(?:([0-3]\d)(?:T?([0-2]\d)([0-5]\d)([0-5]\d)?)?)?")
_CLOCK = re.compile(
    r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:utc|gmt)?", re.IGNORECASE
)
# A year needs four digits: 24/01/13 could be either end first, and in either century.
_YEAR_FIRST, _DAY_FIRST = "%Y %m %d", "%d %m %Y"
_SPELLINGS = (
    _YEAR_FIRST,
    _DAY_FIRST,
    "%m %d %Y",
    "%d %b %Y",
    "%b %d %Y",
    "%Y %b %d",
    "%Y %m",
    "%m %Y",
    "%b %Y",
)


def are_dates(cells: Iterable[str]) -> bool:
    """The first cell decides, but 20240131 is also a number, so there all of them must agree."""
    rest = iter(cells)
    first = next(rest)
    if _COMPACT.fullmatch(first):
        return all(map(_COMPACT.fullmatch, rest))
    return bool(_ISO.match(first) or _DATE.fullmatch(first))


def read_dates(cells: Sequence[str], lines: Sequence[int], name: str, stated: str = "") -> list[datetime]:
    """`stated` is the user's own strptime format. Without a time zone, every day has 24 hours."""
    if stated:
        readings = [_as_far_as_it_reads(cells, lambda cell: datetime.strptime(cell, stated))]
    else:
        readings, day = [], cache(_day)
        for spelling in _SPELLINGS:
            readings.append(_as_far_as_it_reads(cells, partial(_moment, spelling, day)))
            # Only a column that reads day first can read a second way too.
            if len(readings[-1]) == len(cells) and spelling != _DAY_FIRST:
                break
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
    with suppress(ValueError, re.error):
        for moment in map(read, cells):
            moments.append(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    return moments


def _moment(spelling: str, day: Callable[[str, str], datetime], cell: str) -> datetime:
    if spelling == _YEAR_FIRST:
        if found := _COMPACT.fullmatch(cell):
            year, month, _, hour, minute, second = map(int, found.groups("0"))
            return datetime(year, month, int(found[3] or 1), hour, minute, second)
        if _ISO.match(cell):
            with suppress(ValueError):
                return datetime.fromisoformat(cell)
    if not (found := _DATE.fullmatch(cell)):
        raise ValueError(cell)
    return day(found[1], spelling) + _clock(found[2] or "0:00")


def _day(text: str, spelling: str) -> datetime:
    parts = re.findall(rf"\d+|{_MONTH}", text, re.IGNORECASE)
    return datetime.strptime(" ".join(part[:3] if part.isalpha() else part for part in parts), spelling)


def _clock(text: str) -> timedelta:
    found = _CLOCK.fullmatch(text)
    if not found or (hours := int(found[1])) > (12 if found[4] else 24):
        raise ValueError(text)
    if found[4]:
        hours = hours % 12 + 12 * (found[4].lower() == "p")
    return timedelta(hours=hours, minutes=int(found[2]), seconds=float((found[3] or "0").replace(",", ".")))
