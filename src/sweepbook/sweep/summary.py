"""A few numbers that stand for a whole array: enough to set an axis, and to notice that a curve changed."""

from functools import lru_cache

import numpy as np

from sweepbook.model.scales import Floats, Scale
from sweepbook.sweep.packing import whole_rows

FIELDS = ("low", "high", "shape", "points", "gaps", "checksum", "jagged", "top shape")
"""docs/testing.md explains each. The last three are NaN where they do not apply."""
LOW, HIGH, SHAPE, POINTS, GAPS, CHECKSUM, JAGGED, TOP_SHAPE = range(len(FIELDS))
ROUND_OFF = 1e-12
"""The share of a quantity's size below which machines may disagree."""
TOP_DECADES = 12
"""The same share, on a log axis."""
LARGEST_COUNT = 1e13
"""A larger float may well be whole by chance."""
PIECE = 2**16
"""A longer row, such as a photograph, is summed in pieces that fit the processor's cache."""
_LINEAR = Scale()


@lru_cache(maxsize=256)
def _weights(start: int, length: int) -> Floats:
    """Irregular, so that a mirrored curve sums differently, and never small, so that every point counts."""
    place = np.arange(start + 1, start + length + 1, dtype=np.uint64)
    scrambled = ((place * place * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(40)) / 2.0**23 - 1
    return np.asarray(scrambled + np.copysign(0.5, scrambled))


def _shape(rows: Floats, low: Floats, high: Floats, gaps: bool) -> Floats:
    """A weighted sum of each row scaled to [0, 1]. One point moved by 1% changes it by 0.005 or more."""
    total = np.zeros(len(rows))
    for start in range(0, rows.shape[1], PIECE):
        weighted = rows[:, start : start + PIECE] - low[:, None]
        weighted *= _weights(start, weighted.shape[1])
        total += np.nansum(weighted, axis=1) if gaps else weighted.sum(axis=1)
    flat = ~(high - low > ROUND_OFF * np.maximum(np.abs(low), np.abs(high)))
    return np.where(flat, 0, total / (high - low))


def _checksum(rows: Floats) -> Floats:
    """Of whole numbers. Changing any one of them changes it, unless by a multiple of its modulus."""
    counts = np.where(np.isfinite(rows), rows, 0).astype(np.int64) % 999_983
    return np.asarray((counts * (np.arange(rows.shape[1]) % 997 + 1)).sum(axis=1) % 999_983, dtype=float)


def _log_fields(rows: Floats, logs: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Whether each row's lowest points jump about, as round-off does, and the shape of what lies above."""
    floor = high[:, None] - TOP_DECADES
    beneath = np.abs(rows) < 10**floor
    slope = np.diff(logs, axis=1)
    bent = ~(np.abs(np.diff(slope, axis=1)) < 0.1 * np.abs(slope[:, 1:]) + 0.02)
    lowest = logs <= low[:, None] + 1
    jagged = (bent & (lowest[:, :-2] | lowest[:, 1:-1] | lowest[:, 2:])).any(axis=1)
    jagged |= (beneath & (rows <= 0)).any(axis=1) | (rows.shape[1] < 3)
    top = _shape(np.where(beneath, floor, logs), floor[:, 0], high, gaps=True)
    return jagged, top


@np.errstate(all="ignore")
def summarise(rows: Floats, window: Floats, scale: Scale = _LINEAR) -> Floats:
    """`FIELDS` for each row, as it is drawn. `window` holds its axis's drawn ends, infinite where free."""
    summary = np.full((len(rows), len(FIELDS)), np.nan)
    summary[:, POINTS], summary[:, GAPS] = rows.shape[1], 0
    if rows.dtype == np.uint8 and rows.size and scale.kind == "linear" and np.isinf(window).all():
        # A picture's bytes have no gaps and need no checksum. As floats they would be eight times larger.
        summary[:, LOW], summary[:, HIGH] = rows.min(axis=1), rows.max(axis=1)
        summary[:, SHAPE] = _shape(rows, summary[:, LOW], summary[:, HIGH], gaps=False)
        return summary
    drawn = scale.forward(rows)
    finite = np.isfinite(drawn)
    if gaps := not finite.all():
        drawn = np.where(finite, drawn, np.nan)
        summary[:, GAPS] = (~finite * np.arange(1, rows.shape[1] + 1)).sum(axis=1)
    summary[:, LOW] = low = np.fmin.reduce(drawn, axis=1, initial=np.nan)
    summary[:, HIGH] = high = np.fmax.reduce(drawn, axis=1, initial=np.nan)
    summary[:, SHAPE] = _shape(drawn, low, high, gaps)
    # What shows of a curve that leaves its axis may be a speck of its range, so it is summed again.
    cut = (low < window[:, 0]) | (high > window[:, 1])
    if cut.any():
        ends = np.clip(np.stack([low, high], axis=1)[cut], window[cut, :1], window[cut, 1:])
        shown = np.clip(drawn[cut], ends[:, :1], ends[:, 1:])
        summary[cut, SHAPE] += _shape(shown, ends[:, 0], ends[:, 1], gaps)
    # Among small whole numbers, the shape already shows a change of 1.
    size = scale.inverse(np.maximum(-low, high))
    large = np.flatnonzero((size > 255) & (size < LARGEST_COUNT))
    if len(large) and len(whole := large[whole_rows(rows[large])]):
        summary[whole, CHECKSUM] = _checksum(rows[whole])
    if scale.kind == "log":
        summary[:, JAGGED], summary[:, TOP_SHAPE] = _log_fields(rows, drawn, low, high)
    return summary
