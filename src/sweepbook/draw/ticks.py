"""Round numbers along an axis, and their labels."""

import math

from sweepbook.model.scales import Scale
from sweepbook.model.values import in_full, power_of_ten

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
        return in_full(number)
    mantissa, exponent = f"{number:.12e}".split("e")
    factor = {1.0: "", -1.0: "−"}.get(float(mantissa), f"{in_full(float(mantissa))}×")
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
