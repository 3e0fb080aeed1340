"""A column of dates, in whichever one spelling fits all of it. Day and month are never guessed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache

from ch13.skill import BadInput

_DATE = re.compile(
    r"(\d{1,4}[-/. ]+(?:\d\d?|[a-z]{3,9})[-/., ]+\d{1,4}|[a-z]{3,9}[-/. ]+\d\d?[-/., ]+\d{2,4})"
    r"(?:[t, ]+(\d\d?:.*))?",
    re.IGNORECASE,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s*(?:([ap])m)?", re.IGNORECASE)
# A year needs four digits: 24/01/13 could be either end first, and in either century.
_SPELLINGS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d")


def is_date(cell: str) -> bool:
    return bool(_ISO.match(cell) or _DATE.fullmatch(cell))


def read_dates(cells: Sequence[str], lines: Sequence[int], name: str) -> list[datetime]:
    """Dates without a time zone count as UTC, so every day has 24 hours."""
    day = cache(_day)
    readings: list[list[datetime]] = []
    for spelling in _SPELLINGS:
        readings.append(moments := [])
        with suppress(ValueError):
            for cell in cells:
                if _ISO.match(cell) and (exact := _iso(cell)):
                    moments.append(exact)
                elif found := _DATE.fullmatch(cell):
                    moments.append(day(found[1], spelling) + _clock(found[2] or "0:00"))
                else:
                    break
        # Only a column that reads day first can read a second way too.
        if len(moments) == len(cells) and spelling != "%d %m %Y":
            break
    best = max(readings, key=len)
    if (i := len(best)) < len(cells):
        raise BadInput(
            f"{name}, line {lines[i]}: “{cells[i][:30]}” is not a date{' like those above it' * bool(i)}. "
            "Write dates one way throughout, with four digits for the year, as in 2024-01-31 14:30."
        )
    for other in readings:
        if len(other) == len(best) and other != best:
            i = next(i for i, moment in enumerate(best) if moment != other[i])
            raise BadInput(
                f"{name}, line {lines[i]}: is “{cells[i][:30]}” in {best[i]:%B} or in {other[i]:%B}? No row "
                "shows whether the day or the month comes first. Write dates as in 2024-01-31."
            )
    return best


def _iso(cell: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _day(text: str, spelling: str) -> datetime:
    parts = [part[:3] if part.isalpha() else part for part in re.split("[-/., ]+", text)]
    return datetime.strptime(" ".join(parts), spelling).replace(tzinfo=UTC)


def _clock(text: str) -> timedelta:
    found = _CLOCK.fullmatch(text)
    if not found or (hours := int(found[1])) > (12 if found[4] else 23):
        raise ValueError(text)
    if found[4]:
        hours = hours % 12 + 12 * (found[4].lower() == "p")
    return timedelta(hours=hours, minutes=int(found[2]), seconds=float((found[3] or "0").replace(",", ".")))
