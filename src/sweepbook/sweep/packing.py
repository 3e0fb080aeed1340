"""Arrays as short strings that gzip well. assets/script/unpack.js is the browser's half of this.

An array is rounded to whole multiples of a round step, differenced up to three times, and each difference
is written in base 32, lowest digit first, in characters that also say whether more digits follow:

    <step> <order> <digits>[ <start of a gap>,<its end>,...]

An array that cannot be rounded like that is written out in full, as `=1.5,nan,2`.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepbook.model.scales import Floats

LEVELS = 10_000
SHORT, SHORT_LEVELS = 32, 10_000_000
"""Short arrays are bars and markers, whose exact heights a reader looks up, and cost little."""

_FIRST = (
    59  # The 64 characters from ";", with "!" and "#" in place of the two that JSON or HTML would escape.
)
_ALPHABET = np.arange(_FIRST, _FIRST + 64, dtype=np.uint8)
_ALPHABET[[ord("<") - _FIRST, ord("\\") - _FIRST]] = ord("!"), ord("#")
_DIGIT_OF = np.zeros(128, dtype=np.int64)
_DIGIT_OF[_ALPHABET] = np.arange(64)
_LARGEST = 2.0**46  # Third differences of such integers, doubled for the sign, are exact in JavaScript.

Integers = NDArray[np.signedinteger[Any]]


def unrounded(row: Floats) -> str:
    return "=" + ",".join([f"{number:.12g}" if math.isfinite(number) else "nan" for number in row.tolist()])


def _steps(low: Floats, high: Floats, visible: Floats, length: int) -> tuple[list[str], Floats]:
    """For each row the largest step of 1, 2 or 5 × 10ⁿ that is fine enough, as text and as a number."""
    levels = SHORT_LEVELS if length <= SHORT else LEVELS
    size = np.maximum(np.abs(low), np.abs(high))
    own = np.where(high > low, np.maximum((high - low) / levels, size * 1e-13), size * 1e-9)
    wanted = np.clip(np.minimum(np.where(size > 0, own, 1), visible / levels), 1e-300, 1e300)
    exponent = np.floor(np.log10(wanted))
    ratio = wanted / 10.0**exponent
    mantissa = np.where(ratio >= 5, 5, np.where(ratio >= 2, 2, 1))
    texts = [f"{m}e{e}" for m, e in zip(mantissa.tolist(), exponent.astype(int).tolist(), strict=True)]
    return texts, np.array(list(map(float, texts)))


def _differenced(rows: Integers) -> tuple[Integers, list[int]]:
    """Each row differenced as often as leaves it smallest: once for noise, more for a smooth curve."""
    runs = rows.shape[1] // 4
    probe = rows[:, : 4 * runs].reshape(len(rows), runs, 4)[:, :: 1 + runs // 32]
    costs = [np.minimum(np.abs(np.diff(probe, order)[..., 0]), 64).sum(axis=1) for order in (1, 2, 3)]
    orders = np.argmin(costs, axis=0) + 1
    for order in range(1, orders.max() + 1):
        further = np.empty_like(rows)
        np.subtract(rows.ravel()[1:], rows.ravel()[:-1], out=further.ravel()[1:])
        further[:, 0] = rows[:, 0]
        further[orders < order] = rows[orders < order]
        rows = further
    return rows, orders.tolist()


def _digits(rows: Integers) -> list[str]:
    signless = ((rows << 1) ^ (rows >> (8 * rows.itemsize - 1))).ravel()
    long = np.flatnonzero(signless >= 32)
    digits = signless.astype(np.uint8) & 31
    digits[long] |= 32
    higher = signless[long, None] >> np.arange(5, int(signless.max()).bit_length() + 5, 5)
    used = higher > 0
    more = ((higher & 31) | (higher >= 32) * 32)[used]
    after = np.repeat(long, used.sum(axis=1))
    text = _ALPHABET.take(np.insert(digits, after + 1, more)).tobytes().decode("ascii")
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    bounds = (starts + np.searchsorted(after, starts)).tolist()
    return [text[start:end] for start, end in pairwise(bounds)]


def pack(rows: Floats, low: Floats, high: Floats, visible: Floats, *, between: bool = False) -> list[str]:
    """Encode arrays of one length. Each has its finite `low` and `high`, and the span of its axis.

    `between` rounds to the middle of a step, so that every number stays on its side of any round level.
    """
    if not rows.shape[1]:
        return ["="] * len(rows)
    with np.errstate(all="ignore"):
        low, high = np.nan_to_num(low), np.nan_to_num(high)
        texts, steps = _steps(low, high, visible, rows.shape[1])
        largest = np.maximum(-low, high) / steps
        wild = ~(largest < _LARGEST) | (np.maximum(-low, high) > 1e300)
        scaled = rows / steps[:, None]
    if between:
        scaled, largest = 2 * np.floor(scaled) + 1, 2 * largest + 1
        texts = [f"{5 * int(text[0])}e{int(text[2:]) - 1}" for text in texts]
    np.rint(scaled, out=scaled)
    scaled[wild] = 0
    suffixes = [""] * len(rows)
    finite = np.isfinite(scaled)
    for index in np.flatnonzero(~finite.all(axis=1)):
        kept = finite[index]
        suffixes[index] = " " + ",".join(map(str, np.flatnonzero(np.diff(kept, prepend=True, append=True))))
        # A gap repeats the number before it, which costs the least.
        before = np.maximum.accumulate(np.where(kept, np.arange(len(kept)), 0))
        scaled[index] = np.where(kept, scaled[index], 0)[before]
    differences, orders = _differenced(scaled.astype(np.int32 if largest.max() < 2**27 else np.int64))
    packed = [
        f"{a} {b} {c}{d}" for a, b, c, d in zip(texts, orders, _digits(differences), suffixes, strict=True)
    ]
    for index in np.flatnonzero(wild):
        packed[index] = unrounded(rows[index])
    return packed


def unpack(packed: str) -> Floats:
    """The array again, with NaN in its gaps."""
    if packed.startswith("="):
        return np.array([float(text) for text in packed[1:].split(",")] if packed[1:] else [])
    step, order, text, *gaps = packed.split(" ")
    digits = _DIGIT_OF[np.frombuffer(text.encode("ascii"), np.uint8)]
    starts = np.flatnonzero(np.append(True, digits[:-1] < 32))
    place = np.arange(len(digits)) - np.repeat(starts, np.diff(starts, append=len(digits)))
    signless = np.add.reduceat((digits & 31) << (5 * place), starts)
    whole = (signless >> 1) ^ -(signless & 1)
    for _ in range(int(order)):
        whole = whole.cumsum()
    mantissa, exponent = map(int, step.split("e"))
    # Dividing by an exact power of ten gives 0.3, where multiplying by 0.1 would not.
    array: Floats = whole * mantissa / 10.0**-exponent if exponent < 0 else whole * mantissa * 10.0**exponent
    bounds = [int(bound) for bound in gaps[0].split(",")] if gaps else []
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        array[start:end] = np.nan
    return array
