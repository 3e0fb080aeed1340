"""Round numbers and dates along an axis, and their labels."""

import math

import numpy as np

from sweepbook.model.scales import Scale
from sweepbook.model.values import format_in_full, power_of_ten

Ticks = tuple[tuple[float, str], ...]
MOST = 6


def round_step(span: float, most: int = MOST) -> float:
    """The smallest step of 1, 2 or 5 × 10ⁿ that cuts `span` into at most `most` parts."""
    exponent = math.floor(math.log10(span / most))
    return next(step for m in (1, 2, 5, 10, 20) if span / (step := float(f"{m}e{exponent}")) <= most + 1e-9)


def multiples(low: float, high: float, step: float) -> list[float]:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [float(f"{index * step:.14g}") for index in range(first, last + 1)]


def _label(number: float, scientific: bool) -> str:
    if number == 0 or not scientific:
        return format_in_full(number)
    mantissa, exponent = f"{number:.12e}".split("e")
    factor = {1.0: "", -1.0: "−"}.get(float(mantissa), f"{format_in_full(float(mantissa))}×")
    return f"{factor}{power_of_ten(int(exponent))}"


def _linear(low: float, high: float) -> Ticks:
    size = max(abs(low), abs(high))
    for most in (MOST, 4, 3):
        step = round_step(high - low, most)
        scientific = size < 1e-3 or (size >= 1e6 and step >= size / 100)
        ticks = tuple((place, _label(place, scientific)) for place in multiples(low, high, step))
        # Long labels would run into each other on a phone.
        if sum(len(text) + 2 for _, text in ticks) <= 42:
            break
    return ticks


def _decades(low: float, high: float, most: int) -> list[float]:
    """Powers of ten between two positive numbers, thinned evenly."""
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    stride = max(1, math.ceil((last - first + 1) / most))
    return [float(f"1e{exponent}") for exponent in range(first, last + 1) if exponent % stride == 0]


def ticks(scale: Scale, low: float, high: float) -> Ticks:
    places: list[float] = []
    if scale.kind == "log":
        places = _decades(low, high, MOST + 1)
        if len(places) < 3:
            exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
            places = [p for e in exponents for m in (1, 2, 5) if low <= (p := float(f"{m}e{e}")) <= high]
    elif scale.kind == "symlog":
        reach = [float(scale.forward(abs(end))) for end in (min(low, 0), max(high, 0))]
        most = max(2, round((MOST + 2) * max(reach) / sum(reach)))
        decades = _decades(scale.threshold, max(-low, high), most)
        places = [p for p in [*(-p for p in reversed(decades)), 0.0, *decades] if low <= p <= high]
    if len(places) < 3:
        return _linear(low, high)
    scientific = any(place and not 1e-3 <= abs(place) <= 1e4 for place in places)
    return tuple((place, _label(place, scientific)) for place in places)


_SECOND, _DAY = 1000, 86_400_000
# The steps that an axis of dates may take: a unit of numpy's, its length in milliseconds, and its multiples.
_DATE_STEPS = (
    ("ms", 1, (1, 2, 5, 10, 20, 50, 100, 200, 500)),
    ("s", _SECOND, (1, 2, 5, 10, 15, 30)),
    ("m", 60 * _SECOND, (1, 2, 5, 10, 15, 30)),
    ("h", 3600 * _SECOND, (1, 2, 3, 6, 12)),
    ("D", _DAY, (1, 2, 3, 4, 7, 14, 21)),
    ("M", 30.44 * _DAY, (1, 2, 3, 4, 6)),
    ("Y", 365.25 * _DAY, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)),
)
# Long labels would run into each other on a phone.
_MOST_DATES = {"ms": 3, "s": 4, "D": 3}


def date_ticks(low: float, high: float) -> Ticks:
    """Round dates or times between two counts of milliseconds, written as ISO 8601 has them.

    A time has its day on a second line, where that differs from the tick before.
    """
    steps = [(unit, length, count) for unit, length, counts in _DATE_STEPS for count in counts]
    unit, _, count = next(
        (step for step in steps if (high - low) / (step[1] * step[2]) <= _MOST_DATES.get(step[0], 5)),
        steps[-1],
    )
    first, last = (np.datetime64(round(end), "ms").astype(f"M8[{unit}]").astype(int) for end in (low, high))
    # Years are counted from 1970, and weeks start on Mondays.
    origin = -1970 if unit == "Y" else 4 if unit == "D" and count >= 7 else 0
    dates = np.arange(first - (first - origin) % count, last + 1, count).astype(f"M8[{unit}]")
    found, day_before = [], ""
    for date in dates:
        if low <= (place := float(date.astype("M8[ms]").astype(int))) <= high:
            day, _, time = str(date.astype("M8[m]") if unit == "h" else date).partition("T")
            found.append((place, day if not time else time if day == day_before else f"{time}\n{day}"))
            day_before = day
    return tuple(found)
