"""Arrays as short strings that gzip well. assets/script/figure/unpack.js is the browser's half of this.

Every number is rounded at a decimal place, so each digit that a reader is shown is a true one. The place
depends on the array's `keep`:

- Whole numbers, and an "exact" array, lose nothing.
- A "curve" is rounded to a power of ten that parts its range, or its axis if that is shorter, into at least
  `CURVE_STEPS`; a "field" of colours into `FIELD_STEPS`. On a log axis they keep significant digits instead.
- "each", and any array of up to `SHORT` numbers, keeps six significant digits besides.

The rounded numbers are counted off as integers, which sweep/integer_text.py writes:

    <rounding> <the integers' text>[ <start of a gap>,<its end>,...]

The rounding is `1` for whole numbers, `1e-4` for multiples of that, or `1e-9:6` for multiples of that with
at most six significant digits. An array that cannot be written so is given in full, as `=1.5,nan,2`.
"""

import math
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from sweepbook.model.arrays import ArraySpec
from sweepbook.model.scales import Floats, Scale
from sweepbook.sweep.integer_text import Integers, read_integers, write_integers

CURVE_STEPS, FIELD_STEPS = 5_000, 256
SHORT = 64
MOST_DIGITS = 13

_LARGEST = 2.0**46  # Six differences of such integers, doubled for the sign, are exact in JavaScript.
_POWERS = np.array([float(f"1e{exponent}") for exponent in range(309)])
_LINEAR = Scale()


def pack_exact(row: Floats) -> str:
    """The array with every bit of its finite numbers."""
    text = orjson.dumps(np.ascontiguousarray(row, dtype=float), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return "=" + f"{text[1:-1]},".replace("null", "nan").replace(".0,", ",")[:-1]


def _exponent(sizes: Floats) -> Floats:
    """The place of each size's first digit."""
    return np.asarray(np.floor(np.log10(sizes)))


def _shifted(numbers: Any, exponents: Any) -> Floats:
    """`numbers` × 10^`exponents`. Dividing by a power of ten gives 0.3, where 3 × 0.1 would not."""
    power = _POWERS[np.abs(exponents)]
    is_negative = np.less(exponents, 0)
    if not is_negative.any():
        return np.asarray(numbers * power)
    if is_negative.all():
        return np.asarray(numbers / power)
    return np.asarray(np.where(is_negative, numbers / power, numbers * power))


def _extent(rows: Floats) -> tuple[Floats, Floats]:
    return np.fmin.reduce(rows, axis=1), np.fmax.reduce(rows, axis=1)


def whole_rows(rows: Floats) -> NDArray[np.bool_]:
    """Which rows hold nothing but gaps and whole numbers that a float can count."""

    def test(part: Floats) -> NDArray[np.bool_]:
        size = np.abs(part)
        return np.asarray(~((np.floor(size) < size) | ((size > 2**53) & (size < np.inf))).any(axis=1))

    whole = test(rows[:, 1 :: 1 + rows.shape[1] // 4])
    whole[whole] = test(rows[whole])
    return whole


def _precision(rows: Floats, spec: ArraySpec, scale: Scale, window: Floats) -> tuple[Floats, Floats]:
    """For each row, the exponent of its finest step, and its significant digits or 0 for no such limit."""
    low, high = _extent(rows)
    size = np.fmax(np.maximum(-low, high), 0)
    if scale.kind == "log":
        low = np.fmin.reduce(np.where(rows > 0, rows, np.nan), axis=1)
    drawn = scale.forward(np.stack([low, high], axis=1))
    visible = np.diff(np.where(np.isfinite(window), window, drawn))[:, 0]
    span = np.minimum(np.diff(drawn)[:, 0], np.where(visible > 0, visible, np.inf))
    step = span / _steps(spec)
    if spec.levels:
        # A hundred steps between the closest lines, however tall the rest of the surface is.
        step = np.minimum(step, np.nanmin(np.diff(scale.forward(spec.levels)), initial=np.inf) / 100)
    first = _exponent(np.where(size > 0, size, 1))
    if scale.kind == "linear":
        digits = first - _exponent(step) + 1
    else:
        digits = np.maximum(1 - _exponent(step * math.log(10)), 3 if spec.keep == "field" else 4)
    # One number alone says nothing of its axis, so it keeps nine digits, and three decimals.
    digits = np.where(step > 0, digits, np.maximum(9, first + 4))
    if each := spec.keep == "each" or rows.shape[1] <= SHORT:
        digits = np.maximum(digits, np.where(first < MOST_DIGITS, np.maximum(6, first + 1), 6))
    elif scale.kind == "linear":
        # Only round-off is cut to `MOST_DIGITS`, never the part that shows of a curve that leaves its axis.
        shown = np.fmin(size, np.abs(window).max(axis=1))
        return np.fmax(first - digits + 1, _exponent(shown) - MOST_DIGITS + 1), np.zeros(len(rows))
    digits = np.minimum(digits, MOST_DIGITS)
    least = np.fmin.reduce(np.where(rows != 0, np.abs(rows), np.nan), axis=1)
    if scale.kind == "symlog" and not each:
        least = np.maximum(least, np.minimum(size, scale.threshold / 10))
    return _exponent(np.nan_to_num(least, nan=1)) - digits + 1, digits


def _steps(spec: ArraySpec) -> int:
    return FIELD_STEPS if spec.keep == "field" and spec.levels is None else CURVE_STEPS


def _differs_far_down(rows: Floats, spec: ArraySpec) -> NDArray[np.bool_]:
    """Which rows span more than round-off, yet too little for `MOST_DIGITS` to draw them."""
    low, high = _extent(rows)
    steps = (high - low) / 10.0 ** (_exponent(np.maximum(-low, high)) - MOST_DIGITS + 1)
    return np.asarray((steps > 2) & (steps < _steps(spec)))


def _counted(rows: Floats, finest: Integers, digits: Integers) -> Floats:
    """The rounded numbers' places among all the numbers that their rounding can give, with 0 at 0."""
    if not digits.any():
        counts = _shifted(rows, -finest)
        return np.rint(counts, out=counts)
    coarser = np.where(digits > 0, np.fmax(_exponent(np.abs(rows)) - digits + 1 - finest, 0), 0)
    mantissas = np.rint(_shifted(rows, -finest - coarser.astype(int)))
    return np.asarray(mantissas + np.copysign(_POWERS[digits] // 10 * 9 * coarser, rows))


def _uncounted(counts: Any, finest: int, digits: int) -> Floats:
    if not digits:
        return _shifted(counts, finest)
    lowest = 10 ** (digits - 1)
    coarser = np.maximum((np.abs(counts) - lowest) // (9 * lowest), 0)
    return _shifted(counts - np.sign(counts) * 9 * lowest * coarser, finest + coarser)


def _fill_gaps(counts: Floats) -> list[str]:
    """Repeat the number before each gap, which costs the least, and return each row's list of gaps."""
    lists, gaps = [""] * len(counts), np.isnan(counts)
    for index in np.flatnonzero(gaps.any(axis=1)):
        kept = ~gaps[index]
        lists[index] = " " + ",".join(map(str, np.flatnonzero(np.diff(kept, prepend=True, append=True))))
        before = np.maximum.accumulate(np.where(kept, np.arange(len(kept)), 0))
        counts[index] = np.where(kept, counts[index], 0)[before]
    return lists


@np.errstate(all="ignore")
def pack_rows(
    rows: Floats, spec: ArraySpec, scale: Scale = _LINEAR, window: Floats | None = None
) -> list[str]:
    """Encode arrays of one length. `window` holds the drawn ends of each row's axis, infinite where free."""
    if spec.keep == "exact" or not rows.shape[1]:
        return list(map(pack_exact, rows))
    if rows.dtype == np.uint8:
        return [f"1 {body}" for body in write_integers(rows.astype(np.int16), spec.shape)]
    if (infinite := np.isinf(rows)).any():
        rows = np.where(infinite, np.nan, rows)
    whole = whole_rows(rows)
    precision = _precision(rows, spec, scale, np.array([[-np.inf, np.inf]]) if window is None else window)
    finest, digits = (np.where(whole, 0, part) for part in precision)
    usable = (np.abs(finest) <= 290) & (whole | ~_differs_far_down(rows, spec))
    finest, digits = (np.where(usable, part, 0).astype(int)[:, None] for part in (finest, digits))
    counts = _counted(rows, finest, digits)
    for level in () if spec.levels is None else spec.levels or (0,):
        on_level = counts == _counted(np.full((len(rows), 1), level), finest, digits)
        counts += np.where(on_level & ~whole[:, None], np.sign(rows - level), 0)
    largest = np.nan_to_num(np.abs(_extent(counts)).max(axis=0))
    usable &= largest < _LARGEST
    counts[~usable] = 0
    gaps = _fill_gaps(counts)
    integers: Integers = counts.astype(np.int32 if largest.max() < 2**24 else np.int64)
    # The build reads a contour's heights again in every state, to trace them.
    bodies = write_integers(integers, spec.shape, fit=spec.levels is None)
    roundings = [
        "1" if exact else f"1e{exponent}:{count}" if count else f"1e{exponent}"
        for exact, exponent, count in zip(whole, finest[:, 0].tolist(), digits[:, 0].tolist(), strict=True)
    ]
    packed = [f"{rounding} {body}{gap}" for rounding, body, gap in zip(roundings, bodies, gaps, strict=True)]
    for index in np.flatnonzero(~usable):
        packed[index] = pack_exact(rows[index])
    return packed


def unpack(packed: str) -> Floats:
    """The array again, flat, with NaN in its gaps."""
    if packed.startswith("="):
        return np.array(packed[1:].split(",") if packed[1:] else [], dtype=float)
    rounding, head, body, *gaps = packed.split(" ")
    counts = read_integers(head, body)
    finest, _, significant = rounding[2:].partition(":")
    array = _uncounted(counts, int(finest or 0), int(significant or 0))
    bounds = [int(bound) for bound in gaps[0].split(",")] if gaps else []
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        array[start:end] = np.nan
    return array


def unpack_bytes(packed: str) -> NDArray[np.uint8]:
    """Like `unpack`, for an array that was bytes, without the room and time that floats would take."""
    _, head, body = packed.split(" ")
    return read_integers(head, body, np.int16).astype(np.uint8)
