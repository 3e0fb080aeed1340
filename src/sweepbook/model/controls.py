"""Sliders, choices and checkboxes as an author declares them, and the checked form that a sweep uses."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.values import Scalar, format_in_full, format_value, with_unit

MAX_STOPS = 1_000_000
ROUND_STOPS = {
    1: "1",
    2: "1 3",
    3: "1 2 5",
    5: "1 1.5 2.5 4 6",
    10: "1 1.2 1.5 2 2.5 3 4 5 6 8",
}


def slug(stop: Scalar) -> str:
    """A stop as it is written in a link, a message or a command."""
    if isinstance(stop, bool):
        return str(stop).lower()
    return f"{stop:.15g}".replace("e+", "e") if isinstance(stop, float) else str(stop)


@dataclass(frozen=True)
class Control:
    """A control with its stops worked out. `default` is an index into `stops`."""

    name: str
    kind: Literal["slider", "choice", "checkbox"]
    label: str
    stops: tuple[Scalar, ...]
    default: int
    unit: str = ""
    format: str = ""
    names: tuple[str, ...] = ()

    @cached_property
    def slugs(self) -> tuple[str, ...]:
        return tuple(map(slug, self.stops))

    def bare(self, index: int, spec: str = "") -> str:
        """The stop itself as a reader sees it, without its label or unit."""
        stop, spec = self.stops[index], spec or self.format
        return format_in_full(stop) if isinstance(stop, float) and not spec else format_value(stop, spec)

    def text(self, index: int, spec: str = "") -> str:
        """The stop as the page shows it: its label if it has one, or else the number and its unit."""
        return self.names[index] if self.names and not spec else with_unit(self.bare(index, spec), self.unit)

    def find(self, wanted: object) -> int:
        """The index of a stop given as a value or as text. A miss names the nearest stops."""
        text = (wanted if isinstance(wanted, str) else slug(_plain(wanted))).strip()
        if self.kind == "checkbox":
            text = text.lower()
        if text in self.slugs:
            return self.slugs.index(text)
        try:
            number = float(text.replace("−", "-"))
            distances = [abs(float(stop) - number) for stop in self.stops]
        except ValueError:
            raise BookError(f"'{self.name}' has no stop '{text}'. {suggest(text, self.slugs)}") from None
        nearest = sorted(range(len(distances)), key=distances.__getitem__)[:2]
        if math.isfinite(number) and distances[nearest[0]] <= 1e-12 * abs(number):
            return nearest[0]
        stops = " and ".join(self.slugs[index] for index in sorted(nearest))
        raise BookError(f"'{self.name}' has no stop at {text}. The nearest stops are {stops}.")


def _plain(stop: object) -> Scalar:
    """A Python scalar, less the binary noise that makes 0.1 * 3 differ from 0.3."""
    if isinstance(stop, np.generic):
        stop = float(str(stop)) if isinstance(stop, np.floating) else stop.item()
    if isinstance(stop, int | str):
        return stop
    if not isinstance(stop, Real | Decimal) or not math.isfinite(stop):
        raise BookError(f"{stop!r} cannot be a stop. Use finite numbers, strings or booleans.")
    return float(f"{float(stop):.14g}") + 0.0


def _decimal(number: object) -> Decimal:
    plain = _plain(number)
    if isinstance(plain, str | bool):
        raise BookError(f"a slider takes numbers, and {number!r} is none. Use a Choice for words.")
    return Decimal(str(plain))


def _default(name: str, stops: tuple[Scalar, ...], default: object) -> int:
    """Check that the stops can be told apart, and find the default among them."""
    if not stops:
        raise BookError("it has no stops. Give it at least one.")
    for keys in (stops, [slug(stop) for stop in stops]):
        if len(set(keys)) < len(stops):
            repeated = Counter(keys).most_common(1)[0][0]
            same = " and ".join([repr(s) for s, k in zip(stops, keys, strict=True) if k == repeated][:3])
            raise BookError(f"the stops {same} cannot be told apart in a link. Keep one of them.")
    try:
        return 0 if default is None else Control(name, "choice", "", stops, 0).find(default)
    except BookError as error:
        raise BookError(f"the default is not one of its stops: {error.message}") from None


@dataclass(frozen=True)
class Slider:
    """`Slider(0, 1, step=0.1)`, `Slider([0, 1, 5])`, or `Slider(0.01, 100, log=True)`."""

    start: float | Iterable[float]
    stop: float | None = None
    step: float | None = None
    _: KW_ONLY
    default: float | None = None
    label: str = ""
    unit: str = ""
    format: str = ""
    log: bool = False
    per_decade: int = 10

    def resolve(self, name: str) -> Control:
        format_value(1, self.format)
        numbers = self._numbers()
        whole = all(number == number.to_integral_value() and abs(number) < 2**53 for number in numbers)
        stops: tuple[Scalar, ...] = tuple(map(int if whole else float, numbers))
        default = _default(name, stops, self.default)
        return Control(name, "slider", self.label or name, stops, default, self.unit, self.format)

    def _numbers(self) -> list[Decimal]:
        if isinstance(self.start, Iterable):
            if self.stop is not None or self.step is not None or self.log:
                raise BookError("a list of stops takes no end, step or log. Give the list or a range.")
            listed = [_decimal(number) for number in self.start]
            # np.arange(-0.3, 0.3, 0.1) misses zero by a rounding error.
            gap = min((abs(a - b) for a, b in zip(listed, listed[2:], strict=False) if a * b < 0), default=0)
            return [number if abs(number) * 10**12 >= gap else Decimal(0) for number in listed]
        if self.stop is None:
            raise BookError("it has no end. Write Slider(start, end, step=...), or give a list of stops.")
        start, stop = _decimal(self.start), _decimal(self.stop)
        if stop <= start:
            raise BookError(f"its end ({stop}) must be greater than its start ({start}).")
        return self._logarithmic(start, stop) if self.log else self._even(start, stop)

    def _even(self, start: Decimal, stop: Decimal) -> list[Decimal]:
        if self.step is None and not (isinstance(self.start, int) and isinstance(self.stop, int)):
            raise BookError("it needs a step, as in Slider(0, 0.5, step=0.01).")
        step = _decimal(1 if self.step is None else self.step)
        if step <= 0:
            raise BookError(f"its step is {step}, and must be greater than 0.")
        # The slack keeps the last stop of a range whose step is no exact decimal, such as pi / 12.
        count = int((stop - start) / step + Decimal("1e-7")) + 1
        if count > MAX_STOPS:
            raise BookError(f"it has {count:,} stops, and the limit is {MAX_STOPS:,}. Take a larger step.")
        numbers = [start + index * step for index in range(count)]
        near = step * Decimal("1e-7")
        return [stop if abs(n - stop) < near else Decimal(0) if abs(n) < near else n for n in numbers]

    def _logarithmic(self, start: Decimal, stop: Decimal) -> list[Decimal]:
        if start <= 0:
            raise BookError("a log range must start above 0. To include 0, give a list of stops.")
        if self.step is not None or self.per_decade not in ROUND_STOPS:
            raise BookError(f"a log range takes no step, but per_decade, one of {list(ROUND_STOPS)}.")
        mantissas = [Decimal(text) for text in ROUND_STOPS[self.per_decade].split()]
        stops = [m.scaleb(e) for e in range(start.adjusted(), stop.adjusted() + 1) for m in mantissas]
        return [start, *(number for number in stops if start < number < stop), stop]


@dataclass(frozen=True)
class Choice:
    """One of a few options: a list of keys, or a mapping from each key to its label."""

    options: Iterable[Any]
    _: KW_ONLY
    default: Scalar | None = None
    label: str = ""
    unit: str = ""

    def resolve(self, name: str) -> Control:
        if isinstance(self.options, str | set | frozenset) or not isinstance(self.options, Iterable):
            raise BookError('give its options in order, as a list or a dict, such as Choice(["a", "b"]).')
        stops = tuple(map(_plain, self.options))
        names = tuple(map(str, self.options.values())) if isinstance(self.options, Mapping) else ()
        default = _default(name, stops, self.default)
        return Control(name, "choice", self.label or name, stops, default, self.unit, names=names)


@dataclass(frozen=True, kw_only=True)
class Checkbox:
    """On or off; the function receives a bool."""

    default: bool = False
    label: str = ""

    def resolve(self, name: str) -> Control:
        return Control(name, "checkbox", self.label or name, (False, True), int(bool(self.default)))
