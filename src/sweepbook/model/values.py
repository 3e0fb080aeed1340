"""Values that a model reports, and how they are written for a reader."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from sweepbook.errors import BookError

Scalar = bool | int | float | str

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_EXPONENT = re.compile(r"\.?[eE]([+-]\d+)")
_BARE_POINT = re.compile(r"\.(?!\d)")
_NEGATIVE_ZERO = re.compile(r"-(?=[0.,]+%?$)")


class Tex(str):
    """A value that is a formula, for one whose shape changes from state to state."""

    __slots__ = ()


class ValueTable(NamedTuple):
    """A value that is a table. It may have no `headings`, and an undefined cell is None."""

    headings: tuple[str, ...]
    rows: tuple[tuple[Scalar | complex | None, ...], ...]


Reported = Scalar | complex | ValueTable
"""Any value of a state."""


@dataclass(frozen=True)
class Tolerance:
    """How far `diff` lets numbers move: by this share of their size, and values by `absolute` besides."""

    relative: float
    absolute: float = 0.0

    def __post_init__(self) -> None:
        for given in (self.relative, self.absolute):
            if not (isinstance(given, Real) and 0 <= float(given) < math.inf):
                raise BookError(f"A tolerance is a number from 0 up, such as 0.05 for 5%, not {given!r}.")


@dataclass(frozen=True)
class Value:
    """How one value is named, written and compared. Magnitudes below `zero` count as exactly 0.

    A magnitude up to `floor` is written as less than that. A table's `format` may name one for each column.
    """

    label: str = ""
    format: str | Mapping[str, str] = ""
    unit: str = ""
    zero: float = 0.0
    floor: float = 0.0
    tolerance: float | Tolerance | None = None

    def __post_init__(self) -> None:
        for spec in self.format.values() if isinstance(self.format, Mapping) else [self.format]:
            format_value(1, spec)
        if not isinstance(self.tolerance, Tolerance | None):
            object.__setattr__(self, "tolerance", Tolerance(self.tolerance))


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPT)


def _typeset(text: str) -> str:
    if "e" in text or "E" in text:
        text = _EXPONENT.sub(lambda found: f"\u00a0×\u00a0{power_of_ten(int(found[1]))}", text)
    return _NEGATIVE_ZERO.sub("", text).replace("-", "−") if "-" in text else text


def format_value(value: Scalar | complex, spec: str = "") -> str:
    """`value` as a book prints it: by default to three significant digits, and integers in full.

    `spec` is one of Python's formats, except that "%" alone is a percentage to three significant digits.
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, complex):
        imaginary = format_value(abs(value.imag), spec.removeprefix("+"))
        sign = "−" if format_value(value.imag, spec).startswith("−") else "+"
        space = "\u00a0" if "×" in imaginary else ""
        return f"{format_value(value.real, spec)}\u00a0{sign}\u00a0{imaginary}{space}i"
    if isinstance(value, float) and not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if spec == "%":
        return format_value(100.0 * value) + "%"
    if not spec:
        if isinstance(value, int) or value == 0:
            return _typeset(str(int(value)))
        return _typeset(format(value, "#.3g").removesuffix("."))
    try:
        return _typeset(_BARE_POINT.sub("", format(round(value) if spec[-1] == "d" else value, spec)))
    except (ValueError, OverflowError):
        raise BookError(
            f"'{spec}' is not a number format. Use one of Python's, such as .2f, .1%, .3g or ,d."
        ) from None


def format_rows(table: ValueTable, spec: str | Mapping[str, str] = "") -> list[list[str]]:
    """A table's cells as a book prints them. One format for the whole table leaves its integers alone."""

    def cell(item: Scalar | complex | None, column: int) -> str:
        if isinstance(spec, Mapping):
            own = spec.get(table.headings[column], "") if table.headings else ""
        else:
            own = "" if isinstance(item, int) else spec
        return "—" if item is None else format_value(item, own)

    return [[cell(item, column) for column, item in enumerate(row)] for row in table.rows]


def format_in_full(number: float) -> str:
    """A stop or a tick with all its digits and no more: 0.3, 1000, 2.5 × 10⁻⁹."""
    if number == 0 or 1e-4 <= abs(number) < 1e10:
        return _typeset(f"{number:.15g}")
    mantissa, exponent = f"{number:.14e}".split("e")
    return _typeset(f"{mantissa.rstrip('0')}e{exponent}")


def with_unit(text: str, unit: str) -> str:
    if not unit or text == "undefined":
        return text
    return text + unit if unit in ("%", "°") else f"{text}\u00a0{unit}"
